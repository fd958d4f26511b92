//! Ctrl-C, in a form that a thread can both test and wait for.

use std::io::{self, PipeReader};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

/// Nobody reads the pipe, so it stays readable for every thread once a signal has come.
#[derive(Clone)]
pub struct Interrupt {
    raised: Arc<AtomicBool>,
    pipe: Arc<PipeReader>,
}

impl Interrupt {
    /// Catches SIGINT and SIGTERM from now on. A second one ends the process at once.
    pub fn catch() -> io::Result<Self> {
        let raised = Arc::new(AtomicBool::new(false));
        let (reader, writer) = io::pipe()?;
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_shutdown(signal, 130, Arc::clone(&raised))?;
            signal_hook::flag::register(signal, Arc::clone(&raised))?;
            signal_hook::low_level::pipe::register(
                signal,
                std::os::fd::OwnedFd::from(writer.try_clone()?),
            )?;
        }
        Ok(Self {
            raised,
            pipe: Arc::new(reader),
        })
    }

    pub fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }
}

impl AsFd for Interrupt {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.pipe.as_fd()
    }
}
