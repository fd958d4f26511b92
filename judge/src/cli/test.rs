//! `judge test`

use super::global::Global;
use super::judging::{Entry, JudgingOptions};
use super::output;
use super::status::Status;
use crate::author;
use crate::engine::{Engine, Task};
use crate::model::{Diagnostic, Diagnostics, Share};
use crate::project::Needs;

/// Judge every solution under solutions/ against what is expected of it
#[derive(clap::Args)]
pub struct Arguments {
    /// The problems to test [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Fail, rather than skip a solution, when its language is not installed
    #[arg(long)]
    strict: bool,
    /// Judge only the Kth of N shares of the solutions; `judge merge` joins their --json reports
    #[arg(long, value_name = "K/N")]
    shard: Option<Share>,
    #[command(flatten)]
    judging: JudgingOptions,
}

pub fn run(global: &Global, arguments: &Arguments) -> anyhow::Result<Status> {
    let project = global.project()?;
    let problems = project.problems(&arguments.problems, Needs::Cases)?;
    let mut entries = Vec::new();
    for problem in &problems {
        if problem.solutions.is_empty() {
            output::warning(&format!(
                "solutions/{}/ holds no solution, so its cases are not tested",
                problem.id
            ));
        }
        entries.extend(problem.solutions.iter().map(|solution| Entry {
            task: Task {
                problem,
                program: solution.program.clone(),
                name: solution.name.clone(),
                is_optional: !solution.is_reference && !arguments.strict,
            },
            expected: Some(solution.expected.clone()),
            problem_argument: problem.id.clone(),
        }));
    }
    if entries.is_empty() {
        let mistake = Diagnostic::new("there is no solution to test")
            .help("add one as solutions/<id>/reference.rs, or in any other language");
        return Err(Diagnostics::from(mistake).into());
    }
    // A verdict on an invalid input means nothing, so they are reported before any is judged.
    let root = project.require_root()?;
    let validate = |engine: &Engine| Ok(author::validate_all(engine, &problems, root)?);
    (arguments.judging).judge(
        global,
        &project,
        &problems,
        entries,
        arguments.shard,
        validate,
    )
}
