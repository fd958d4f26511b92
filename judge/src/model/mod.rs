//! Plain data that every other layer shares. Nothing here touches a file or a process.

pub mod audit;
mod class;
mod comparison;
mod diagnostic;
mod language;
mod limits;
mod litter;
mod problem;
mod results;
mod score;
mod shard;
pub mod text;
pub mod units;
mod verdict;

pub use class::{
    Changes, Class, Effort, Layout, Listing, Member, Members, Move, SetProblem, Terms, Work,
};
pub use comparison::{Comparison, Mismatch, Mode, Tolerance, Window};
pub use diagnostic::{Diagnostic, Diagnostics, Location};
pub use language::{BINARY, Language};
pub use limits::{LimitLayer, LimitOverrides, LimitSettings, Limits};
pub use litter::is_litter;
pub use problem::{
    Case, Check, Checker, Group, InputRules, Problem, Program, Protocol, ScoreUnit, Scoring,
    Solution, Validator,
};
pub use results::{
    Attempt, CaseResult, Evidence, Excerpt, GroupResult, Layer, Results, Student, Usage,
};
pub use shard::{Judged, Plan, Shard, Share};
pub use verdict::{Expectation, Verdict};
