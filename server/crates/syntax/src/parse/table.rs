//! Pipe tables, read as an agent reads them. Unlike in GFM, a pipe inside backticks does not split a
//! cell, extra cells are kept, and a half-typed row or a blank line does not end the table.

use crate::text::Span;
use crate::text::lines::lines;

#[derive(Debug)]
pub struct Table<'a> {
    /// Has no cells where the rows stand alone.
    pub header: Row<'a>,
    pub delimiter: Row<'a>,
    pub rows: Vec<Row<'a>>,
}

#[derive(Debug)]
pub struct Row<'a> {
    /// Without the indent or quote prefix.
    pub line: &'a str,
    pub cells: Vec<&'a str>,
}

/// The tables in `prose`, which holds no code blocks or comments.
pub fn tables(prose: &str) -> Vec<Table<'_>> {
    let mut tables: Vec<Table> = Vec::new();
    let mut rest = lines(prose).map(without_prefix).peekable();
    let (mut in_table, mut after_gap) = (false, false);

    while let Some(line) = rest.next() {
        let has_pipe = line.contains('|');
        if let Some(delimiter) = rest.next_if(|next| has_pipe && is_delimiter(next)) {
            tables.push(Table { header: row(line), delimiter: row(delimiter), rows: Vec::new() });
            (in_table, after_gap) = (true, false);
        } else if line.is_empty() {
            after_gap = true;
        } else if let Some(table) = tables.last_mut().filter(|_| in_table)
            && (line.starts_with('|') || (has_pipe && !after_gap && !starts_block(line)))
        {
            table.rows.push(row(line));
        } else if line.starts_with('|') {
            let absent = || Row { line: &line[..0], cells: Vec::new() };
            tables.push(Table { header: absent(), delimiter: absent(), rows: vec![row(line)] });
            (in_table, after_gap) = (true, false);
        } else {
            // A row whose first pipe was just deleted, or some other stray line, is passed over.
            in_table &= !after_gap && !starts_block(line);
        }
    }

    tables
}

impl<'a> Table<'a> {
    pub fn span(&self, prose: &str) -> Span {
        let last = self.rows.last().unwrap_or(&self.delimiter);
        Span::new(Span::of(self.header.line, prose).start(), Span::of(last.line, prose).end())
    }

    pub fn column(&self, index: usize) -> impl DoubleEndedIterator<Item = &'a str> {
        self.rows.iter().filter_map(move |row| row.cells.get(index).copied()).filter(|cell| !cell.is_empty())
    }
}

pub fn without_prefix(line: &str) -> &str {
    line.trim_start_matches([' ', '\t', '>']).trim_end()
}

fn starts_block(line: &str) -> bool {
    ["#", "- ", "* ", "+ "].iter().any(|marker| line.starts_with(marker))
}

fn is_delimiter(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b'|' | b'-' | b':' | b' ' | b'\t'))
        && line.contains('|')
        && line.contains("--")
        || line.bytes().all(|byte| b"|-:".contains(&byte)) && line.contains('|') && line.contains('-')
}

fn row(line: &str) -> Row<'_> {
    let inner = line.strip_prefix('|').unwrap_or(line);
    let bytes = inner.as_bytes();

    // With an odd backtick there is no telling where code ends.
    let pairs_up = memchr::memchr_iter(b'`', bytes).count().is_multiple_of(2);
    let (mut cells, mut start, mut in_code) = (Vec::new(), 0, false);

    for at in memchr::memchr2_iter(b'|', b'`', bytes) {
        if bytes[at] == b'`' {
            in_code = pairs_up && !in_code;
        } else if !in_code && (at == 0 || bytes[at - 1] != b'\\') {
            cells.push(inner[start..at].trim());
            start = at + 1;
        }
    }

    if start < inner.len() {
        cells.push(inner[start..].trim());
    }
    Row { line, cells }
}
