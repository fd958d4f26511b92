//! Tries a package's own programs: builds its checker, generates its missing tests, and keeps the
//! validators that work here.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use super::draft::{Draft, Input, KeptValidator, is_within};
use super::package::unreadable;
use super::stage::{unwritable, write};
use super::{Error, Trial, refusal};
use crate::build::{self, Built, Recipe};
use crate::compare::normalised;
use crate::config::wording::shown;
use crate::engine::{self, Slot};
use crate::model::text::clipped;
use crate::model::units::{GIB, MIB};
use crate::model::{Case, Check, Excerpt, Limits, Problem, Program};
use crate::project::Needs;
use crate::sandbox::{Exit, Finished};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    wall: Duration::from_secs(60),
    memory: 2 * GIB,
    output: 512 * MIB,
    processes: 64,
};

type Build = Result<Arc<Built>, build::Error>;

impl Trial<'_> {
    pub fn build(&self, slot: &mut Slot<'_>, program: &Program, recipe: Recipe<'_>) -> Build {
        slot.build(&self.engine.builder().read(program, recipe)?)
    }

    fn tool(&self, name: &str) -> Result<Program, Error> {
        Ok(Program {
            path: self.stage.path("problems", name)?,
        })
    }

    /// Builds all tools at once, and fails unless the checker and the interactor can be built.
    pub fn build_tools(&self, draft: &Draft) -> Result<(), Error> {
        let check = &draft.spec.check;
        let needed: Vec<&String> = check.program.iter().chain(&check.then).collect();
        let names = needed
            .iter()
            .copied()
            .chain(draft.validators.iter().map(|validator| &validator.program));
        let tools = names
            .map(|name| self.tool(name))
            .collect::<Result<Vec<_>, _>>()?;
        let builds = self.each("building the package's tools", &tools, |slot, tool| {
            self.build(slot, tool, Recipe::Tool)
        })?;
        for (name, build) in needed.into_iter().zip(builds) {
            let message = |why| {
                format!(
                    "{} decides the verdicts, and cannot be built:\n{why}",
                    shown(&draft.files[name])
                )
            };
            match build {
                Ok(_) => {}
                Err(build::Error::Rejected(why) | build::Error::NoProgram(why)) => {
                    return Err(refusal(
                        message(why),
                        "mend it in the package, or add its language to judge.toml",
                    ));
                }
                Err(other) => return Err(engine::Error::Failed(message(other.to_string())).into()),
            }
        }
        Ok(())
    }

    /// Makes the inputs that the package only has commands for, and the answers that it lacks.
    /// A case that stays incomplete is left out.
    pub fn complete_cases(&self, draft: &mut Draft, reference: Option<&str>) -> Result<(), Error> {
        let commands = draft.cases.iter().filter_map(|case| match &case.input {
            Input::Generated(program, arguments) => Some((&case.name, program, arguments)),
            Input::File(_) => None,
        });
        let commands: Vec<_> = commands.collect();
        let made = self.each(
            "generating tests",
            &commands,
            |slot, (name, program, arguments)| {
                let Ok(built) = self.build(slot, &self.tool(program)?, Recipe::Tool) else {
                    return Ok(false);
                };
                let (finished, input) = run(slot, &built, arguments, &[])?;
                if ended_with(&finished, 0) {
                    write(&self.stage.case_file(name, "in")?, &input[..])?;
                }
                Ok::<_, Error>(ended_with(&finished, 0))
            },
        )?;
        let names: Vec<String> = commands.iter().map(|(name, ..)| (*name).clone()).collect();
        self.account(
            draft,
            names,
            made,
            "the package lacks these inputs, so its generators made them",
            "these tests are missing and their generator failed, so they were left out",
        )?;

        let problem = self.stage.problem(draft, Needs::Spec)?;
        let needs_answers = !matches!(&problem.check, Check::Program(checker) if checker.interactive && checker.then.is_none());
        let open: Vec<&Case> = problem
            .cases
            .iter()
            .filter(|case| needs_answers && case.answer.is_none())
            .collect();
        let made = self.each("making answers", &open, |slot, case| {
            self.answer(slot, &problem, reference, case)
        })?;
        let names = open.iter().map(|case| case.name.clone()).collect();
        self.account(draft, names, made, "the package lacks these answers, so its main solution made them", "these answers are missing and no solution could make them, so their tests were left out")?;

        let holds = |group: &str| draft.cases.iter().any(|case| is_within(&case.name, group));
        let empty: Vec<String> = draft
            .spec
            .groups
            .iter()
            .map(|group| group.name.clone())
            .filter(|name| !holds(name))
            .collect();
        draft
            .spec
            .groups
            .retain(|group| !empty.contains(&group.name));
        draft
            .spec
            .groups
            .iter_mut()
            .for_each(|group| group.requires.retain(|name| !empty.contains(name)));
        draft.note_all(
            "these groups have no test left, and were left out with their points",
            &empty,
        );
        Ok(())
    }

    fn answer(
        &self,
        slot: &mut Slot<'_>,
        problem: &Problem,
        reference: Option<&str>,
        case: &Case,
    ) -> Result<bool, Error> {
        let Some(name) = reference else {
            return Ok(false);
        };
        let program = Program {
            path: self.stage.path("solutions", name)?,
        };
        let sources = self.engine.builder().read(&program, Recipe::For(problem));
        let contestant = sources
            .and_then(|sources| slot.prepare(problem, &sources))
            .map_err(engine::Error::from)?;
        let performance = slot.perform(&contestant.limited(LIMITS), case)?;
        let file = self.stage.case_file(&case.name, "out")?;
        if ended_with(&performance.finished, 0) {
            write(
                &file,
                performance.output.reader().map_err(unwritable(&file))?,
            )?;
        }
        Ok(ended_with(&performance.finished, 0))
    }

    /// Notes which of the cases called `names` were `made`, and removes the others.
    fn account(
        &self,
        draft: &mut Draft,
        names: Vec<String>,
        made: Vec<Result<bool, Error>>,
        if_made: &str,
        if_not: &str,
    ) -> Result<(), Error> {
        let (mut whole, mut lost) = (Vec::new(), Vec::new());
        for (name, is_made) in names.into_iter().zip(made) {
            if is_made? { &mut whole } else { &mut lost }.push(name);
        }
        for name in &lost {
            for extension in ["in", "out"] {
                // One of the two was never there.
                let _ = fs::remove_file(self.stage.case_file(name, extension)?);
            }
        }
        draft.cases.retain(|case| !lost.contains(&case.name));
        draft.note_all(if_made, &whole);
        draft.note_all(if_not, &lost);
        Ok(())
    }

    /// A validator that rejects the package's own inputs would stop every `judge test`.
    pub fn keep_validators(&self, draft: &mut Draft) -> Result<(), Error> {
        let cases = self.stage.problem(draft, Needs::Cases)?.cases;
        let outcomes = self.each(
            "validating the inputs",
            &draft.validators,
            |slot, validator| {
                let built = match self.build(slot, &self.tool(&validator.program)?, Recipe::Tool) {
                    Ok(built) => built,
                    Err(error) => {
                        return Ok(Err(format!(
                            "cannot be built ({})",
                            gist(&error.to_string())
                        )));
                    }
                };
                let status = if validator.is_kattis { 42 } else { 0 };
                let mut complaint = String::new();
                for flags in &validator.flag_choices {
                    match first_rejected(slot, &built, flags, status, &cases)? {
                        None => return Ok(Ok(flags.clone())),
                        Some(why) => complaint = why,
                    }
                }
                Ok::<_, Error>(Err(complaint))
            },
        )?;
        for (validator, outcome) in draft.validators.iter().zip(outcomes) {
            let name = shown(&validator.program);
            match outcome? {
                Ok(flags) => {
                    if validator.flag_choices.len() > 1 {
                        draft.notes.push(format!(
                            "{name} checks the bounds of the whole problem, not those of each group"
                        ));
                    }
                    let protocol = if validator.is_kattis {
                        "kattis"
                    } else {
                        "testlib"
                    };
                    draft.spec.input.validator.push(KeptValidator {
                        program: validator.program.clone(),
                        protocol,
                        flags,
                    });
                }
                Err(why) => draft
                    .notes
                    .push(format!("the spec does not use {name}, which {why}")),
            }
        }
        Ok(())
    }
}

