//! Routes in table rows.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::columns::{self, Column};
use super::markdown::Reader;
use super::targets::Form;
use super::{Dialect, Evidence, Route, Target, phrases, targets};
use crate::cues;
use syntax::parse::table::{Row, Table};
use syntax::text::{Span, pattern};

pub(super) fn read(reader: &mut Reader, table: &Table) {
    let Some(layout) = columns::layout(table) else { return };
    let span = table.span(reader.prose);
    let shape = table.header.cells.join("|").to_lowercase();
    let group = reader.open_group(Dialect::Table, span, &shape, layout.is_trigger_table);
    let is_exempt = layout.is_illustration || reader.is_exempt_section(span.start());
    let seed = xxh3_64_with_seed(
        &layout.columns.iter().map(|&column| column as u8).collect::<Vec<_>>(),
        is_exempt.into(),
    );

    let mut from = reader.span(table.delimiter.line).end();
    for row in &table.rows {
        let span = reader.span(row.line);

        // Stray lines between the rows are prose.
        reader.note(&reader.prose[from..span.start()]);
        from = span.end();

        let route = reader.read_once(span, seed, |reader| {
            let mut route = Route { span, is_exempt, ..Route::default() };
            read_row(reader, row, &layout.columns, &mut route);
            Some(route)
        });
        route.into_iter().for_each(|route| reader.push(Route { group, ..route }));
    }

    reader.taken.push(span);
}

fn read_row(reader: &mut Reader, row: &Row, columns: &[Column], route: &mut Route) {
    // A bare pipe in a trigger pushes the rest of the row to the right.
    let surplus = row.cells.len().saturating_sub(columns.len());
    let spill = columns.iter().position(|column| matches!(column, Column::Trigger | Column::Regex));
    let spill = spill.filter(|&spill| {
        let target = columns.iter().skip(spill).position(|column| *column == Column::Target);
        let is_target = |cell: &&str| targets::first(cell).is_some_and(|target| !target.is_plain);
        surplus > 0 && target.is_some_and(|target| !row.cells.get(spill + target).is_some_and(is_target))
    });

    for (position, &cell) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let position = spill
            .filter(|&spill| position > spill)
            .map_or(position, |spill| position.saturating_sub(surplus).max(spill));

        match columns.get(position).unwrap_or(&Column::Other) {
            Column::Trigger => {
                route.triggers.append(&mut phrases::in_cell(cell, reader.prose));
                route.is_exempt |= cell.contains(['(', '~']) && cues::absence::IN_OTHER_CELL.is_match(cell);
                cell.split('`')
                    .skip(1)
                    .step_by(2)
                    .filter(|code| code.starts_with('/'))
                    .for_each(|command| reader.note(command));
            }
            Column::Regex => {}
            Column::Example => reader.note(cell),
            Column::Target => read_targets(reader, cell, route),
            Column::Description | Column::Other => {
                route.is_exempt |= cues::absence::IN_OTHER_CELL.is_match(cell);
                reader.note(cell);
                route.targets.extend(reader.asides(cell));
            }
        }
    }

    // While a cell is being typed the skill may stand in the wrong column.
    if route.targets.is_empty() {
        let mentions: Vec<_> = targets::explicit(row.line).collect();
        mentions.iter().for_each(|mention| reader.note(mention.name()));
    }
}

fn read_targets(reader: &mut Reader, cell: &str, route: &mut Route) {
    if let Some(foreign) = pattern!(r"^\**[A-Za-z][\w.-]*\**:\**\s+`?/?([a-z][\w-]*)").captures(cell)
        && !cell.to_lowercase().starts_with("skill:")
    {
        reader.resolver.foreign.push(foreign[1].into());
        reader.note(cell);
        route.is_exempt = true;
        return;
    }

    let found = targets::leading(cell);
    let is_alone = found.targets.len() == 1 && found.targets[0].outer.len() == cell.len();
    for mention in &found.targets {
        let mut target = Target::new(mention, reader.prose);
        let is_word = mention.is_plain && !is_alone && !mention.text.contains('-');

        // In "`explorer` subagent", the words after it say what it is.
        let is_qualified =
            found.note.trim_start().starts_with(char::is_alphabetic) && mention.form == Form::Name;

        if is_word || is_qualified {
            target.evidence = Evidence::Doubtful;
        }
        route.targets.push(target);
    }

    if !is_alone {
        route.is_exempt |= cues::absence::IN_NOTE.is_match(cell);
        reader.note(cell);
        let targets = targets::extent(&found.targets, reader.prose).unwrap_or(Span::at(0));
        route
            .targets
            .extend(reader.asides(cell).into_iter().filter(|aside| !targets.contains(aside.span.start())));
    }
}
