//! Finds each problem's program in an upload: by a file's name, and then by its folder's.
//!
//! Where two files have an equal claim, neither is chosen.

use std::collections::BTreeSet;

use super::catalogue::{Catalogue, Mention};
use super::names::{file_name, folded, folders, listed, parent, stem};
use super::source::Source;
use crate::archive::is_archive;
use crate::model::BINARY;

/// The problems that a file says it is for.
pub struct Label {
    pub problems: Vec<usize>,
    strength: Strength,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Unnamed,
    Folder,
    PartOfName,
    WholeName,
}

pub enum Match {
    /// The index of the source in which the program starts.
    One(usize),
    /// Why no file could be chosen.
    Ambiguous(String),
    Nothing,
}

impl Label {
    pub fn of(path: &str, catalogue: &Catalogue<'_>) -> Self {
        let problems = |mentions: &[Mention]| {
            mentions
                .iter()
                .map(|mention| mention.problem)
                .collect::<Vec<_>>()
        };
        let by_folder = folders(path)
            .map(|folder| file_name(folder.trim_end_matches('/')))
            .map(|name| {
                problems(&catalogue.mentions(if is_archive(name) { stem(name) } else { name }))
            })
            .find(|problems| !problems.is_empty())
            .unwrap_or_default();
        let mentions = catalogue.mentions(stem(path));
        let mut by_name = problems(&mentions);
        if by_name.iter().any(|problem| by_folder.contains(problem)) {
            by_name.retain(|problem| by_folder.contains(problem));
        }
        let (problems, strength) = match mentions.first() {
            Some(mention) if mention.is_exact => (by_name, Strength::WholeName),
            Some(_) => (by_name, Strength::PartOfName),
            None if by_folder.is_empty() => (by_folder, Strength::Unnamed),
            None => (by_folder, Strength::Folder),
        };
        Self { problems, strength }
    }

    pub fn is_against(&self, problem: usize) -> bool {
        !self.problems.is_empty() && !self.problems.contains(&problem)
    }
}

/// `labels` holds one for each source.
pub fn find(
    index: usize,
    sources: &[Source<'_>],
    labels: &[Label],
    catalogue: &Catalogue<'_>,
) -> Match {
    let problem = &catalogue.problems[index];
    let is_only_problem = catalogue.problems.len() == 1;
    let has_driver = catalogue.has_driver[index];
    let rank = |at: usize| {
        let (source, label) = (&sources[at], &labels[at]);
        let language = source.language.map_or(BINARY, |language| &language.name);
        let is_teachers = problem
            .include
            .iter()
            .any(|file| file.ends_with(file_name(source.path)));
        (
            problem
                .languages
                .as_ref()
                .is_none_or(|allowed| allowed.iter().any(|name| name == language)),
            source.language.is_some(),
            !is_teachers,
            // A file named like a test may hold the only main function.
            has_driver || source.is_start,
            !source.is_test,
            source.is_start != has_driver,
            label.problems.len() == 1,
            label.strength == Strength::WholeName,
            matches!(&*folded(stem(source.path)), "main" | "solution"),
            label.strength,
        )
    };
    let candidates = (0..sources.len()).filter(|at| {
        labels[*at].problems.contains(&index)
            || (is_only_problem && labels[*at].problems.is_empty())
    });
    let Some(best) = candidates.clone().map(rank).max() else {
        return Match::Nothing;
    };
    let tied: Vec<usize> = candidates.filter(|at| rank(*at) == best).collect();
    let (first, label) = (&sources[tied[0]], &labels[tied[0]]);
    if label.problems.len() > 1 && !is_only_problem {
        let ids = label
            .problems
            .iter()
            .map(|problem| &*catalogue.ids[*problem]);
        return Match::Ambiguous(format!(
            "{} could be for {}",
            first.path,
            ids.collect::<Vec<_>>().join(" or ")
        ));
    }
    // Copies of one file are no rivals, and nor are the parts of one program.
    let texts: BTreeSet<&str> = tied.iter().map(|at| &*sources[*at].text).collect();
    let is_part = |at: &usize| {
        let source = &sources[*at];
        !source.is_start
            && source.is_built_with_others()
            && source.language == first.language
            && parent(source.path) == parent(first.path)
    };
    let are_copies = texts.len() == 1
        && first.language.is_some()
        && tied
            .iter()
            .all(|at| file_name(sources[*at].path) == file_name(first.path))
        && (0..sources.len()).all(|at| tied.contains(&at) || sources[at].is_test);
    if tied.len() == 1 || are_copies || tied.iter().all(is_part) {
        return Match::One(tied[0]);
    }
    Match::Ambiguous(format!(
        "the program could be any of {}",
        listed(tied.iter().map(|at| sources[*at].path))
    ))
}

/// The source that the teacher chose by the end of its path, which starts with the attempt's `stamp`.
pub fn chosen(choice: &str, stamp: &str, sources: &[Source<'_>]) -> Match {
    let fits =
        |at: &usize| format!("/{stamp}/{}", sources[*at].path).ends_with(&format!("/{choice}"));
    let fitting: Vec<usize> = (0..sources.len()).filter(fits).collect();
    let whole = fitting.iter().find(|at| sources[**at].path == choice);
    match (whole, &fitting[..]) {
        (Some(&only), _) | (None, &[only]) => Match::One(only),
        (None, []) => Match::Nothing,
        _ => Match::Ambiguous(format!(
            "{choice} could be any of {}",
            listed(fitting.iter().map(|at| sources[*at].path))
        )),
    }
}