fn first_rejected(
    slot: &mut Slot<'_>,
    built: &Built,
    flags: &[String],
    status: i32,
    cases: &[Case],
) -> Result<Option<String>, Error> {
    for case in cases {
        let mut input = Vec::new();
        let read =
            File::open(&case.input).and_then(|file| normalised(file).read_to_end(&mut input));
        read.map_err(unreadable(&case.input))?;
        let (finished, _) = run(slot, built, flags, &input)?;
        if !ended_with(&finished, status) {
            let words = Excerpt::tail(finished.stderr.tail.trim_ascii_end(), 0, 1)
                .lines
                .pop();
            let words = words.unwrap_or(finished.outcome.exit.to_string());
            return Ok(Some(format!("rejects {} ({words})", shown(&case.name))));
        }
    }
    Ok(None)
}

fn run(
    slot: &mut Slot<'_>,
    built: &Built,
    arguments: &[String],
    stdin: &[u8],
) -> Result<(Finished, Vec<u8>), Error> {
    let arguments: Vec<OsString> = arguments.iter().map(Into::into).collect();
    Ok(slot.execute(built, &arguments, LIMITS, stdin)?)
}

fn ended_with(finished: &Finished, status: i32) -> bool {
    finished.outcome.exceeded.is_none() && finished.outcome.exit == Exit::Status(status)
}

/// The line of a compiler's words that says the most.
pub fn gist(words: &str) -> String {
    let line = words
        .lines()
        .find(|line| line.to_lowercase().contains("error"));
    clipped(
        line.or(words.lines().next()).unwrap_or_default().trim(),
        200,
    )
}
