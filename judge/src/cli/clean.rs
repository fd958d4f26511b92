//! `judge clean`

use anyhow::Context;

use super::global::Global;
use super::output::{self, Stream, shown};
use super::status::Status;
use crate::build;
use crate::model::units::{count, size};

pub fn run(global: &Global) -> anyhow::Result<Status> {
    let cache = global.cache(&global.project()?)?;
    let waiting = || output::warning("waiting for another judge to finish with the cache");
    let freed = build::clear_cache(&cache, waiting)
        .with_context(|| format!("cannot clear the cache in {}", shown(&cache)))?;
    Stream::Stdout.print(&format!(
        "removed {} ({}) from {}\n",
        count(freed.builds, "build"),
        size(freed.bytes),
        shown(&cache)
    ));
    Ok(Status::Success)
}
