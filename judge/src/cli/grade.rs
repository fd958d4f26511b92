//! `judge grade`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use chrono::NaiveDateTime;
use encoding_rs::Encoding;

use super::global::Global;
use super::output::{self, Stream, shown};
use super::progress::Progress;
use super::publishing::publish;
use super::status::Status;
use crate::class::{
    Adjustments, Catalogue, Download, Folder, Gradebook, Grading, LatePolicy, Pattern, Penalty,
    Roll, deadline,
};
use crate::model::units::count;
use crate::model::{Diagnostic, Diagnostics, Problem};
use crate::project::{Needs, Project};
use crate::report::terminal::class::effort;
use crate::{engine, store};

/// Grade a class, from a folder or from a zip that Canvas, Moodle, Blackboard or Brightspace made
#[derive(clap::Args)]
pub struct Arguments {
    /// The download: a zip file, or a folder with a file or a folder for each student
    path: PathBuf,
    /// A problem's id, or a plain folder of inputs and answers; may be repeated [default: all]
    #[arg(long = "problem", value_name = "ID")]
    problems: Vec<OsString>,
    /// Where the results go; grading into it again runs only what has changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run every case again, whatever --out has recorded
    #[arg(long)]
    fresh: bool,
    /// Skip the cases after an attempt's first failure; with groups, those that cannot change its score
    #[arg(long)]
    fail_fast: bool,
    /// How any other download names its files, such as '{id}_{name}/{file}'; also {problem}, {time} and *
    #[arg(long)]
    pattern: Option<Pattern>,
    /// The code page of names, sources and tables that are not UTF-8, such as cp949 or latin1
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// The deadline on the download's clock, such as "2026-03-01 23:59"
    #[arg(long, value_name = "TIME", value_parser = deadline)]
    due: Option<NaiveDateTime>,
    /// What late work loses of its score, such as 20% or 10%/day
    #[arg(long, value_name = "PERCENT")]
    late_penalty: Option<Penalty>,
    /// Your own scores and comments [default: adjustments.csv in --out]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// Fill in a copy of this export from Canvas or Moodle, as gradebook.csv in --out
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column for the total or, if repeated, for each problem in turn
    #[arg(long = "column", value_name = "HEADING", requires = "gradebook")]
    columns: Vec<String>,
}

pub fn run(global: &Global, arguments: &Arguments) -> anyhow::Result<Status> {
    match grade(global, arguments) {
        Err(error) if error.is::<store::Error>() => {
            output::error(&format!(
                "{error:#}\nmend that, and {}",
                arguments.how_to_go_on()
            ));
            Ok(Status::JudgeFailed)
        }
        other => other,
    }
}

