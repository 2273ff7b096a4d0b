//! Routes in list items, and the few that running text can hold.

use smallvec::SmallVec;

use super::markdown::Reader;
use super::targets::{self, Form};
use super::{Dialect, Evidence, Role, Route, Target, phrases};
use crate::cues;
use crate::facts::triggers::Trigger;
use syntax::parse::table::without_prefix;
use syntax::text::{Span, pattern, phrase};

/// The text of a list item, without its marker.
pub fn item_text(line: &str) -> Option<&str> {
    let line = without_prefix(line);
    let rest = match line.bytes().take(9).take_while(u8::is_ascii_digit).count() {
        0 => line.strip_prefix(['-', '*', '+'])?,
        digits => line[digits..].strip_prefix(['.', ')'])?,
    };
    Some(rest.trim_start_matches([' ', '\t'])).filter(|text| text.len() < rest.len())
}

pub(super) fn read<'a>(reader: &mut Reader<'a>, lines: impl Iterator<Item = &'a str>) {
    let mut list: Option<(usize, bool)> = None;
    let mut prose_items = 0;
    for line in lines.filter(|line| !without_prefix(line).is_empty()) {
        let span = reader.span(line.trim_end());
        let Some(text) = item_text(line) else {
            reader.note(line);
            let last = reader.resolver.routes.last().map(|route| (route.group, route.span));
            match (list, last) {
                (Some((group, _)), Some((last_group, item))) if line.starts_with([' ', '\t']) => {
                    if group == last_group && span.start() <= item.end() + 2 {
                        extend_last(reader, span);
                    }
                }
                _ => {
                    (list, prose_items) = (None, 0);
                    read_sentence(reader, line);
                }
            }

            continue;
        };

        let mut shape = "";
        let mut read = |reader: &mut Reader| {
            let item = arrow_item(reader, text)
                .or_else(|| skill_first_item(reader, text))
                .or_else(|| sentence_item(reader, text))?;
            shape = item.shape;

            let is_exempt = cues::absence::IN_NOTE.is_match(text);
            Some(Route {
                span,
                targets: item.targets,
                triggers: item.triggers,
                is_exempt,
                ..Route::default()
            })
        };

        // The first item is always read, for the list's shape.
        let route = match list {
            Some((_, is_exempt)) => reader.read_once(span, is_exempt.into(), read),
            None => read(reader).map(Route::digested),
        };

        let Some(route) = route else {
            reader.note(text);
            // A nested item elaborates on its parent, and is no vote against it.
            prose_items += usize::from(!line.starts_with([' ', '\t']));
            list.inspect(|&(group, _)| reader.resolver.groups[group].prose_items = prose_items);
            continue;
        };

        let (group, is_exempt) = *list.get_or_insert_with(|| {
            (reader.open_group(Dialect::List, span, shape, false), reader.is_exempt_section(span.start()))
        });
        reader.resolver.groups[group].prose_items = prose_items;
        reader.push(Route { group, is_exempt: is_exempt || route.is_exempt, ..route });
    }
}

fn extend_last(reader: &mut Reader, line: Span) {
    if let Some(mut route) = reader.resolver.routes.pop() {
        route.span = Span::new(route.span.start(), line.end());
        reader.push(route);
    }
}

struct Item {
    targets: SmallVec<[Target; 1]>,
    triggers: Vec<Trigger>,
    shape: &'static str,
}

pub fn arrow(text: &str) -> Option<Span> {
    let quoted = phrase::quoted(text);
    let arrows = pattern!(r"→|⇒|-{1,2}>|=>").find_iter(text).map(|arrow| Span::from(arrow.range()));
    arrows.take(50).find(|arrow| !quoted.iter().any(|phrase| Span::of(phrase, text).contains(arrow.start())))
}

