//! `judge merge`

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::global::Global;
use super::output::{self, Stream, shown};
use super::publishing::{
    GradebookOptions, open_folder, parse_encoding, publish, publish_solutions,
};
use super::status::Status;
use crate::class::{Adjustments, Catalogue, Folder, Gradebook, Record};
use crate::cluster::Shards;
use crate::model::units::count;
use crate::model::{Class, Diagnostic, Diagnostics, Judged, Results};
use crate::report::terminal;
use crate::store;

/// Join the shards of a run into the results that a single run gives
#[derive(clap::Args)]
pub struct Arguments {
    /// Every shard: the --out of `judge grade --shard`, the --json of `judge test --shard`, or a folder that holds these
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
        ..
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
    let plan = &shards.reports()[0].shard.plan;
    let adjustments = plan.get(Adjustments::IN_PLAN).cloned();
    let status = match shards.join() {
        Judged::Solutions(attempts) => arguments.merge_solutions(&Results {
            isolation: isolation.clone(),
            attempts,
        })?,
        Judged::Class(class, members) => {
            let gradebook = arguments.open_gradebook(global, &class)?;
            let folder = open_folder(out)?;
            gather(&folder, &files)?;
            if adjustments.is_none() {
                folder.offer_adjustments()?;
            }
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

impl Arguments {
    fn merge_solutions(&self, results: &Results) -> anyhow::Result<Status> {
        let refusal = |why: String, help: &str| {
            let message = format!("these are shards of `judge test`, {why}");
            Err(Diagnostics::from(Diagnostic::new(message).help(help)).into())
        };
        if self.gradebook.gradebook.is_some() {
            return refusal("which has no students".to_owned(), "leave out --gradebook");
        }
        let folder = open_folder(&self.out)?;
        if Record::last(&folder).is_ok() {
            let why = format!("and would replace a class's grades in {}", shown(&self.out));
            return refusal(why, "give --out a folder of its own");
        }
        Ok(publish_solutions(results, &folder)?)
    }

    /// Nothing else in a merge reads the project, whose other problems may have columns too.
    fn open_gradebook(
        &self,
        global: &Global,
        class: &Class,
    ) -> Result<Option<Gradebook>, Diagnostics> {
        if self.gradebook.gradebook.is_none() {
            return Ok(None);
        }
        let project = global.project()?;
        let problems = Vec::from_iter(class.problems.iter().map(|set| project.stand_in(set)));
        let all_ids = project.ids().unwrap_or_default();
        let catalogue = Catalogue::new(&problems, all_ids, &project.languages);
        self.gradebook.open(self.encoding, &catalogue)
    }
}

/// Takes what lies beside the shards' `reports`.
fn gather(folder: &Folder, reports: &[PathBuf]) -> Result<(), store::Error> {
    let in_folders = reports
        .iter()
        .filter(|file| file.ends_with(Folder::RESULTS));
    let mut homes: Vec<&Path> = in_folders.filter_map(|file| file.parent()).collect();
    homes.retain(|home| home.join(Folder::SOURCES).is_dir());
    if homes.len() < reports.len() {
        output::warning("sources/ is incomplete, since a shard's report came without its folder");
    }
    folder.gather(&homes)
}
