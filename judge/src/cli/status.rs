//! Exit statuses, and the one place where an error becomes one.

use super::github::Actions;
use super::global::Global;
use super::output::{self, Stream};
use crate::author::scaffold;
use crate::model::{Attempt, Diagnostics, Verdict};
use crate::project::Project;
use crate::report::github::Annotation;
use crate::{author, engine, report, sandbox};

pub const MEANINGS: &str = "0 all as expected, 1 a verdict was not the expected one, or `stress` or `audit` found \
    something, 2 the call, a spec or the cases are wrong, 3 the judge could not do its job, 130 interrupted.";

/// Where several apply, the greatest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success,
    Unexpected,
    JudgeFailed,
    WrongSetup,
    Interrupted,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Unexpected => 1,
            Self::WrongSetup => 2,
            Self::JudgeFailed => 3,
            Self::Interrupted => 130,
        }
    }

    pub fn of(attempt: &Attempt) -> Self {
        match attempt.verdict {
            Verdict::JudgeError => Self::JudgeFailed,
            _ if attempt.is_as_expected() => Self::Success,
            _ => Self::Unexpected,
        }
    }

    /// Diagnostics anywhere in the error's chain make it the user's to mend. All else is ours.
    pub fn after_showing(error: &anyhow::Error, global: &Global) -> Self {
        let refused = match error.downcast_ref() {
            Some(scaffold::Error::Refused(diagnostics)) => Some(diagnostics),
            _ => None,
        };
        if let Some(diagnostics) = refused.or_else(|| {
            error
                .chain()
                .find_map(|cause| cause.downcast_ref::<Diagnostics>())
        }) {
            Stream::Stderr.print(&report::terminal::diagnostics(diagnostics));
            if let Some(actions) = Actions::detect() {
                let root = Project::root(global.root.as_deref()).ok().flatten();
                let root = actions.in_repository(&root.unwrap_or_default());
                let mistakes = diagnostics.0.iter();
                actions.annotate(
                    Stream::Stderr,
                    mistakes.map(|mistake| Annotation::of_mistake(mistake, &root)),
                );
            }
            return Self::WrongSetup;
        }
        if matches!(error.downcast_ref(), Some(engine::Error::Interrupted))
            || matches!(error.downcast_ref(), Some(author::Error::Interrupted))
            || matches!(error.downcast_ref(), Some(sandbox::Error::Interrupted))
        {
            Stream::Stderr.print("interrupted\n");
            return Self::Interrupted;
        }
        let message = format!("{error:#}");
        output::error(&message);
        if let Some(actions) = Actions::detect() {
            actions.annotate(Stream::Stderr, [Annotation::error(&message)]);
        }
        Self::JudgeFailed
    }
}
