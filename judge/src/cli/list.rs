//! `judge list`

use super::global::Global;
use super::output::Stream;
use super::status::Status;
use crate::project::Needs;
use crate::report::terminal;

pub fn run(global: &Global) -> anyhow::Result<Status> {
    let problems = global.project()?.problems(&[], Needs::Spec)?;
    Stream::Stdout.print(&terminal::problems(&problems));
    Ok(Status::Success)
}
