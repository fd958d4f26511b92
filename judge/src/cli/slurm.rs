//! `judge grade --slurm`: submits the shards that are missing, and the job that merges them.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::output::{Stream, shown, word};
use crate::class::Folder;
use crate::cluster::slurm::{Jobs, Queue, submit};
use crate::model::Plan;
use crate::model::units::count;

/// The options of `grade` that are not handed on to a shard, which gets its own from the script.
const NOT_FOR_SHARDS: [&str; 9] = [
    "slurm",
    "dry_run",
    "fresh",
    "out",
    "jobs",
    "cache_dir",
    "gradebook",
    "columns",
    "reuse",
];
const FOR_MERGING: [&str; 4] = ["root", "gradebook", "columns", "encoding"];

pub struct Submission<'a> {
    pub jobs: &'a Jobs,
    pub folder: &'a Folder,
    pub plan: &'a Plan,
    /// The adjustments in `--out`, unless the call names others.
    pub adjustments: Option<&'a Path>,
    pub is_fresh: bool,
    pub is_dry: bool,
}

impl Submission<'_> {
    /// Returns whether every shard is done, so that there was nothing to submit.
    pub fn send(&self) -> anyhow::Result<bool> {
        let Self { jobs, folder, .. } = self;
        let all = 1..=jobs.shards().len();
        let undone: Vec<usize> = all
            .filter(|index| self.is_fresh || !jobs.is_done(*index, self.plan))
            .collect();
        if undone.is_empty() && !self.is_dry {
            return Ok(true);
        }
        let mut queue = if self.is_dry {
            Queue::default()
        } else {
            jobs.queue()?
        };
        let missing: Vec<usize> = undone
            .iter()
            .copied()
            .filter(|index| !queue.shards.contains(index))
            .collect();

        let mut grade = given("grade", |id| !NOT_FOR_SHARDS.contains(&id))?;
        grade.push(option("reuse", &folder.path));
        grade.extend(self.adjustments.map(|file| option("adjustments", file)));
        let mut merge = given("merge", |id| FOR_MERGING.contains(&id))?;
        merge.push(option("out", &folder.path));
        merge.extend(jobs.shards().into_iter().map(OsString::from));

        let say = |text: String| Stream::Stdout.print(&(text + "\n"));
        if self.is_dry {
            say(format!(
                "nothing was submitted; adapt {} if you like, and leave out --dry-run to run:",
                shown(&jobs.script())
            ));
            if !missing.is_empty() {
                say(spelled(&jobs.array(&missing, &grade)));
            }
            say(spelled(&jobs.merge(&["ARRAY".to_owned()].into(), &merge)));
            return Ok(false);
        }
        if self.is_fresh {
            folder.forget()?;
        }
        for index in &missing {
            // A task that never starts must not leave an earlier run's report to be merged.
            let shard = Folder::open(&jobs.shard(*index), || ())?;
            shard.withdraw()?;
            if self.is_fresh {
                shard.forget()?;
            }
        }
        if !queue.shards.is_empty() {
            say(format!(
                "{} still queued or running",
                count(queue.shards.len(), "shard")
            ));
        }
        if !missing.is_empty() {
            let array = submit(&mut jobs.array(&missing, &grade))?;
            say(format!(
                "submitted {} of {} as job array {array}",
                count(missing.len(), "shard"),
                jobs.shards().len()
            ));
            queue.arrays.insert(array);
        }
        if !missing.is_empty() || queue.merges.is_empty() {
            let job = submit(&mut jobs.merge(&queue.arrays, &merge))?;
            say(format!(
                "submitted job {job}, which then merges the shards into {}",
                shown(&folder.path)
            ));
        }
        say(format!(
            "script: {}\nlogs: {}\nnext: when the jobs have ended, the same command{} shows the grades, or submits what was lost",
            shown(&jobs.script()),
            shown(&jobs.log("")),
            if self.is_fresh {
                " without --fresh"
            } else {
                ""
            }
        ));
        Ok(false)
    }
}

/// This binary's `command`, with those arguments of the present call whose ids are `wanted`.
fn given(command: &str, wanted: impl Fn(&str) -> bool) -> anyhow::Result<Vec<OsString>> {
    let mut judge = super::Arguments::command();
    judge.build();
    let matches = judge.clone().get_matches();
    let mut words = vec![std::env::current_exe()?.into_os_string(), command.into()];
    let Some((grade, matches)) = judge
        .find_subcommand("grade")
        .zip(matches.subcommand_matches("grade"))
    else {
        return Ok(words);
    };
    for argument in grade.get_arguments() {
        let id = argument.get_id().as_str();
        if !wanted(id)
            || !matches!(matches.try_contains_id(id), Ok(true))
            || matches.value_source(id) != Some(ValueSource::CommandLine)
        {
            continue;
        }
        for value in matches.get_raw(id).into_iter().flatten() {
            words.push(match argument.get_long() {
                Some(long) if argument.get_action().takes_values() => option(long, value),
                Some(long) => format!("--{long}").into(),
                None => std::path::absolute(value)?.into(),
            });
        }
    }
    Ok(words)
}

fn option(long: &str, value: impl AsRef<std::ffi::OsStr>) -> OsString {
    OsString::from_iter([format!("--{long}=").as_ref(), value.as_ref()])
}

fn spelled(command: &Command) -> String {
    let words = [command.get_program()]
        .into_iter()
        .chain(command.get_args());
    Vec::from_iter(words.map(|each| word(&each.to_string_lossy()))).join(" ")
}
