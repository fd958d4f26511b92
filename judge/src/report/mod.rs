//! Reports: functions from recorded results to text. Nothing here prints or opens a file.

pub mod baseline;
pub mod diff;
#[cfg(test)]
mod examples;
pub mod github;
pub mod json;
pub mod junit;
mod phrases;
pub mod terminal;
