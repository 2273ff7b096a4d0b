//! A new row, item, section or `<skill>` element.

use super::target::plain_target;
use super::{Entry, Place};
use analysis::cues;
use analysis::facts::resolver::columns::{self, Column};
use analysis::facts::resolver::{Dialect, Route, lists, sections};
use syntax::parse::table;
use syntax::text::lines::{line_end, line_start, lines};
use syntax::text::{Span, WorkspacePath, pattern, phrase};

/// A resolver's tables, in order.
pub(super) struct Tables<'a> {
    prose: &'a str,
    /// Each with its columns and their widths.
    all: Vec<(table::Table<'a>, Vec<Column>, Vec<usize>)>,
}

impl<'a> Tables<'a> {
    pub fn of(prose: &'a str) -> Tables<'a> {
        let all = table::tables(prose).into_iter().filter_map(|table| {
            let (columns, widths) = (columns::layout(&table)?.columns, aligned_widths(&table));
            Some((table, columns, widths))
        });
        Tables { prose, all: all.collect() }
    }
}

/// The place to insert at, and the text.
pub(super) fn write(place: &Place, entry: &Entry) -> Option<(Span, String)> {
    let (text, end) = (place.text, place.group.span.end());
    let added = match place.group.dialect {
        Dialect::Table => row(place, entry)?,
        Dialect::List => item(place, entry, place.model?.0)?,
        Dialect::Sections => format!("\n{}", section(place, entry, place.model?.0)?),
        _ => {
            let closing = text[..end].rfind("</available_skills>")?;
            let line = line_start(text, closing);
            return Some((
                Span::at(if text[line..closing].trim().is_empty() { line } else { closing }),
                element(place, entry),
            ));
        }
    };

    // Resolvers are read from the top, so nothing after a catch-all is reached.
    let last = line_start(text, end);
    let catch_all = &cues::routes::CATCH_ALL;
    if place.group.dialect != Dialect::Sections && catch_all.is_match(&text[last..end]) {
        return Some((Span::at(last), format!("{added}\n")));
    }

    Some((Span::at(line_end(text, end)), format!("\n{added}")))
}

/// Without a final line break.
pub(super) fn new_table(entries: &[Entry], resolver_folder: &WorkspacePath) -> String {
    let row = |entry| {
        format!(
            "\n| {} | {} |",
            phrases(entry, std::iter::empty(), ", "),
            plain_target(entry, resolver_folder)
        )
    };
    format!("| Trigger | Skill |\n|---|---|{}", entries.iter().map(row).collect::<String>())
}

fn row(place: &Place, entry: &Entry) -> Option<String> {
    let Tables { prose, all } = place.tables;
    let at = all.binary_search_by_key(&place.group.span.end(), |(table, ..)| table.span(prose).end()).ok()?;
    let (table, columns, widths) = &all[at];
    let model = place.model.and_then(|(route, _)| {
        let at = table.rows.binary_search_by_key(&route.span, |row| Span::of(row.line, prose)).ok()?;
        Some(&table.rows[at])
    });

    let like = model.unwrap_or(&table.header);
    let mut cells = Vec::new();

    for (position, column) in columns.iter().enumerate() {
        let cell = match column {
            Column::Trigger => phrases(entry, table.column(position), ", "),
            Column::Regex => regex(entry),
            Column::Description => escaped(&entry.summary),
            Column::Example | Column::Other => other_cell(
                place,
                entry,
                model.and_then(|row| row.cells.get(position)),
                table.column(position).next_back(),
            ),
            Column::Target => {
                let written = model.and_then(|row| row.cells.get(position)).map(|cell| Span::of(cell, prose));
                written
                    .and_then(|cell| place.target_like(cell, entry))
                    .unwrap_or_else(|| place.plain_target(entry))
            }
        };
        cells.push(cell);
    }

    Some(laid_out(place.text, Span::of(like.line, prose), &cells, widths))
}

/// A row with the indent, pipes and padding of the one at `like`.
pub fn laid_out(text: &str, like: Span, cells: &[String], widths: &[usize]) -> String {
    let padded = |(position, cell)| format!("{cell:<0$}", widths.get(position).copied().unwrap_or(0));
    let cells: Vec<String> = cells.iter().enumerate().map(padded).collect();

    let line = like.slice(text);
    let gap = if line.contains(" |") { " " } else { "" };
    let prefix = text[line_start(text, like.start())..like.start()].trim_start_matches('\u{feff}');
    let open = if line.starts_with('|') { format!("|{gap}") } else { String::new() };
    let close = if line.ends_with('|') { format!("{gap}|") } else { String::new() };
    format!("{prefix}{open}{}{close}", cells.join(&format!("{gap}|{gap}"))).trim_end().to_owned()
}

/// Empty, unless the column repeats the skill's name or numbers the rows.
fn other_cell(place: &Place, entry: &Entry, model: Option<&&str>, last: Option<&str>) -> String {
    let name = place.model.and_then(|(route, _)| route.targets.first()).map(|target| target.name());
    match (model.zip(name), last.and_then(|last| last.parse::<u32>().ok())) {
        (Some((cell, name)), _) if cell.trim_matches(['`', '*', '/']) == name => {
            cell.replace(name, &escaped(&entry.skill.folder_name))
        }
        (_, Some(number)) => number.saturating_add(1 + place.rank).to_string(),
        _ => String::new(),
    }
}

/// The width of each column, if the author pads them all to line up.
pub fn aligned_widths(table: &table::Table) -> Vec<usize> {
    let width = table.delimiter.line.chars().count();
    let is_aligned = !table.rows.is_empty()
        && table.rows.iter().chain([&table.header]).all(|row| row.line.chars().count() == width);
    let parts = table.delimiter.line.trim_matches('|').split('|').filter(|_| is_aligned);
    parts.map(|part| part.len().saturating_sub(2)).collect()
}

fn item(place: &Place, entry: &Entry, model: &Route) -> Option<String> {
    let line = lines(model.span.slice(place.text)).next()?;
    let body = lists::item_text(line)?;
    let mut marker = line[..Span::of(body, line).start()].trim_start_matches('\u{feff}').to_owned();
    let list = place.group.span.slice(place.text);

    if marker.contains(|c: char| c.is_ascii_digit()) {
        let number = |line| pattern!(r"^[ \t>]*([0-9]{1,9})[.)] ").captures(line)?[1].parse::<u32>().ok();
        if let Some(last) = list.rsplit(['\r', '\n']).find_map(number) {
            marker = pattern!(r"[0-9]+").replace(&marker, (last + 1 + place.rank).to_string()).into_owned();
        }
    }

    let first = model.targets.first()?;
    let target = place.target_like(model.span, entry)?;
    let (before, after) = (
        Span::new(Span::of(body, place.text).start(), first.outer.start()),
        Span::new(first.outer.end(), Span::of(line, place.text).end()),
    );

    let (before, after) = (before.slice(place.text), after.slice(place.text));
    if let Some(arrow) = lists::arrow(before) {
        let neighbours = lines(list)
            .filter_map(lists::item_text)
            .filter_map(|item| Some(item[..lists::arrow(item)?.start()].trim()));
        let left =
            phrases(entry, neighbours, " / ").replace('→', "to").replace("->", "to").replace("=>", "to");
        return Some(format!("{marker}{left} {}{target}", &before[arrow.start()..]));
    }

    let separator =
        pattern!(r"^(?::\**|：|\s*(?:\||[—–]|--?))\s*").find(after).map_or(" — ", |found| found.as_str());
    let rest = &after[after.find(separator).map_or(0, |at| at + separator.len())..];
    let said = if rest.starts_with(['"', '“', '「']) {
        phrases(entry, std::iter::once(rest), ", ")
    } else if !model.triggers.is_empty() {
        entry.phrases().iter().map(|phrase| escaped(phrase)).collect::<Vec<_>>().join(" | ")
    } else {
        escaped(&entry.summary)
    };

    let file = model
        .targets
        .get(1)
        .filter(|file| file.name() == first.name())
        .and_then(|file| place.target_like(file.span, entry));

    let file = file.map_or(String::new(), |file| format!(" (file: `{}`)", file.trim_matches('`')));
    Some(format!("{marker}{target}{separator}{said}{file}"))
}

fn section(place: &Place, entry: &Entry, model: &Route) -> Option<String> {
    let mut written = lines(model.span.slice(place.text));
    let heading = written.next()?;
    let marks = &heading[..heading.len() - heading.trim_start_matches(['#', ' ']).len()];
    let listed = entry.phrases().iter().map(|phrase| escaped(phrase));
    let listed: Vec<String> = match entry.phrases().iter().any(|phrase| phrase.contains([',', ';', '|'])) {
        true => listed.map(|phrase| in_quotes(&phrase, '"')).collect(),
        false => listed.collect(),
    };

    let heading_span = Span::of(heading, place.text);
    let title = place.target_like(heading_span, entry).unwrap_or_else(|| entry.skill.folder_name.to_string());
    let has_listing = model.triggers.iter().any(|trigger| heading_span.contains(trigger.span.start()));
    let mut section = format!("{}{title}", if marks.is_empty() { "## " } else { marks });

    if has_listing {
        section += &format!(" — {}", listed.join(", "));
    }

    let (mut follows_blank, mut has_triggers) = (false, false);
    for line in written {
        // The model may spread its triggers over several lines, and the first takes all of ours.
        let is_first = |(label, _): &(String, &str)| {
            !label.starts_with("trigger") || !std::mem::replace(&mut has_triggers, true)
        };
        if let Some((label, value)) = sections::labelled(line).filter(is_first) {
            let new = match label.starts_with("trigger") {
                true if value.is_empty() => {
                    entry.phrases().iter().map(|phrase| format!("\n- {}", escaped(phrase))).collect()
                }
                true => listed.join(", "),
                false => place
                    .target_like(Span::of(value, place.text), entry)
                    .unwrap_or_else(|| place.plain_target(entry)),
            };

            section += &format!(
                "{}\n{}{new}",
                if follows_blank { "\n" } else { "" },
                &line[..Span::of(value, line).start()]
            );
        }

        follows_blank = line.trim().is_empty();
    }

    Some(section)
}

fn element(place: &Place, entry: &Entry) -> String {
    let xml = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let fallback =
        "<skill>\n<name>x</name>\n<description>x</description>\n<location>project</location>\n</skill>";
    let model = place.model.map_or(fallback, |(route, _)| route.span.slice(place.text));
    let mut element = lines(model).collect::<Vec<_>>().join("\n");
    let location = sections::element(model, "location")
        .filter(|place| !place.contains('/'))
        .unwrap_or(&entry.skill.path);

    for (tag, value) in
        [("name", &*entry.skill.folder_name), ("description", &entry.summary), ("location", location)]
    {
        if let Some(old) = sections::element(&element, tag).map(|old| Span::of(old, &element)) {
            element.replace_range(old.range(), &xml(value));
        }
    }

    let before = &place.text[..place.model.map_or(0, |(route, _)| route.span.start())];
    let indent = &before[line_start(before, before.len())..];
    let is_spaced = pattern!(r"</skill>\r?\n\s*\n").is_match(place.group.span.slice(place.text));
    format!(
        "{}{element}\n{}",
        if indent.trim().is_empty() { indent } else { "" },
        if is_spaced { "\n" } else { "" }
    )
}

/// The entry's triggers with the quotes and separator that its neighbours use.
fn phrases<'a>(entry: &Entry, neighbours: impl Iterator<Item = &'a str>, usual: &str) -> String {
    if entry.triggers.is_empty() {
        return escaped(&entry.summary.replace(['"', '“', '”'], ""));
    }

    let neighbours: Vec<&str> = neighbours.take(200).collect();
    let quote = neighbours.iter().rev().find_map(|cell| cell.chars().find(|c| "\"“「".contains(*c)));
    let is_slashed = neighbours.iter().filter(|cell| cell.contains(" / ")).count() * 2 > neighbours.len();
    let is_commas = neighbours.iter().any(|cell| cell.contains(", "));
    let separator = if is_slashed {
        " / "
    } else if is_commas {
        ", "
    } else {
        usual
    };

    let quote = quote.or(neighbours.is_empty().then_some('"'));
    let spelled =
        entry.triggers.iter().map(|trigger| match quote.or(trigger.contains(['"', '“']).then_some('"')) {
            Some(quote) => in_quotes(&escaped(trigger), quote),
            None => escaped(trigger),
        });
    spelled.collect::<Vec<_>>().join(separator)
}

fn in_quotes(text: &str, open: char) -> String {
    let close = phrase::closer(open).unwrap_or(open);
    format!("{open}{}{close}", text.replace(close, &format!("\\{close}")))
}

fn regex(entry: &Entry) -> String {
    let literal = |text: &str| {
        regex::escape(text)
            .replace("\\-", "-")
            .replace('/', "\\/")
            .replace('`', "\\x60")
            .replace("\\|", "\\x7c")
    };

    let spoken = entry.triggers.iter().map(|trigger| format!("\\|{}", literal(trigger).replace(' ', "\\s+")));
    format!("`/^\\/{}\\b{}/i`", literal(&entry.skill.folder_name), spoken.collect::<String>())
}

/// Keeps a user's text from ending the cell, or opening code, a comment or a tag.
pub fn escaped(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('|', "\\|").replace('<', "\\<");
    if text.matches('`').count().is_multiple_of(2) { text } else { text.replace('`', "'") }
}
