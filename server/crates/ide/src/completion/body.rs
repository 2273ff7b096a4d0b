//! In the text of a skill, a subagent or a command: a skill's own files, slash commands, and the cells of a lane matrix.

use super::{Completions, Cursor, Item, Kind};
use crate::overview::bundled_files;
use analysis::facts::lanes::matrix_columns;
use analysis::index::entities::EntityKind;
use syntax::parse::table::{self, Table};
use syntax::parse::tree::Block;
use syntax::text::{Span, WorkspacePath, path};

pub(super) fn complete(cursor: &Cursor) -> Option<Completions> {
    let (id, document) = cursor.indexed?;
    let typed = cursor.path();
    let before = cursor.before(typed);
    let (is_link, in_code) = (before.ends_with("]("), cursor.blocks.contains(&Block::Code));
    let follows_variable = typed.starts_with('/') && before.ends_with(['}', '>']);

    match cell_at(cursor)
        .and_then(|(table, column)| Some((matrix_columns(&table)?, column)))
        .filter(|_| !is_link)
    {
        Some(((skill, _), column)) if skill == column => {
            return Some(cursor.offer(cursor.word(), cursor.skill_names()));
        }
        Some(((_, lane), column)) if lane == column => {
            return Some(cursor.offer(cursor.lane(), cursor.lanes()));
        }
        _ => {}
    }

    if typed.starts_with('/') && !follows_variable {
        let is_command = !in_code
            && !typed[1..].contains('/')
            && (before.is_empty() || before.ends_with(|c: char| " `(".contains(c) || !c.is_ascii()));
        let names = || cursor.skill_names().into_iter().chain(cursor.entity_names(EntityKind::Command));
        return is_command.then(|| cursor.offer(&typed[1..], names()));
    }

    let spelled = |file: &WorkspacePath| {
        Some(file.relative_to(document.folder()))
            .map(|file| if is_link { path::for_link(&file) } else { file })
    };

    let entered = document.folder().join(typed).and_then(|file| cursor.view.skill_around(&file.child("x")));
    let bundlers = std::iter::once(id).chain(entered.filter(|&other| other != id && typed.starts_with("..")));

    // Where case does not matter, the skill's own file is also found in small letters.
    let own = bundlers
        .flat_map(|skill| bundled_files(cursor.workspace, skill))
        .filter(|file| file.file_name() != "skill.md")
        .filter_map(spelled)
        .map(|file| Item::new(Kind::File, &file, ""));

    let siblings =
        cursor.skills().into_iter().filter_map(|skill| Some(Item::skill(skill, spelled(&skill.path)?)));
    let items: Vec<Item> =
        if is_link || typed.starts_with("..") { own.chain(siblings).collect() } else { own.collect() };
    let typed = typed.trim_start_matches("./").trim_start_matches('/');
    let is_wanted = is_link
        || follows_variable
        || (before.ends_with('`') && cursor.is_in_a_span())
        || (typed.len() > 2 && items.iter().any(|item| item.label.starts_with(typed)));
    is_wanted.then(|| cursor.offer(typed, items))
}

/// The table that the cursor is in, and its column. The row being typed may still lack its last pipes.
pub(super) fn cell_at<'a>(cursor: &Cursor<'a>) -> Option<(Table<'a>, usize)> {
    if !cursor.line.contains('|') || cursor.blocks.contains(&Block::Code) {
        return None;
    }

    let row_start = cursor.offset - table::without_prefix(cursor.line).len().max(1);
    let table = table::tables(cursor.text).into_iter().find(|table| {
        table.span(cursor.text).touches(Span::new(row_start, cursor.offset))
            && table.span(cursor.text).start() < row_start
    })?;

    let pipes = cursor.line.matches('|').count() - cursor.line.matches("\\|").count();
    Some((table, pipes.saturating_sub(usize::from(table::without_prefix(cursor.line).starts_with('|')))))
}
