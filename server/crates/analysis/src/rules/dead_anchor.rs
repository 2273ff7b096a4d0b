//! `dead-anchor`: a link's `#part` matches no heading.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::references::Anchor;
use crate::facts::resolver::lists::item_text;
use crate::settings::Severity;
use syntax::parse::markdown;
use syntax::text::lines::line_at;
use syntax::text::path;
use syntax::text::pattern;
use syntax::text::spelling::{near_miss, nearest};

pub const RULE: Rule = Rule {
    id: RuleId::DeadAnchor,
    severity: Severity::Info,
    summary: "A link's `#part` matches no heading.",
    explanation: "\
The link opens the file, but the section that it promises has been renamed or removed. Headings are compared by their
letters and digits alone, since tools differ in how they turn one into an anchor. All the dead links to one file are one
finding.",
    example: Some(Example {
        bad: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
Pick from [the large rooms](references/rooms.md#big-rooms).
-- skills/book-room/references/rooms.md --
## Large rooms
",
        good: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
Pick from [the large rooms](references/rooms.md#large-rooms).
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (view, id, document) = (cx.view, cx.id, cx.document);
    let mut anchors: Vec<&Anchor> = document.facts.references.anchors.iter().collect();
    if anchors.is_empty() || view.owner(id).is_none() || !view.answers_for_its_references(id) {
        return;
    }

    anchors.sort_by_key(|anchor| (&anchor.path, anchor.span));
    for links in anchors.chunk_by(|a, b| a.path == b.path).take(50) {
        let file = if links[0].path.is_empty() {
            Some(document.path.clone())
        } else {
            document.folder().join(&links[0].path).map(|file| view.as_stored(&file).into_owned())
        };
        let Some((text, file)) = file.and_then(|file| Some((view.text(&file)?, file))) else { continue };
        if path::link_target(&text).is_some() {
            continue;
        }

        let known = anchors_in(&text);
        let bare: Vec<String> = known.iter().map(|anchor| letters(anchor)).collect();
        let (dead, sound): (Vec<&Anchor>, Vec<&Anchor>) =
            links.iter().partition(|link| !is_among(&link.part, &bare));

        // A page that was copied from a website keeps that site's own anchors.
        let is_in_contents =
            |link: &&Anchor| item_text(line_at(&text, link.span.start()).slice(&text)).is_some();
        let is_imported = document.skill().is_none()
            && file == document.path
            && (dead.len() > sound.len() || !dead.iter().all(is_in_contents));
        let Some((first, rest)) = dead.split_first().filter(|_| !is_imported) else { continue };

        let slip = near_miss(&first.part, known.iter().map(String::as_str));
        let closest = slip.or_else(|| nearest(&first.part, known.iter().map(String::as_str)));
        let advice = closest.map_or("Remove it from the link".into(), |closest| {
            format!("The nearest is {}", code(&format!("#{closest}")))
        });
        let message = format!(
            "{} has no heading for {}, so the link does not lead to that section. {advice}.",
            code(file.file_name()),
            code(&format!("#{}", first.part))
        );

        let hint = if slip.is_some() { FixHint::Respell } else { FixHint::Suggest };
        cx.report(first.span, message)
            .with_fix(closest.map(|closest| hint(closest.into())))
            .because(file.file_name())
            .also(rest.iter().map(|other| (id, other.span)), "nor for this");
    }
}

/// As GitHub makes them of headings, and those that are written out.
fn anchors_in(text: &str) -> Vec<String> {
    let slug = |title: &str| -> String {
        let title = pattern!(r"\]\([^)]*\)").replace_all(title, "").to_lowercase();
        title.replace(' ', "-").chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_')).collect()
    };

    let headings =
        markdown::scan(text, 0).headings.into_iter().map(|heading| slug(heading.title.slice(text)));
    let written = pattern!(r#"\b(?:id|name)=["']([^"']+)["']|\{\s*#([\w.-]+)"#).captures_iter(text);
    headings
        .chain(written.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned())))
        .collect()
}

fn is_among(part: &str, known: &[String]) -> bool {
    // A repeated heading gets a number.
    let unnumbered = part.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('-').unwrap_or(part);
    [part, unnumbered].map(letters).iter().any(|part| known.contains(part))
}

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}
