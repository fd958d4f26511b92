//! Two programs that talk to each other through the judge.
//!
//! The interactor sees the end of its input only after the judge has seen the submission end, and
//! neither side sees a closed pipe when it writes. So which of them went wrong first is known,
//! without a race.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::OFlags;

use super::clock::{Clock, TICK};
use super::run::{Finished, Run, wait};
use super::{Error, Exit, Limit, Request, Runner};

/// A side that is this far ahead of its listener has to wait, as it would on a pipe.
const MOST_UNREAD: usize = 1 << 20;
/// How much of the dialogue's end is kept.
const BYTES_KEPT: usize = 4 << 10;
/// A submission may crash on the very message that rejects it. So an interactor that ends by itself
/// after the crash counts as first, unless it has come to rest, which is looked at this often.
const GRACE: Duration = Duration::from_millis(200);
/// An interactor that has read this recently has not hung.
const LATELY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Submission,
    Interactor,
}

pub struct Dialogue {
    pub submission: Finished,
    pub interactor: Finished,
    pub first_to_end: Side,
    /// The submission ended first, without having read all that it was told.
    pub was_deaf: bool,
    /// When the interactor ended, it was still working through what the submission had said without
    /// waiting for replies.
    pub was_swamped: bool,
    pub transcript: Transcript,
}

#[derive(Default)]
pub struct Transcript {
    /// The last bytes that were said, in the order in which they came.
    pub end: VecDeque<(Side, u8)>,
    /// How much was said in all.
    pub bytes: u64,
}

/// One program, and what waits to go into its stdin.
struct Party<'r, 's> {
    run: Run<'r, 's>,
    /// Kept open, so that writing to a program that has gone does not fail.
    stdin: PipeReader,
    feed: Option<PipeWriter>,
    unread: VecDeque<u8>,
    /// The bytes that were in its stdin at the last look, and those put in since.
    in_pipe: u64,
    last_read: Option<Instant>,
    /// It was told something after its end.
    has_missed_some: bool,
    wall: Duration,
    /// It was stopped at its wall limit.
    is_late: bool,
}

