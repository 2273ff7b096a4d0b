//! `mirror-drift`: one copy of a mirrored skill differs.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::cues;
use crate::facts::skill::Skill;
use crate::index::{FileId, View};
use crate::settings::Severity;
use syntax::text::lines::lines;
use syntax::text::{Span, WorkspacePath};

pub const RULE: Rule = Rule {
    id: RuleId::MirrorDrift,
    severity: Severity::Warning,
    summary: "One copy of a mirrored skill differs.",
    explanation: "\
Two catalogs hold mostly identical copies of each other's skills, usually one for each host. This skill's two copies say
different things, so one was edited and the other forgotten. It is reported once for the pair.

Only the description and the body are compared, and without regard to spacing. Copies that differ only in the names of
hosts and of their folders are left alone.",
    example: Some(Example {
        bad: "
-- .claude/skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- .claude/skills/lunch/SKILL.md --
---
name: lunch
description: Orders food.
---
-- .claude/skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
---
-- .claude/skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
Ask for the headcount.
-- .agents/skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- .agents/skills/lunch/SKILL.md --
---
name: lunch
description: Orders food.
---
-- .agents/skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
---
-- .agents/skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
",
        good: "
-- .agents/skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
Ask for the headcount.
",
    }),
    check: Check::Skill(check),
};

/// How many skills are compared to tell whether two catalogs are mirrors.
const SAMPLE: usize = 40;

fn check(cx: &mut Context, skill: &Skill) {
    let (view, id, document) = (cx.view, cx.id, cx.document);
    let copies = view.copies(id);

    // Each version answers for itself against the first, so a pair is reported once.
    let Some(first) = view.named(&document.folder_name).find(|&other| {
        copies.contains(&other)
            || copies.iter().any(|&copy| are_mirrors(view, view.catalog_of(copy), view.catalog_of(other)))
    }) else {
        return;
    };
    if copies.contains(&first) || !view.standing(first).is_live() || skill.is_generated {
        return;
    }

    let (Some(ours), Some(theirs)) = (view.text(&document.path), view.text(view.path(first))) else { return };
    let Some((_, other)) = view.skill(first) else { return };
    let Some((here, there)) = first_difference([(skill, &ours), (other, &theirs)]) else { return };

    let message = format!(
        "{} differs from its copy in {}, though the two folders otherwise mirror each other. Bring the older one up to date.",
        cx.label(),
        code(view.catalog_of(first))
    );
    cx.report(here, message).see(first, there, "the other copy says this").with_fix(FixHint::Mirror(first));
}

/// At least three of the skills that they share are identical, and at least three in four.
fn are_mirrors(view: &View, ours: &WorkspacePath, theirs: &WorkspacePath) -> bool {
    if ours == theirs {
        return false;
    }

    let twin = |id: FileId| Some((id, view.named_in(theirs, view.label(id)).next()?));
    let pairs: Vec<_> = view.members(ours).take(10 * SAMPLE).filter_map(twin).take(SAMPLE).collect();
    let identical = pairs.iter().filter(|(id, twin)| view.copies(*id).contains(twin)).count();
    identical >= 3 && identical * 4 >= pairs.len() * 3
}

fn first_difference(both: [(&Skill, &str); 2]) -> Option<(Span, Span)> {
    let [ours, theirs] = both.map(|(skill, text)| {
        let described =
            skill.frontmatter.field("description").map(|field| (field.key_span, skill.description()));
        let body =
            lines(&text[skill.frontmatter.body_start..]).map(str::trim).filter(|line| !line.is_empty());
        let meaning = |(span, line): (Span, &str)| {
            (span, cues::mentions::HOST.replace_all(line, "").split_whitespace().collect::<String>())
        };
        described
            .into_iter()
            .chain(body.map(|line| (Span::of(line, text), line)))
            .map(meaning)
            .collect::<Vec<_>>()
    });

    let at = (0..ours.len().max(theirs.len()))
        .find(|&at| ours.get(at).map(|line| &line.1) != theirs.get(at).map(|line| &line.1))?;
    let place = |lines: &[(Span, String)]| lines.get(at).or(lines.last()).map_or(Span::at(0), |line| line.0);
    Some((place(&ours), place(&theirs)))
}
