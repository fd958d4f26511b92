//! What a glance at a student's file tells: whether a program starts in it, and what it imports.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::catalogue::Catalogue;
use super::names::{common_folder, file_name, parent, stem, words};
use super::upload::Files;
use crate::build::java;
use crate::model::Language;

/// A file that could be a program, or part of one.
pub struct Source<'a> {
    pub path: &'a str,
    /// `None` for an executable.
    pub language: Option<&'a Language>,
    pub text: Cow<'a, str>,
    /// It has a main function or is a script, and is no part of another program.
    pub is_start: bool,
    /// The student's own test of their program.
    pub is_test: bool,
    imports: HashSet<String>,
}

pub fn sources<'a>(files: &'a Files, catalogue: &Catalogue<'a>) -> Vec<Source<'a>> {
    let top = common_folder(
        (files.keys().map(String::as_str)).filter(|path| catalogue.language_of(path).is_some()),
    );
    let read = |(path, content): (&'a String, &'a Vec<u8>)| {
        let language = catalogue.language_of(path);
        let is_executable = content.starts_with(b"#!")
            || (content.starts_with(b"\x7fELF") && !path.ends_with(".o"));
        let text = match language {
            Some(_) => encoding_rs::UTF_8.decode(content).0,
            None if is_executable => Cow::Borrowed(""),
            None => return None,
        };
        let words = words(stem(path));
        let is_test = [words.first(), words.last()]
            .into_iter()
            .flatten()
            .any(|word| is_test_word(word));
        let mut folders = parent(path.strip_prefix(top).unwrap_or(path)).split('/');
        let is_test = (is_test && !catalogue.is_problem(stem(path)))
            || folders
                .any(|name| is_test_word(&name.to_lowercase()) && !catalogue.is_problem(name));
        let imports = match language {
            _ if files.len() == 1 => HashSet::new(),
            Some(language) if starts_by_class(language) => java::outline(&text).needs,
            _ => imports(&text),
        };
        Some(Source {
            path,
            language,
            text,
            is_start: true,
            is_test,
            imports,
        })
    };
    let mut sources: Vec<Source<'a>> = files.iter().filter_map(read).collect();
    if sources.len() == 1 {
        return sources;
    }
    let has_main: Vec<bool> = (sources.iter())
        .map(|source| defines_main(&source.text))
        .collect();
    for index in 0..sources.len() {
        let source = &sources[index];
        let mut importers =
            (0..sources.len()).filter(|at| !sources[*at].is_test && sources[*at].imports(source));
        sources[index].is_start = match source.language {
            None => true,
            Some(language) if is_script(language) => {
                !source.text.trim().is_empty()
                    && stem(source.path) != "__init__"
                    && importers.next().is_none()
            }
            // A helper class often keeps the main method with which it was tried.
            Some(language) if starts_by_class(language) => {
                has_main[index]
                    && !importers.any(|at| has_main[at] && !source.imports(&sources[at]))
            }
            Some(_) => has_main[index],
        };
    }
    sources
}

impl Source<'_> {
    pub fn imports(&self, other: &Source<'_>) -> bool {
        let (folder, name) = (
            file_name(parent(other.path).trim_end_matches('/')),
            stem(other.path),
        );
        let stands_for_folder = matches!(name, "__init__" | "mod" | "index");
        self.path != other.path
            && self.language.map(|own| &own.name) == other.language.map(|theirs| &theirs.name)
            && (self
                .imports
                .contains(if stands_for_folder { folder } else { name })
                || self.imports.contains(&format!("{folder}/{name}")))
    }

    /// Whether its main function would stop another program's build.
    pub fn would_clash(&self) -> bool {
        self.is_start && self.is_built_with_others() && !self.language.is_some_and(starts_by_class)
    }

    /// Whether its compiler is given every source, rather than finding them from the first.
    pub fn is_built_with_others(&self) -> bool {
        self.language
            .is_some_and(|language| language.compile.iter().any(|word| word == "{sources}"))
    }
}

fn is_test_word(word: &str) -> bool {
    matches!(word, "test" | "tests" | "tester")
}

fn starts_by_class(language: &Language) -> bool {
    language.run.iter().any(|word| word.contains("{class}"))
}

fn is_script(language: &Language) -> bool {
    language.run.iter().any(|word| word.contains("{main}"))
}

pub fn defines_main(text: &str) -> bool {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*(?:[^/*\s][^/]*\s)?[Mm]ain\s*\([^;]*(?:\{|$)").expect("a valid pattern")
    });
    let lines = text.lines().filter(|line| line.contains("ain"));
    lines.into_iter().any(|line| MAIN.is_match(line))
}

/// The modules that the text names. What is taken out of a module stands as `module/name`.
fn imports(text: &str) -> HashSet<String> {
    fn names(text: &str) -> impl DoubleEndedIterator<Item = &str> {
        text.split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
            .filter(|name| !name.is_empty())
    }
    let mut found = HashSet::new();
    for line in text.lines().map(str::trim) {
        let is_import = line.starts_with("} from")
            || names(line)
                .take(4)
                .any(|word| matches!(word, "import" | "require" | "mod" | "include"))
            || line.contains("require(");
        let taken = line
            .strip_prefix("from ")
            .and_then(|rest| rest.split_once(" import "));
        match (taken, line.split(['"', '\'']).nth(1)) {
            _ if !is_import || line.starts_with("# ") || line.starts_with("//") => {}
            (Some((module, items)), _) => {
                let folder = names(module)
                    .next_back()
                    .map(|folder| format!("{folder}/"))
                    .unwrap_or_default();
                found.extend(names(module).map(str::to_owned));
                found.extend(names(items).map(|item| format!("{folder}{item}")));
            }
            (None, quoted) => found.extend(names(quoted.unwrap_or(line)).map(str::to_owned)),
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_main_function_is_told_from_a_call_or_a_comment() {
        for text in [
            "int main() {",
            "main()\n{",
            "int\nmain(void)",
            "class A { public static void main(String[] a) { f(); } }",
            "fn main(){}",
            "#include <stdio.h>\r\nsigned main() // go\r\n",
        ] {
            assert!(defines_main(text), "{text}");
        }
        for text in [
            "// int main() {",
            " * main() reads",
            "int main();",
            "int domain(int a) {",
            "  Other.main(a);",
        ] {
            assert!(!defines_main(text), "{text}");
        }
    }
}
