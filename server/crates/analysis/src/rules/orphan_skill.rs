//! `orphan-skill`: a skill that no resolver routes or names.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::facts::triggers::Origin;
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::OrphanSkill,
    severity: Severity::Error,
    summary: "A skill that no resolver routes or names.",
    explanation: "\
An agent that follows the resolver never opens this skill. It is a warning if the skill has `triggers`
of its own, since some hosts match those directly.

Only a [governed](resolvers.md#what-a-resolver-governs) catalog has orphans. A skill is no orphan if its
`status` is `planned` or `deprecated`, it sets `disable-model-invocation`, it was installed from a
registry, it is nested in or `routed-by` a routed skill, or a dispatcher clause lists it.",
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
    if !cx.view.is_orphan(cx.id) {
        return;
    }

    let catalog = cx.document.catalog();
    let Some(&resolver) = cx.view.resolvers_of(catalog).first() else { return };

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
