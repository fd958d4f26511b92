//! The files that go with a program's start. All else in an upload, such as a report, an old
//! version or another problem's program, stays out of its build and out of its digest.

use std::collections::BTreeSet;
use std::path::Path;

use memchr::memmem;

use super::matching::Label;
use super::names::{file_name, folders, parent};
use super::source::Source;
use super::upload::Files;
use crate::build::{HEADERS, has_extension};
use crate::model::Problem;

/// How many bytes are searched for the names of data files and headers, in all.
const SEARCHED: usize = 256 << 20;

pub struct Surroundings<'a> {
    pub files: &'a Files,
    pub sources: &'a [Source<'a>],
    /// One for each source.
    pub labels: &'a [Label],
}

impl<'a> Surroundings<'a> {
    /// The paths of the whole program. `index` is the problem's.
    pub fn program(&self, start: usize, index: usize, problem: &Problem) -> BTreeSet<&'a str> {
        let Self {
            files,
            sources,
            labels,
        } = *self;
        let first = &sources[start];
        let paths = || files.keys().map(String::as_str);
        let package = first.path.strip_suffix("src/main.rs");
        if let Some(package) =
            package.filter(|package| files.contains_key(&format!("{package}Cargo.toml")))
        {
            return paths().filter(|path| path.starts_with(package)).collect();
        }
        if first.language.is_none() || files.len() == 1 {
            return BTreeSet::from([first.path]);
        }

        // A folder that holds another start but not this one is another program's.
        let rivals = sources
            .iter()
            .filter(|other| other.is_start && !other.is_test && other.language.is_some());
        let foreign: BTreeSet<&str> = rivals
            .flat_map(|rival| folders(rival.path))
            .filter(|folder| !first.path.starts_with(folder))
            .collect();
        let is_near = |path: &str| !folders(path).any(|folder| foreign.contains(folder));

        let mut kept = BTreeSet::from([start]);
        let is_linked = |at: &usize| {
            let source = &sources[*at];
            (first.is_built_with_others() || !problem.include.is_empty())
                && source.language == first.language
                && !source.is_start
                && !source.is_test
                && !labels[*at].is_against(index)
                && is_near(source.path)
        };
        kept.extend((0..sources.len()).filter(is_linked));
        let mut waiting = Vec::from_iter(kept.iter().copied());
        while let Some(importer) = waiting.pop() {
            for (at, source) in sources.iter().enumerate() {
                if !source.would_clash()
                    && sources[importer].imports(source)
                    && is_near(source.path)
                    && kept.insert(at)
                {
                    waiting.push(at);
                }
            }
        }

        let mut room = SEARCHED;
        let mut is_named = |name: &str| {
            kept.iter().map(|at| &sources[*at].text).any(|text| {
                room = room.saturating_sub(text.len());
                room > 0
                    && ["\"", "'", "/"].iter().any(|before| {
                        memmem::find(text.as_bytes(), format!("{before}{name}").as_bytes())
                            .is_some()
                    })
            })
        };
        let source_paths: BTreeSet<&str> = sources.iter().map(|source| source.path).collect();
        let others = paths()
            .filter(|path| !source_paths.contains(path) && is_near(path))
            .filter(|path| {
                (has_extension(Path::new(path), &HEADERS) && first.is_built_with_others())
                    || (file_name(path) == "package.json" && first.path.starts_with(parent(path)))
                    || is_named(file_name(path))
            });
        let others: Vec<&str> = others.collect();
        kept.iter()
            .map(|at| sources[*at].path)
            .chain(others)
            .collect()
    }
}
