//! Frontmatter keys that a formatter took for a paragraph, and joined into one line.

use super::fields;
use syntax::parse::frontmatter::Frontmatter;
use syntax::text::lines::{line_end, lines, next_line};
use syntax::text::{Span, pattern};

/// Each `key: value` of the paragraph that `key` opens. `None` unless it surely holds several.
pub fn entries(text: &str, frontmatter: &Frontmatter, key: &str) -> Option<Vec<Span>> {
    let first = frontmatter.field(key).filter(|field| field.recovered)?.key_span;
    let next = frontmatter.fields.iter().map(|field| field.key_span.start()).find(|&at| at > first.start());
    let limit = next.unwrap_or(frontmatter.span.end());

    // The formatter may have wrapped the line too.
    let below = lines(&text[next_line(text, first.end()).min(limit)..limit]);
    let last = below.take_while(|line| !line.trim().is_empty() && !line.starts_with([' ', '\t', '#'])).last();
    let end = last.map_or(line_end(text, first.end()), |line| Span::of(line, text).end());

    let mut keys = vec![first];
    for found in pattern!(r"\s([a-z][\w-]*):").captures_iter(&text[first.end()..end]) {
        let (span, open) = (Span::of(found.get(1)?.as_str(), text), *keys.last()?);
        let (word, value) = (span.slice(text), text[open.end()..span.start()].trim_start_matches([':', ' ']));

        let is_new = frontmatter.field(word).is_none() && keys.iter().all(|key| key.slice(text) != word);
        let follows_a_name = open.slice(text) == "name" && value.split_whitespace().count() == 1;
        let is_spaced = text[span.end() + 1..].starts_with(char::is_whitespace);
        if is_new && is_spaced && (follows_a_name || fields::known(word).is_some()) && !is_open(value) {
            keys.push(span);
        }
    }

    // A sentence may well hold "context:" or "triggers:".
    let is_no_prose = |word: &str| {
        matches!(word, "name" | "description") || (word.contains(['-', '_']) && fields::known(word).is_some())
    };
    let is_sure = keys[1..].iter().any(|other| key == "name" || is_no_prose(other.slice(text)));

    let ends = keys[1..].iter().map(|key| key.start()).chain([end]);
    let entries = keys.iter().zip(ends).map(|(key, end)| Span::of(text[key.start()..end].trim_end(), text));
    is_sure.then(|| entries.collect())
}

/// Whether the value has opened quotes or brackets, and not yet closed them.
fn is_open(value: &str) -> bool {
    let value = value.trim_end();
    let pairs = [('"', '"'), ('\'', '\''), ('[', ']'), ('{', '}')];
    pairs.iter().any(|&(open, close)| value.strip_prefix(open).is_some_and(|rest| !rest.ends_with(close)))
}
