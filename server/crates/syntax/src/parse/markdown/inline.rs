//! The code spans and links of a plain piece, where each is on one line and written in the simplest way.

use std::cell::LazyCell;

use memchr::{memrchr, memrchr2};

use super::Reader;
use crate::text::Span;
use crate::text::places::first_of;

/// `None`, with nothing added, if the parser has to read the piece.
pub(super) fn read(reader: &mut Reader, start: usize, end: usize) -> Option<()> {
    let before = reader.found.counts();
    let outcome = find(reader, start, end);

    if outcome.is_none() {
        reader.found.truncate(before);
    }
    outcome
}

fn find(reader: &mut Reader, start: usize, end: usize) -> Option<()> {
    let bytes = &reader.parsed.as_bytes()[..end];
    let (mut from, mut last_bracket) = (start, start);
    let last_angle = LazyCell::new(|| memrchr(b'>', &bytes[start..]).map_or(start, |at| start + at));

    while let Some(at) = first_of(*b"`<]", &bytes[from..]).map(|at| from + at) {
        (!bytes[..at].ends_with(b"\\")).then_some(())?;

        from = match bytes[at..] {
            [b'`', ..] => code_span(reader, bytes, at)?,
            // Only a `>` can make a tag of it, which may hold backticks and brackets.
            [b'<', ..] => (at >= *last_angle).then_some(at + 1)?,
            [b']', b':', ..] => return None,
            [b']', b'(', ..] => link(reader, bytes, last_bracket, at)?,
            _ => at + 1,
        };

        if bytes[at] == b']' {
            last_bracket = from;
        }
    }
    Some(())
}

/// This and the next return where it ends.
fn code_span(reader: &mut Reader, bytes: &[u8], start: usize) -> Option<usize> {
    let last = start + 1 + first_of(*b"`\n", &bytes[start + 1..]).filter(|&length| length > 0)?;
    (bytes[last] == b'`' && bytes.get(last + 1) != Some(&b'`')).then_some(())?;

    reader.found.code_spans.push(Span::new(start, last + 1));
    Some(last + 1)
}

/// The label starts after `floor`, and has its `]` at `label_end`.
fn link(reader: &mut Reader, bytes: &[u8], floor: usize, label_end: usize) -> Option<usize> {
    let opening = floor + memrchr2(b'[', b'\n', &bytes[floor..label_end])?;
    let start = opening - usize::from(bytes[..opening].ends_with(b"!"));
    (bytes[opening] == b'[' && !bytes[..start].ends_with(b"\\") && !reader.found.in_code_span(opening))
        .then_some(())?;

    let from = label_end + "](".len();
    let is_special = |&byte: &u8| byte <= b' ' || b"()<`&\\\x7f".contains(&byte);
    let last = Some(from + bytes[from..].iter().position(is_special)?).filter(|&last| bytes[last] == b')')?;

    reader.found.push_inline_link(reader.text, Span::new(start, last + 1), &reader.parsed[from..last]);
    Some(last + 1)
}
