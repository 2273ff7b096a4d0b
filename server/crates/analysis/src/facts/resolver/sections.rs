//! Routes that take several lines: a heading for each skill, and the `<available_skills>` block.

use smallvec::{SmallVec, smallvec};

use super::markdown::Reader;
use super::{Dialect, Evidence, Route, Target, lists, phrases, targets};
use crate::cues;
use syntax::text::lines::{line_start, lines, next_line};
use syntax::text::{Span, pattern};

pub(super) fn read_available_skills(reader: &mut Reader) {
    let prose = reader.prose;
    for block in pattern!(r"(?sm)^[ \t]*<available_skills>.*?</available_skills>").find_iter(prose) {
        let span = Span::from(block.range());
        let group = reader.open_group(Dialect::AvailableSkills, span, "", true);
        for entry in pattern!(r"(?s)<skill>.*?</skill>").find_iter(block.as_str()).map(|entry| entry.as_str())
        {
            let Some(name) = element(entry, "name") else { continue };
            let Some(mention) = targets::first(name) else {
                reader.note(name);
                continue;
            };

            let is_exempt = element(entry, "location")
                .is_some_and(|place| place == "global" || place.starts_with(['/', '~']));
            let target = Target { evidence: Evidence::Certain, ..Target::new(&mention, prose) };
            reader.push(Route {
                group,
                span: reader.span(entry),
                targets: smallvec![target],
                triggers: Vec::new(),
                is_exempt,
                ..Route::default()
            });
        }

        reader.taken.push(span);
    }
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
        let section = Span::new(next_line(prose, start), end).slice(prose);
        let span = Span::new(start, start + Span::new(start, end).slice(prose).trim_end().len());
        let Some(mut route) = read_section(reader, heading.title.slice(prose), section, span) else {
            open = open.filter(|(_, level)| heading.level > *level);
            continue;
        };

        (route.group, _) = *open.get_or_insert_with(|| {
            (reader.open_group(Dialect::Sections, span, "section", false), heading.level)
        });
        reader.push(route);
    }
}

fn read_section(reader: &mut Reader, title: &str, section: &str, span: Span) -> Option<Route> {
    let prose = reader.prose;
    let mut targets: SmallVec<[Target; 1]> = SmallVec::new();
    let mut triggers = Vec::new();
    let mut labels = Vec::new();

    for line in lines(section).filter(|line| !line.starts_with('|')).take(12) {
        let Some((label, value)) = labelled(line) else { continue };
        if label.starts_with("trigger") {
            let below = lines(&prose[next_line(prose, reader.span(line).end())..])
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
    let is_exempt = cues::absence::IN_NOTE.is_match(title)
        || lines(section).take(4).any(|line| cues::absence::IN_NOTE.is_match(line))
        || reader.is_exempt_section(span.start());
    Some(Route { group: 0, span, targets, triggers, is_exempt, ..Route::default() })
}
