//! The other commands on problems with checkers, groups and interactors.

use crate::adding::{FORMAT, SMALL_ONLY};
use crate::harness::{Project, SUM_SH};
use crate::stressing::stress;

const GROUPS: &str = "[[groups]]\nname = 'small'\npoints = 40\n[[groups]]\nname = 'large'\npoints = 60\nrequires = ['small']\n";
/// A testlib interactor that keeps the reply for the checker.
const RELAY: &str = "#!/bin/sh\ncat $1; read sum || exit 1; echo $sum >$2\n";
/// A testlib checker that gives half marks for any other output than the answer.
const HALVES: &str = "#!/bin/sh\ncmp -s $2 $3 && exit 0\necho points 0.5 >&2; exit 7\n";
const CHECKED: &str = "[check]\nprotocol = 'testlib'\nprogram = 'check'\n";
const RELAYED: &str =
    "[check]\nprotocol = 'testlib'\nprogram = 'relay'\ninteractive = true\nthen = 'check'\n";

fn grouped(check: &str) -> Project {
    Project::with_problem("sum")
        .spec(&format!("{FORMAT}{check}{GROUPS}"))
        .file("problems/sum/check", HALVES)
        .file("problems/sum/relay", RELAY)
        .case("small/1", "1 2\n", "3\n")
        .case("large/1", "10 20\n", "30\n")
        .solution("reference", SUM_SH)
}

#[test]
fn add_stores_what_the_checker_will_read_as_the_answer() {
    for check in [CHECKED, RELAYED] {
        let project = grouped(check).file("new.txt", "4 5\n");
        project
            .judge(["add", "sum", "new.txt", "--name", "small/2"])
            .exits(0);
        assert_eq!(project.read("testcases/sum/small/2.out"), "9\n");
        project.judge(["test"]).exits(0);
    }
}

#[test]
fn stress_takes_a_partial_score_for_a_failure_and_saves_it_into_a_group() {
    for check in [CHECKED, RELAYED] {
        let project = grouped(check).file("mine", SMALL_ONLY);
        let run = ["run", "sum", "mine", "--json", "-"];
        project.judge(run).exits(0);
        stress(&project, SMALL_ONLY, &["--save"])
            .exits(1)
            .says("partly right");
        assert_eq!(project.judge(run).attempt()["score"], 70);
        project.judge(["test"]).exits(0);
    }
}

#[test]
fn grade_scores_groups_and_partial_credit_and_keeps_them_across_a_regrade() {
    for check in [CHECKED, RELAYED] {
        let project = grouped(check)
            .file("class/right/sum", SUM_SH)
            .file("class/small/sum", "#!/bin/sh\nread a b; echo 3\n")
            .file("class/large/sum", "#!/bin/sh\nread a b; echo 30\n");
        for _ in 0..2 {
            project.judge(["grade", "class", "--out", "out"]).exits(0);
            let results: serde_json::Value =
                serde_json::from_str(&project.read("out/results.json")).unwrap();
            let attempts = results["attempts"].as_array().unwrap();
            assert_eq!(
                Vec::from_iter(attempts.iter().map(|attempt| &attempt["score"])),
                [20, 100, 70]
            );
            assert_eq!(attempts[0]["groups"][1]["blocked_by"], "small");
        }
        assert!(
            project
                .read("out/report.html")
                .contains("earns nothing until group")
        );
        assert!(feedback(&project).contains("earns nothing until group"));
    }
}

#[test]
fn feedback_has_a_samples_dialogue_and_nothing_that_is_for_staff() {
    let interactor = "#!/bin/sh\ncat $1; read reply; echo try-again >$3teammessage.txt; echo staff-only >$3judgemessage.txt; exit 43\n";
    let project = Project::with_problem("talk")
        .spec("[check]\nprotocol = 'kattis'\nprogram = 'talk'\ninteractive = true")
        .file("problems/talk/talk", interactor)
        .input("sample/1", "public-question\n")
        .input("2", "hidden-question\n")
        .file(
            "class/student/talk",
            "#!/bin/sh\nread question; echo reply-to-$question\n",
        );
    project.judge(["grade", "class", "--out", "out"]).exits(0);
    let feedback = feedback(&project);
    assert!(
        feedback.contains("reply-to-public-question") && feedback.contains("try-again"),
        "{feedback}"
    );
    assert!(
        !feedback.contains("hidden-question") && !feedback.contains("staff-only"),
        "{feedback}"
    );
    let report = project.read("out/report.html");
    assert!(report.contains("staff-only") && report.contains("reply-to-public-question"));
}

#[test]
fn a_failing_checker_gives_a_class_no_scores_until_it_is_mended() {
    let project = grouped(CHECKED).file("class/student/sum", SUM_SH);
    project.write("problems/sum/check", "#!/bin/sh\nexit 3\n");
    project.judge(["grade", "class", "--out", "out"]).exits(3);
    assert!(
        project
            .read("out/results.json")
            .contains(r#""score": null"#)
    );
    project.write("problems/sum/check", HALVES);
    project.judge(["grade", "class", "--out", "out"]).exits(0);
    assert!(project.read("out/results.json").contains(r#""score": 100"#));
}

/// That of all students.
fn feedback(project: &Project) -> String {
    let files = project.path("out/feedback").read_dir().unwrap();
    files
        .map(|file| project.read(file.unwrap().path()))
        .collect()
}
