//! What each column of a table is for, from its header and else from its cells.

use super::targets::{self, Form};
use crate::cues;
use syntax::parse::table::Table;

/// Only this many rows have a say in what the columns are for.
pub(super) const SAMPLED_ROWS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Column {
    Trigger,
    /// Regular expressions, which are no phrases.
    Regex,
    Target,
    Description,
    /// What it names need not be here.
    Example,
    Other,
}

pub struct Layout {
    pub columns: Vec<Column>,
    /// The headers name both a trigger column and a skill column.
    pub is_trigger_table: bool,
    /// Its only skills are in a column of examples.
    pub is_illustration: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Header {
    Trigger,
    Regex,
    Skill,
    /// "Load", "Path": it may hold skills or any other file.
    Pointer,
    Description,
    /// Old names, subagents, prerequisites: name-like, but not where requests go.
    Unrelated,
    /// The table maps old names to new ones.
    Migration,
    Unknown,
}

/// `None` for a table that routes nothing.
pub fn layout(table: &Table) -> Option<Layout> {
    let width = table.rows.iter().take(20).map(|row| row.cells.len()).min().unwrap_or(0);
    let mut headers: Vec<Header> = table.header.cells.iter().map(|cell| classify(cell)).collect();
    if headers.is_empty() {
        headers.resize(width.max(table.rows.first().map_or(0, |row| row.cells.len())), Header::Unknown);
    }

    if headers.contains(&Header::Migration) && !headers.contains(&Header::Trigger) {
        return None;
    }

    let mostly = |column: usize, test: fn(&targets::Mention) -> bool| {
        let (cells, hits) = sample(table, column).fold((0, 0), |(cells, hits), cell| {
            (cells + 1, hits + usize::from(targets::leading(cell).targets.first().is_some_and(test)))
        });
        hits > 0 && hits * 2 >= cells
    };

    let mut columns: Vec<Column> = (headers.iter().enumerate())
        .map(|(column, header)| match header {
            Header::Skill => Column::Target,
            Header::Unrelated | Header::Migration => Column::Other,
            Header::Regex => Column::Regex,
            _ if mostly(column, |target| {
                matches!(target.form, Form::SkillFile | Form::Token | Form::FlatFile)
            }) =>
            {
                Column::Target
            }
            Header::Trigger => Column::Trigger,
            Header::Description => Column::Description,
            Header::Pointer | Header::Unknown => Column::Other,
        })
        .collect();

    // Beside a real trigger column, "When to load" holds modes such as "on demand".
    let says_trigger = |column: usize| cues::columns::SURELY_TRIGGERS.is_match(table.header.cells[column]);
    let triggers: Vec<usize> =
        (0..columns.len()).filter(|&column| columns[column] == Column::Trigger).collect();
    let main = triggers.iter().copied().find(|&column| says_trigger(column)).or(triggers.first().copied());

    for column in triggers.into_iter().filter(|&column| Some(column) != main && !says_trigger(column)) {
        columns[column] = Column::Other;
    }

    let is_sure = columns.contains(&Column::Target);
    if !is_sure {
        let holds_names =
            |column: &usize| mostly(*column, |target| target.form == Form::Name && !target.is_plain);
        let headed =
            |wanted: Header| (0..headers.len()).filter(|&column| headers[column] == wanted).find(holds_names);
        let plain = || {
            (0..headers.len()).find(|&column| {
                headers[column] == Header::Pointer && mostly(column, |target| target.form == Form::Name)
            })
        };
        columns[headed(Header::Pointer).or_else(|| headed(Header::Unknown)).or_else(plain)?] = Column::Target;
    }

    let is_pointed = (0..headers.len())
        .any(|column| columns[column] == Column::Target && headers[column] == Header::Pointer);
    let is_trigger_table = (is_sure || is_pointed)
        && columns.iter().any(|column| matches!(column, Column::Trigger | Column::Regex));

    // With an unfamiliar header, the text before the skill is what leads to it.
    if !columns.contains(&Column::Trigger) && columns[0] == Column::Other && headers[0] == Header::Unknown {
        let has_quotes = sample(table, 0).any(|cell| cell.starts_with(['"', '“', '「']));
        if has_quotes || (table.header.cells.is_empty() && is_sure) {
            columns[0] = Column::Trigger;
        }
    }

    let is_example =
        |column: &usize| table.header.cells.get(*column).is_some_and(|cell| heads_examples(cell));
    let is_illustration = (0..columns.len())
        .filter(|&column| columns[column] == Column::Target)
        .all(|column| is_example(&column));
    for column in (0..columns.len()).filter(is_example) {
        if !is_illustration && columns[column] != Column::Trigger {
            columns[column] = Column::Example;
        }
    }

    Some(Layout { columns, is_trigger_table, is_illustration })
}

fn heads_examples(cell: &str) -> bool {
    let header = cell.trim_matches(['*', '`', '_', ' ']).to_lowercase();
    ["example", "sample", "e.g.", "示例", "例"].iter().any(|word| header.starts_with(word))
}

fn sample<'a>(table: &Table<'a>, column: usize) -> impl Iterator<Item = &'a str> {
    let cells = table.rows.iter().take(SAMPLED_ROWS).filter_map(move |row| row.cells.get(column).copied());
    cells.filter(|cell| !cell.is_empty())
}

fn classify(cell: &str) -> Header {
    let header = cell.trim_matches(['*', '`', '_', ' ']).to_lowercase();
    let tests = [
        (&cues::columns::OLD_NAMES, Header::Migration),
        (&cues::columns::PATTERNS, Header::Regex),
        (&cues::columns::UNRELATED, Header::Unrelated),
        (&cues::columns::SKILLS, Header::Skill),
        (&cues::columns::TRIGGERS, Header::Trigger),
        (&cues::columns::POINTERS, Header::Pointer),
        (&cues::columns::DESCRIPTIONS, Header::Description),
    ];
    tests.into_iter().find(|(test, _)| test.is_match(&header)).map_or(Header::Unknown, |(_, header)| header)
}
