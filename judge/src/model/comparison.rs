//! The rules by which an output is compared with an answer, and where the two differ.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: Mode,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Ignores spaces at line ends, blank lines at the end and CRLF.
    #[default]
    Lines,
    /// Ignores all spacing.
    Tokens,
    /// As `Lines`, in any order.
    Unordered,
    Exact,
}

/// A number passes when it is within either bound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

/// The first difference between an output and its answer. Its size is bounded, whatever theirs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    /// In the output, counted from 1.
    pub line: u64,
    /// In characters, counted from 1.
    pub column: u64,
    /// Such as "expected `4`, found `5`".
    pub reason: String,
    pub answer: Window,
    pub output: Window,
    /// The `[check]` setting that would have accepted the output, such as `mode = "tokens"`.
    pub accepted_by: Option<String>,
}

/// A few lines around a difference, already made visible and cut to a readable width.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub first_line: u64,
    pub lines: Vec<String>,
    /// More lines follow the window.
    pub continues: bool,
}
