//! `judge` grades programs against testcases. docs/architecture.md describes the layers.

mod author;
mod compare;
mod config;
mod model;
mod project;
mod report;

fn main() {}