/// The submission is stopped when the interactor ends, unless that end `lets_finish`. Both wall
/// limits are measured on the dialogue's [`Clock`].
pub fn converse(
    submission: (&mut Runner<'_>, &Request),
    interactor: (&mut Runner<'_>, &Request),
    lets_finish: impl Fn(Exit) -> bool,
) -> Result<Dialogue, Error> {
    // The runners' own limit, which binds only while the judge is suspended.
    let backstop = (interactor.1.limits.wall + interactor.1.limits.time) * 2;
    let mut interactor = Party::start(interactor, backstop)?;
    interactor.run.heed_closing();
    let mut submission = Party::start(submission, backstop)?;
    let (mut clock, mut transcript) = (Clock::start(), Transcript::default());
    let (mut first_to_end, mut hang_up_at, mut was_deaf) = (None, None, false);
    let mut was_swamped = false;
    while !(submission.has_ended() && interactor.has_ended()) {
        let [s0, s1, s2, s3] = submission
            .run
            .awaited(interactor.unread.len() < MOST_UNREAD);
        let [i0, i1, i2, i3] = interactor
            .run
            .awaited(submission.unread.len() < MOST_UNREAD);
        let awaited = [
            s0,
            s1,
            s2,
            s3,
            i0,
            i1,
            i2,
            i3,
            submission.room(),
            interactor.room(),
        ];
        let [s0, submission_ends, s2, s3, i0, interactor_ends, i2, i3, ..] =
            wait(awaited, Some(TICK))?;
        clock.tick();

        let (mut told, mut asked) = (Vec::new(), Vec::new());
        let heard = interactor
            .run
            .advance([i0, interactor_ends, i2, i3], &mut told);
        // The caller takes a program that cannot be executed for the submission.
        heard.map_err(|error| match error {
            Error::Exec(cause) => {
                io::Error::other(format!("the interactor could not be started: {cause}")).into()
            }
            other => other,
        })?;
        submission
            .run
            .advance([s0, submission_ends, s2, s3], &mut asked)?;
        transcript.push(Side::Interactor, &told);
        transcript.push(Side::Submission, &asked);

        interactor.note_reading()?;
        if let Some(outcome) = interactor.run.outcome().filter(|_| interactor_ends) {
            let runs_ahead = submission.has_missed_some
                || submission.is_behind()?
                || interactor.unread.len() >= MOST_UNREAD / 2;
            was_swamped = runs_ahead
                && interactor.is_behind()?
                && interactor.last_read.is_some_and(|at| at.elapsed() < LATELY);
            clock.excuse_interactor(outcome.usage.cpu);
            first_to_end.get_or_insert(if submission.is_late {
                Side::Submission
            } else {
                Side::Interactor
            });
            if !lets_finish(outcome.exit) {
                submission.run.stop();
            }
        }
        if let Some(outcome) = submission.run.outcome().filter(|_| first_to_end.is_none()) {
            let has_failed = !outcome.exit.success() && !submission.is_late;
            was_deaf |= submission_ends && submission.is_behind()?;
            let now = Instant::now();
            let is_due = hang_up_at.is_some_and(|at| at <= now);
            if !has_failed {
                first_to_end = Some(Side::Submission);
            } else if submission_ends
                || (is_due && (interactor.is_behind()? || interactor.is_busy()))
            {
                hang_up_at = Some(now + GRACE);
            } else if is_due {
                first_to_end = Some(Side::Submission);
                interactor.run.stop();
            }
        }
        submission.hear(
            &told,
            interactor.has_ended() || interactor.run.has_closed_stdout,
        )?;
        interactor.hear(&asked, first_to_end == Some(Side::Submission))?;

        if clock.is_stale() {
            clock.excuse(
                &submission.run.process.programs(),
                &interactor.run.process.programs(),
            );
            submission.stop_if_overdue(&clock);
            interactor.stop_if_overdue(&clock);
        }
    }
    Ok(Dialogue {
        submission: submission.finish(&clock)?,
        interactor: interactor.finish(&clock)?,
        first_to_end: first_to_end.unwrap_or(Side::Interactor),
        was_deaf,
        was_swamped,
        transcript,
    })
}

impl Transcript {
    fn push(&mut self, side: Side, said: &[u8]) {
        self.bytes += said.len() as u64;
        let last = &said[said.len().saturating_sub(BYTES_KEPT)..];
        self.end.extend(last.iter().map(|byte| (side, *byte)));
        self.end.drain(..self.end.len().saturating_sub(BYTES_KEPT));
    }
}

impl<'r, 's> Party<'r, 's> {
    fn start(
        (runner, request): (&'r mut Runner<'s>, &Request),
        backstop: Duration,
    ) -> Result<Self, Error> {
        let (stdin, feed) = io::pipe()?;
        rustix::fs::fcntl_setfl(&feed, OFlags::NONBLOCK)?;
        let mut lenient = request.clone();
        lenient.limits.wall = backstop;
        Ok(Self {
            run: Run::start(runner, &lenient, stdin.as_fd())?,
            stdin,
            feed: Some(feed),
            unread: VecDeque::new(),
            wall: request.limits.wall,
            in_pipe: 0,
            last_read: None,
            has_missed_some: false,
            is_late: false,
        })
    }

    fn finish(self, clock: &Clock) -> Result<Finished, Error> {
        let mut finished = self.run.finish()?;
        let outcome = &mut finished.outcome;
        if outcome.exceeded == Some(Limit::Wall) {
            outcome.delayed += clock.stalled;
        }
        outcome.exceeded = outcome.exceeded.or(self.is_late.then_some(Limit::Wall));
        Ok(finished)
    }

    fn stop_if_overdue(&mut self, clock: &Clock) {
        if !self.has_ended() && !self.is_late && clock.reading() > self.wall {
            self.is_late = true;
            self.run.stop();
        }
    }

    /// Its program is gone while its runner is about to report the end.
    fn is_busy(&self) -> bool {
        let programs = self.run.process.programs();
        programs.is_empty() || programs.iter().any(|program| program.is_busy())
    }

    fn has_ended(&self) -> bool {
        self.run.outcome().is_some()
    }

    fn note_reading(&mut self) -> io::Result<()> {
        let left = rustix::io::ioctl_fionread(&self.stdin)?;
        if left < self.in_pipe {
            self.last_read = Some(Instant::now());
        }
        self.in_pipe = left;
        Ok(())
    }

    /// Whether the program has yet to read some of what it was told.
    fn is_behind(&self) -> io::Result<bool> {
        Ok(!self.unread.is_empty() || rustix::io::ioctl_fionread(&self.stdin)? > 0)
    }

    /// Ready when more of what is unread fits into the program's stdin.
    fn room(&self) -> PollFd<'_> {
        match &self.feed {
            Some(feed) if !self.unread.is_empty() => PollFd::new(feed, PollFlags::OUT),
            _ => {
                let [interrupt, ..] = self.run.awaited(false);
                interrupt
            }
        }
    }

    fn hear(&mut self, said: &[u8], is_last: bool) -> io::Result<()> {
        if self.has_ended() {
            self.has_missed_some |= !said.is_empty();
            self.unread.clear();
            return Ok(());
        }
        self.unread.extend(said);
        if let Some(feed) = self.feed.as_mut().filter(|_| !self.unread.is_empty()) {
            match feed.write(self.unread.as_slices().0) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                written => self.in_pipe += self.unread.drain(..written?).len() as u64,
            }
        }
        if is_last && self.unread.is_empty() {
            self.feed = None;
        }
        Ok(())
    }
}
