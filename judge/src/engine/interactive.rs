//! Judges a dialogue between a submission and a problem's interactor.

use std::io::{self, Write};

use super::case::Performance;
use super::classify::{self, Ruling};
use super::{Contestant, Slot};
use crate::build::Built;
use crate::compare::Capture;
use crate::model::{Case, Checker, Excerpt, Limits, Protocol, Verdict};
use crate::sandbox::{self, Dialogue, Exit, Limit, Side};

const LINES_SHOWN: usize = 12;

impl Slot<'_> {
    pub(super) fn interact(
        &mut self,
        contestant: &Contestant<'_>,
        case: &Case,
        checker: &Checker,
        interactor: &Built,
    ) -> Result<Performance, sandbox::Error> {
        let examiner = self.examiner(contestant, case, checker, interactor, &mut io::empty())?;
        let accepts = Exit::Status(if checker.protocol == Protocol::Kattis {
            42
        } else {
            0
        });
        let dialogue = sandbox::converse(
            (&mut self.runner, &contestant.request),
            (&mut self.helper, &examiner.request),
            accepts,
        )?;

        // Time that the interactor spent thinking is not the submission's.
        let (outcome, thought) = (
            &dialogue.submission.outcome,
            dialogue.interactor.outcome.usage.cpu,
        );
        let is_within_limits = dialogue.interactor.outcome.exceeded.is_none();
        let extended = contestant.limits.wall + examiner.request.limits.time;
        let is_first_try =
            contestant.limits.wall < examiner.request.limits.time + contestant.limits.time;
        if outcome.exceeded == Some(Limit::Wall)
            && thought > contestant.limits.wall / 4
            && is_within_limits
            && is_first_try
        {
            drop(examiner);
            return self.interact(
                &contestant.limited(Limits {
                    wall: extended + contestant.limits.time,
                    ..contestant.limits
                }),
                case,
                checker,
                interactor,
            );
        }

        let own = classify::failure(&dialogue.submission, &contestant.built, &contestant.request);
        let ruling = decide(&dialogue, own, examiner.ruling(&dialogue.interactor, &[]));
        let mut output = Capture::new(None, &std::env::temp_dir())?;
        let said = dialogue
            .end
            .iter()
            .filter(|(side, _)| *side == Side::Submission);
        output.write_all(&said.map(|(_, byte)| *byte).collect::<Vec<u8>>())?;
        Ok(Performance {
            dialogue: transcript(&dialogue),
            finished: dialogue.submission,
            output,
            ruling: Some(ruling),
        })
    }
}

/// The side that went wrong first decides, since the other then often goes wrong because of it.
fn decide(dialogue: &Dialogue, own: Option<Ruling>, interactors: Ruling) -> Ruling {
    let Some(mut own) = own else {
        return interactors;
    };
    let exceeded = dialogue.submission.outcome.exceeded;
    let was_waiting = exceeded == Some(Limit::Wall);
    let interactor_decides = match (interactors.verdict, dialogue.first_to_end) {
        (Verdict::Accepted, _) => false,
        // A run may pass its CPU limit by a little before it is stopped.
        (Verdict::WrongAnswer, Side::Interactor) => {
            exceeded != Some(Limit::Cpu) || interactors.credit == 0.0
        }
        (_, Side::Interactor) => true,
        (verdict, Side::Submission) => {
            was_waiting
                && verdict == Verdict::JudgeError
                && dialogue.interactor.outcome.exceeded.is_some()
        }
    };
    if interactor_decides {
        return interactors;
    }
    if was_waiting && dialogue.first_to_end == Side::Submission {
        own.message += "; flush the output after each message";
    }
    own
}

fn transcript(dialogue: &Dialogue) -> Excerpt {
    let mut text = Vec::new();
    let mut speaker = None;
    for &(side, byte) in &dialogue.end {
        if speaker != Some(side) {
            text.extend(speaker.map(|_| b'\n'));
            text.extend(if side == Side::Submission {
                b"> "
            } else {
                b"< "
            });
        }
        text.push(byte);
        speaker = (byte != b'\n').then_some(side);
    }
    let excerpt = Excerpt::tail(&text, 0, LINES_SHOWN);
    Excerpt {
        is_cut: excerpt.is_cut || dialogue.bytes > dialogue.end.len() as u64,
        bytes: dialogue.bytes,
        ..excerpt
    }
}
