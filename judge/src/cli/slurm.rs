//! `judge grade --slurm`: submits the shards that are missing, and the job that merges them.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use clap::CommandFactory;
use clap::parser::ValueSource;

use super::output::{Stream, shown, word};
use super::publishing::open_folder;
use crate::class::Folder;
use crate::cluster::slurm::{Jobs, Outcome, Queue, submit};
use crate::model::units::count;
use crate::model::{Diagnostic, Diagnostics};
use crate::store;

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
    pub jobs: &'a Jobs<'a>,
    pub folder: &'a Folder,
    /// The adjustments in `--out`, unless the call names others.
    pub adjustments: Option<&'a Path>,
    pub is_fresh: bool,
    pub is_dry: bool,
}

impl Submission<'_> {
    /// Returns whether every shard is done, so that there was nothing to submit.
    pub fn send(&self) -> anyhow::Result<bool> {
        let jobs = self.jobs;
        let is_new = self.is_fresh || !jobs.is_repeated();
        let outcome = |index| {
            if is_new {
                Outcome::Missing
            } else {
                jobs.outcome(index)
            }
        };
        let outcomes: Vec<Outcome> = (1..=jobs.count).map(outcome).collect();
        let mut undone: Vec<usize> = (1..=jobs.count).collect();
        undone.retain(|index| outcomes[index - 1] != Outcome::Done);
        if self.is_dry {
            return self.rehearse(&undone).map(|()| false);
        }
        if undone.is_empty() {
            return Ok(true);
        }

        let queue = jobs.queue()?;
        if !queue.shards.is_empty() {
            let busy = format!(
                "{} still queued or running",
                count(queue.shards.len(), "shard")
            );
            if is_new {
                let mistake = Diagnostic::new(format!(
                    "{busy}, from an earlier call that this one would replace"
                ));
                let help = format!(
                    "wait for the jobs to end, or run `scancel --name={}`",
                    jobs.name()
                );
                return Err(Diagnostics::from(mistake.help(help)).into());
            }
            say(&busy);
        }
        undone.retain(|index| !queue.shards.contains(index));
        let faulty = undone
            .iter()
            .filter(|index| outcomes[*index - 1] == Outcome::Faulty)
            .count();
        if faulty > 0 {
            say(&format!(
                "{} met a judge error; should it recur, {} has the cause",
                count(faulty, "shard"),
                shown(&jobs.log("merge.log"))
            ));
        }
        self.clear(&undone)?;
        self.submit(&undone, queue).map(|()| false)
    }

    fn rehearse(&self, shards: &[usize]) -> anyhow::Result<()> {
        let jobs = self.jobs;
        say(&format!(
            "nothing was submitted; adapt {} if you like, and leave out --dry-run to run:",
            shown(&jobs.script())
        ));
        if !shards.is_empty() {
            say(&spelled(&jobs.array(shards, &self.grade()?)));
        }
        say(&spelled(
            &jobs.merge(&["ARRAY".to_owned()].into(), &self.merge()?),
        ));
        Ok(())
    }

    /// A task that never starts must not leave an earlier run's report to be merged.
    fn clear(&self, shards: &[usize]) -> Result<(), store::Error> {
        if self.is_fresh {
            self.folder.forget()?;
        }
        for index in shards {
            let shard = open_folder(&self.jobs.shard(*index))?;
            shard.withdraw()?;
            if self.is_fresh {
                shard.forget()?;
            }
        }
        self.jobs.note_order()
    }

    fn submit(&self, shards: &[usize], mut queue: Queue) -> anyhow::Result<()> {
        let jobs = self.jobs;
        if !shards.is_empty() {
            let array = submit(&mut jobs.array(shards, &self.grade()?))?;
            say(&format!(
                "submitted {} of {} as job array {array}",
                count(shards.len(), "shard"),
                jobs.count
            ));
            queue.arrays.insert(array);
        }
        if !shards.is_empty() || !queue.has_merge {
            let job = submit(&mut jobs.merge(&queue.arrays, &self.merge()?))?;
            say(&format!(
                "submitted job {job}, which then merges the shards into {}",
                shown(&self.folder.path)
            ));
        }
        say(&format!("script: {}", shown(&jobs.script())));
        say(&format!("logs: {}", shown(&jobs.log(""))));
        let without = if self.is_fresh {
            " without --fresh"
        } else {
            ""
        };
        say(&format!(
            "next: when the jobs have ended, the same command{without} shows the grades, or submits what was lost"
        ));
        Ok(())
    }

    fn grade(&self) -> anyhow::Result<Vec<OsString>> {
        let mut words = given("grade", |id| !NOT_FOR_SHARDS.contains(&id))?;
        words.push(option("reuse", &self.folder.path));
        words.extend(self.adjustments.map(|file| option("adjustments", file)));
        Ok(words)
    }

    fn merge(&self) -> anyhow::Result<Vec<OsString>> {
        let mut words = given("merge", |id| FOR_MERGING.contains(&id))?;
        words.push(option("out", &self.folder.path));
        words.extend(self.jobs.shards().into_iter().map(OsString::from));
        Ok(words)
    }
}

fn say(line: &str) {
    Stream::Stdout.print(&format!("{line}\n"));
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
