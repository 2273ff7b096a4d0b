//! Mends faults in a file's own text.

use super::edit::whole_lines;
use super::{Fix, Safety, Site};
use analysis::facts::Kind;
use syntax::text::Span;

pub(super) fn drop_markup(site: &Site, spans: &[Span], is_sure: bool) -> Fix {
    let with_its_line = |span: Span| {
        let lines = whole_lines(site.text, span);
        if lines.slice(site.text).trim() == span.slice(site.text) { lines } else { span }
    };
    let edits = spans.iter().map(|&span| site.edit(with_its_line(span), "")).collect();
    Fix::new("Remove the stray markup", if is_sure { Safety::Unsafe } else { Safety::Manual }, edits)
}

/// Never safe, since somebody should first ask who put them there. In a script, they may be data.
pub(super) fn drop_hidden(site: &Site, runs: &[Span]) -> Fix {
    let safety = if site.document.kind == Kind::Script { Safety::Manual } else { Safety::Unsafe };
    Fix::new("Remove the hidden characters", safety, runs.iter().map(|&run| site.edit(run, "")).collect())
}

/// A choice, since an inner fence with no language looks like the end.
pub(super) fn lengthen_fences(site: &Site, closing: Span, length: usize) -> Fix {
    let opening = site.finding.span;
    let fence = if opening.slice(site.text).starts_with('~') { "~" } else { "`" }.repeat(length);
    let edits = vec![site.edit(opening, &fence), site.edit(closing, &fence)];
    Fix::new("Make the outer fences longer", Safety::Manual, edits)
}
