//! `stress`: what it finds, how far it shrinks that, and what it says when it cannot.

use crate::adding::{ASKS, AT_LEAST, CHECKED, FORMAT, SMALL_ONLY, sum};
use crate::harness::{Project, Ran, SUM_SH};

/// The duration is only a bound: every search here ends by itself.
pub fn stress(project: &Project, source: &str, options: &[&str]) -> Ran {
    project.write("mine", source);
    let call = [
        "stress",
        "sum",
        "mine",
        "--seed",
        "1",
        "--duration",
        "5m",
        "--output",
        "found",
    ];
    project.judge(call.iter().chain(options))
}

#[test]
fn a_failure_is_shrunk_shown_and_saved() {
    let project = sum(FORMAT);
    (stress(&project, SMALL_ONLY, &["--save"]).exits(1))
        .says("input:\n    100 0\n  expected:\n    100\n  output:\n    0\n")
        .says("nothing more could be removed")
        .says("--seed 1");
    assert_eq!(project.read("found"), "100 0\n");
    assert_eq!(project.read("testcases/sum/2.in"), "100 0\n");
    assert_eq!(project.read("testcases/sum/2.out"), "100\n");
}

#[test]
fn a_correct_submission_is_tried_until_the_time_is_up() {
    let project = sum(FORMAT).file("mine", SUM_SH);
    let call = ["stress", "sum", "mine", "--duration", "200ms", "--save"];
    project.judge(call).exits(0).says("no failure");
    assert_eq!(project.case_files(), ["1.in", "1.out"]);
}

#[test]
fn an_input_that_had_no_time_to_shrink_is_not_called_shrunk() {
    let project = sum(FORMAT).file("mine", "#!/bin/sh\nsleep 0.1\n");
    (project
        .judge(["stress", "sum", "mine", "--duration", "1ms"])
        .exits(1))
    .says("no smaller when the time ran out");
}

#[test]
fn a_crash_does_not_shrink_into_a_wrong_answer() {
    let project = sum(&format!("{FORMAT}generator = 'make'"));
    project.write("problems/sum/make", "#!/bin/sh\necho 900 900\n");
    let source = "#!/bin/sh\nread a b\n[ $a -ge 700 ] && exit 1\necho wrong\n";
    stress(&project, source, &[]).exits(1).says("RE");
    assert_eq!(project.read("found"), "700 0\n");
}

#[test]
fn a_validator_alone_keeps_a_shrunk_input_valid() {
    let project = sum("[input]\ngenerator = 'make'\nvalidator = 'validate'")
        .file("problems/sum/make", "#!/bin/sh\necho 731 999\n")
        .file(
            "problems/sum/validate",
            "#!/bin/sh\nread a b\n[ 0 -le \"$a\" ] && [ \"$a\" -lt \"$b\" ]\n",
        );
    stress(&project, SMALL_ONLY, &[]).exits(1);
    assert_eq!(project.read("found"), "100 101\n");
}

#[test]
fn with_no_rules_the_input_is_left_as_it_is() {
    let project = sum("[input]\ngenerator = 'make'");
    project.write("problems/sum/make", "#!/bin/sh\necho 731 999\n");
    let ran = stress(&project, SMALL_ONLY, &[]).exits(1);
    ran.says("not shrunk: without a format or a validator");
    assert_eq!(project.read("found"), "731 999\n");
}

#[test]
fn a_checker_or_an_interactor_decides_what_fails() {
    for (check, more) in [(AT_LEAST, ""), (ASKS, "interactive = true")] {
        let project = sum(&format!("{FORMAT}{CHECKED}{more}")).file("problems/sum/check", check);
        stress(&project, SMALL_ONLY, &[]).exits(1);
        assert_eq!(project.read("found"), "100 0\n");
    }
}

#[test]
fn a_fault_of_the_problem_is_not_the_submissions() {
    let project = sum(FORMAT).solution("reference", "#!/bin/sh\nexit 1\n");
    stress(&project, SUM_SH, &[])
        .exits(3)
        .says("the reference fails");
    let project = Project::sum().spec(FORMAT);
    stress(&project, SUM_SH, &[]).exits(2).says("no reference");
}
