//! `judge` grades programs against testcases. docs/architecture.md describes the layers.

mod compare;
mod model;
mod report;

fn main() {}
