//! Finds the file in which a program starts, and fills in a language's commands.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::driver::SOLUTION;
use super::files::{Files, has_extension};
use super::{Error, java};
use crate::model::Language;
use crate::model::text::visible;

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub main: PathBuf,
    /// The class with the `main` method, for Java; otherwise the main file's stem.
    pub class: String,
}

impl Entry {
    /// A file that looks like a start beats one that does not. Then the teacher's driver wins, then
    /// a file called main, then one that no other imports, then the one nearest the top.
    pub fn find(
        language: &Language,
        files: &Files,
        teachers: &BTreeSet<PathBuf>,
    ) -> Result<Self, Error> {
        let pattern = language
            .entry
            .as_deref()
            .and_then(|pattern| Regex::new(pattern).ok());
        let sources: Vec<(&PathBuf, &Vec<u8>)> = files
            .iter()
            .filter(|(path, _)| language.owns(path))
            .collect();
        let needed: BTreeSet<String> = (sources.iter())
            .filter(|(path, _)| sources.len() > 1 && has_extension(path, &["java"]))
            .flat_map(|(_, text)| java::outline(&String::from_utf8_lossy(text)).needs)
            .collect();
        let ranked = sources.iter().map(|&(path, content)| {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let is_main = ["main", "__main__", "index"]
                .iter()
                .any(|name| stem.eq_ignore_ascii_case(name));
            let is_imported = needed.contains(&*stem)
                || sources
                    .iter()
                    .any(|(other, text)| *other != path && imports(text, &stem));
            let is_teachers = teachers.contains(path);
            let matches = sources.len() > 1
                && pattern
                    .as_ref()
                    .is_some_and(|pattern| pattern.is_match(&String::from_utf8_lossy(content)));
            // A script needs no marker to be a start: it is enough that it imports the submission.
            let drives = is_teachers && !is_imported && imports(content, SOLUTION);
            (
                (
                    drives || (matches && is_teachers),
                    matches || is_main,
                    !is_teachers,
                    is_main,
                    matches,
                    !is_imported,
                    Reverse(path.components().count()),
                ),
                path,
            )
        });
        let needs_one = language
            .compile
            .iter()
            .chain(&language.run)
            .any(|word| word.contains("{main}") || word.contains("{class}"));
        let main = match best(ranked)[..] {
            [] => return Ok(Self::default()),
            [first, second, ..] if needs_one => {
                let [first, second] =
                    [first, second].map(|path| visible(path.as_os_str().as_encoded_bytes()));
                return Err(Error::Rejected(format!(
                    "the program could start in {first} or in {second}; call the right one `main`"
                )));
            }
            [main, ..] => main,
        };
        let class = if main
            .extension()
            .is_some_and(|extension| extension == "java")
        {
            java::outline(&String::from_utf8_lossy(&files[main])).main_class
        } else {
            None
        };
        let class = class.unwrap_or_else(|| {
            main.file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        });
        Ok(Self {
            main: main.clone(),
            class,
        })
    }
}

/// Whether a line of `source` looks like an import of the module `name`.
pub fn imports(source: &[u8], name: &str) -> bool {
    String::from_utf8_lossy(source).lines().any(|line| {
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.clone().any(|word| word == name)
            && words.any(|word| ["import", "require", "mod", "include"].contains(&word))
    })
}

/// The candidates that share the highest rank.
pub fn best<R: Ord, T>(candidates: impl Iterator<Item = (R, T)>) -> Vec<T> {
    let mut candidates: Vec<(R, T)> = candidates.collect();
    candidates.sort_by(|a, b| b.0.cmp(&a.0));
    let tied = candidates
        .iter()
        .take_while(|candidate| candidate.0 == candidates[0].0)
        .count();
    candidates
        .into_iter()
        .take(tied)
        .map(|(_, candidate)| candidate)
        .collect()
}

/// Replaces each `{name}` in `word` that `value` knows. What is put in is not looked at again.
pub fn fill(word: &str, value: impl Fn(&str) -> Option<OsString>) -> OsString {
    let mut filled = OsString::new();
    let mut pieces = word.split('{');
    filled.push(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (before, rest) = match piece
            .split_once('}')
            .and_then(|(name, rest)| Some((value(name)?, rest)))
        {
            Some(known) => known,
            None => ("{".into(), piece),
        };
        filled.push(before);
        filled.push(rest);
    }
    filled
}

/// `path` in a form that no tool takes for an option or a file of options.
pub fn argument(path: &Path) -> OsString {
    Path::new(".").join(path).into()
}
