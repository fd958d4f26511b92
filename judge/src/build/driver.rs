//! Names a submission's source so that the teacher's driver finds it.

use std::path::{Path, PathBuf};

use super::entry::imports;
use super::files::{Files, has_extension};
use super::sources::BINARY_NAME;
use crate::model::{BINARY, Language};

/// What a driver calls the submission.
pub const SOLUTION: &str = "solution";

/// The name under which the lone file `own` is built, beside the teacher's `added` files.
pub fn name_for_file(own: &Path, language: &Language, added: &Files) -> PathBuf {
    let stem = own.file_stem().unwrap_or_default().to_string_lossy();
    if language.name == BINARY {
        BINARY_NAME.into()
    } else if !added.keys().any(|file| language.owns(file)) {
        named("main", own, language)
    } else if imported(&stem, language, added)
        && !imported(SOLUTION, language, added)
        && !added.contains_key(own)
    {
        own.to_owned()
    } else {
        named(SOLUTION, own, language)
    }
}

/// The new and the old name of a folder's only source, where a driver asks for `solution`.
pub fn name_in_folder(
    files: &Files,
    language: &Language,
    added: &Files,
) -> Option<(PathBuf, PathBuf)> {
    let mut sources = files
        .keys()
        .filter(|file| language.owns(file) && !added.contains_key(*file));
    let own = sources.next().filter(|_| sources.next().is_none())?;
    imported(SOLUTION, language, added).then(|| (named(SOLUTION, own, language), own.clone()))
}

/// Whether a Rust program starts in one of the teacher's files, which lies outside any package.
pub fn starts_rust(added: &Files) -> bool {
    added.iter().any(|(file, text)| {
        has_extension(file, &["rs"])
            && file.components().count() == 1
            && file != Path::new("build.rs")
            && memchr::memmem::find(text, b"fn main").is_some()
    })
}

fn imported(module: &str, language: &Language, added: &Files) -> bool {
    (added.iter()).any(|(file, text)| language.owns(file) && imports(text, module))
}

fn named(stem: &str, own: &Path, language: &Language) -> PathBuf {
    Path::new(stem).with_extension(language.extension_of(own).unwrap_or_default())
}
