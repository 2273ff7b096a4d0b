//! `unknown-skill`: a reference names a skill that does not exist.

use super::context::{Context, code};
use super::shared_cause;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::references::{NameForm, NameReference};
use crate::facts::skill::Skill;
use crate::index::references::NameTarget;
use crate::index::{FileId, View};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::UnknownSkill,
    severity: Severity::Warning,
    summary: "A reference names a skill that does not exist.",
    explanation: "\
The skill was renamed or removed, and the agent is still sent to it. Names are checked in frontmatter such as
`related_skills` and a subagent's `skills`, in lists and tables of skills, in lane matrices, and in calls such as
`Skill(agenda)`, `office:agenda` and `$agenda`. [References](references.md) has the details.

A name may also be that of a subagent or a command. A list is checked only where at least half of it resolves, or the
name is a near miss, since other lists name other people's skills. Nothing is said of a name that is marked as planned
or as another pack's, or that is under `external` in the settings.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
| Skill | Lane |
|---|---|
| this skill | today's meetings |
| `room-booker` | rooms |
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
| Skill | Lane |
|---|---|
| this skill | today's meetings |
| `book-room` | rooms |
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    if let Some(skill) = cx.document.skill() {
        check_matrix(cx, skill);
    }

    let (view, id) = (cx.view, cx.id);
    let mut missing = missing_names(view, id);
    if missing.is_empty() || !view.answers_for_its_references(id) {
        return;
    }

    missing.sort_by_key(|reference| (&reference.name, reference.span));
    for mentions in missing.chunk_by(|a, b| a.name == b.name) {
        let (first, name) = (mentions[0], &*mentions[0].name);
        let in_file = |file| {
            missing_names(view, file)
                .into_iter()
                .filter(|other| *other.name == *name)
                .map(|other| other.span)
                .collect()
        };
        let Some(elsewhere) = shared_cause::elsewhere(cx, name, in_file) else { continue };

        let (advice, hint) = advice(view, id, name);
        let effect = match first.form {
            NameForm::Preload => "the subagent starts without it",
            NameForm::Call | NameForm::Prefixed | NameForm::Dollar | NameForm::OwnPrompt => "the call fails",
            _ => "whoever looks for it finds nothing",
        };
        let message = format!(
            "{} names {}, which is no skill, command or subagent here, so {effect}. {advice}",
            cx.source(),
            code(name)
        );

        let finding = cx.report(first.span, message).with_fix(hint.or(Some(FixHint::DropName)));
        elsewhere.add_to(finding.also(mentions[1..].iter().map(|other| (id, other.span)), "also here"));
    }
}

fn missing_names<'a>(view: &View<'a>, id: FileId) -> Vec<&'a NameReference> {
    // A lane matrix has a message of its own.
    let matrix = view.skill(id).map_or(&[][..], |(_, skill)| &skill.matrix);
    let missing = view.follow_names(id).into_iter().filter(|(_, target)| *target == NameTarget::Missing);
    missing
        .map(|(reference, _)| reference)
        .filter(|reference| matrix.iter().all(|row| row.skill_span != reference.span))
        .collect()
}

fn advice(view: &View, id: FileId, name: &str) -> (String, Option<FixHint>) {
    let Some(nearest) = view.skill_named_like(id, name).map(|skill| view.label(skill)) else {
        return ("Correct or remove the name, or list it under `external` in the settings.".into(), None);
    };

    let hint = if view.skill_misspelt_as(id, name).is_some() { FixHint::Respell } else { FixHint::Suggest };
    (format!("Did you mean {}?", code(nearest)), Some(hint(nearest.into())))
}

fn check_matrix(cx: &mut Context, skill: &Skill) {
    for row in skill.matrix.chunk_by(|a, b| a.skill_span == b.skill_span).map(|lanes| &lanes[0]) {
        let Some(name) = row.skill.as_deref().filter(|_| row.must_exist) else { continue };
        if cx.view.named(name).next().is_none()
            && !cx.view.settings().external.iter().any(|listed| listed == name)
        {
            let message = format!(
                "{} is not a skill here, so the lane {} has no owner. Correct the name or remove the row.",
                code(name),
                code(&row.lane.text)
            );
            // This column holds nothing but skills, so even a short name's slip has one clear answer.
            let hint = cx
                .view
                .skill_named_like(cx.id, name)
                .map(|skill| FixHint::Respell(cx.view.label(skill).into()));
            cx.report(row.skill_span, message).with_fix(hint);
        }
    }
}
