//! The other commands on problems with checkers, groups and interactors.

use crate::adding::{FORMAT, SMALL_ONLY};
use crate::harness::{Project, SUM_SH};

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
        let stress = [
            "stress",
            "sum",
            "mine",
            "--seed",
            "1",
            "--duration",
            "5m",
            "--save",
        ];
        project.judge(stress).exits(1).says("partly right");
        assert_eq!(project.judge(run).attempt()["score"], 70);
        project.judge(["test"]).exits(0);
    }
}
