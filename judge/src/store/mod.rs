//! Files that survive a crash, which only grow or are replaced whole, and digests of files.

mod journal;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};

pub use journal::{Journal, Key};

use crate::model::text::visible;

#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}", visible(path.as_os_str().as_encoded_bytes()))]
pub struct Error {
    action: &'static str,
    path: PathBuf,
    pub source: io::Error,
}

/// For `map_err`. `action` is a verb, such as "write".
pub fn failed(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |source| Error {
        action,
        path: path.to_owned(),
        source,
    }
}

/// Has `fill` write `draft`, which then takes the place of `path`. A reader sees the old file or
/// the new one, never a part.
pub fn replace(
    path: &Path,
    draft: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    let written = File::create(draft).and_then(|file| {
        let mut out = BufWriter::with_capacity(64 << 10, file);
        fill(&mut out)?;
        out.flush()?;
        fs::rename(draft, path)
    });
    if written.is_err() {
        // On a full disk, the room that it takes is needed.
        let _ = fs::remove_file(draft);
    }
    written.map_err(failed("write", path))
}

/// A file that is not there is as good as removed.
pub fn remove(path: &Path) -> Result<(), Error> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.map_err(failed("remove", path)),
    }
}

/// Writes a file, and the folders above it.
pub fn create(path: &Path, content: &[u8]) -> Result<(), Error> {
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fs::write(path, content))
        .map_err(failed("write", path))
}

/// Long enough to tell two things apart, and short enough to keep in a report.
pub fn short_digest(content: &[u8]) -> String {
    blake3::hash(content).to_hex()[..16].to_owned()
}

/// Of a file, or of all the files in a folder.
pub fn digest(path: &Path) -> Result<Hash, Error> {
    let mut hasher = Hasher::new();
    let mut read = || {
        for entry in walkdir::WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
        {
            let entry = entry?;
            if entry.path().is_file() {
                let content = Hasher::new()
                    .update_reader(File::open(entry.path())?)?
                    .finalize();
                hasher.update(
                    format!("{:?} {content}", entry.path().strip_prefix(path).ok()).as_bytes(),
                );
            }
        }
        Ok(())
    };
    read().map_err(failed("read", path))?;
    Ok(hasher.finalize())
}
