//! Reads a program into the files that its build starts from, and tells its language.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex};

use super::entry::{self, Entry};
use super::files::{Files, HEADERS, add_headers_beside, gather, has_extension, inside, name_of};
use super::toolchain::{Toolchain, is_program};
use super::{Error, c, cargo, driver, java};
use crate::compare::normalised;
use crate::model::text::visible;
use crate::model::{BINARY, Language, Problem};

/// The name of an executable in its build folder.
pub const BINARY_NAME: &str = "program.bin";

#[derive(Clone, Copy)]
pub enum Recipe<'a> {
    /// A solution or a submission: the problem restricts its language and adds files to it.
    For(&'a Problem),
    /// A checker, validator or generator, which may use the headers that lie beside it.
    Tool,
}

#[derive(Clone)]
pub struct Sources {
    pub language: Language,
    /// By their paths in the build folder.
    pub files: Files,
    pub(super) is_cargo: bool,
    /// The sound program on which a toolchain is tried.
    pub(super) is_trial: bool,
    pub(super) entry: Entry,
    /// A lone file is built under a plain name, so that equal files share a build and none hides a
    /// standard module. This is that name, and the one that it came with.
    renamed: Option<(PathBuf, PathBuf)>,
}

impl Sources {
    pub fn read(path: &Path, languages: &[Language], recipe: Recipe<'_>) -> Result<Self, Error> {
        let (allowed, include, cases) = match recipe {
            Recipe::For(problem) => (
                problem.languages.as_deref(),
                &problem.include[..],
                &problem.cases[..],
            ),
            Recipe::Tool => (None, &[][..], &[][..]),
        };
        let name = name_of(path);
        let is_folder = path.is_dir();
        let mut files = Files::new();
        if is_folder {
            gather(path, Path::new(""), cases, &mut files)?;
        } else {
            gather(path, name, &[], &mut files)?;
        }
        let package = cargo::package(&files).filter(|_| is_folder);
        let mut is_cargo = package.is_some();
        if let Some(package) = package {
            files = inside(files, &package);
        }
        if matches!(recipe, Recipe::Tool)
            && is_folder
            && let Some(language) = scripted(&files)
        {
            return Self::assemble(language, false, files, Files::new(), None);
        }
        let language = match language_of(&files, is_cargo, languages, allowed)? {
            Some(language) => language.clone(),
            None if !is_folder && is_program(path) => Language::named(BINARY),
            None => {
                return Err(Error::NoProgram(unknown_language(
                    name, is_folder, languages,
                )));
            }
        };
        if let Some(allowed) = allowed.filter(|allowed| !allowed.contains(&language.name)) {
            return Err(Error::Rejected(format!(
                "this problem takes {}, not {}",
                allowed.join(" or "),
                language.name
            )));
        }

        let mut added = Files::new();
        for path in include {
            gather(path, name_of(path), &[], &mut added)
                .map_err(|error| Error::Failed(error.to_string()))?;
        }
        if matches!(recipe, Recipe::Tool) && !is_folder {
            add_headers_beside(path, &mut files)?;
        }
        // Its manifest could name any file as the start, and so get round the driver.
        if is_cargo && driver::starts_rust(&added) {
            files = inside(files, Path::new("src"));
            is_cargo = false;
        }
        let renamed = if !is_folder {
            Some((
                driver::name_for_file(name, &language, &added),
                name.to_owned(),
            ))
        } else {
            driver::name_in_folder(&files, &language, &added).filter(|_| !is_cargo)
        };
        if let Some((plain, own)) = &renamed
            && let Some(content) = files.remove(own)
        {
            files.insert(plain.clone(), content);
        }
        Self::assemble(language, is_cargo, files, added, renamed)
    }

    /// A program that the judge itself supplies.
    pub(super) fn of_text(
        language: &Language,
        is_cargo: bool,
        files: &[(&str, &str)],
    ) -> Result<Self, Error> {
        let files = files
            .iter()
            .map(|(name, text)| (PathBuf::from(name), text.as_bytes().to_vec()))
            .collect();
        Self::assemble(language.clone(), is_cargo, files, Files::new(), None)
    }

    fn assemble(
        language: Language,
        is_cargo: bool,
        own: Files,
        added: Files,
        renamed: Option<(PathBuf, PathBuf)>,
    ) -> Result<Self, Error> {
        let tidy = |files: Files| -> Files {
            files
                .into_iter()
                .map(|(path, content)| tidy(&language, path, content))
                .collect()
        };
        let (mut files, added) = (tidy(own), tidy(added));
        let teachers: BTreeSet<PathBuf> = added.keys().cloned().collect();
        files.extend(added);
        c::prefer_one_main(&language, &mut files, &teachers);
        let entry = if is_cargo {
            Entry::default()
        } else {
            Entry::find(&language, &files, &teachers)?
        };
        Ok(Self {
            language,
            files,
            is_cargo,
            is_trial: false,
            entry,
            renamed,
        })
    }

    /// Covers all that decides a build: every file, the commands and the tools' identity.
    pub(super) fn key(&self, toolchain: &Toolchain) -> blake3::Hash {
        let mut hasher = blake3::Hasher::new();
        let Language {
            compile,
            run,
            environment,
            paths,
            ..
        } = &self.language;
        let settings = (
            compile,
            run,
            environment,
            paths,
            &self.entry,
            self.is_cargo,
            &toolchain.identity,
        );
        hasher.update(format!("{settings:?}").as_bytes());
        for (path, content) in &self.files {
            hasher
                .update(format!("{path:?} {}\n", content.len()).as_bytes())
                .update(content);
        }
        hasher.finalize()
    }

