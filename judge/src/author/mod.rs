//! The workflows of a problem's author.

pub mod scaffold;
