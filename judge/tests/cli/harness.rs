//! Temporary projects, and the `judge` binary run on them as a user would run it.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");

/// Adds two numbers, in the one language that every machine with these tests has.
pub const SUM_RS: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>());
}
"#;
/// The same as an executable, which needs no build.
pub const SUM_SH: &str = "#!/bin/sh\nread a b\necho $((a + b))\n";

/// Ends the test, saying so, unless these programs are installed. In CI it fails instead.
macro_rules! needs {
    ($($tool:expr),+) => {
        $(if !$crate::harness::has($tool) {
            return $crate::harness::skip(&format!("{} is not installed", $tool));
        })+
    };
}
pub(crate) use needs;

pub fn has(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(tool).is_file())
}

pub fn skip(reason: &str) {
    assert!(
        std::env::var_os("CI").is_none(),
        "CI must not skip a test: {reason}"
    );
    // Written past the test runner, which hides what a passing test prints.
    let line = format!(
        "skipped {}: {reason}\n",
        std::thread::current().name().unwrap_or_default()
    );
    std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()).unwrap();
}

pub fn eventually(mut holds: impl FnMut() -> bool) {
    assert!((0..200).any(|_| holds() || {
        std::thread::sleep(Duration::from_millis(100));
        false
    }));
}

pub fn signal(name: &str, process: &str) {
    Ran::of(Command::new("sh").args(["-c", "kill -s $0 $1", name, process])).exits(0);
}

pub struct Project {
    folder: TempDir,
    problem: String,
}

impl Project {
    /// A folder with nothing in it, not even a judge.toml.
    pub fn empty() -> Self {
        Self {
            folder: TempDir::with_prefix("project-").unwrap(),
            problem: String::new(),
        }
    }

    /// A project with one problem that has an empty spec. The methods below add to that problem.
    pub fn with_problem(id: &str) -> Self {
        Self::empty().file("judge.toml", "").problem(id)
    }

    /// The problem `sum`, with the one case `1`: `1 2` gives `3`.
    pub fn sum() -> Self {
        Self::with_problem("sum").case("1", "1 2\n", "3\n")
    }

    pub fn problem(mut self, id: &str) -> Self {
        self.problem = id.to_owned();
        self.spec("")
    }

    pub fn spec(self, text: &str) -> Self {
        let path = format!("problems/{}/problem.toml", self.problem);
        self.file(path, text)
    }

    pub fn input(self, name: &str, input: impl AsRef<[u8]>) -> Self {
        let path = format!("testcases/{}/{name}.in", self.problem);
        self.file(path, input)
    }

    pub fn case(self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Self {
        let path = format!("testcases/{}/{name}.out", self.problem);
        self.input(name, input).file(path, answer)
    }

    pub fn solution(self, name: &str, source: impl AsRef<[u8]>) -> Self {
        let path = format!("solutions/{}/{name}", self.problem);
        self.file(path, source)
    }

    pub fn file(self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// A file that opens with `#!` is made executable.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, &content).unwrap();
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root().join(path)
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// `judge` in the project's folder, with a build cache that all tests share.
    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        self.program(JUDGE, arguments)
    }

    /// Another program, in the same folder and environment.
    pub fn program(
        &self,
        name: &str,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Command {
        let mut command = Command::new(name);
        command
            .args(arguments)
            .current_dir(self.root())
            .stdin(Stdio::null());
        command.env(
            "JUDGE_CACHE_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command
            .env_remove("GITHUB_ACTIONS")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn judge(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Judges `source`, saved as `name`, on the current problem. Stdout is the JSON report.
    pub fn submit(&self, name: &str, source: impl AsRef<[u8]>) -> Ran {
        self.write(name, source);
        self.judge(["run", "--json", "-", "--", &self.problem, name])
    }
}

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the judge prints only UTF-8");
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stderr, self.stdout)
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.text());
        self
    }

    /// On stdout or stderr.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.text().contains(words),
            "{words:?} is not in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(
            !self.text().contains(words),
            "{words:?} is in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", self.text()))
    }

    /// The first attempt in the JSON report.
    #[track_caller]
    pub fn attempt(&self) -> Value {
        self.json()["attempts"][0].take()
    }

    /// Those of the first attempt's cases.
    #[track_caller]
    pub fn verdicts(&self) -> Vec<String> {
        let cases = self.attempt()["cases"].take();
        let verdict = |case: &Value| case["verdict"].as_str().unwrap().to_owned();
        cases.as_array().unwrap().iter().map(verdict).collect()
    }

    #[track_caller]
    pub fn gets(self, verdict: &str) -> Self {
        assert_eq!(self.attempt()["verdict"], verdict, "{}", self.stderr);
        self
    }
}
