//! The triggers in a cell or on the left of an arrow.

use crate::cues;
use crate::facts::triggers::{Origin, SEPARATORS, Trigger, unquoted};
use syntax::text::{Span, phrase};

/// The quoted phrases of `cell`, or the whole of it if it has none: cutting prose at its commas
/// invents overlaps. `"word" + rest` stays one phrase.
pub fn in_cell(cell: &str, text: &str) -> Vec<Trigger> {
    let mut quoted = phrase::quoted(cell);
    if quoted.is_empty() {
        let is_regex = cell.starts_with("`/") && cell.matches('/').count() > 1;
        return trigger(cell, text).filter(|whole| !is_regex && !whole.is_mode()).into_iter().collect();
    }

    if cell.contains(['`', '(', ';', '—']) || cell.contains("not ") || cell.contains("NOT ") {
        quoted.truncate(200);
        quoted.retain(|phrase| is_asked_for(&cell[..Span::of(phrase, cell).start()]));
    }

    if quoted.is_empty() {
        return trigger(cell, text).into_iter().collect();
    }

    let mut triggers = Vec::with_capacity(quoted.len());
    let mut taken = 0;
    for phrase in quoted {
        let span = Span::of(phrase, cell);
        if span.start() < taken {
            continue;
        }

        let before = cell[taken..span.start()].trim_end_matches(['"', '“', '「', ' ']);
        let after = cell[span.end()..].trim_start_matches(['"', '”', '」', ' ']);
        if !after.starts_with('+') && !before.ends_with('+') {
            triggers.extend(trigger(phrase, text));
            continue;
        }

        let is_separator = |c: char| SEPARATORS.contains(&c) || c == '/';
        let start = taken + before.trim_end_matches(|c| !is_separator(c)).len();
        taken = cell.len() - after.trim_start_matches(|c| !is_separator(c)).len();
        triggers.extend(trigger(cell[start..taken].trim(), text));
    }

    triggers.extend(
        unquoted_items(cell)
            .filter_map(|item| trigger(item, text))
            .map(|item| Trigger { origin: Origin::Beside, ..item }),
    );
    triggers
}

/// The items of a cell that stand beside its quoted ones, as in `"brew tea", steeping times`.
fn unquoted_items(cell: &str) -> impl Iterator<Item = &str> {
    let quoted: Vec<Span> = phrase::quoted(cell).into_iter().map(|phrase| Span::of(phrase, cell)).collect();
    let is_free = move |item: &&str| {
        let span = Span::of(item, cell);
        !quoted.iter().any(|phrase| phrase.touches(span))
    };

    // What follows a bracket, a dash or a "not" is a remark.
    let listed = &cell[..cues::routes::REMARK.find(cell).map_or(cell.len(), |remark| remark.start())];
    let items = listed.split(SEPARATORS).flat_map(|item| item.split(" / ")).map(str::trim).filter(is_free);
    items.map(|item| item.strip_prefix("or ").unwrap_or(item)).filter(|item| !item.starts_with("etc"))
}

/// Judges a quotation by the text up to its opening quote: not in `grep "x"`, nor after "not".
fn is_asked_for(before: &str) -> bool {
    let in_code = !before.matches('`').count().is_multiple_of(2) && !before.ends_with("`\"");
    let negation = &cues::routes::NEGATED_QUOTE;
    !in_code && !negation.is_match(before)
}

/// Each item of an explicit list, quoted or not.
pub fn in_list(list: &str, text: &str) -> Vec<Trigger> {
    if list.starts_with(['"', '“', '「']) {
        return in_cell(list, text);
    }
    let separators: &[char] = if list.contains('|') { &['|'] } else { &SEPARATORS };
    list.split(separators).filter_map(|item| trigger(unquoted(item), text)).collect()
}

fn trigger(phrase: &str, text: &str) -> Option<Trigger> {
    let span = Span::of(phrase, text);
    if phrase.contains('\\') {
        return Trigger::new(
            &phrase.replace("\\|", "|").replace("\\\"", "\"").replace("\\<", "<").replace("\\`", "`"),
            span,
            Origin::Route,
        );
    }

    Trigger::new(phrase, span, Origin::Route)
}
