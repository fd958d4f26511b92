//! `judge merge`

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::global::Global;
use super::output::{self, Stream, shown};
use super::publishing::{
    GradebookOptions, open_folder, parse_encoding, publish, publish_solutions,
};
use super::status::Status;
use crate::class::{Adjustments, Catalogue, Folder, Record};
use crate::cluster::Shards;
use crate::model::units::count;
use crate::model::{Diagnostic, Diagnostics, Judged, Problem, Results};
use crate::report::terminal;

/// Join the shards of a run into the results that a single run gives
#[derive(clap::Args)]
pub struct Arguments {
    /// Every shard: the --out of `judge grade --shard`, or the --json of `judge test --shard`
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Where the results go
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[command(flatten)]
    pub gradebook: GradebookOptions,
    /// The code page of a gradebook that is not UTF-8, such as cp949 or latin1
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

pub fn run(global: &Global, arguments: &Arguments) -> anyhow::Result<Status> {
    let Arguments {
        inputs,
        out,
        gradebook,
        encoding,
    } = arguments;
    let shards = Shards::read(inputs)?;
    let files: Vec<PathBuf> = shards
        .reports()
        .iter()
        .map(|report| report.file.clone())
        .collect();
    Folder::check(
        out,
        files
            .iter()
            .chain(&gradebook.gradebook)
            .map(PathBuf::as_path),
    )?;
    let (isolation, differences) = (shards.isolation(), shards.differences());
    let adjustments = shards.reports()[0]
        .shard
        .plan
        .get(Adjustments::IN_PLAN)
        .cloned();
    let status = match shards.join() {
        Judged::Solutions(_) if gradebook.gradebook.is_some() => {
            let mistake =
                Diagnostic::new("these are shards of `judge test`, which has no students");
            return Err(Diagnostics::from(mistake.help("leave out --gradebook")).into());
        }
        Judged::Solutions(attempts) => {
            let results = Results {
                isolation: isolation.clone(),
                attempts,
            };
            publish_solutions(&results, &open_folder(out)?)?
        }
        Judged::Class(class, members) => {
            let project = global.project()?;
            let problems: Vec<Problem> = class
                .problems
                .iter()
                .map(|set| project.stand_in(set))
                .collect();
            let all_ids = project.ids().unwrap_or_default();
            let gradebook = gradebook.open(
                *encoding,
                &Catalogue::new(&problems, all_ids, &project.languages),
            )?;
            let folder = open_folder(out)?;
            let in_folders = files.iter().filter(|file| file.ends_with(Folder::RESULTS));
            let mut homes: Vec<&Path> = in_folders.filter_map(|file| file.parent()).collect();
            homes.retain(|home| home.join(Folder::SOURCES).is_dir());
            if homes.len() < files.len() {
                output::warning(
                    "sources/ is incomplete, since a shard's report came without its folder",
                );
            }
            folder.gather(&homes)?;
            folder.offer_adjustments()?;
            let own = out.join(Folder::ADJUSTMENTS);
            if Adjustments::digest(&own).is_some_and(|digest| Some(digest) != adjustments) {
                output::warning(&format!(
                    "{} was not used; give it to each shard with --adjustments",
                    shown(&own)
                ));
            }
            let record = Record::draft(&folder, class, &mut members.into_iter().map(Ok))?;
            publish(record, &folder, gradebook, None)?
        }
    };
    let merged = format!("merged {}", count(files.len(), "shard"));
    Stream::Stdout.print(&terminal::closing(&merged, &isolation));
    differences
        .iter()
        .for_each(|difference| output::warning(difference));
    Ok(status)
}
