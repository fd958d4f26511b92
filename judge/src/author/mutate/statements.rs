//! Drops one statement. A declaration stays, since what follows would not build without it.

use super::lexer::Class;
use super::outline::{Outline, is_among};
use super::{Dialect, Mutation};
use crate::model::audit::ChangeKind;

const DECLARING: &str = "let const static type struct fn mod pub extern typedef using enum";

/// The mutation that drops the statement which ends at a token, if one does. The `;` stays.
pub fn dropped(outline: &Outline<'_>, end: usize) -> Option<Mutation> {
    let block = outline.enclosing(end)?;
    if outline.text(end) != ";" || outline.text(block) != "{" {
        return None;
    }
    let mut start = outline.statement_start(end);
    loop {
        start = match outline.text(start) {
            _ if outline.dialect == Dialect::Rust => break,
            "if" | "for" | "while" => outline.partner(start + 1).filter(|end| *end > start)? + 1,
            "else" | "do" => start + 1,
            "case" | "default" => outline.find(start, ":")? + 1,
            _ => break,
        };
    }
    let is_word = |at| outline.class(at) == Some(Class::Word);
    let opens_one = is_word(start) || is_among(outline.text(start), "* ++ --");
    let is_last_return = outline.text(start) == "return"
        && outline.partner(block) == Some(end + 1)
        && outline.enclosing(block).is_none();
    (start < end && opens_one && !is_last_return && !declares(outline, start))
        .then(|| Mutation::new(ChangeKind::Statement, outline.span(start, end - 1), ""))
}

fn declares(outline: &Outline<'_>, start: usize) -> bool {
    if is_among(outline.text(start), DECLARING) || outline.is_type(start) {
        return true;
    }
    let mut name = start;
    while outline.text(name + 1) == "::" {
        name += 2;
    }
    outline.dialect == Dialect::C
        && outline.class(start) == Some(Class::Word)
        && !is_among(outline.text(start), "return goto delete throw")
        && (outline.class(name + 1) == Some(Class::Word)
            || is_among(outline.text(name + 1), "< * &"))
}
