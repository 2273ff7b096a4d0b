//! Lines as LSP counts them (LF, CRLF and CR), and the one place where offsets become columns.

use std::sync::{Arc, OnceLock};

use super::Span;
use super::places::first_of;

const BLOCK_BYTES: usize = 1024;

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Bytes,
    Utf16,
    Chars,
}

impl Unit {
    fn width(self, c: char) -> usize {
        match self {
            Unit::Bytes => c.len_utf8(),
            Unit::Utf16 => c.len_utf16(),
            Unit::Chars => 1,
        }
    }

    fn count(self, text: &str) -> usize {
        text.chars().map(|c| self.width(c)).sum()
    }

    /// The bytes taken by the first `column` units of a line, stopping at its end.
    pub fn bytes_to(self, column: usize, line: impl Iterator<Item = char>) -> usize {
        let mut units = 0;
        line.take_while(|&c| {
            units += self.width(c);
            units <= column && c != '\n' && c != '\r'
        })
        .map(char::len_utf8)
        .sum()
    }
}

/// A file's text with the start of each line.
#[derive(Debug)]
pub struct Source {
    pub text: Arc<str>,
    starts: OnceLock<Vec<u32>>,
    /// For each [`Unit`], how many come before each block. Only a very long line needs it.
    blocks: OnceLock<Vec<[usize; 3]>>,
}

impl Source {
    pub fn new(text: Arc<str>) -> Self {
        Self { text, starts: OnceLock::new(), blocks: OnceLock::new() }
    }

    fn starts(&self) -> &[u32] {
        self.starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    /// Line and column, from zero.
    pub fn position(&self, offset: usize, unit: Unit) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts().partition_point(|&start| start as usize <= offset) - 1;
        let start = self.starts()[line] as usize;
        if offset - start <= 2 * BLOCK_BYTES {
            return (line, unit.count(&self.text[start..offset]));
        }
        (line, self.units_before(offset, unit) - self.units_before(start, unit))
    }

    fn units_before(&self, offset: usize, unit: Unit) -> usize {
        let edge = |block: usize| self.text.floor_char_boundary(block * BLOCK_BYTES);
        let blocks = self.blocks.get_or_init(|| {
            let mut totals = [0; 3];
            let add = |block: usize| {
                let text = &self.text[edge(block.saturating_sub(1))..edge(block)];
                for unit in [Unit::Bytes, Unit::Utf16, Unit::Chars] {
                    totals[unit as usize] += unit.count(text);
                }
                totals
            };
            (0..=self.text.len() / BLOCK_BYTES).map(add).collect()
        });

        let block = offset / BLOCK_BYTES;
        blocks[block][unit as usize] + unit.count(&self.text[edge(block)..offset])
    }

    pub fn offset(&self, line: usize, column: usize, unit: Unit) -> usize {
        let Some(&start) = self.starts().get(line) else { return self.text.len() };
        start as usize + unit.bytes_to(column, self.text[start as usize..].chars())
    }
}

/// Each line without its ending.
#[inline]
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = text;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let (line, ending) = Some(rest).filter(|rest| !rest.is_empty())?.split_at(line_end(rest, 0));
            rest = &ending[past_ending(ending, 0)..];
            Some(line)
        },
    )
}

pub fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..offset.min(text.len())]).map_or(0, |at| at + 1)
}

#[inline]
pub fn line_end(text: &str, offset: usize) -> usize {
    let offset = offset.min(text.len());
    first_of(*b"\n\r", &text.as_bytes()[offset..]).map_or(text.len(), |at| offset + at)
}

/// The start of the line after the one holding `offset`, or the end of the text.
pub fn next_line(text: &str, offset: usize) -> usize {
    past_ending(text, line_end(text, offset))
}

#[inline]
fn past_ending(text: &str, end: usize) -> usize {
    (end + if text.as_bytes()[end..].starts_with(b"\r\n") { 2 } else { 1 }).min(text.len())
}

pub fn line_at(text: &str, offset: usize) -> Span {
    Span::new(line_start(text, offset), line_end(text, offset))
}

/// The ending of the first line, which new lines should share.
pub fn line_ending(text: &str) -> &'static str {
    match &text.as_bytes()[line_end(text, 0)..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_of_a_long_line_agree_with_counting() {
        let line = "aé€🌊b".repeat(400);
        let source = Source::new(format!("é\n{line}").into());
        for unit in [Unit::Bytes, Unit::Utf16, Unit::Chars] {
            for at in (0..=line.len()).filter(|&at| line.is_char_boundary(at)) {
                assert_eq!(source.position(3 + at, unit), (1, unit.count(&line[..at])));
            }
        }
    }

    #[test]
    fn columns_follow_the_unit_and_only_lsp_breaks_end_a_line() {
        let source = Source::new("a\r\n🌊é\u{2028}x\ry\n".into());
        let x = source.text.find('x').unwrap();
        for (unit, column) in [(Unit::Bytes, 9), (Unit::Utf16, 4), (Unit::Chars, 3)] {
            assert_eq!(source.position(x, unit), (1, column));
            assert_eq!(source.offset(1, column, unit), x);
        }

        assert_eq!(source.offset(0, 99, Unit::Utf16), 1);
        assert_eq!(source.offset(1, 1, Unit::Utf16), 3, "the middle of a surrogate pair");
        assert_eq!(lines(&source.text).collect::<Vec<_>>(), ["a", "🌊é\u{2028}x", "y"]);
    }
}
