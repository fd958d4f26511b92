//! Names of people, files and problems, compared as a reader would compare them.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::model::Student;

const LONGEST_SLUG: usize = 120;

/// In lower case and without accents. A word ends at a sign, a capital, or where digits start or end.
pub fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last = ' ';
    for letter in text
        .nfkd()
        .filter(|letter| !is_combining_mark(*letter) || letter.is_alphabetic())
    {
        let continues = last.is_alphanumeric()
            && last.is_numeric() == letter.is_numeric()
            && !(last.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(word) if continues => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        last = letter;
    }
    words
}

/// Equal for `Puyo Puyo`, `puyo_puyo` and `PuyoPuyo`.
pub fn folded(text: &str) -> String {
    words(text).concat()
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// All but the last part of a path, with its final slash.
pub fn parent(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// The file's name without its extension, which may be a double one such as `.tar.gz` or `.py.txt`.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return name;
    };
    let is_outer = ["gz", "txt"]
        .iter()
        .any(|outer| extension.eq_ignore_ascii_case(outer));
    let inner = stem
        .rsplit_once('.')
        .filter(|(_, inner)| is_outer && inner.len() <= 4);
    inner.map_or(stem, |(stem, _)| stem)
}

/// The folders that hold `path`, from the innermost to the top, each with its final slash.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        Some(parent(folder.strip_suffix('/')?))
    })
}

/// The innermost folder that holds all of `paths`.
pub fn common_folder<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = paths.clone().next().unwrap_or_default();
    folders(first)
        .find(|folder| paths.clone().all(|path| path.starts_with(folder)))
        .unwrap_or_default()
}

/// Such as "a, b and 3 more".
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const MOST: usize = 6;
    let mut names = names.into_iter();
    let first: Vec<T> = names.by_ref().take(MOST).collect();
    let first = first.iter().map(T::as_ref).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// A file name for the student that is not yet `taken`.
pub fn slug(student: &Student, taken: &mut HashSet<String>) -> String {
    let id = student.id.as_deref().filter(|id| *id != student.name);
    let whole: String = format!("{} {}", student.name, id.unwrap_or_default())
        .nfc()
        .collect();
    let parts = whole.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let joined = parts
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("_");
    let plain = match joined[..joined.floor_char_boundary(LONGEST_SLUG)].trim_start_matches('-') {
        "" => "student",
        plain => plain,
    };
    let (mut slug, mut number) = (plain.to_owned(), 1);
    while !taken.insert(slug.to_lowercase()) {
        number += 1;
        slug = format!("{plain}-{number}");
    }
    slug
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_equal_whatever_their_case_signs_and_accents() {
        assert_eq!(words("NewGame2_final"), ["new", "game", "2", "final"]);
        assert_eq!(folded("Élève, Un"), folded("e\u{301}leveun"));
        assert_eq!(folded("학생"), folded(&"학생".nfd().collect::<String>()));
    }

    #[test]
    fn a_slug_is_a_plain_file_name_that_nobody_else_has() {
        let mut taken = HashSet::new();
        let slugs = ["../A b", "a/B", "...", &"한".repeat(200)].map(|name| {
            slug(
                &Student {
                    name: name.into(),
                    id: None,
                },
                &mut taken,
            )
        });
        assert_eq!(slugs, ["A_b", "a_B-2", "student", &"한".repeat(40)]);
    }
}
