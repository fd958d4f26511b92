//! Builds a Cargo project offline, from the crates that the user has fetched.
//!
//! The build gets a Cargo home of its own. That links to the user's downloads, which it can only
//! read, and holds none of the user's credentials.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::Error;
use super::compile::Job;
use super::entry::best;
use super::files::{Files, has_extension};
use super::toolchain::{Toolchain, variable};

const HOME: &str = ".cargo-home";
const DOWNLOADS: [&str; 3] = ["registry/index", "registry/cache", "git/db"];

/// The folder of the outermost manifest, which an archive may have wrapped in others.
pub fn package(files: &Files) -> Option<PathBuf> {
    let manifests = files.keys().filter(|file| file.ends_with("Cargo.toml"));
    let outermost = manifests.min_by_key(|file| file.components().count())?;
    let folder = outermost.parent()?;
    let mut sources = files
        .keys()
        .filter(|file| has_extension(file, &["rs"]))
        .peekable();
    (sources.peek().is_some() && sources.all(|file| file.starts_with(folder)))
        .then(|| folder.to_owned())
}

pub fn adapt(job: &mut Job, toolchain: &Toolchain) {
    let arguments = [
        "build",
        "--release",
        "--offline",
        "--quiet",
        "--jobs",
        "2",
        "--message-format",
        "json-render-diagnostics",
    ];
    job.command = toolchain
        .tool("cargo")
        .into_iter()
        .chain(arguments.map(Into::into))
        .collect();
    job.environment.extend([
        variable("CARGO_HOME", HOME),
        variable("RUSTFLAGS", "--cap-lints allow"),
    ]);
    job.readable.extend(
        users_home()
            .into_iter()
            .flat_map(|home| DOWNLOADS.map(|folder| home.join(folder))),
    );
    let vendored = sources()
        .into_iter()
        .filter_map(|(_, source)| Some(PathBuf::from(source.get("directory")?.as_str()?)));
    job.readable
        .extend(vendored.filter(|folder| folder.is_absolute()));
    job.time *= 10;
}

pub fn make_home(workspace: &Path) -> io::Result<()> {
    let home = workspace.join(HOME);
    fs::create_dir(&home)?;
    for (folder, target) in users_home()
        .into_iter()
        .flat_map(|user| DOWNLOADS.map(|folder| (home.join(folder), user.join(folder))))
    {
        if target.is_dir() {
            fs::create_dir_all(folder.parent().unwrap_or(&home))?;
            symlink(target, folder)?;
        }
    }
    let settings = toml::Table::from_iter([("source".to_owned(), sources().into())]);
    fs::write(home.join("config.toml"), settings.to_string())
}

/// The one executable among the artifacts that Cargo reported.
pub fn executable(messages: &[u8]) -> Result<PathBuf, Error> {
    let messages = messages
        .split(|byte| *byte == b'\n')
        .filter_map(|line| serde_json::from_slice::<serde_json::Value>(line).ok());
    let found: BTreeSet<(bool, PathBuf)> = messages
        .filter_map(|message| {
            let is_main =
                Path::new(message["target"]["src_path"].as_str()?).ends_with("src/main.rs");
            Some((is_main, PathBuf::from(message["executable"].as_str()?)))
        })
        .collect();
    match &best(found.into_iter())[..] {
        [one] => Ok(one.clone()),
        [] => Err(Error::Rejected(
            "the Cargo project has no binary target".to_owned(),
        )),
        _ => Err(Error::Rejected(
            "the Cargo project has several binaries; put the one to judge in src/main.rs"
                .to_owned(),
        )),
    }
}

/// A crate that nobody fetched is not the submission's fault.
pub fn missing_crate(words: &str) -> Option<Error> {
    let openings = [
        "no matching package",
        "failed to download",
        "failed to select a version",
        "failed to get `",
    ];
    let first = words.lines().next()?.strip_prefix("error: ")?;
    if !openings.iter().any(|opening| first.starts_with(opening)) || !words.contains("offline") {
        return None;
    }
    let name = words.split('`').nth(1)?;
    Some(Error::Failed(format!(
        "the crate `{name}` has not been fetched; run `cargo fetch` in a project that depends on it, then judge again"
    )))
}

fn users_home() -> Option<PathBuf> {
    std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")))?
        .canonicalize()
        .ok()
}

/// The user's `[source]` tables. A mirror's downloads are filed under the mirror's address.
fn sources() -> toml::Table {
    let read = |name: &str| {
        fs::read_to_string(users_home()?.join(name))
            .ok()?
            .parse::<toml::Table>()
            .ok()
    };
    let settings = read("config.toml")
        .or_else(|| read("config"))
        .unwrap_or_default();
    settings
        .get("source")
        .and_then(|source| source.as_table())
        .cloned()
        .unwrap_or_default()
}
