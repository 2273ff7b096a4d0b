//! A new row for a table of skills. A cell that the skill's own file cannot fill is left empty.

use super::imitation::{Newcomer, commonest};
use super::lists::Entry;
use crate::fixes::route::markdown::{aligned_widths, laid_out};
use syntax::parse::table::Table;
use syntax::text::{Span, pattern};

pub(super) fn write(newcomer: &Newcomer, prose: &str, table: &Table, entries: &[Entry]) -> Option<String> {
    let like = table.rows.last()?;
    let columns = 0..table.header.cells.len().max(like.cells.len());
    let header = |column: usize| table.header.cells.get(column).copied().unwrap_or("");
    let is_mostly = |column, is_so: fn(&str) -> bool| {
        2 * table.column(column).filter(|cell| is_so(cell)).count() > table.rows.len()
    };

    let cell = |column: usize| {
        let rows = table.rows.iter().zip(entries);
        let imitations = Vec::from_iter(
            rows.filter_map(|(row, entry)| newcomer.written_like(row.cells.get(column)?, entry.skill?)),
        );

        if 2 * imitations.len() >= entries.iter().filter(|entry| entry.skill.is_some()).count() {
            commonest(imitations)
        } else if column == 0 && is_mostly(column, |cell| cell.parse::<u32>().is_ok()) {
            Some("1".into())
        } else {
            pattern!(r"(?i)^\W*(?:skill|name|title)\W*$").is_match(header(column)).then(|| newcomer.title())
        }
    };
    let mut cells = Vec::from_iter(columns.clone().map(cell));

    let is_about = |column| pattern!(r"(?i)descr|summary|purpose|what|does|about").is_match(header(column));
    let words = |column| table.column(column).map(|cell| cell.split_whitespace().count()).sum::<usize>();
    let free = columns.filter(|&it| cells[it].is_none() && (is_about(it) || words(it) >= 2 * entries.len()));

    if let Some(column) = free.max_by_key(|&column| (is_about(column), words(column))) {
        let stop = if is_mostly(column, |cell| cell.ends_with('.')) { "." } else { "" };
        cells[column] = newcomer.summary().map(|summary| summary + stop);
    }

    let cells = Vec::from_iter(cells.into_iter().map(Option::unwrap_or_default));
    Some(laid_out(newcomer.text, Span::of(like.line, prose), &cells, &aligned_widths(table)))
}
