//! How a checker of each protocol is called, and what its answer means.

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use super::classify::Ruling;
use crate::model::text::{clipped, visible};
use crate::model::units::rounded;
use crate::model::{Checker, Protocol, Verdict};
use crate::sandbox::{Exit, Finished, Workspace};

// The names in a checker's workspace.
pub const INPUT: &str = "input";
pub const OUTPUT: &str = "output";
pub const ANSWER: &str = "answer";
pub const FEEDBACK: &str = "feedback/";

const LONGEST_MESSAGE: usize = 300;

pub fn arguments(checker: &Checker, workspace: &Path) -> Vec<OsString> {
    let files = match checker.protocol {
        Protocol::Testlib => [INPUT, OUTPUT, ANSWER],
        Protocol::Kattis => [INPUT, ANSWER, FEEDBACK],
        Protocol::Cms => [INPUT, ANSWER, OUTPUT],
    };
    files
        .iter()
        .map(|name| workspace.join(name).into())
        .chain(checker.flags.iter().map(Into::into))
        .collect()
}

/// All that a checker left behind.
pub struct Report<'a> {
    pub finished: &'a Finished,
    pub stdout: &'a [u8],
    pub workspace: &'a Workspace,
    /// The points that the case is worth.
    pub worth: f64,
}

impl Report<'_> {
    /// The error says how the checker broke its protocol.
    pub fn read(&self, protocol: Protocol) -> Result<Ruling, String> {
        let stderr = one_line(&self.finished.stderr.head);
        let exit = self.finished.outcome.exit;
        let broken = || joined(&exit.to_string(), &stderr);
        match (protocol, exit) {
            (Protocol::Testlib, Exit::Status(status)) => {
                self.testlib(status, &stderr).ok_or_else(broken)?
            }
            (Protocol::Kattis, Exit::Status(status @ (42 | 43))) => self.kattis(status == 42),
            (Protocol::Kattis, Exit::Status(_)) => {
                Err(format!("it must exit with 42 or 43, but {}", broken()))
            }
            (Protocol::Cms, Exit::Status(0)) => scored(number(&one_line(self.stdout))?, &stderr),
            _ => Err(broken()),
        }
    }

    fn testlib(&self, status: i32, stderr: &str) -> Option<Result<Ruling, String>> {
        // Its status is the percentage, which may look like any other status.
        if let Some((percent, message)) = stderr
            .strip_prefix("partially correct (")
            .and_then(|rest| rest.split_once(')'))
        {
            return Some(
                number(percent).and_then(|percent| scored(percent / 100.0, message.trim())),
            );
        }
        Some(match status {
            0 => scored(1.0, stderr),
            // Wrong answer, wrong format, more output than expected, less than expected.
            1 | 2 | 4 | 8 => scored(0.0, stderr.strip_prefix("wrong answer ").unwrap_or(stderr)),
            7 => {
                let rest = stderr.strip_prefix("points ")?;
                let (points, message) = rest.split_once(' ').unwrap_or((rest, ""));
                number(points).and_then(|points| {
                    scored(
                        if points > 1.0 {
                            points / self.worth
                        } else {
                            points
                        },
                        message,
                    )
                })
            }
            _ => return None,
        })
    }

    fn kattis(&self, is_accepted: bool) -> Result<Ruling, String> {
        let message = joined(
            &self.feedback("teammessage.txt").unwrap_or_default(),
            &self.feedback("judgemessage.txt").unwrap_or_default(),
        );
        let credit = match (
            self.feedback("score_multiplier.txt"),
            self.feedback("score.txt"),
        ) {
            _ if !is_accepted => 0.0,
            (Some(multiplier), _) => number(&multiplier)?,
            (None, Some(score)) if self.worth > 0.0 => number(&score)? / self.worth,
            (None, _) => 1.0,
        };
        scored(credit, &message)
    }

    fn feedback(&self, name: &str) -> Option<String> {
        let mut start = Vec::new();
        self.workspace
            .open(Path::new(FEEDBACK).join(name))?
            .take(4 << 10)
            .read_to_end(&mut start)
            .ok()?;
        Some(one_line(&start))
    }
}

fn scored(credit: f64, message: &str) -> Result<Ruling, String> {
    let rounding = 1e-9;
    if !(0.0..=1.0 + rounding).contains(&credit) {
        return Err(format!(
            "it gave {} times what the case is worth",
            rounded(credit, 4)
        ));
    }
    Ok(match credit {
        _ if credit >= 1.0 - rounding => Ruling::new(Verdict::Accepted, message),
        0.0 => Ruling::new(Verdict::WrongAnswer, joined("wrong answer", message)),
        _ => Ruling {
            credit,
            ..Ruling::new(
                Verdict::WrongAnswer,
                joined(
                    &format!("partly right, for {}%", rounded(credit * 100.0, 2)),
                    message,
                ),
            )
        },
    })
}

fn number(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .map_err(|_| format!("its score `{text}` is not a number"))
}

fn one_line(text: &[u8]) -> String {
    let words: Vec<String> = text
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .take(LONGEST_MESSAGE)
        .map(visible)
        .collect();
    clipped(&words.join(" "), LONGEST_MESSAGE)
}

fn joined(first: &str, second: &str) -> String {
    let separator = if first.is_empty() || second.is_empty() {
        ""
    } else {
        ": "
    };
    format!("{first}{separator}{second}")
}
