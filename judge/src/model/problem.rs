//! A problem with everything resolved: its spec, its cases and its solutions. Paths are absolute.

use std::path::PathBuf;

use super::{Comparison, Expectation, LimitLayer, Location};

#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    pub title: Option<String>,
    pub source: Option<String>,
    /// The languages that a submission may use, or `None` for all.
    pub languages: Option<Vec<String>>,
    /// The teacher's files, laid over every submission before it is built.
    pub include: Vec<PathBuf>,
    /// Readable in the working folder of every run.
    pub files: Vec<PathBuf>,
    /// The problem's own limits, then the project's.
    pub limits: Vec<LimitLayer>,
    pub check: Check,
    pub input: InputRules,
    /// Never empty: a problem that declares none has one unnamed group.
    pub groups: Vec<Group>,
    /// Samples first, then natural order.
    pub cases: Vec<Case>,
    /// The reference first, then natural order.
    pub solutions: Vec<Solution>,
}

impl Problem {
    pub fn points(&self) -> f64 {
        self.groups.iter().map(|group| group.points).sum()
    }

    pub fn reference(&self) -> Option<&Solution> {
        self.solutions.iter().find(|solution| solution.is_reference)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    /// Absent only in an interactive problem, or while an author fills in answers.
    pub answer: Option<PathBuf>,
    /// Students may see a sample; every other case is hidden.
    pub is_sample: bool,
    /// An index into the problem's groups. A case in no group earns nothing.
    pub group: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Empty for the group of a problem that declares none.
    pub name: String,
    pub points: f64,
    pub scoring: Scoring,
    /// Indices of the groups that must pass first, direct and indirect.
    pub requires: Vec<usize>,
}

impl Group {
    pub const DEFAULT_POINTS: f64 = 100.0;

    /// The one group of a problem that declares none.
    pub fn unnamed(points: f64) -> Self {
        Self {
            name: String::new(),
            points,
            scoring: Scoring::Each,
            requires: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// The worst case decides.
    All,
    /// The cases share the points equally.
    Each,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Check {
    Compare(Comparison),
    Program(Checker),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Checker {
    pub program: Program,
    pub protocol: Protocol,
    /// The program talks to the submission while it runs.
    pub interactive: bool,
    /// Further arguments for a program of the Kattis protocol.
    pub flags: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
}

#[derive(Clone, Debug, Default)]
pub struct InputRules {
    /// Programs get the input's bytes as they are stored.
    pub raw: bool,
    /// The declaration's text, and where that text stands in the spec.
    pub format: Option<(String, Location)>,
    pub validator: Option<Program>,
    pub generator: Option<Program>,
}

/// Anything that is built and run: a source file, a folder of sources, a Cargo project or an
/// executable. Solutions, submissions, checkers, validators and generators are all programs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub path: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// Its name under `solutions/<id>/`.
    pub name: String,
    pub program: Program,
    pub is_reference: bool,
    pub expected: Expectation,
}