/// `"brew tea" / "steep it" → /steep`
fn arrow_item(reader: &mut Reader, text: &str) -> Option<Item> {
    let arrow = arrow(text)?;
    let (left, right) = (text[..arrow.start()].trim(), text[arrow.end()..].trim());
    let found = targets::leading(right);
    let lead = targets::first(left).filter(|lead| !lead.is_plain);

    // In `**steep**: brew tea → path` and in a skill's own summary, the arrow is not what routes.
    let is_summary = lead.is_some_and(|lead| lead.outer.len() < left.len());
    if found.targets.is_empty() || is_summary {
        return None;
    }

    let is_quoted = left.starts_with(['"', '“', '「']);
    let mut targets = SmallVec::new();
    for mention in &found.targets {
        let mut target = Target::new(mention, reader.prose);
        // Bold in a script without spaces sets off a word, as in the middle of a chain of arrows.
        let is_emphasis = !mention.text.is_ascii() && !mention.outer.contains('`');
        let is_word = (mention.is_plain || is_emphasis) && !mention.text.contains('-');
        let is_command = target.is_command && lead.is_none() && !left.contains('`');
        if target.evidence == Evidence::Majority && (is_word || !(is_quoted || is_command)) {
            target.evidence = Evidence::Doubtful;
        }
        targets.push(target);
    }

    targets.extend(reader.asides(found.note));
    reader.note(if is_quoted { right } else { text });
    let is_condition = lead.is_none() && !left.contains('`') && phrase::quoted(left).is_empty();
    let triggers = if is_quoted || is_condition { phrases::in_cell(left, reader.prose) } else { Vec::new() };
    Some(Item { targets, triggers, shape: if is_quoted { "quoted arrow" } else { "arrow" } })
}

/// `` `steep` — before serving ``, `**steep**: brew tea | steep it`
fn skill_first_item(reader: &mut Reader, text: &str) -> Option<Item> {
    let mention = targets::first(text)?;
    let after = &text[mention.outer.len()..];
    let separator = pattern!(r"^\s*(?:\([^()]*\)\s*)?(?::\**|：|\||[—–]|--?\s|$)").find(after);
    let (mark, rest) = match separator {
        Some(found) => (found.as_str().rsplit(')').next()?.trim_start(), after[found.end()..].trim()),
        None if mention.is_plain => return None,
        None => ("", after),
    };

    let mut target = Target::new(&mention, reader.prose);
    let rest =
        arrow(rest).filter(|_| mark.starts_with(':')).map_or(rest, |arrow| rest[..arrow.start()].trim());
    let asides = reader.asides(after);
    let is_list = rest.contains('|') && (mark == "|" || mark.starts_with(':'));
    let is_word = (mention.is_plain || !mention.text.is_ascii()) && !mention.text.contains('-') && !is_list;

    if target.evidence == Evidence::Majority
        && (mark.is_empty() || is_word || cues::absence::ANOTHER_PACK.is_match(after))
    {
        target.evidence = Evidence::Doubtful;
    }

    let is_bare_phrase =
        (mark == "|" || mark.starts_with(':')) && asides.is_empty() && !rest.contains(['.', '`', ',']);
    let triggers = if is_list || is_bare_phrase {
        phrases::in_list(rest, reader.prose)
    } else {
        reader.note(text);
        if rest.starts_with(['"', '“', '「']) { phrases::in_cell(rest, reader.prose) } else { Vec::new() }
    };

    if !is_list {
        reader.note(text);
    }

    let shape = if mention.outer.contains('`') { "code first" } else { "word first" };
    Some(Item { targets: std::iter::once(target).chain(asides).collect(), triggers, shape })
}

/// `Before serving, read skills/steep/SKILL.md`
fn sentence_item(reader: &mut Reader, text: &str) -> Option<Item> {
    let is_order = cues::routes::ORDER.is_match(text);
    let mut asides = reader.asides(text);
    if asides.is_empty() || !(is_order || reader.resolver.role != Role::Instructions) {
        return None;
    }

    reader.note(text);

    // "Read X" routes to X; "…, and see X" only names it.
    let before = Span::new(reader.span(text).start(), asides[0].span.start()).slice(reader.prose);
    asides[0].is_aside = !cues::routes::ORDER_JUST_BEFORE.is_match(before);
    Some(Item { targets: asides.into(), triggers: Vec::new(), shape: "sentence" })
}

/// ``Use `/steep`. See `.claude/skills/steep/SKILL.md` ``: with the command beside it, the path is meant.
fn read_sentence(reader: &mut Reader, line: &str) {
    let mut targets: SmallVec<[Target; 1]> = reader.asides(line).into();
    targets.retain(|target| {
        target.form == Form::SkillFile
            && ['/', '$'].iter().any(|sign| line.contains(&format!("`{sign}{}`", target.name())))
    });

    if !targets.is_empty() {
        let span = reader.span(line.trim_end());
        let group = reader.open_group(Dialect::Prose, span, "", false);
        let is_exempt = cues::absence::IN_NOTE.is_match(line) || reader.is_exempt_section(span.start());
        reader.push(
            Route { group, span, targets, triggers: Vec::new(), is_exempt, ..Route::default() }.digested(),
        );
    }
}
