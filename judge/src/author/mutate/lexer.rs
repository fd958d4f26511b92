//! Splits an ASCII source into tokens. Comments go, and so do directives other than `#define`.

use std::ops::Range;

use super::Dialect;

/// The longest first.
const SIGNS: &str =
    "<<= >>= ..= ... <=> :: -> => .. == != <= >= && || << >> ++ -- += -= *= /= %= &= |= ^=";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    /// A string or a character.
    Literal,
    Lifetime,
    Sign,
    /// Either end of a `#define`.
    Directive,
}

pub struct Token {
    pub class: Class,
    pub span: Range<usize>,
}

pub fn tokens(text: &str, dialect: Dialect) -> Vec<Token> {
    let (mut tokens, mut at, mut is_defining) = (Vec::new(), 0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let (class, length) = match first {
            '\n' if std::mem::take(&mut is_defining) => (Some(Class::Directive), 1),
            '\\' if rest.starts_with("\\\n") => (None, 2),
            _ if first.is_ascii_whitespace() => (None, 1),
            '/' if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            '/' if rest.starts_with("/*") => (None, comment(rest, dialect)),
            '#' if dialect == Dialect::C && !is_defining => {
                is_defining = rest[1..].trim_start().starts_with("define");
                match is_defining {
                    true => (Some(Class::Directive), 1),
                    false => (None, quoted(rest, b'\n')),
                }
            }
            '"' => (Some(Class::Literal), quoted(rest, b'"')),
            '\'' if dialect == Dialect::Rust && is_lifetime(rest) => {
                (Some(Class::Lifetime), 1 + word(&rest[1..]))
            }
            '\'' => (Some(Class::Literal), quoted(rest, b'\'')),
            '0'..='9' => (Some(Class::Number), number(rest, dialect)),
            _ if word(rest) > 0 => match raw_string(rest, dialect) {
                Some(length) => (Some(Class::Literal), length),
                None => (Some(Class::Word), word(rest)),
            },
            _ => {
                let sign = SIGNS.split(' ').find(|sign| rest.starts_with(sign));
                (Some(Class::Sign), sign.map_or(1, str::len))
            }
        };
        let span = at..at + length;
        at = span.end;
        tokens.extend(class.map(|class| Token { class, span }));
    }
    tokens
}

fn word(text: &str) -> usize {
    let end = text.find(|each: char| !each.is_ascii_alphanumeric() && each != '_');
    end.unwrap_or(text.len())
}

fn is_lifetime(text: &str) -> bool {
    let name = word(&text[1..]);
    name > 0 && !text[1 + name..].starts_with('\'')
}

/// The length up to the first `end` that no backslash escapes.
fn quoted(text: &str, end: u8) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        if byte == end {
            return at + 1;
        } else if byte == b'\\' {
            bytes.next();
        }
    }
    text.len()
}

fn comment(text: &str, dialect: Dialect) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        (at, depth) = match text.get(at..at + 2) {
            Some("*/") => (at + 2, depth - 1),
            Some("/*") if dialect == Dialect::Rust => (at + 2, depth + 1),
            _ => (at + 1, depth),
        };
    }
    at
}

fn raw_string(text: &str, dialect: Dialect) -> Option<usize> {
    let (prefix, rest) = text.split_at(word(text));
    let (opening, closing) = match (dialect, prefix) {
        (Dialect::Rust, "r" | "br" | "cr") => {
            let hashes = &rest[..rest.find(|each| each != '#')?];
            rest[hashes.len()..].strip_prefix('"')?;
            (hashes.len() + 1, format!("\"{hashes}"))
        }
        (Dialect::C, "R" | "LR" | "uR" | "UR" | "u8R") => {
            let (delimiter, _) = rest.strip_prefix('"')?.split_once('(')?;
            (delimiter.len() + 2, format!("){delimiter}\""))
        }
        _ => return None,
    };
    Some(prefix.len() + opening + rest[opening..].find(&closing)? + closing.len())
}

fn number(text: &str, dialect: Dialect) -> usize {
    let mut end = word(text);
    loop {
        let goes_on = match text.as_bytes()[end..] {
            [b'.', b'0'..=b'9', ..] => true,
            [b'.' | b'\'', ..] => dialect == Dialect::C,
            [b'+' | b'-', ..] => text[..end]
                .strip_suffix(['e', 'E'])
                .is_some_and(|mantissa| mantissa.parse::<f64>().is_ok()),
            _ => false,
        };
        if !goes_on {
            return end;
        }
        end += 1 + word(&text[end + 1..]);
    }
}
