//! In a documented command: a project's tasks, and a script's flags and subcommands.

use super::{Completions, Cursor, Item, Kind};
use crate::commands::{self, Definition, Role};
use syntax::text::{Span, one_line};

/// Stands in for the half-typed word, so that the command reads as a whole one.
const STAND_IN: &str = "zq";

pub(super) fn complete(cursor: &Cursor) -> Option<Completions> {
    let is_part = |c: char| c.is_alphanumeric() || "-_:".contains(c);
    let typed = cursor.trailing(is_part);
    if !cursor.is_in_code() || !cursor.before(typed).ends_with([' ', '\t', '[']) {
        return None;
    }

    let after = cursor.text[cursor.offset..].trim_start_matches(|c| !typed.is_empty() && is_part(c));
    let replaces = Span::new(cursor.offset - typed.len(), cursor.text.len() - after.len());

    let dashes = if typed.starts_with('-') { "--" } else { "" };
    let is_unclosed = cursor.is_in_a_span() && after.lines().next().is_none_or(|rest| !rest.contains('`'));
    let end = if is_unclosed { "`" } else { " " };
    let whole = format!("{}{dashes}{STAND_IN}{end}{after}", &cursor.text[..replaces.start()]);

    let (_, mut choices) = commands::choices_at(cursor.view, cursor.file, &whole.into(), replaces.start())?;

    // A space is followed by a value as often as by a flag.
    choices.retain(|choice| match choice.role {
        Role::Flag => typed.starts_with('-') || (typed.is_empty() && cursor.trigger.is_none()),
        _ => !typed.starts_with('-'),
    });

    let item = |choice: &Definition| {
        let kind = if choice.role == Role::Flag { Kind::Key } else { Kind::Command };
        Item::new(kind, &choice.name, &one_line(&choice.about))
    };
    let items: Vec<Item> = choices.iter().map(item).collect();
    (!items.is_empty()).then_some(Completions { replaces, items, is_narrowed: false })
}
