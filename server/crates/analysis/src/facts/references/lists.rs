//! Lists and tables whose entries open with a name in markup, such as those under "Related skills".

use super::{Form, Reference};
use crate::cues;
use crate::facts::resolver::lists::item_text;
use crate::facts::resolver::targets::{self, Mention};
use syntax::parse::markdown::Markdown;
use syntax::text::{Pattern, Span, split_at_each};

/// With no title to go by, a shorter list cannot show that it is one of skills.
const LEAST_UNTITLED: usize = 4;

/// The entries since the last line that was none.
#[derive(Default)]
struct List<'a> {
    /// The line above it, or a table's header.
    lead: &'a str,
    /// A table's column that is headed as one of skills, if the entries' own names are not in it.
    column: Option<usize>,
    entries: Vec<Mention<'a>>,
}

pub fn find(text: &str, start: usize, body: &Markdown) -> Vec<Reference> {
    let (mut found, mut list) = (Vec::new(), List::default());

    body.lines_outside_code(text, start).for_each(|whole| {
        let (line, at) = (whole.trim_ascii(), Span::of(whole, text).start());
        let is_entry = matches!(line.as_bytes(), [b'-' | b'*' | b'+' | b'|' | b'0'..=b'9', ..]);

        // What is indented belongs to the entry above.
        if line.is_empty()
            || (matches!(whole.as_bytes(), [b' ' | b'\t', ..]) && !list.entries.is_empty())
            || body.in_comment(at)
        {
            return;
        }

        if is_entry && line.starts_with('|') && !list.lead.starts_with('|') {
            list.close(text, body, line, &mut found);
            list.column = skills_column(line);
        } else if let Some(column) = list.column.filter(|_| line.starts_with('|')) {
            let cell = split_at_each(line, b'|').nth(column).unwrap_or("").trim_ascii();
            list.entries.extend(targets::leading(cell).targets.into_iter().filter(is_marked_name));
        } else if is_entry && !line.starts_with("**") {
            list.entries.extend(name_in(line));
        } else {
            list.close(text, body, line, &mut found);
        }

        // `**Related skills:** `steep`, `pour``
        if may_be_a_label(line)
            && let Some(label) = cues::mentions::SKILLS_LABEL.find(line)
        {
            let names = targets::leading(&line[label.end()..]).targets.into_iter().filter(is_marked_name);
            found.extend(references(line, names.collect(), text, body));
        }
    });

    list.close(text, body, "", &mut found);
    found
}

/// Each word that opens such a label starts with one of these letters, and its colon is not far off.
fn may_be_a_label(line: &str) -> bool {
    let lead = line.bytes().position(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'`' | b'|'));
    let words = &line.as_bytes()[lead.unwrap_or(line.len())..];

    words.first().is_some_and(|first| matches!(first | 0x20, b'c' | b'r' | b's'))
        && memchr::memchr(b':', &words[..words.len().min(40)]).is_some()
        && line.contains('`')
}

fn skills_column(header: &str) -> Option<usize> {
    split_at_each(header, b'|')
        .position(|cell| cues::mentions::SKILLS_COLUMN.is_match(cell))
        .filter(|&column| column > 1)
}

fn name_in(line: &str) -> Option<Mention<'_>> {
    fn opening(text: &str) -> Option<Mention<'_>> {
        let text = text.trim_ascii();
        (text.starts_with(['`', '*', '/']) && !opens_with_a_title(text))
            .then(|| targets::first(text))
            .flatten()
            .filter(is_marked_name)
    }

    match line.strip_prefix('|') {
        Some(row) => split_at_each(row, b'|').take(2).find_map(opening),
        None if is_marked_early(line) => opening(item_text(line)?),
        None => None,
    }
}

/// As most entries do, such as `**Speed:** …`. No name has capitals, though its prefix may.
fn opens_with_a_title(text: &str) -> bool {
    let inner = text.trim_start_matches(['`', '*']).as_bytes();
    let (word, rest) = inner.split_at(inner.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());

    word.iter().any(u8::is_ascii_uppercase) && matches!(rest, [b' ' | b'*' | b'`', ..] | [b':', b'*', ..])
}

/// Whether markup comes before the first letter. Most items fail this.
fn is_marked_early(item: &str) -> bool {
    item.bytes()
        .skip(1)
        .take_while(|byte| !byte.is_ascii_alphabetic())
        .any(|byte| matches!(byte, b'`' | b'*' | b'/'))
}

fn is_marked_name(mention: &Mention) -> bool {
    mention.form == targets::Form::Name
        && !mention.is_plain
        && !mention.is_filler()
        && mention.text.is_ascii()
}

impl<'a> List<'a> {
    #[inline]
    fn close(&mut self, text: &str, body: &Markdown, next_lead: &'a str, found: &mut Vec<Reference>) {
        let lead = std::mem::replace(&mut self.lead, next_lead);
        self.column = None;
        if !self.entries.is_empty() {
            found.extend(references(lead, std::mem::take(&mut self.entries), text, body));
        }
    }
}

/// Those of one list, unless it is surely of something else than skills.
fn references(lead: &str, entries: Vec<Mention>, text: &str, body: &Markdown) -> Vec<Reference> {
    let Some(first) = entries.first().map(|name| Span::of(name.text, text)) else { return Vec::new() };

    let heading = body.headings_over(first.start()).next().map_or("", |heading| heading.title.slice(text));
    let is_titled_as =
        |cue: &'static Pattern| [lead, heading].iter().any(|title| title.len() < 200 && cue.is_match(title));
    let form = match is_titled_as(&cues::mentions::SKILLS_TITLE) {
        true => Form::TitledItem,
        false if is_titled_as(&cues::mentions::RELATED_TITLE) => Form::Related,
        false => Form::Item,
    };
    if (form == Form::Item && entries.len() < LEAST_UNTITLED) || cues::mentions::OTHER_THINGS.is_match(lead) {
        return Vec::new();
    }

    Vec::from_iter(entries.into_iter().map(|name| Reference {
        list: first.start() as u32,
        ..Reference::new(name.text, text, form).qualified(name.namespace)
    }))
}
