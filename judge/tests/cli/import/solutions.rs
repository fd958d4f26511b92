//! What a package's solutions are declared to do, and the time limits that they set.

use super::kattis::{CURRENT, kattis};
use super::*;
use crate::harness::needs;

/// Python that is right after this much CPU time.
fn busy_python(seconds: f64) -> String {
    format!("import time\nwhile time.process_time() < {seconds}: pass\nprint(3)\n")
}

#[test]
fn python_gets_room_where_the_packages_limit_is_tight_for_it() {
    needs!("python3");
    let project = kattis(
        "limits: {time_limit: 0.5}",
        &[("submissions/accepted/slow.py", &busy_python(0.4))],
    );
    imported(&project).says("so Python gets a time limit of");
    let limits = &spec(&project)["limits"];
    assert_eq!(limits["time"].as_str(), Some("0.5s"));
    assert!(limits["language"]["python"].get("time").is_some());
    assert_eq!(tested(&project), ["reference.sh AC 100", "slow.py AC 100"]);
}

#[test]
fn slow_python_does_not_let_a_slow_solution_in_another_language_pass() {
    needs!("python3", "gcc");
    let slow = "#include <stdio.h>\n#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC * 1.3); puts(\"3\"); }\n";
    let project = kattis(
        "",
        &[
            ("submissions/accepted/slow.py", &busy_python(0.4)),
            ("submissions/time_limit_exceeded/slow.c", slow),
        ],
    );
    imported(&project).says("other languages get 1s");
    assert_eq!(
        tested(&project),
        ["reference.sh AC 100", "slow.c TLE 0", "slow.py AC 100"]
    );
}

#[test]
fn a_solution_that_needs_what_is_not_here_is_set_aside_unless_it_is_meant_to_crash() {
    needs!("python3");
    let project = kattis(
        "",
        &[
            (
                "submissions/accepted/old.py",
                "print(sum(map(int, raw_input().split())))",
            ),
            ("submissions/accepted/fancy.py", "import no_such_module"),
            (
                "submissions/run_time_error/typo.py",
                "import no_such_module",
            ),
        ],
    );
    imported(&project)
        .says("old.py is Python 2")
        .says("fancy.py needs a Python module");
    assert_eq!(tested(&project), ["reference.sh AC 100", "typo.py RE 0"]);
}

#[test]
fn verdicts_are_read_from_any_file_of_a_folder_and_from_roles_in_timing() {
    needs!("python3");
    let rules = "odd/high.sh: {secret: {use_for_time_limit: upper}}\nodd/low.sh: {use_for_time_limit: lower}\n";
    let project = kattis(
        &format!("{CURRENT}limits: {{time_limit: 9}}"),
        &[
            ("submissions/submissions.yaml", rules),
            ("submissions/odd/high.sh", SUM_SH),
            ("submissions/odd/low.sh", SUM_SH),
            ("submissions/accepted/parts/main.py", "print(4)"),
            (
                "submissions/accepted/parts/note.txt",
                "@EXPECTED_RESULTS@: WRONG-ANSWER",
            ),
        ],
    );
    imported(&project).says("high.sh is declared TLE but gets AC");
    let expected = toml::toml! { "high.sh" = ["TLE"] "low.sh" = ["AC", "WA", "RE", "MLE", "OLE"] parts = ["WA"] };
    assert_eq!(spec(&project)["solutions"], expected.into());
}
