//! The `judge` binary, used as its users use it. One test binary keeps linking short.

mod commands;
mod harness;
