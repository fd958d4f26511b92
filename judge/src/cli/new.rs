//! `judge new`

use super::global::Global;
use super::init::announce;
use super::status::Status;
use crate::author::scaffold;

/// Start a problem
#[derive(clap::Args)]
pub struct Arguments {
    /// The problem's id, which names its folders
    id: String,
}

pub fn run(global: &Global, Arguments { id }: &Arguments) -> anyhow::Result<Status> {
    let written = scaffold::new_problem(global.project()?.require_root()?, id)?;
    announce(
        &written,
        &format!(
            "write solutions/{id}/reference.*, put cases in testcases/{id}/, and run `judge test {id}`"
        ),
    );
    Ok(Status::Success)
}
