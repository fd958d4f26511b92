//! What a rejected output is told.

use super::*;

#[test]
fn the_reason_and_the_place_name_the_first_difference() {
    let cases = [
        (LINES, "1\n2 4\n", "1\n2 5\n", "2:3 expected `4`, found `5`"),
        (LINES, "é 14\n", "é 15\n", "1:4 expected `14`, found `15`"),
        (
            LINES,
            "-1\n",
            "–1\n",
            "1:1 expected `-1`, found `–1` (U+2013 in place of U+002D)",
        ),
        (
            LINES,
            "é\n",
            "e\u{301}\n",
            "1:1 expected `é`, found `e\u{301}` (U+0065 in place of U+00E9)",
        ),
        (LINES, "1\n", "", "1:1 printed nothing"),
        (LINES, "1\n", " \n\n", "1:1 printed only blank space"),
        (
            LINES,
            "1\n2\n3\n",
            "1\n2\n\n",
            "3:1 the output ends after 2 lines; the answer has more",
        ),
        (
            LINES,
            "1 2\n",
            "1\n",
            "1:2 expected `2`, found the end of the output",
        ),
        (
            LINES,
            "1 2\n",
            "1\n2\n",
            "1:2 expected `2`, found the end of the line",
        ),
        (
            LINES,
            "1\n2\n",
            "1 2\n",
            "1:3 expected the end of the line, found `2`",
        ),
        (
            LINES,
            "1\n",
            "1\n\nbye\n",
            "3:1 expected the end of the output, found `bye`",
        ),
        (
            LINES,
            "1 2\n",
            "1\t2\n",
            "1:2 expected a space, found a tab",
        ),
        (
            EXACT,
            "1\n",
            "1\r\n",
            "1:2 expected a line end (LF), found a line end (CRLF)",
        ),
        (
            EXACT,
            "1\n",
            "1",
            "1:2 expected a line end (LF), found the end of the output",
        ),
        (UNORDERED, "a\nb\n", "b\n", "2:1 the line `a` is missing"),
        (
            UNORDERED,
            "a\nb\n",
            "b\na\nb\n",
            "1:1 the line `b` is printed twice, not once",
        ),
        (
            UNORDERED,
            "a\nb\n",
            "b\nc d \n",
            "2:1 the line `c d` is not in the answer; the line `a` is missing",
        ),
    ];
    for (rules, answer, output, expected) in cases {
        let Mismatch {
            line,
            column,
            reason,
            ..
        } = check(rules, answer, output).unwrap();
        assert_eq!(format!("{line}:{column} {reason}"), expected);
    }
}

#[test]
fn the_mildest_accepting_setting_is_named() {
    let cases = [
        (EXACT, "1 2\n", "1 2 \n", Some(r#"mode = "lines""#)),
        (LINES, "1 2\n", "1\n2\n", Some(r#"mode = "tokens""#)),
        (LINES, "1\n2\n", "2\n1\n", Some(r#"mode = "unordered""#)),
        (TOKENS, "Yes\n", "YES\n", Some("ignore_case = true")),
        (LINES, "0.3333333\n", "0.333333\n", Some("tolerance = 1e-6")),
        (LINES, "4\n", "5\n", None),
        (within(Some(0.1), None), "1\n2\n", "2\n1\n", None),
        (
            kattis("case_sensitive float_tolerance 0.5"),
            "a",
            "A",
            Some(r#"flags = ["float_tolerance", "5e-1"]"#),
        ),
    ];
    for (rules, answer, output, expected) in cases {
        assert_eq!(
            check(rules, answer, output).unwrap().accepted_by.as_deref(),
            expected
        );
    }
}

#[test]
fn bytes_that_a_terminal_would_obey_are_shown() {
    let mismatch = check(LINES, "1\n", b"1\xff\0\x1b[2J\n").unwrap();
    assert_eq!(mismatch.reason, r"expected `1`, found `1\xff\0\x1b[2J`");
    assert_eq!(mismatch.output.lines, [r"1\xff\0\x1b[2J"]);
}

#[test]
fn trailing_space_is_shown_only_where_it_counts() {
    let shown = |rules| check(rules, "1\n", "2 \r\n\n").unwrap().output.lines;
    assert_eq!(shown(LINES), ["2"]);
    assert_eq!(shown(EXACT), [r"2␣\r", ""]);
}

#[test]
fn a_million_different_lines_give_a_short_window() {
    let numbers = |from: u32| {
        (from..from + 1_000_000)
            .map(|n| format!("{n}\n"))
            .collect::<String>()
    };
    let answer = numbers(1);
    let output = answer[..answer.find("73412\n").unwrap()].to_owned() + &numbers(2_000_000);
    let mismatch = check(TOKENS, &answer, &output).unwrap();
    assert_eq!(
        (mismatch.line, mismatch.output.first_line),
        (73_412, 73_410)
    );
    assert_eq!(
        mismatch.answer.lines,
        ["73410", "73411", "73412", "73413", "73414", "73415"]
    );
    assert!(mismatch.answer.continues && mismatch.output.lines[2] == "2000000");
}

#[test]
fn an_odd_line_is_named_among_more_lines_than_are_counted() {
    let numbers = |range: std::ops::Range<u32>| range.map(|n| format!("{n}\n")).collect::<String>();
    let mismatch = check(UNORDERED, numbers(0..100_000), numbers(40_000..140_000)).unwrap();
    assert!(
        mismatch.reason.starts_with("the line `"),
        "{}",
        mismatch.reason
    );
    let mismatch = check(UNORDERED, numbers(0..100_000), numbers(1..100_000)).unwrap();
    assert_eq!(mismatch.reason, "the line `0` is missing");
}

#[test]
fn a_huge_line_is_cut_around_its_difference() {
    let start = "0123456789".repeat(200_000);
    let mismatch = check(
        LINES,
        format!("top\n{start}a\n"),
        format!("top\n{start}b\n"),
    )
    .unwrap();
    assert_eq!((mismatch.line, mismatch.column), (2, 2_000_001));
    assert_eq!(
        mismatch.reason,
        "expected `…890123456789a`, found `…890123456789b`"
    );
    assert_eq!(
        mismatch.answer.lines,
        ["top", &format!("…{}a", &start[..30])]
    );
    assert_eq!(
        mismatch.output.lines,
        ["top", &format!("…{}b", &start[..30])]
    );
}

#[test]
fn a_long_line_is_cut_on_both_sides_by_characters() {
    let line = |middle| format!("{0}{middle}{0}\n", "가".repeat(100));
    let shown = check(LINES, line('a'), line('b')).unwrap().output.lines;
    assert_eq!(
        shown,
        [format!("…{}b{}…", "가".repeat(30), "가".repeat(39))]
    );
}
