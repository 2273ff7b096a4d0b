//! A route's target, spelled as the nearest finished route spells its own.

use super::body::cell_at;
use super::{Completions, Cursor, Item};
use crate::spelling::spelled_like;
use analysis::facts::resolver::columns::{self, Column};
use analysis::facts::resolver::lists::item_text;
use analysis::index::document::Document;
use analysis::index::link::{Lookup, Outcome};
use syntax::parse::tree::Block;
use syntax::text::{Span, path, pattern};

pub(super) fn complete(cursor: &Cursor) -> Option<Completions> {
    let (id, resolver) = cursor.indexed?;
    let typed = cursor.path();
    let before = cursor.before(typed);
    let is_marked = before.ends_with("](") || before.matches('`').count() % 2 == 1 || typed.contains('/');
    let is_target = match cell_at(cursor)
        .and_then(|(table, column)| columns::layout(&table)?.columns.get(column).copied())
    {
        Some(column) => column == Column::Target,
        None => {
            is_marked
                || item_text(&format!("{before}x")).is_some_and(|item| item.trim_matches('*') == "x")
                || pattern!(r"(?:→|->|\[skill:|<name>)\s*$").is_match(before)
        }
    };
    if !is_target || cursor.blocks.contains(&Block::Code) {
        return None;
    }
    if typed.starts_with('/') || before.ends_with([':', '$', '>']) && !before.ends_with("->") {
        return Some(cursor.offer(cursor.word(), cursor.skill_names()));
    }

    let routes = resolver
        .facts
        .resolver()
        .into_iter()
        .flat_map(|resolver| &resolver.routes)
        .zip(&cursor.view.routes().links(id)?.outcomes);

    let finished = routes.flat_map(|(route, outcomes)| route.targets.iter().zip(outcomes)).filter(
        |(target, outcome)| {
            matches!(outcome, Outcome::Found(_))
                && !target.outer.touches(Span::at(cursor.offset))
                && (target.form.is_path() || !typed.contains('/'))
        },
    );

    let model =
        finished.min_by_key(|(target, _)| (target.is_aside, target.span.start().abs_diff(cursor.offset)));
    let lookup = Lookup::new(cursor.view, resolver.folder());
    let item = |skill: &Document| {
        let label = match model {
            _ if before.ends_with("](") => path::for_link(&skill.path.relative_to(resolver.folder())),
            Some((target, outcome)) => {
                spelled_like(&lookup, target, cursor.view.document(outcome.skills()[0]), skill)
            }
            None => skill.path.to_string(),
        };

        // In a bare cell, the neighbours' markup is written too.
        let markup = model.filter(|(target, _)| {
            !is_marked && !before.ends_with(['*', '[']) && !target.outer.slice(cursor.text).contains("](")
        });

        let insert = markup.map(|(target, _)| {
            let (open, after) = (
                Span::new(target.outer.start(), target.span.start()),
                Span::new(target.span.end(), target.outer.end()).slice(cursor.text),
            );
            format!(
                "{}{label}{}",
                open.slice(cursor.text),
                &after[after.trim_end_matches(['`', '*', ']']).len()..]
            )
        });
        Item { insert, ..Item::skill(skill, label) }
    };
    Some(cursor.offer(typed, cursor.skills().into_iter().map(item)))
}
