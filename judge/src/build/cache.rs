//! Finished builds, by the key of their content. An entry appears whole or not at all, so any
//! number of judges can share the folder.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempDir;

use super::Error;

/// The name carries the layout's version. Another version's entries are simply not found.
const BUILDS: &str = "builds-v1";
/// In place of a program, an entry may hold the words with which the compiler rejected it.
const REJECTION: &str = ".rejected";

pub struct Cache {
    top: PathBuf,
}

/// An entry that is being written.
pub struct Draft(TempDir);

impl Cache {
    pub fn at(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
        }
    }

    pub fn find(&self, key: &blake3::Hash) -> Option<Result<PathBuf, Error>> {
        let entry = self.entry(key).canonicalize().ok()?;
        // The date tells which entries are in use. A read-only cache is still good.
        let _ = File::open(&entry).and_then(|folder| folder.set_modified(SystemTime::now()));
        Some(
            fs::read_to_string(entry.join(REJECTION))
                .map_or(Ok(entry), |words| Err(Error::Rejected(words))),
        )
    }

    /// Makes an entry of what `fill` puts into it, unless another judge was faster.
    pub fn store(
        &self,
        key: &blake3::Hash,
        fill: impl FnOnce(&Draft) -> io::Result<()>,
    ) -> Result<PathBuf, Error> {
        let entry = self.entry(key);
        let stored = self.draft().and_then(|draft| {
            fill(&draft)?;
            fs::rename(draft.0.path(), &entry)
                .or_else(|error| if entry.is_dir() { Ok(()) } else { Err(error) })?;
            entry.canonicalize()
        });
        stored.map_err(|error| Error::Failed(format!("cannot write to the cache in {}: {error}; make room, or choose another with --cache-dir", self.top.display())))
    }

    pub fn store_rejection(&self, key: &blake3::Hash, words: &str) -> Result<(), Error> {
        self.store(key, |draft| {
            draft.add(Path::new(REJECTION), words.as_bytes())
        })
        .map(drop)
    }

    fn entry(&self, key: &blake3::Hash) -> PathBuf {
        self.top.join(BUILDS).join(&key.to_hex()[..32])
    }

    fn draft(&self) -> io::Result<Draft> {
        let is_new = !self.top.exists();
        fs::create_dir_all(self.top.join(BUILDS))?;
        // A folder that was there before may be the user's, and only our part of it is ignored.
        let ignored = if is_new {
            self.top.clone()
        } else {
            self.top.join(BUILDS)
        }
        .join(".gitignore");
        if !ignored.exists() && !self.top.join(".gitignore").exists() {
            fs::write(ignored, "*\n")?;
        }
        TempDir::with_prefix_in(".draft-", self.top.join(BUILDS)).map(Draft)
    }
}

impl Draft {
    pub fn add(&self, name: &Path, mut content: impl Read) -> io::Result<()> {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.0.path()))?;
        let mut file = File::create(path)?;
        io::copy(&mut content, &mut file)?;
        file.set_permissions(Permissions::from_mode(0o755))?;
        // A program cut short by a power failure would fail as if by its author's fault.
        file.sync_all()
    }
}
