//! Checkers in each protocol: their verdicts, scores and messages, and their own failures.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Project, Ran, SUM_SH, needs};

/// The problem `sum`, whose checker is a shell script. `keys` go under `[check]`.
fn checked(protocol: &str, keys: &str, script: &str) -> Project {
    Project::sum()
        .spec(&format!(
            "[check]\nprogram = \"check\"\nprotocol = \"{protocol}\"\n{keys}"
        ))
        .file("problems/sum/check", format!("#!/bin/sh\n{script}\n"))
}

fn judged(protocol: &str, keys: &str, script: &str) -> Ran {
    checked(protocol, keys, script).submit("sum", SUM_SH)
}

#[test]
fn the_examples_earn_what_the_manual_says() {
    needs!("python3");
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    let ran = Project::empty().judge([
        "test",
        "--strict",
        "--json",
        "-",
        "--root",
        root.to_str().unwrap(),
    ]);
    let report = ran.exits(0).json();
    let score = |attempt: &Value| {
        format!(
            "{} {}",
            attempt["submission"].as_str().unwrap(),
            attempt["score"]
        )
    };
    let scores: Vec<String> = report["attempts"]
        .as_array()
        .unwrap()
        .iter()
        .map(score)
        .collect();
    assert_eq!(
        scores.join(", "),
        "reference.py 100, any-divisor.py 75, itself.py 0, reference.py 100, one-by-one.py 50, \
         reference.py 100, floats.py 40, never-zero.py 20"
    );
}

#[test]
fn each_protocol_gets_its_files_in_its_own_order() {
    for (protocol, keys, script, expected) in [
        (
            "testlib",
            "",
            r#"echo $# $(cat "$1" "$2" "$3") >&2; exit 1"#,
            "3 1 2 4 3",
        ),
        (
            "cms",
            "",
            r#"echo $# $(cat "$1" "$2" "$3") >&2; echo 0"#,
            "3 1 2 3 4",
        ),
        (
            "kattis",
            r#"flags = ["a b", "c"]"#,
            r#"echo $# $(cat "$1" "$2" -) $4 >"$3"teammessage.txt; exit 43"#,
            "5 1 2 3 4 a b",
        ),
    ] {
        let project = checked(protocol, keys, script).case("1", "1 2\r\n", "\u{feff}3");
        let attempt = project
            .submit("four", "#!/bin/sh\necho 4\n")
            .exits(1)
            .attempt();
        assert_eq!(
            attempt["cases"][0]["message"],
            format!("wrong answer: {expected}")
        );
    }
}

#[test]
fn verdicts_and_partial_scores_are_read_in_every_protocol() {
    for (protocol, keys, script, verdict, score) in [
        ("testlib", "", "exit 0", "AC", 100),
        ("testlib", "", "exit 1", "WA", 0),
        ("testlib", "", "exit 2", "WA", 0),
        (
            "testlib",
            "",
            "echo points 0.25 close >&2; exit 7",
            "WA",
            25,
        ),
        (
            "testlib",
            "",
            "echo debug >&2; echo points 40 >&2; exit 7",
            "WA",
            40,
        ),
        ("testlib", "", "echo points 1 >&2; exit 7", "AC", 100),
        ("testlib", "", "echo points 0 >&2; exit 7", "WA", 0),
        (
            "testlib",
            "score = 'points'",
            "echo points 1 >&2; exit 7",
            "WA",
            1,
        ),
        (
            "testlib",
            "score = 'percent'",
            "echo points 100 >&2; exit 7",
            "AC",
            100,
        ),
        (
            "testlib",
            "score = 20",
            "echo points 5 >&2; exit 7",
            "WA",
            25,
        ),
        (
            "testlib",
            "",
            "echo 'partially correct (3) x' >&2; exit 3",
            "WA",
            3,
        ),
        (
            "testlib",
            "",
            "echo 'partially correct (0) x' >&2; exit 0",
            "WA",
            0,
        ),
        (
            "testlib",
            "",
            "echo 'partially correct (30) x' >&2; exit 80",
            "WA",
            30,
        ),
        (
            "testlib",
            "",
            "echo 'wrong answer found Traceback (most recent call last)' >&2; exit 1",
            "WA",
            0,
        ),
        ("kattis", "", "exit 42", "AC", 100),
        ("kattis", "", "exit 43", "WA", 0),
        ("kattis", "", "echo 30 >$3score.txt; exit 42", "WA", 30),
        (
            "kattis",
            "",
            "echo 0.5 >$3score_multiplier.txt; exit 42",
            "WA",
            50,
        ),
        ("kattis", "", "echo 30 >$3score.txt; exit 43", "WA", 0),
        (
            "kattis",
            "score = 'ignored'",
            "echo 7000 >$3score.txt; exit 42",
            "AC",
            100,
        ),
        ("cms", "", "echo 1.0; echo translate:success >&2", "AC", 100),
        ("cms", "", "echo 0.75", "WA", 75),
        ("cms", "", "echo 0", "WA", 0),
    ] {
        let attempt = judged(protocol, keys, script).attempt();
        assert_eq!(
            (&attempt["verdict"], &attempt["score"]),
            (&json!(verdict), &json!(score)),
            "{script}"
        );
    }
}

