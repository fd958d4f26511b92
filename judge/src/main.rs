//! `judge` grades programs against testcases. docs/architecture.md describes the layers.

mod model;

fn main() {}
