//! Fences that do not pair up as their author meant.

use super::CodeBlock;
use crate::text::Span;
use crate::text::lines::{line_at, line_start, next_line};

/// Each span is of a fence's backticks or tildes.
#[derive(Clone, Copy, Debug)]
pub enum FenceFault {
    /// The end of an inner block closes the outer one. `longest` is the length of the longest inner fence.
    Nested { opening: Span, closing: Span, longest: usize },
    /// It runs on over the fence that opens the next block, or else to the end of the file.
    Open { opening: Span, next: Option<Span> },
}

impl FenceFault {
    pub fn opening(self) -> Span {
        match self {
            FenceFault::Nested { opening, .. } | FenceFault::Open { opening, .. } => opening,
        }
    }
}

/// The first fault among the blocks of `text`.
pub(super) fn first_fault(text: &str, blocks: &[CodeBlock]) -> Option<FenceFault> {
    blocks.iter().filter(|block| block.is_fenced).find_map(|block| fault_of(text, block.span))
}

/// Turns the inner fences of a nested block to plain text of the same length.
pub(super) fn mend(text: &mut String, opening: Span, closing: Span) {
    let inner: Vec<Span> = fences_after(text, opening, closing.start()).map(|fence| fence.marks).collect();
    for marks in inner {
        text.replace_range(marks.range(), &".".repeat(marks.range().len()));
    }
}

struct Fence {
    marks: Span,
    has_language: bool,
}

fn fault_of(text: &str, block: Span) -> Option<FenceFault> {
    let opening = marks_of(block.slice(text), text)?;
    let mut inside = fences_after(text, opening, block.end());

    match inside.next() {
        Some(inner) if inner.has_language => {
            Some(nested(text, opening).unwrap_or(FenceFault::Open { opening, next: Some(inner.marks) }))
        }
        Some(_) => None,
        None => {
            // In a quote, or far into a list, the closing fence has more before it than is looked for.
            let is_closed =
                block.slice(text).trim_end()[opening.range().len()..].ends_with(opening.slice(text));
            let is_last = text[block.end()..].trim_start().is_empty();
            (is_last && !is_closed).then_some(FenceFault::Open { opening, next: None })
        }
    }
}

fn nested(text: &str, opening: Span) -> Option<FenceFault> {
    let mut fences = fences_after(text, opening, text.len());
    let (mut depth, mut longest) = (1, 0);
    let closing = loop {
        let fence = fences.next()?;
        depth += if fence.has_language { 1 } else { -1 };
        if depth == 0 {
            break fence.marks;
        }
        longest = longest.max(fence.marks.range().len());
    };

    // If one is left over, the block only lacks its end, and this fence opens another.
    fences.count().is_multiple_of(2).then_some(FenceFault::Nested { opening, closing, longest })
}

/// The lines up to `end` whose marks could close the block.
fn fences_after(text: &str, opening: Span, end: usize) -> impl Iterator<Item = Fence> {
    let column = opening.start() - line_start(text, opening.start());
    let rest = &text[next_line(text, opening.start()).min(end)..end];

    // Few lines have the mark at all.
    let (mark, mut from) = (text.as_bytes()[opening.start()], 0);
    let marked = std::iter::from_fn(move || {
        let line = line_at(rest, from + memchr::memchr(mark, &rest.as_bytes()[from..])?);
        from = line.end();
        Some(line.slice(rest))
    });

    marked.filter_map(move |line| {
        let marks = marks_of(line, text)?;
        let indent = marks.start() - Span::of(line, text).start();
        let info = line[indent + marks.range().len()..].trim();

        let is_fence = indent < column + 4 && marks.slice(text).starts_with(opening.slice(text));
        (is_fence && !info.contains('`')).then_some(Fence { marks, has_language: !info.is_empty() })
    })
}

fn marks_of(line: &str, text: &str) -> Option<Span> {
    let line = line.trim_start_matches(' ');
    let mark = line.chars().next().filter(|first| matches!(first, '`' | '~'))?;
    let length = line.len() - line.trim_start_matches(mark).len();
    (length >= 3).then(|| Span::of(&line[..length], text))
}
