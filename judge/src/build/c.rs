//! Does for a folder of C or C++ sources what its makefile would have done.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::files::{Files, HEADERS, has_extension, name_of};
use super::toolchain::variable;
use crate::model::Language;

const HEADER_FOLDERS: [&str; 4] = ["include", "includes", "inc", "headers"];

static MAIN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\bmain\s*\(").ok());
/// Comments come first, so that a line inside one is not taken for a directive.
static INCLUDE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?s)//[^\n]*|/\*.*?\*/|#[ \t]*include[ \t]*"([^"\n]+)""#).ok());

fn is_c(language: &Language) -> bool {
    ["main.c", "main.cpp"]
        .iter()
        .any(|file| language.owns(Path::new(file)))
}

/// The driver's `main`, or else that of the file called main, wins: the others become weak symbols.
pub fn prefer_one_main(language: &Language, files: &mut Files, teachers: &BTreeSet<PathBuf>) {
    if !is_c(language) || files.len() < 2 {
        return;
    }
    let has_main = |text: &[u8]| {
        MAIN.iter()
            .any(|main| main.is_match(&String::from_utf8_lossy(text)))
    };
    let starts = files
        .iter_mut()
        .filter(|(file, text)| language.owns(file) && has_main(text));
    let rank = |file: &Path| {
        let is_main = file
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
        (teachers.contains(file), is_main)
    };
    let starts: Vec<_> = starts.map(|(file, text)| (rank(file), text)).collect();
    let best = starts.iter().map(|(rank, _)| *rank).max();
    for (_, text) in starts.into_iter().filter(|(rank, _)| Some(*rank) != best) {
        text.extend(b"\n#pragma weak main\n");
    }
}

/// The language's sources, without those that another file includes and so compiles.
pub fn units<'a>(language: &Language, files: &'a Files) -> Vec<&'a PathBuf> {
    let is_code =
        |file: &Path| is_c(language) && (language.owns(file) || has_extension(file, &HEADERS));
    let mut included = BTreeSet::new();
    for (file, text) in files
        .iter()
        .filter(|(file, _)| files.len() > 1 && is_code(file))
    {
        let text = String::from_utf8_lossy(text);
        let names = INCLUDE
            .iter()
            .flat_map(|include| include.captures_iter(&text));
        let names = names.filter_map(|found| Some(name_of(Path::new(found.get(1)?.as_str()))));
        included.extend(
            names
                .filter(|name| *name != name_of(file))
                .map(Path::to_owned),
        );
    }
    (files.keys())
        .filter(|file| language.owns(file) && !included.contains(name_of(file)))
        .collect()
}

/// The variable that makes a compiler search the program's folders of headers.
pub fn header_path(language: &Language, files: &Files) -> Option<OsString> {
    let folders: BTreeSet<&Path> = (files.keys())
        .filter(|file| has_extension(file, &HEADERS))
        .flat_map(|file| file.ancestors())
        .filter(|folder| HEADER_FOLDERS.iter().any(|name| folder.ends_with(name)))
        .collect();
    let is_wanted =
        is_c(language) && !folders.is_empty() && !language.environment.contains_key("CPATH");
    let path = std::env::join_paths(folders).ok().filter(|_| is_wanted)?;
    Some(variable("CPATH", path))
}