    /// Gives a lone file its own name back in the compiler's words.
    pub(super) fn with_own_name(&self, words: &str) -> String {
        let Some((plain, own)) = &self.renamed else {
            return words.to_owned();
        };
        let own = visible(own.as_os_str().as_encoded_bytes());
        let plain = regex_lite::escape(&plain.to_string_lossy());
        // `domain.c` and `main.count` in a quoted line of source are not the file.
        Regex::new(&format!(r"(^|[^\w./])(?:\./)?{plain}\b")).map_or(words.to_owned(), |name| {
            name.replace_all(words, |found: &Captures<'_>| format!("{}{own}", &found[1]))
                .into_owned()
        })
    }
}

impl Language {
    pub fn owns(&self, file: &Path) -> bool {
        self.extension_of(file).is_some()
    }

    /// The file's extension as the language spells it.
    pub(super) fn extension_of(&self, file: &Path) -> Option<&str> {
        (self.extensions.iter().map(String::as_str)).find(|known| has_extension(file, &[known]))
    }
}

/// A tool's folder may bring its own scripts: `build`, which is run first, and `run`, which it may
/// make. The shell starts both, so they need no `#!` line.
fn scripted(files: &Files) -> Option<Language> {
    let has = |script: &str| files.contains_key(Path::new(script));
    let shell = |words: &[&str]| {
        ["sh", "-c"]
            .iter()
            .chain(words)
            .map(|word| word.to_string())
            .collect()
    };
    let build = if has("build") {
        "chmod -R u+x ./* && ./build && test -f run"
    } else {
        ":"
    };
    (has("build") || has("run")).then(|| Language {
        compile: shell(&[build]),
        run: shell(&[r#"exec "$0" "$@""#, "{dir}/run"]),
        ..Language::named("script")
    })
}

/// Among several, the one that the problem allows, and then the one with a file called main.
fn language_of<'a>(
    files: &Files,
    is_cargo: bool,
    languages: &'a [Language],
    allowed: Option<&[String]>,
) -> Result<Option<&'a Language>, Error> {
    let candidates = files.keys().filter_map(|file| {
        let language = languages.iter().find(|language| language.owns(file))?;
        let is_allowed = allowed.is_none_or(|allowed| allowed.contains(&language.name));
        let is_main = file
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("main"));
        Some((
            (
                is_cargo && language.owns(Path::new("main.rs")),
                is_allowed,
                is_main,
            ),
            language,
        ))
    });
    let best = entry::best(candidates);
    let names: BTreeSet<&str> = best.iter().map(|language| language.name.as_str()).collect();
    if names.len() > 1 {
        let names = Vec::from_iter(names).join(" and ");
        return Err(Error::Rejected(format!(
            "the folder holds {names} sources; call the file in which the program starts `main`"
        )));
    }
    Ok(best.first().copied())
}

fn unknown_language(name: &Path, is_folder: bool, languages: &[Language]) -> String {
    let name = visible(name.as_os_str().as_encoded_bytes());
    let known: Vec<String> = languages
        .iter()
        .filter_map(|language| Some(format!(".{}", language.extensions.first()?)))
        .collect();
    let what = if is_folder {
        "holds no source"
    } else {
        "is neither an executable nor a source"
    };
    format!("{name} {what} in a known language ({})", known.join(", "))
}

/// A source as its compiler wants it: in UTF-8, with its extension in lower case, and a Java class
/// in the file of its name.
fn tidy(language: &Language, mut path: PathBuf, content: Vec<u8>) -> (PathBuf, Vec<u8>) {
    if !language.owns(&path) && !has_extension(&path, &HEADERS) {
        return (path, startable(content));
    }
    if let Some(extension) = language.extension_of(&path) {
        path.set_extension(extension);
    }
    // C passes the bytes of its literals on, and Python obeys a line that names their encoding.
    let declares_encoding = || {
        content
            .split(|byte| *byte == b'\n')
            .take(2)
            .any(|line| line.starts_with(b"#") && memchr::memmem::find(line, b"coding").is_some())
    };
    let takes_bytes = !matches!(
        language.name.as_str(),
        "rust" | "java" | "python" | "javascript"
    ) || declares_encoding();
    if takes_bytes && encoding_rs::Encoding::for_bom(&content).is_none() {
        return (path, content);
    }
    let text: Cow<'_, str> = encoding_rs::UTF_8.decode(&content).0;
    if has_extension(&path, &["java"])
        && let Some(name) = java::outline(&text).file_stem
    {
        path.set_file_name(format!("{name}.java"));
    }
    (path, text.into_owned().into_bytes())
}

/// The kernel cannot start a script as Windows saves it, with a BOM or a CR in its `#!` line.
fn startable(content: Vec<u8>) -> Vec<u8> {
    let text = content
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(&content);
    let mut first_line = text.iter().take_while(|byte| **byte != b'\n');
    let is_spoilt = text.starts_with(b"#!")
        && (text.len() < content.len() || first_line.any(|byte| *byte == b'\r'));
    let mut mended = Vec::new();
    if is_spoilt && normalised(&content[..]).read_to_end(&mut mended).is_ok() {
        mended
    } else {
        content
    }
}
