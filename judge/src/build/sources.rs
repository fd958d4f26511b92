//! Reads a program into the files that its build starts from, and tells its language.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::entry::{self, Entry};
use super::toolchain::{Toolchain, is_program};
use super::{Error, java};
use crate::model::text::visible;
use crate::model::units::{MIB, size};
use crate::model::{BINARY, Language, Problem, is_litter};

const MOST_FILES: usize = 1000;
const MOST_BYTES: u64 = 256 * MIB;
pub const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "tcc"];
/// What tools leave in a project folder.
pub const BY_PRODUCTS: [&str; 4] = ["target", "venv", "CMakeFiles", "cmake-build-debug"];
/// The name of an executable in its build folder.
pub const BINARY_NAME: &str = "program.bin";

pub type Files = BTreeMap<PathBuf, Vec<u8>>;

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
    /// standard module. This is the name that it came with.
    own_name: Option<String>,
}

impl Sources {
    pub fn read(path: &Path, languages: &[Language], recipe: Recipe<'_>) -> Result<Self, Error> {
        let (allowed, include) = match recipe {
            Recipe::For(problem) => (problem.languages.as_deref(), &problem.include[..]),
            Recipe::Tool => (None, &[][..]),
        };
        let name = Path::new(path.file_name().unwrap_or_default());
        let is_folder = path.is_dir();
        let mut files = Files::new();
        gather(
            path,
            if is_folder { Path::new("") } else { name },
            &mut files,
        )?;
        let is_cargo = files.contains_key(Path::new("Cargo.toml")) && is_folder;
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
            gather(
                path,
                Path::new(path.file_name().unwrap_or_default()),
                &mut added,
            )
            .map_err(|error| Error::Failed(error.to_string()))?;
        }
        if matches!(recipe, Recipe::Tool) && !is_folder {
            add_headers_beside(path, &mut files)?;
        }
        let mut own_name = None;
        if !is_folder && let Some(content) = files.remove(name) {
            own_name = Some(visible(name.as_os_str().as_encoded_bytes()));
            let has_driver = added.keys().any(|file| language.owns(file));
            let plain = match name.extension() {
                _ if language.name == BINARY => PathBuf::from(BINARY_NAME),
                extension => Path::new(if has_driver { "solution" } else { "main" })
                    .with_extension(extension.unwrap_or_default()),
            };
            // A driver that imports the submission by the name it came with finds it there.
            let stem = name.file_stem().unwrap_or_default().to_string_lossy();
            let is_imported = has_driver
                && !added.contains_key(name)
                && added.values().any(|text| entry::imports(text, &stem));
            files.insert(if is_imported { name.to_owned() } else { plain }, content);
        }
        Self::assemble(language, is_cargo, files, added, own_name)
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
        own_name: Option<String>,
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
            own_name,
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
        let (Some(own), Some(extension)) = (&self.own_name, self.entry.main.extension()) else {
            return words.to_owned();
        };
        let plain = format!("main.{}", extension.display());
        if self.entry.main != Path::new(&plain) {
            return words.to_owned();
        }
        words
            .replace(&format!("./{plain}"), &plain)
            .replace(&plain, own)
    }
}

impl Language {
    pub fn owns(&self, file: &Path) -> bool {
        has_extension(file, &self.extensions)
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

pub fn has_extension(file: &Path, extensions: &[impl AsRef<OsStr>]) -> bool {
    file.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|known| own.eq_ignore_ascii_case(known))
    })
}

/// Adds the file or folder at `top` as `name`. A link that leads out of a folder is left behind,
/// for it could lead to an answer.
fn gather(top: &Path, name: &Path, files: &mut Files) -> Result<(), Error> {
    let unreadable = |error: io::Error| {
        Error::Failed(format!(
            "cannot read {}: {error}",
            visible(top.as_os_str().as_encoded_bytes())
        ))
    };
    let real = top.canonicalize().map_err(unreadable)?;
    let mut room = MOST_BYTES;
    let is_wanted =
        |name: &OsStr| !is_litter(name) && !BY_PRODUCTS.iter().any(|folder| name == *folder);
    for entry in WalkDir::new(&real)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || is_wanted(entry.file_name()))
    {
        let entry = entry.map_err(|error| unreadable(error.into()))?;
        let Some(file) = entry
            .path()
            .canonicalize()
            .ok()
            .filter(|file| file.starts_with(&real) && file.is_file())
        else {
            continue;
        };
        let file = File::open(file).map_err(unreadable)?;
        let length = file.metadata().map_err(unreadable)?.len();
        if length > room || files.len() >= MOST_FILES {
            return Err(Error::Rejected(format!(
                "a program may have {MOST_FILES} files and {} at most; leave out what is not source",
                size(MOST_BYTES)
            )));
        }
        room -= length;
        let mut content = Vec::with_capacity(length as usize);
        file.take(length)
            .read_to_end(&mut content)
            .map_err(unreadable)?;
        let inside = entry.path().strip_prefix(&real).unwrap_or(entry.path());
        files.insert(
            name.components().chain(inside.components()).collect(),
            content,
        );
    }
    Ok(())
}

fn add_headers_beside(source: &Path, files: &mut Files) -> Result<(), Error> {
    let beside = source
        .parent()
        .and_then(|folder| fs::read_dir(folder).ok())
        .into_iter()
        .flatten()
        .flatten();
    for header in beside
        .map(|entry| entry.path())
        .filter(|path| has_extension(path, &HEADERS))
    {
        gather(
            &header,
            Path::new(header.file_name().unwrap_or_default()),
            files,
        )?;
    }
    Ok(())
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
        return (path, content);
    }
    if let Some(extension) = language
        .extensions
        .iter()
        .find(|known| has_extension(&path, &[known]))
    {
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
