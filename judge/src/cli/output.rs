//! Prints. A reader that has gone, as after `| head`, is no error: the exit status still counts.

use std::io::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};

use crate::model::text::visible;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    pub fn print(self, text: &str) {
        let _ = match self {
            Self::Stdout => anstream::stdout().write_all(text.as_bytes()),
            Self::Stderr => anstream::stderr().write_all(text.as_bytes()),
        };
    }
}

pub fn error(message: &str) {
    labelled("error", AnsiColor::Red.on_default().bold(), message);
}

pub fn warning(message: &str) {
    labelled("warning", AnsiColor::Yellow.on_default().bold(), message);
}

fn labelled(label: &str, style: Style, message: &str) {
    let lines: Vec<String> = message.lines().map(visible).collect();
    Stream::Stderr.print(&format!("{style}{label}{style:#}: {}\n", lines.join("\n")));
}

/// A path from the working folder where it lies below that, and safe to show.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let short = path
        .strip_prefix(here)
        .ok()
        .filter(|short| !short.as_os_str().is_empty());
    visible(short.unwrap_or(path).as_os_str().as_encoded_bytes())
}

/// One word of a command that the reader may paste into a shell.
pub fn word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| visible(text), |quoted| visible(&*quoted))
}
