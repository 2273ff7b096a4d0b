//! Routes that take several lines: a heading for each skill, and the `<available_skills>` block.

use smallvec::{SmallVec, smallvec};

use super::markdown::Reader;
use super::{Dialect, Evidence, Route, Target, lists, phrases, targets};
use crate::cues;
use syntax::text::lines::{line_start, lines, next_line};
use syntax::text::{Span, finder, pattern};

/// Unlike a list item's, so that the same text is not taken for the same route.
const BLOCK_SEED: u64 = 2;

pub(super) fn read_available_skills(reader: &mut Reader) {
    let prose = reader.prose;
    let mut from = 0;
    while let Some(opening) = pattern!(r"(?m)^[ \t]*<available_skills>").find_at(prose, from)
        && let Some(length) = finder!("</available_skills>").find(&prose.as_bytes()[opening.end()..])
    {
        from = opening.end() + length + "</available_skills>".len();
        let span = Span::new(opening.start(), from);
        let group = reader.open_group(Dialect::AvailableSkills, span, "", true);

        for entry in entries(span.slice(prose)) {
            let route = reader.read_once(reader.span(entry), BLOCK_SEED, |reader| read_entry(reader, entry));
            route.into_iter().for_each(|route| reader.push(Route { group, ..route }));
        }
        reader.taken.push(span);
    }
}

fn entries(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let opened = &rest[finder!("<skill>").find(rest.as_bytes())?..];
        let (entry, after) = opened.split_at(finder!("</skill>").find(opened.as_bytes())? + "</skill>".len());
        rest = after;
        Some(entry)
    })
}

fn read_entry(reader: &mut Reader, entry: &str) -> Option<Route> {
    let name = element(entry, "name")?;
    let Some(mention) = targets::first(name) else {
        reader.note(name);
        return None;
    };

    let is_exempt =
        element(entry, "location").is_some_and(|place| place == "global" || place.starts_with(['/', '~']));
    let target = Target { evidence: Evidence::Certain, ..Target::new(&mention, reader.prose) };
    Some(Route { span: reader.span(entry), targets: smallvec![target], is_exempt, ..Route::default() })
}

pub fn element<'a>(entry: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = entry.split_once(&format!("<{tag}>"))?;
    Some(rest.split_once("</")?.0.trim())
}

/// A `**File:** …` or `**Triggers:** …` line, as its lower-case label and its value.
pub fn labelled(line: &str) -> Option<(String, &str)> {
    let label = cues::routes::LABEL.captures(line)?;
    Some((label[1].to_lowercase(), line[label.get(0)?.end()..].trim_end()))
}

pub(super) fn read_headings(reader: &mut Reader) {
    let (prose, headings) = (reader.prose, &reader.body.headings);
    let mut open: Option<(usize, usize)> = None;
    for (position, heading) in headings.iter().enumerate() {
        let end =
            headings.get(position + 1).map_or(prose.len(), |next| line_start(prose, next.title.start()));
        let start = line_start(prose, heading.title.start());
        let span = Span::new(start, start + Span::new(start, end).slice(prose).trim_end().len());
        let section = Span::new(next_line(prose, start).min(span.end()), span.end()).slice(prose);

        let is_exempt = reader.is_exempt_section(start);
        let title = (heading.title.start() - start, heading.title.range().len());
        let seed = (title.0 as u64) << 33 | (title.1 as u64) << 2 | 2 | u64::from(is_exempt);
        let read =
            |reader: &mut Reader| read_section(reader, heading.title.slice(prose), section, span, is_exempt);

        let Some(mut route) = reader.read_once(span, seed, read) else {
            open = open.filter(|(_, level)| heading.level > *level);
            continue;
        };

        (route.group, _) = *open.get_or_insert_with(|| {
            (reader.open_group(Dialect::Sections, span, "section", false), heading.level)
        });
        reader.push(route);
    }
}

fn read_section(
    reader: &mut Reader,
    title: &str,
    section: &str,
    span: Span,
    is_exempt: bool,
) -> Option<Route> {
    let prose = reader.prose;
    let mut targets: SmallVec<[Target; 1]> = SmallVec::new();
    let mut triggers = Vec::new();
    let mut labels = Vec::new();

    for line in lines(section).filter(|line| !line.starts_with('|')).take(12) {
        let Some((label, value)) = labelled(line) else { continue };
        if label.starts_with("trigger") {
            let below = lines(&section[next_line(section, Span::of(line, section).end())..])
                .skip_while(|line| line.trim().is_empty());
            let items = below
                .take_while(|line| value.is_empty() && labelled(line).is_none())
                .map_while(lists::item_text);
            triggers.extend(
                phrases::in_list(value, prose)
                    .into_iter()
                    .chain(items.flat_map(|item| phrases::in_cell(item, prose))),
            );
        } else {
            let found = targets::leading(value).targets.into_iter();
            let found = found.filter(|mention| label == "skill" || mention.form == targets::Form::SkillFile);
            targets.extend(found.map(|mention| Target::new(&mention, prose)));
        }

        labels.push(reader.span(line));
    }

    if let Some(mention) = targets::first(title) {
        let after = &title[mention.outer.len()..];
        let listed = pattern!(r"^\s*(?:[—–:]|--?\s)\s*").find(after).map(|dash| &after[dash.end()..]);
        triggers.extend(listed.into_iter().flat_map(|list| phrases::in_list(list, prose)));
        if (after.is_empty() || listed.is_some()) && !(triggers.is_empty() && targets.is_empty()) {
            let evidence = if targets.is_empty() { Evidence::Majority } else { Evidence::Doubtful };
            targets.insert(0, Target { evidence, ..Target::new(&mention, prose) });
        }
    }

    if targets.is_empty() {
        return None;
    }

    reader.taken.append(&mut labels);
    let is_exempt = is_exempt
        || cues::absence::IN_NOTE.is_match(title)
        || lines(section).take(4).any(|line| cues::absence::IN_NOTE.is_match(line));
    Some(Route { group: 0, span, targets, triggers, is_exempt, ..Route::default() })
}