fn grade(global: &Global, arguments: &Arguments) -> anyhow::Result<Status> {
    let started = Instant::now();
    let Arguments {
        path,
        out,
        encoding,
        ..
    } = arguments;
    let project = global.project()?;
    let problems = arguments.problems(&project)?;
    let all_ids = project.root.as_ref().map(|_| project.ids()).transpose()?;
    let catalogue = Catalogue::new(&problems, all_ids.unwrap_or_default(), &project.languages);

    let inputs = [
        Some(path),
        arguments.gradebook.as_ref(),
        arguments.adjustments.as_ref(),
    ];
    Folder::check(out, inputs.into_iter().flatten().map(PathBuf::as_path))?;
    let mut download = Download::open(path, out, *encoding)?;
    let roll = Roll::call(&mut download, arguments.pattern.as_ref(), &catalogue)?;
    let open = |file: &Path| Gradebook::open(file, *encoding, &arguments.columns, &catalogue);
    let gradebook = arguments.gradebook.as_deref().map(open).transpose()?;
    let adjustments = arguments.adjustments(&roll, &catalogue)?;

    let waiting = || {
        Stream::Stderr.print(&format!(
            "waiting for another run that is grading into {}\n",
            shown(out)
        ))
    };
    let folder = Folder::open(out, waiting)?;
    let secrets = [download.path.clone(), folder.path.clone()];
    let engine = global.engine(&project, &problems, &secrets, global.overrides())?;
    let late = LatePolicy {
        due: arguments.due,
        penalty: arguments.late_penalty.unwrap_or_default(),
    };
    let mut class = roll.class(&download, &problems, engine.isolation());
    class
        .notes
        .extend(adjustments.notes.iter().cloned().chain(late.caveat(&roll)));

    let sources = folder.draft(Folder::SOURCES);
    let progress = Progress::new(roll.students.len(), "uploads", Stream::Stdout);
    let mut intakes = Vec::new();
    for intake in roll.unpack(&mut download, &catalogue, &adjustments, &sources) {
        if engine.is_interrupted() {
            return Err(engine::Error::Interrupted.into());
        }
        intakes.push(intake?);
        progress.advance(1);
    }
    drop(progress);

    let programs = intakes
        .iter()
        .flat_map(|intake| &intake.handed)
        .filter(|handed| handed.program.is_ok());
    let progress = Progress::new(programs.count(), "programs", Stream::Stdout);
    let grading = Grading {
        engine: &engine,
        problems: &problems,
        folder: &folder,
        adjustments: &adjustments,
        late,
        fails_fast: arguments.fail_fast,
        is_fresh: arguments.fresh,
    };
    let (record, spent) = grading.grade(class, &intakes, &|| progress.advance(1))?;
    drop(progress);
    let Some(record) = record else {
        Stream::Stderr.print(&format!(
            "interrupted after {}; {}\n",
            count(spent.ran, "case"),
            arguments.how_to_go_on()
        ));
        return Ok(Status::Interrupted);
    };

    folder.publish(Folder::SOURCES)?;
    if arguments.adjustments.is_none() && !out.join(Folder::ADJUSTMENTS).exists() {
        folder.write(Folder::ADJUSTMENTS, |file| {
            file.write_all(Adjustments::blank().as_bytes())
        })?;
    }
    let status = publish(record, &folder, gradebook)?;
    Stream::Stdout.print(&effort(spent, started.elapsed(), &engine.isolation()));
    Ok(status)
}

impl Arguments {
    fn problems(&self, project: &Project) -> Result<Vec<Problem>, Diagnostics> {
        if self.problems.is_empty() {
            return project.problems(&[], Needs::Cases);
        }
        let mut problems: Vec<Problem> = Vec::new();
        for name in &self.problems {
            let problem = project.problem_or_folder(name)?;
            match problems.iter().find(|other| other.id == problem.id) {
                None => problems.push(problem),
                Some(other) if other.cases == problem.cases => {}
                Some(_) => {
                    let mistake = Diagnostic::new(format!(
                        "two of the problems are called {}",
                        shown(problem.id.as_ref())
                    ));
                    return Err(mistake.help("rename one of the folders").into());
                }
            }
        }
        Ok(problems)
    }

    fn adjustments(
        &self,
        roll: &Roll,
        catalogue: &Catalogue<'_>,
    ) -> Result<Adjustments, Diagnostics> {
        let usual = Some(self.out.join(Folder::ADJUSTMENTS)).filter(|file| file.exists());
        match self.adjustments.clone().or(usual) {
            Some(file) => Adjustments::read(&file, self.encoding, &roll.students, catalogue),
            None => Ok(Adjustments::default()),
        }
    }

    fn how_to_go_on(&self) -> &'static str {
        match self.fresh {
            true => "the same command without --fresh carries on from here",
            false => "the same command carries on from here",
        }
    }
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, String> {
    // The web's labels lack the names by which Windows knows its East Asian code pages.
    let label = match &*name.to_lowercase() {
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "latin-1" => "latin1",
        _ => name,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .filter(|encoding| encoding.is_ascii_compatible())
        .ok_or_else(|| "expected a code page, such as cp949, cp1252 or shift_jis".to_owned())
}
