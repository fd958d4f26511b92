//! Reads one side of a comparison through a small buffer, as bytes or as characters.

use std::io::{self, Read};

use super::{Capture, Sides, is_strict, normalised};
use crate::model::Comparison;

/// The longest character of UTF-8, in bytes.
const LONGEST_CHARACTER: usize = 4;

/// An output or an answer, which can be read any number of times.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    capture: &'a Capture,
    source: Source,
    chunk: usize,
}

#[derive(Clone, Copy)]
enum Source {
    Output,
    RawAnswer,
    NormalisedAnswer,
}

impl<'a> Text<'a> {
    pub fn both(rules: &Comparison, capture: &'a Capture, chunk: usize) -> Sides<Self> {
        let text = |source| Self {
            capture,
            source,
            chunk,
        };
        Sides {
            answer: text(if is_strict(rules.mode) {
                Source::RawAnswer
            } else {
                Source::NormalisedAnswer
            }),
            output: text(Source::Output),
        }
    }

    /// The size before any normalising.
    pub fn stored_len(self) -> u64 {
        match self.source {
            Source::Output => self.capture.len(),
            Source::RawAnswer | Source::NormalisedAnswer => self.capture.answer_len(),
        }
    }

    pub fn open_at(self, offset: u64) -> io::Result<Cursor<'a>> {
        let reader: Box<dyn Read> = match self.source {
            Source::Output => Box::new(self.capture.reader()?),
            Source::RawAnswer => Box::new(self.capture.answer()),
            Source::NormalisedAnswer => Box::new(normalised(self.capture.answer())),
        };
        let size = self.stored_len().min(self.chunk as u64) as usize + LONGEST_CHARACTER;
        let mut cursor = Cursor {
            reader,
            buffer: vec![0; size],
            start: 0,
            end: 0,
            offset: 0,
            is_drained: false,
        };
        cursor.scan_to(offset, |_, _| {})?;
        Ok(cursor)
    }
}

pub struct Cursor<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    offset: u64,
    is_drained: bool,
}

impl Cursor<'_> {
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The next bytes: at least one whole character, or none at the end.
    #[inline]
    pub fn bytes(&mut self) -> io::Result<&[u8]> {
        if self.end - self.start < LONGEST_CHARACTER && !self.is_drained {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        while self.end < LONGEST_CHARACTER && !self.is_drained {
            let count = self.reader.read(&mut self.buffer[self.end..])?;
            self.end += count;
            self.is_drained = count == 0;
        }
        Ok(())
    }

    pub fn advance(&mut self, count: usize) {
        self.start += count;
        self.offset += count as u64;
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.bytes()?.first().copied())
    }

    /// The next character, one byte of invalid UTF-8, or nothing at the end.
    pub fn character(&mut self) -> io::Result<&[u8]> {
        Ok(first_character(self.bytes()?))
    }

    /// Returns the first byte that is not skipped.
    pub fn skip_while(&mut self, skips: impl Fn(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let bytes = self.bytes()?;
            let count = bytes.iter().take_while(|byte| skips(**byte)).count();
            let next = bytes.get(count).copied();
            self.advance(count);
            if next.is_some() || count == 0 {
                return Ok(next);
            }
        }
    }

    /// Shows `visit` every chunk before `limit`, with its offset.
    pub fn scan_to(&mut self, limit: u64, mut visit: impl FnMut(u64, &[u8])) -> io::Result<()> {
        while self.offset < limit && self.peek()?.is_some() {
            let count = (limit - self.offset).min((self.end - self.start) as u64) as usize;
            visit(self.offset, &self.buffer[self.start..][..count]);
            self.advance(count);
        }
        Ok(())
    }
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r' | b' ')
}

/// Spacing within a line.
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}

pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

pub fn first_character(bytes: &[u8]) -> &[u8] {
    if bytes.first().is_none_or(u8::is_ascii) {
        return &bytes[..bytes.len().min(1)];
    }
    let chunk = bytes[..bytes.len().min(LONGEST_CHARACTER)]
        .utf8_chunks()
        .next();
    let character = chunk.and_then(|chunk| chunk.valid().chars().next());
    &bytes[..character.map_or(1, char::len_utf8)]
}

/// `bytes` without a last character that may be cut short.
pub fn whole_characters(bytes: &[u8]) -> &[u8] {
    let tail = bytes.len().saturating_sub(LONGEST_CHARACTER - 1);
    let lead = bytes[tail..].iter().rposition(|byte| *byte >= 0xc0);
    &bytes[..lead.map_or(bytes.len(), |lead| tail + lead)]
}

/// The one letter that stands for all cases of `letter`.
pub fn folded(letter: char) -> char {
    fn single(mut letters: impl ExactSizeIterator<Item = char>) -> Option<char> {
        (letters.len() == 1).then(|| letters.next())?
    }
    if letter.is_ascii() {
        return letter.to_ascii_lowercase();
    }
    // Going by way of upper case joins letters with two lower cases, such as σ and ς.
    let upper = single(letter.to_uppercase()).unwrap_or(letter);
    single(upper.to_lowercase()).unwrap_or(upper)
}

pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let mut count = 0;
    for (left, right) in left.as_chunks().0.iter().zip(right.as_chunks().0) {
        let differing = u128::from_le_bytes(*left) ^ u128::from_le_bytes(*right);
        if differing != 0 {
            return count + differing.trailing_zeros() as usize / 8;
        }
        count += left.len();
    }
    let rest = left[count..].iter().zip(&right[count..]);
    count + rest.take_while(|(left, right)| left == right).count()
}
