//! The judge's handle on a runner process: starts it when needed, and replaces it when it dies.

use std::fs::File;
use std::io::Write;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::channel::Channel;
use super::protocol::{Failure, Isolation, Request, Setup};
use super::run::{Finished, Run};
use super::runner::tree;
use super::{Error, RUNNER_ARGUMENT, Sandbox};

pub struct Runner<'a> {
    pub(super) sandbox: &'a Sandbox,
    /// Absent during a run, so that a run which goes wrong takes its process with it.
    pub(super) process: Option<Process>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(sandbox: &'a Sandbox) -> Self {
        Self {
            sandbox,
            process: None,
        }
    }

    /// Runs a program to its end. When this returns, nothing that it started is alive.
    pub fn run(
        &mut self,
        request: &Request,
        stdin: BorrowedFd<'_>,
        stdout: &mut dyn Write,
    ) -> Result<Finished, Error> {
        let mut run = Run::start(self, request, stdin)?;
        run.drain_into(stdout)?;
        run.finish()
    }

    /// An empty folder for a request's workspace. It lies with the runner, whose keeper removes it
    /// even if the judge is killed.
    pub fn workspace(&mut self) -> Result<Workspace, Error> {
        let process = self.take_process()?;
        let folder = TempDir::with_prefix_in("work-", process.home.path()).map_err(|error| {
            match error.kind() {
                std::io::ErrorKind::NotFound => Error::RunnerDied,
                _ => error.into(),
            }
        })?;
        self.process = Some(process);
        Ok(Workspace(folder))
    }

    pub(super) fn take_process(&mut self) -> Result<Process, Error> {
        let idle = || self.sandbox.idle.lock().ok()?.pop();
        if let Some(process) = self.process.take().or_else(idle) {
            return Ok(process);
        }
        let (process, isolation) = Process::start(&self.sandbox.setup)?;
        if isolation != self.sandbox.isolation() {
            return Err(Error::Runner(
                "a new runner got weaker isolation than the first".to_owned(),
            ));
        }
        Ok(process)
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        if let Ok(mut idle) = self.sandbox.idle.lock() {
            idle.extend(self.process.take());
        }
    }
}

/// What a program leaves here is untrusted: any name may be a link or a pipe.
pub struct Workspace(TempDir);

impl Workspace {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Opens a regular file that is really inside the workspace.
    pub fn open(&self, name: impl AsRef<Path>) -> Option<File> {
        let path = self.path().join(name).canonicalize().ok()?;
        (path.starts_with(self.path()) && path.is_file()).then(|| File::open(path).ok())?
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        let _ = super::runner::wipe(self.path());
    }
}

pub struct Process {
    pub channel: Channel,
    /// Receives a program's output on its way to the caller.
    pub buffer: Vec<u8>,
    keeper: Child,
    /// The keeper removes this folder too, for the judge may be killed.
    home: TempDir,
}

impl Process {
    pub fn start(setup: &Setup) -> Result<(Self, Isolation), Error> {
        let temporary = std::env::temp_dir();
        let home = temporary
            .canonicalize()
            .and_then(|real| TempDir::with_prefix_in("judge-", real))
            .map_err(|error| {
                std::io::Error::other(format!(
                    "cannot work in {}: {error}; set TMPDIR to a writable folder",
                    temporary.display()
                ))
            })?;
        let (channel, far) = Channel::pair()?;
        // Its own process group keeps Ctrl-C from reaching the runner before the judge decides.
        let keeper = Command::new("/proc/self/exe")
            .arg0("judge")
            .arg(RUNNER_ARGUMENT)
            .current_dir(home.path())
            .env_clear()
            .stdin(far)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        let mut process = Self {
            channel,
            buffer: vec![0; 128 << 10],
            keeper,
            home,
        };
        process
            .channel
            .send(setup, &[])
            .map_err(|_| Error::RunnerDied)?;
        let isolation = process.reply()?;
        Ok((process, isolation))
    }

    pub fn reply<T: serde::de::DeserializeOwned>(&mut self) -> Result<T, Error> {
        let (reply, _): (Result<T, Failure>, _) =
            self.channel.receive()?.ok_or(Error::RunnerDied)?;
        reply.map_err(|failure| match failure {
            Failure::Exec(errno) => Error::Exec(std::io::Error::from_raw_os_error(errno)),
            Failure::Other(cause) => Error::Runner(cause),
        })
    }

    pub fn programs(&self) -> Vec<tree::Process> {
        tree::programs_of(self.keeper.id())
    }

    /// Makes the runner kill what it runs, and end.
    pub fn dismiss(&mut self) {
        self.channel.hang_up();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.dismiss();
        let _ = self.keeper.wait();
    }
}