#[test]
fn a_checker_that_breaks_its_protocol_is_a_judge_error() {
    for (protocol, script, why) in [
        (
            "testlib",
            "echo FAIL no answer >&2; exit 3",
            "FAIL no answer",
        ),
        ("testlib", "kill -SEGV $$", "SIGSEGV"),
        ("testlib", "exit 7", "status 7"),
        (
            "testlib",
            "echo points many >&2; exit 7",
            "`many` is not a number",
        ),
        (
            "testlib",
            "echo points 250 >&2; exit 7",
            "`score` under [check]",
        ),
        ("kattis", "exit 0", "42 or 43"),
        (
            "kattis",
            "echo -1 >$3score.txt; exit 42",
            "times what the case is worth",
        ),
        (
            "kattis",
            "echo 1 | tee $3score.txt >$3score_multiplier.txt; exit 42",
            "both",
        ),
        ("cms", "echo nan", "`nan` is not a number"),
        ("cms", "echo 1.5", "1.5 times"),
        ("cms", "true", "is not a number"),
        ("cms", "echo 1; exit 1", "status 1"),
        ("cms", "yes", "printed more than"),
    ] {
        let attempt = judged(protocol, "", script)
            .exits(3)
            .gets("JE")
            .says(why)
            .attempt();
        assert!(attempt["score"].is_null());
    }
}

#[test]
fn a_checker_that_cannot_be_built_or_started_or_that_throws_is_a_judge_error() {
    needs!("python3");
    for (name, source, why) in [
        ("check.py", "def (", "the checker could not be built"),
        ("check.py", "print(1 / 0)", "ZeroDivisionError"),
        (
            "check",
            "#!/no/such/shell\n",
            "the checker could not be started",
        ),
    ] {
        Project::sum()
            .spec(&format!(
                "[check]\nprogram = '{name}'\nprotocol = 'testlib'"
            ))
            .file(format!("problems/sum/{name}"), source)
            .submit("sum", SUM_SH)
            .exits(3)
            .gets("JE")
            .says(why);
    }
}

#[test]
fn a_checker_that_hangs_is_not_waited_for_again() {
    for script in ["sleep 60", "while :; do :; done"] {
        let project = checked("testlib", "time = '300ms'", script)
            .case("2", "1 2\n", "3\n")
            .case("3", "1 2\n", "3\n");
        assert_eq!(
            project.submit("sum", SUM_SH).exits(3).verdicts(),
            ["JE", "SKIP", "SKIP"]
        );
    }
}

#[test]
fn a_run_that_fails_by_itself_is_not_checked() {
    checked("testlib", "", "exit 3")
        .submit("crash", "#!/bin/sh\nexit 5\n")
        .exits(1)
        .gets("RE");
}

#[test]
fn a_checker_is_sandboxed() {
    let project = checked("testlib", "", "");
    let (spec, mark) = (
        project.path("problems/sum/problem.toml"),
        project.path("mark"),
    );
    let script = format!(
        "#!/bin/sh\ntouch {0}\ncat {1} >&2\nexit 1\n",
        mark.display(),
        spec.display()
    );
    project.write("problems/sum/check", script);
    project
        .submit("sum", SUM_SH)
        .gets("WA")
        .never_says("protocol =");
    assert!(!mark.exists());
}

#[test]
fn a_checker_is_rebuilt_when_a_header_beside_it_changes() {
    needs!("gcc");
    let project = Project::sum()
        .spec("[check]\nprogram = 'check.c'\nprotocol = 'kattis'")
        .file(
            "problems/sum/check.c",
            "#include \"status.h\"\nint main(void) { return STATUS; }\n",
        );
    for (status, verdict) in [(42, "AC"), (43, "WA")] {
        project.write(
            "problems/sum/status.h",
            format!("#define STATUS {status}\n"),
        );
        project.submit("sum", SUM_SH).gets(verdict);
    }
}

#[test]
fn staff_see_both_of_kattiss_messages_as_plain_text() {
    let script = r#"printf 'too \033[31mlow' >$3teammessage.txt; echo wanted 9 >$3judgemessage.txt; exit 43"#;
    judged("kattis", "", script)
        .says(r"wrong answer: too \x1b[31mlow")
        .says("wanted 9")
        .never_says("\u{1b}");
    judged("kattis", "", "echo wanted 9 >&2; exit 43")
        .gets("WA")
        .says("wanted 9");
}

#[test]
fn a_folder_of_cases_can_have_its_own_flags() {
    let project = checked(
        "kattis",
        "flags = ['42']\nflags_for = { strict = ['43'] }",
        "exit $4",
    )
    .case("strict/1", "1 2\n", "3\n");
    assert_eq!(project.submit("sum", SUM_SH).verdicts(), ["AC", "WA"]);
}
