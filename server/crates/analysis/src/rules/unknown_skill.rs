//! `unknown-skill`: a reference names a skill, a subagent or a command that does not exist.

use super::context::{Context, code};
use super::shared_cause;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::references::Form;
use crate::facts::skill::Skill;
use crate::index::references::{Evidence, Followed, Verdict};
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

A name may also be that of a subagent or a command. The one in `subagent_type`, or in `agent` beside `context: fork`,
must be a subagent's. It is reported if it is a near miss or a skill's, or if the project or plugin keeps subagents of its
own. A list is checked where enough of it resolves, or it is the
catalog's own index. A name in prose, such as `/agenda`, is reported only where it is a near miss. Run
`skillsight check --explain FILE` to see why a name is or is not reported.

If the name belongs to another pack, a quick fix adds it to `external` in the settings. Only you can know that, so
`check --fix` never does it.",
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

const CORRECT_IT: &str = "Correct or remove the name, or list it under `external` in the settings.";

fn check(cx: &mut Context) {
    if let Some(skill) = cx.document.skill() {
        check_matrix(cx, skill);
    }

    let (view, id) = (cx.view, cx.id);
    for (name, elsewhere) in shared_cause::missing_names(cx, |file, name| is_unknown(view, file, name)) {
        let reference = &name.reference;
        let effect = match reference.form {
            Form::Preload => "the subagent starts without it",
            Form::Fork => "it does not run in that subagent",
            Form::Dispatch | Form::Delegated => "the work cannot be handed over",
            Form::Call | Form::Prefixed | Form::Dollar | Form::OwnPrompt | Form::Told => "the call fails",
            _ => "whoever looks for it finds nothing",
        };

        let (cause, advice, hint) = match (&name.verdict, reference.qualifier.as_deref()) {
            (Verdict::Missing(Evidence::OtherPlugin(skill)), Some(plugin)) => {
                let own = view.plugins_of(*skill).next().unwrap_or_default();
                let advice = format!("Write {}.", code(&format!("{own}:{}", reference.text)));
                (format!("is not in the plugin {}", code(plugin)), advice, None)
            }
            (Verdict::Missing(Evidence::Gone(gone)), _) => {
                match gone.to.as_ref().map(|to| to.parent().file_name()) {
                    Some(new) => (
                        format!("was renamed {}", gone.when()),
                        format!("Write {}.", code(new)),
                        Some(FixHint::Respell(new.into())),
                    ),
                    None => (format!("was removed {}", gone.when()), CORRECT_IT.into(), None),
                }
            }
            (Verdict::Missing(Evidence::OnlyASkill(_)), _) => {
                let advice = "Name a subagent, and have it load the skill.";
                ("is a skill and not a subagent".into(), advice.into(), None)
            }
            (Verdict::Missing(Evidence::NearEntity(near)), _) => {
                let (noun, word) =
                    (view.entities().of(*near).map_or("", |it| it.kind.noun()), view.entities().word(*near));
                let hint = Some(FixHint::Respell(word.into()));
                (format!("is the name of no {noun} here"), format!("Did you mean {}?", code(word)), hint)
            }
            _ if reference.form.is_for_a_subagent() => {
                ("is no subagent here".into(), CORRECT_IT.into(), None)
            }
            _ => {
                let (advice, hint) = advice(view, id, &reference.text);
                ("is no skill, command or subagent here".into(), advice, hint.or(Some(FixHint::DropName)))
            }
        };

        // What is here under another name or kind is no other pack's.
        let hint = match &name.verdict {
            Verdict::Missing(Evidence::OtherPlugin(_) | Evidence::OnlyASkill(_)) => hint,
            Verdict::Missing(Evidence::Gone(gone)) if gone.to.is_some() => hint,
            _ => Some(or_external(&reference.text, hint)),
        };

        let message =
            format!("{} names {}, which {cause}, so {effect}. {advice}", cx.source(), code(&reference.text));
        elsewhere.add_to(cx.report(reference.span, message).with_fix(hint));
    }
}

fn or_external(name: &str, hint: Option<FixHint>) -> FixHint {
    FixHint::MaybeExternal(name.into(), hint.map(Box::new))
}

/// An archived skill is a `retired-route`, and a lane matrix has a message of its own.
fn is_unknown(view: &View, file: FileId, name: &Followed) -> bool {
    let matrix = view.skill(file).map_or(&[][..], |(_, skill)| &skill.matrix);
    !matches!(name.verdict, Verdict::Missing(Evidence::Archived(_)))
        && matrix.iter().all(|row| row.skill_span != name.reference.span)
}

fn advice(view: &View, id: FileId, name: &str) -> (String, Option<FixHint>) {
    let Some(nearest) = view.referrer(id).skill_named_like(name).map(|skill| view.label(skill)) else {
        return (CORRECT_IT.into(), None);
    };

    let hint =
        if view.referrer(id).skill_misspelt_as(name).is_some() { FixHint::Respell } else { FixHint::Suggest };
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
                .referrer(cx.id)
                .skill_named_like(name)
                .map(|skill| FixHint::Respell(cx.view.label(skill).into()));
            cx.report(row.skill_span, message).with_fix(or_external(name, hint));
        }
    }
}
