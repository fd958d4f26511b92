//! Which mutants a source has, and which it must not have.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn mutants(source: &str, dialect: Dialect) -> Vec<String> {
    let all = mutations(source.as_bytes(), dialect);
    let applied = all.iter().map(|each| each.applied(source.as_bytes()));
    applied
        .map(|text| String::from_utf8(text).unwrap())
        .collect()
}

#[test]
fn each_kind_of_mistake_is_made() {
    use Dialect::{C, Rust};
    for (dialect, source, expected) in [
        (Rust, "a < b", &["a <= b", "a > b"][..]),
        (Rust, "-a * b", &["a * b", "-a + b"]),
        (Rust, "!a && b", &["a && b", " b", "!a || b", "!a "]),
        (
            C,
            "(a || f(b) || c)",
            &[
                "( f(b) || c)",
                "(a && f(b) || c)",
                "(a  || c)",
                "(a || f(b) && c)",
                "(a || f(b) )",
            ],
        ),
        (Rust, "(a..b.len())", &["(a..=b.len())", "(a..b.len() - 1)"]),
        (Rust, "1_000u8", &["1001u8", "999u8", "500u8"]),
        (
            Rust,
            "1.5e-3 0xFF",
            &["0.00075 0xFF", "1.5e-3 0x100", "1.5e-3 0xFE"],
        ),
        (Rust, "a: i64, b: Vec<i64>", &["a: i32, b: Vec<i32>"]),
        (Rust, "{ let a = b; f(a); }", &["{ let a = b; ; }"]),
        (Rust, "a.rev().max()", &["a.max()", "a.rev().min()"]),
        (
            C,
            "for (; i<n;)",
            &["for (; i<=n;)", "for (; i>n;)", "for (; i+ 1 <n;)"],
        ),
        (
            C,
            "{ T a; if (a) f(); else return; g(); }",
            &[
                "{ T a; if (a) ; else return; g(); }",
                "{ T a; if (a) f(); else ; g(); }",
                "{ T a; if (a) f(); else return; ; }",
            ],
        ),
        (C, "long long int a;", &["int a;"]),
        (C, "#define N 0\n", &["#define N 1\n"]),
    ] {
        assert_eq!(mutants(source, dialect), expected);
    }
}

#[test]
fn comments_literals_generics_and_tests_are_left_alone() {
    for source in [
        "// a < 1\n/* 1 /* 2 */ 3 */ \"a \\\" < 1\" r#\"\" 1 \"# '<' '\\'' 'é'",
        "fn f<'a, T: A + B>(a: &'a Vec<Vec<T>>) -> Option<(T, T)> { a.0.map(|b| *b).sum::<T>() }",
        "use std::cmp::{max, min};\n#[derive(A)] #[cfg(test)] mod tests { fn f() { g(1 + 2); } }",
    ] {
        assert_eq!(mutants(source, Dialect::Rust), [""; 0]);
    }
    for source in [
        "#include <a/b1.h>\n#if 1 < \\\n 2\n#endif\n R\"x(\" 1 )x\" '1'",
        "int f(int *a, const T &b) { std::vector<std::pair<T, T>> c; T *d = a; return b; }",
        "std::cout << a << b",
    ] {
        assert_eq!(mutants(source, Dialect::C), [""; 0]);
    }
}

#[test]
fn a_change_knows_its_place_whatever_the_encoding() {
    let source = b"/* \xe9 */\n\tf(\"\xc3\xa9\", a % b)";
    let change = mutations(source, Dialect::C)[0].described(source);
    assert_eq!((change.line, change.column), (2, 11));
    assert_eq!(
        [change.old, change.new, change.source],
        ["%", "/", "f(\"é\", a % b)"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_has_only_mutants_that_differ_from_it(
        source in r##"([-(){}\[\];<>|'"#\\/*.:é \n]|&&|if |for |case |long |use |r|R|0x|1e|9|\.\.|i64|#define ){0,30}"##,
    ) {
        for dialect in [Dialect::Rust, Dialect::C] {
            for mutation in mutations(source.as_bytes(), dialect) {
                prop_assert_ne!(mutation.applied(source.as_bytes()), source.as_bytes());
                prop_assert!(mutation.described(source.as_bytes()).line <= source.lines().count());
            }
        }
    }
}
