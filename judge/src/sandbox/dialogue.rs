//! Two programs that talk to each other through the judge.
//!
//! A side sees the end of its input only after the judge has seen the other side end, and never
//! sees a closed pipe when it writes. So which of them ended first is known, without a race.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::fs::OFlags;

use super::run::{Finished, Run, wait};
use super::{Error, Exit, Limit, Request, Runner};

/// A side that is this far ahead of its listener has to wait, as it would on a pipe.
const MOST_UNREAD: usize = 1 << 20;
/// How much of the dialogue's end is kept.
const BYTES_KEPT: usize = 4 << 10;
/// A submission may crash on the very message that rejects it. An interactor that ends this soon
/// after reading all that was said, with its input still open, has not ended because of the
/// crash, and counts as first.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Submission,
    Interactor,
}

pub struct Dialogue {
    pub submission: Finished,
    pub interactor: Finished,
    pub first_to_end: Side,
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
}

/// The submission is stopped when the interactor ends, unless that end `lets_finish`.
pub fn converse(
    submission: (&mut Runner<'_>, &Request),
    interactor: (&mut Runner<'_>, &Request),
    lets_finish: impl Fn(Exit) -> bool,
) -> Result<Dialogue, Error> {
    let mut interactor = Party::start(interactor)?;
    let mut submission = Party::start(submission)?;
    let (mut first_to_end, mut end, mut bytes) = (None, VecDeque::new(), 0);
    let mut hang_up_at: Option<Instant> = None;
    while !(submission.has_ended() && interactor.has_ended()) {
        let grace = hang_up_at
            .filter(|_| first_to_end.is_none())
            .map(|at| at.saturating_duration_since(Instant::now()));
        let [s0, s1, s2, s3] = submission
            .run
            .awaited(interactor.unread.len() < MOST_UNREAD);
        let [i0, i1, i2, i3] = interactor
            .run
            .awaited(submission.unread.len() < MOST_UNREAD);
        let [s0, s1, s2, s3, i0, i1, i2, i3, ..] = wait(
            [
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
            ],
            grace,
        )?;

        let (mut told, mut asked) = (Vec::new(), Vec::new());
        let heard = interactor.run.advance([i0, i1, i2, i3], &mut told);
        // The caller takes a program that cannot be executed for the submission.
        heard.map_err(|error| match error {
            Error::Exec(cause) => {
                io::Error::other(format!("the interactor could not be started: {cause}")).into()
            }
            other => other,
        })?;
        submission.run.advance([s0, s1, s2, s3], &mut asked)?;
        for (side, said) in [(Side::Interactor, &told), (Side::Submission, &asked)] {
            bytes += said.len() as u64;
            end.extend(
                said[said.len().saturating_sub(BYTES_KEPT)..]
                    .iter()
                    .map(|byte| (side, *byte)),
            );
        }
        end.drain(..end.len().saturating_sub(BYTES_KEPT));
        if i1
            && interactor
                .run
                .outcome()
                .is_some_and(|outcome| !lets_finish(outcome.exit))
        {
            submission.run.stop();
        }
        if let Some(outcome) = submission.run.outcome().filter(|_| first_to_end.is_none()) {
            if outcome.exit.success() || outcome.exceeded == Some(Limit::Wall) {
                hang_up_at = Some(Instant::now());
            } else if s1 || interactor.is_behind()? {
                hang_up_at = Some(Instant::now() + GRACE);
            }
        }
        let hangs_up = hang_up_at.is_some_and(|at| at <= Instant::now());
        first_to_end = first_to_end
            .or(i1.then_some(Side::Interactor))
            .or(hangs_up.then_some(Side::Submission));
        submission.hear(&told, interactor.has_ended())?;
        interactor.hear(&asked, hangs_up)?;
    }
    Ok(Dialogue {
        submission: submission.run.finish()?,
        interactor: interactor.run.finish()?,
        first_to_end: first_to_end.unwrap_or(Side::Interactor),
        end,
        bytes,
    })
}

impl<'r, 's> Party<'r, 's> {
    fn start((runner, request): (&'r mut Runner<'s>, &Request)) -> Result<Self, Error> {
        let (stdin, feed) = io::pipe()?;
        rustix::fs::fcntl_setfl(&feed, OFlags::NONBLOCK)?;
        let run = Run::start(runner, request, stdin.as_fd())?;
        Ok(Self {
            run,
            stdin,
            feed: Some(feed),
            unread: VecDeque::new(),
        })
    }

    fn has_ended(&self) -> bool {
        self.run.outcome().is_some()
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
            self.unread.clear();
            return Ok(());
        }
        self.unread.extend(said);
        if let Some(feed) = self.feed.as_mut().filter(|_| !self.unread.is_empty()) {
            match feed.write(self.unread.as_slices().0) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                written => drop(self.unread.drain(..written?)),
            }
        }
        if is_last && self.unread.is_empty() {
            self.feed = None;
        }
        Ok(())
    }
}
