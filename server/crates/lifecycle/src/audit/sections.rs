//! The sections that the checklist asks of a `SKILL.md`, under the headings that authors give them.

use analysis::cues;
use syntax::parse::{frontmatter, markdown};
use syntax::text::Pattern;

/// Each with what belongs in it.
pub const REQUIRED: [(&str, &str); 3] = [
    ("Contract", "say what this skill guarantees."),
    ("Phases", "list the steps, in order."),
    ("Output Format", "show what a good result looks like."),
];

/// The titles of those that are not there, or have nothing under them.
pub fn absent(text: &str) -> Vec<&'static str> {
    let body = markdown::scan(text, frontmatter::parse(text).body_start);
    let spellings = [&cues::sections::CONTRACT, &cues::sections::STEPS, &cues::sections::OUTPUT];
    let is_filled = |at: usize| {
        let (heading, later) = (&body.headings[at], &body.headings[at + 1..]);
        let end = later
            .iter()
            .find(|next| next.level <= heading.level)
            .map_or(text.len(), |next| next.title.start());
        text[heading.title.end()..end].contains(char::is_alphanumeric)
    };

    let is_there = |spelling: &'static Pattern| {
        (0..body.headings.len())
            .any(|at| spelling.is_match(body.headings[at].title.slice(text)) && is_filled(at))
    };

    REQUIRED
        .into_iter()
        .zip(spellings)
        .filter(|(_, spelling)| !is_there(spelling))
        .map(|((title, _), _)| title)
        .collect()
}
