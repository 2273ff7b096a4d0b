//! `orphan-skill`: a skill that no resolver routes or names.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::facts::triggers::Origin;
use crate::index::FileId;
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::OrphanSkill,
    severity: Severity::Error,
    summary: "A skill that no resolver routes or names.",
    explanation: "\
An agent that follows the resolver never opens this skill. It is a warning if the skill has `triggers`
of its own, since some hosts match those directly.

Where a host loads the folder by itself, as with `.claude/skills`, hints for a hook and a table of highlights leave no
skill out of reach. The skills that they omit are info, and one finding if there are more than three. If such a list
has nearly all of the catalog, each skill that it omits is a warning.

Only a [governed](resolvers.md#what-a-resolver-governs) catalog has orphans. A skill is no orphan if its
`status` is `planned` or `deprecated`, it sets `disable-model-invocation`, it was installed from a
registry, it is nested in or `routed-by` a routed skill, or a dispatcher clause lists it. Nor is it one if a route leads to its group's folder or to a page that lists it.",
    example: Some(Example {
        bad: r#"
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "what is on today" | `skills/agenda/SKILL.md` |
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
"#,
        good: r#"
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "what is on today" | `skills/agenda/SKILL.md` |
| "book a room" | `skills/book-room/SKILL.md` |
"#,
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    if !cx.view.routes().is_orphan(cx.id) {
        return;
    }

    let catalog = cx.document.catalog();
    let Some(&resolver) = cx.view.routes().resolvers_of(catalog).first() else { return };

    if cx.view.is_loaded_by_a_host(catalog) && !cx.view.routes().has_whole_resolver(catalog) {
        return report_unlisted(cx, skill, resolver);
    }

    let has_triggers = skill.triggers.iter().any(|trigger| trigger.origin == Origin::Triggers);
    let (severity, effect) = match has_triggers {
        true => (Severity::Warning, "only a host that reads `triggers` can find it"),
        false => (Severity::Error, "an agent that follows the resolver never opens it"),
    };

    let severity = if cx.view.catalog(catalog).partial.is_some() { Severity::Info } else { severity };
    let message =
        format!("{} has no route, so {effect}. Add it to {}.", cx.label(), code(cx.view.path(resolver)));
    cx.report(skill.anchor, message)
        .at_level(severity)
        .see(resolver, Span::at(0), "this resolver does not route it")
        .with_fix(FixHint::AddRoute);
}

fn report_unlisted(cx: &mut Context, skill: &Skill, list: FileId) {
    let (view, id, catalog) = (cx.view, cx.id, cx.document.catalog());
    let (highlights, label, file) = (view.catalog(catalog).highlights, cx.label(), code(view.path(list)));

    let (message, others) = match highlights {
        Some((first, 4..)) if first != id => return,
        Some((_, count @ 4..)) => (
            format!(
                "{label} and {} other skills are not in {file}. The host still finds them by their descriptions. Add any that need the hint.",
                count - 1
            ),
            view.members(catalog).filter(|&other| other != id && view.routes().is_orphan(other)).collect(),
        ),
        Some(_) => (
            format!(
                "{label} is not in {file}. The host still finds it by its description. Add it if it needs the hint."
            ),
            Vec::new(),
        ),
        None => (
            format!(
                "{label} is not in {file}, which has nearly every other skill, so only its description leads to it. Add it there."
            ),
            Vec::new(),
        ),
    };

    cx.report(skill.anchor, message)
        .at_level(if highlights.is_some() { Severity::Info } else { Severity::Warning })
        .see(list, Span::at(0), "this resolver does not route it")
        .also(
            others.into_iter().filter_map(|other| Some((other, view.skill(other)?.1.anchor))),
            "nor this one",
        )
        .with_fix(FixHint::AddRoute);
}
