//! What the words around a reference say about whether its target has to exist.

use crate::cues;
use crate::facts::resolver::lists::item_text;
use syntax::parse::markdown::Markdown;
use syntax::text::Span;
use syntax::text::lines::{line_at, lines};
use syntax::text::pattern;

/// The sentence around a span, as the text before it and the text after it.
pub fn sentence_around(text: &str, span: Span) -> (&str, &str) {
    const REACH: usize = 300;
    let from = text.ceil_char_boundary(span.start().saturating_sub(REACH));
    let near = &text[from..text.floor_char_boundary(span.end() + REACH)];
    let line = line_at(near, span.start() - from).shifted(from);
    let before = &text[line.start()..span.start()];
    let sentence = pattern!(r"[a-z`)]{2}[.!?] ").find_iter(before).last().map_or(0, |end| end.end());

    let after = &text[span.end()..line.end().max(span.end())];
    (&before[sentence..], after.split(". ").next().unwrap_or(after))
}

/// The sentence that introduces the list which a span is in, such as "Create these files:".
pub fn lead_in(text: &str, span: Span) -> Option<&str> {
    let from = text.ceil_char_boundary(span.start().saturating_sub(1000));
    let above: Vec<&str> = lines(&text[from..span.start()]).collect();
    let is_item = |line: &&str| item_text(line).is_some() || line.trim() == "-";
    let line = above.iter().rev().find(|line| !is_item(line) && !line.trim().is_empty())?;
    let is_lead_in = above.last().is_some_and(is_item) && line.trim_end_matches([' ', '*']).ends_with(':');
    line.rsplit(". ").next().filter(|_| is_lead_in)
}

/// Whether the sentence around a path makes it an example, an output, an option or somebody else's.
pub fn has_cue(before: &str, after: &str) -> bool {
    let anywhere = &*cues::paths::EXAMPLE_BEFORE;
    let verb = &*cues::paths::WRITING_VERB;
    let trailing = &*cues::paths::OPTIONAL_AFTER;

    // In "before writing, read X", the nearer verb is the one that takes the path.
    let reading = cues::paths::READING_VERB.find_iter(before).last();
    anywhere.is_match(before)
        || cues::paths::PAST_BEFORE.is_match(before)
        || cues::paths::PAST_AFTER.is_match(after)
        || verb.is_match(&before[reading.map_or(0, |found| found.end())..])
        || trailing.is_match(after)
}

/// Whether a list's introduction makes all of its items examples, outputs or options.
pub fn is_in_an_optional_list(text: &str, span: Span) -> bool {
    lead_in(text, span)
        .is_some_and(|lead_in| has_cue(lead_in, "") || cues::paths::CONDITION.is_match(lead_in))
}

/// Whether a section is about what is past, planned or somebody else's.
pub fn under_absent_heading(text: &str, span: Span, body: &Markdown) -> bool {
    let mut sections = body.headings_over(span.start()).filter(|heading| heading.level > 1);
    sections.any(|heading| cues::absence::IN_TITLE.is_match(heading.title.slice(text)))
}

pub fn under_sample_heading(text: &str, span: Span, body: &Markdown) -> bool {
    let sample = &*cues::paths::SAMPLE_HEADING;
    let mut sections = body.headings_over(span.start()).filter(|heading| heading.level > 1);
    sections.any(|heading| sample.is_match(heading.title.slice(text)))
}

/// Whether a span is in a table's column of what used to be, such as "Before".
pub fn is_in_a_table_of_changes(text: &str, span: Span) -> bool {
    let from = text.ceil_char_boundary(span.start().saturating_sub(4000));
    let above: Vec<&str> = lines(&text[from..span.start()]).collect();
    let mut rows = above.iter().rev().take_while(|line| line.trim_start().starts_with('|'));

    let Some(column) = rows.next().map(|own| own.matches('|').count()) else { return false };
    let title = rows.last().and_then(|header| header.split('|').nth(column));
    title.is_some_and(|title| {
        cues::columns::OLD_NAMES.is_match(&title.trim_matches([' ', '*']).to_lowercase())
    })
}
