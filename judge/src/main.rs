//! `judge` grades programs against testcases. docs/architecture.md describes the layers.

mod compare;
mod model;

fn main() {}
