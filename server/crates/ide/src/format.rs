//! Lines up the columns of a resolver's routing tables. Only the padding around cells changes.

use unicode_width::UnicodeWidthStr;

use analysis::facts::resolver::columns;
use syntax::parse::markdown;
use syntax::parse::table::{Row, Table, tables};
use syntax::text::Span;

/// Each line that changes, with its new text.
pub fn align_tables(text: &str) -> Vec<(Span, String)> {
    let prose = markdown::scan(text, 0).prose(text, 0);
    let routing = tables(&prose)
        .into_iter()
        .filter(|table| !table.header.cells.is_empty() && columns::layout(table).is_some());
    routing.flat_map(|table| align(&table, &prose, text)).collect()
}

fn align(table: &Table, prose: &str, text: &str) -> Vec<(Span, String)> {
    // A row that is half typed or holds a comment is left for its author.
    let is_whole = |row: &&Row| {
        row.cells.len() == table.header.cells.len() && Span::of(row.line, prose).slice(text) == row.line
    };
    if ![&table.header, &table.delimiter].iter().all(is_whole) {
        return Vec::new();
    }

    let rows: Vec<&Row> = std::iter::once(&table.header).chain(table.rows.iter().filter(is_whole)).collect();
    let widths: Vec<usize> = (0..table.header.cells.len())
        .map(|column| rows.iter().map(|row| row.cells[column].width()).fold(3, usize::max))
        .collect();
    let line = |row: &Row, cell: &dyn Fn(&str, usize) -> String| {
        let cells: Vec<String> =
            row.cells.iter().zip(&widths).map(|(written, &width)| cell(written, width)).collect();
        (Span::of(row.line, prose), format!("| {} |", cells.join(" | ")))
    };

    let padded = |written: &str, width: usize| format!("{written}{}", " ".repeat(width - written.width()));
    let dashes = |written: &str, width: usize| {
        let [left, right] = [written.starts_with(':'), written.ends_with(':')]
            .map(|is_aligned| if is_aligned { ":" } else { "-" });
        format!("{left}{}{right}", "-".repeat(width - 2))
    };

    let mut lines: Vec<_> =
        rows.iter().map(|row| line(row, &padded)).chain([line(&table.delimiter, &dashes)]).collect();
    lines.retain(|(span, new)| span.slice(text) != new);
    lines.sort();
    lines
}
