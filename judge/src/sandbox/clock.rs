//! The wall clock of a dialogue. It stands still while the interactor works and while the machine
//! holds either side up, so that it shows only the time that the two spend on the submission or idle.

use std::time::{Duration, Instant};

use super::runner::tree::Process;

/// The longest that a dialogue waits before it reads the clock.
pub const TICK: Duration = Duration::from_millis(25);

pub struct Clock {
    started: Instant,
    last_tick: Instant,
    /// The time for which the judge was suspended, and passed no messages on.
    pub stalled: Duration,
    interactors: Duration,
    submissions_delay: Duration,
}

impl Clock {
    pub fn start() -> Self {
        let now = Instant::now();
        Self {
            started: now,
            last_tick: now,
            stalled: Duration::ZERO,
            interactors: Duration::ZERO,
            submissions_delay: Duration::ZERO,
        }
    }

    /// To be called at least once in every [`TICK`].
    pub fn tick(&mut self) {
        self.stalled += self.last_tick.elapsed().saturating_sub(TICK * 2);
        self.last_tick = Instant::now();
    }

    /// Too much, unless [`Self::excuse`] was just called.
    pub fn reading(&self) -> Duration {
        let excused = self.stalled + self.interactors + self.submissions_delay;
        self.started.elapsed().saturating_sub(excused)
    }

    /// Takes account of each side's living processes.
    pub fn excuse(&mut self, submission: &[Process], interactor: &[Process]) {
        let delay = |side: &[Process]| side.iter().map(Process::delay).max().unwrap_or_default();
        let cpu = interactor
            .iter()
            .filter_map(Process::cpu)
            .map(|(own, children)| own + children);
        self.excuse_interactor(cpu.sum::<Duration>() + delay(interactor));
        self.submissions_delay = self.submissions_delay.max(delay(submission));
    }

    /// `work` counts from the start.
    pub fn excuse_interactor(&mut self, work: Duration) {
        self.interactors = self.interactors.max(work);
    }
}
