//! Decides who has a trigger or a lane, and which of two versions stays. Each is the author's choice, so none is applied in bulk.

use super::edit::{Operation, whole_lines, with_separator};
use super::{Fix, Safety, Site, settings};
use analysis::facts::triggers::Origin;
use analysis::index::FileId;
use syntax::parse::yaml::{Node, Value};
use syntax::text::lines::{line_ending, line_start};

use analysis::facts::conflicts::Conflict;
use syntax::text::{Span, excerpt, phrase};

pub(super) fn overlap(site: &Site, rivals: &[FileId]) -> Vec<Fix> {
    let Some(skill) = site.finding.skill else { return Vec::new() };
    let allow = |&rival: &FileId| {
        let pair = [site.view.label(skill), site.view.label(rival)];
        Some(Fix::new(
            format!("Declare the overlap with `{}` as intended", site.view.title(rival)),
            Safety::Manual,
            vec![settings::allow_overlap(site.workspace, pair)?],
        ))
    };
    drop_trigger(site, skill).into_iter().chain(rivals.iter().take(3).filter_map(allow)).collect()
}

/// From every place that gives it to the skill, or the finding would only move.
fn drop_trigger(site: &Site, skill: FileId) -> Option<Fix> {
    let triggers = site.view.triggers().of(skill);
    let (_, reported) = triggers.iter().find(|(_, trigger)| trigger.span == site.finding.span)?;
    let same = triggers
        .iter()
        .filter(|(_, trigger)| trigger.normal == reported.normal && trigger.origin != Origin::Description);
    let operations: Vec<_> = same
        .filter_map(|(file, trigger)| {
            let document = site.view.document(*file)?;
            let text = &site.workspace.source(&document.path)?.text;
            let span = match document.skill() {
                Some(skill) => skill
                    .frontmatter
                    .fields
                    .iter()
                    .find_map(|field| removal(text, field.key_span, &field.value, trigger.span))?,
                None => in_route(text, trigger.span)?,
            };
            Some(Operation::edit(&document.path, text, span, ""))
        })
        .collect();

    let title =
        format!("Remove the trigger \"{}\" from `{}`", excerpt(&reported.text), site.view.title(skill));
    (!operations.is_empty()).then(|| Fix::new(title, Safety::Manual, operations))
}

pub(super) fn drop_lane(site: &Site) -> Option<Fix> {
    let (skill, span) = (site.skill()?, site.finding.span);
    let declared = skill
        .frontmatter
        .fields
        .iter()
        .find_map(|field| removal(site.text, field.key_span, &field.value, span));

    let title = match declared {
        Some(_) => format!(
            "Remove the lane `{}` from `{}`",
            excerpt(span.slice(site.text)),
            site.document.folder_name
        ),
        None => "Remove this row of the lane matrix".into(),
    };

    Some(Fix::new(
        title,
        Safety::Manual,
        vec![site.edit(declared.unwrap_or(whole_lines(site.text, span)), "")],
    ))
}

/// Either copy can take the other's place.
pub(super) fn mirror(site: &Site, other: FileId) -> Vec<Fix> {
    let (here, there) = (&*site.document.path, site.view.path(other));
    let is_inside = site.view.document(other).is_some_and(|other| !other.is_outside());
    let Some(theirs) = site.workspace.source(there).filter(|_| is_inside) else { return Vec::new() };

    let replace = |title, file, old: &str, new: &str| {
        Fix::new(
            title,
            Safety::Manual,
            vec![Operation::rewrite(file, old, &new.replace("\r\n", "\n").replace('\n', line_ending(old)))],
        )
    };
    vec![
        replace(format!("Replace this copy with `{there}`"), here, site.text, &theirs.text),
        replace(format!("Replace `{there}` with this copy"), there, &theirs.text, site.text),
    ]
}

pub(super) fn keep_one_side(site: &Site, conflict: &Conflict) -> Vec<Fix> {
    let keep = |(title, side): (&str, Span)| {
        let edit = Operation::Edit {
            file: site.document.path.clone(),
            span: conflict.whole,
            text: side.slice(site.text).into(),
        };
        Fix::new(title, Safety::Manual, vec![edit])
    };
    ["Keep the upper side", "Keep the lower side"].into_iter().zip(conflict.sides).map(keep).collect()
}

/// What to delete to take the text at `item` out of a key's value; the key too, if nothing else is left.
pub(super) fn removal(text: &str, key: Span, value: &Node, item: Span) -> Option<Span> {
    // In a flow map the line holds other keys too.
    let is_alone = text[line_start(text, key.start())..key.start()].trim().is_empty();
    let entry = Span::new(key.start(), value.span.end());
    let whole_key =
        || if is_alone { whole_lines(text, entry) } else { with_separator(text, entry).unwrap_or(entry) };

    match &value.value {
        _ if !value.span.touches(item) => None,
        Value::Map(entries) => entries.iter().find_map(|(key, value)| removal(text, key.span, value, item)),
        Value::List(items) => {
            let node = items.iter().find(|node| node.span.touches(item))?;
            let lines = whole_lines(text, node.span);
            match (items.len(), value.span.slice(text).starts_with('[')) {
                (1, _) => Some(whole_key()),
                (_, true) if lines.slice(text).trim().trim_end_matches(',') != node.span.slice(text) => {
                    with_separator(text, node.span)
                }
                _ => Some(lines),
            }
        }
        _ if value.inner() == item => Some(whole_key()),
        _ => with_separator(text, item),
    }
}

/// One of several phrases in a route. A route's only phrase stays: the route would mean nothing without it.
fn in_route(text: &str, phrase: Span) -> Option<Span> {
    let open = text[..phrase.start()].chars().next_back();
    let quotes = open.and_then(|open| {
        Some((open, phrase::closer(open).filter(|close| text[phrase.end()..].starts_with(*close))?))
    });
    let item = quotes.map_or(phrase, |(open, close)| {
        Span::new(phrase.start() - open.len_utf8(), phrase.end() + close.len_utf8())
    });
    with_separator(text, item)
}
