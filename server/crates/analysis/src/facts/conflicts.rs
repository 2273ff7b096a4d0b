//! What a merge leaves in a file when it is not finished.

use syntax::parse::markdown::Markdown;
use syntax::text::lines::{line_at, lines, next_line};
use syntax::text::{Span, finder};

#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    /// The line that opens it.
    pub marker: Span,
    pub whole: Span,
    /// The lines of our side, and of theirs.
    pub sides: [Span; 2],
}

/// Those in a code block are only being shown.
pub fn find(text: &str, body: &Markdown) -> Vec<Conflict> {
    let openings = finder!("<<<<<<< ").find_iter(text.as_bytes()).take(50);
    let openings = openings.filter(|&at| line_at(text, at).start() == at && body.code_block_at(at).is_none());
    openings.filter_map(|at| read(text, at)).collect()
}

fn read(text: &str, start: usize) -> Option<Conflict> {
    let find = |from: usize, marker: &str| {
        lines(&text[from..]).find(|line| line.starts_with(marker)).map(|line| Span::of(line, text).start())
    };
    let middle = find(start, "=======")?;
    let end = find(middle, ">>>>>>> ")?;

    // Git can also show what both sides started from.
    let base = find(start, "||||||| ").map_or(middle, |base| base.min(middle));
    Some(Conflict {
        marker: line_at(text, start),
        whole: Span::new(start, next_line(text, end)),
        sides: [Span::new(next_line(text, start), base), Span::new(next_line(text, middle), end)],
    })
}
