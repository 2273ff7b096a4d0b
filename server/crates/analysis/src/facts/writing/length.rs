//! A body that is longer than the specification advises.

use std::cmp::Reverse;

use syntax::parse::markdown::Markdown;
use syntax::text::lines::line_start;

pub const MAX_LINES: usize = 500;
pub const MAX_TOKENS: usize = 5000;

#[derive(Debug)]
pub struct Excess {
    pub lines: usize,
    pub tokens: usize,
    /// The titles of the largest sections, each with its tokens.
    pub largest: Vec<(Box<str>, usize)>,
}

pub fn excess(text: &str, start: usize, body: &Markdown) -> Option<Excess> {
    let written = text[start..].trim();
    let lines = memchr::memchr_iter(b'\n', written.as_bytes()).count() + 1;
    if lines <= MAX_LINES && (written.len() <= MAX_TOKENS * 4 || tokens(written) <= MAX_TOKENS) {
        return None;
    }

    // A lone title at the top is no section.
    let down_to = |level: usize| body.headings.iter().filter(move |heading| heading.level <= level);
    let level = (1..=6).find(|&level| down_to(level).count() > 2).unwrap_or(6);
    let ends = down_to(level).skip(1).map(|next| line_start(text, next.title.start())).chain([text.len()]);

    let sections = down_to(level).zip(ends).map(|(heading, end)| {
        (heading.title.slice(text).into(), tokens(text.get(heading.title.start()..end).unwrap_or("")))
    });
    let mut largest: Vec<(Box<str>, usize)> = sections.collect();
    largest.sort_by_key(|&(_, tokens)| Reverse(tokens));
    largest.truncate(3);
    largest.shrink_to_fit();
    Some(Excess { lines, tokens: tokens(written), largest })
}

/// At four bytes each, with any line endings.
fn tokens(text: &str) -> usize {
    (text.len() - memchr::memchr_iter(b'\r', text.as_bytes()).count()).div_ceil(4)
}
