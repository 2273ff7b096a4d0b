//! `missing-field`: `description` or `name` is absent or empty.

use super::context::Context;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::MissingField,
    severity: Severity::Error,
    summary: "`description` or `name` is absent or empty.",
    explanation: "\
A model picks a skill by its description, and most hosts skip a skill without one. For `name` it is a
warning: some hosts fall back on the folder's name, and others skip the skill. It is info if all
[the skill's hosts](hosts.md) fall back. Where most of a catalog
of five or more omits `name`, that is said once.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    if skill.omits("description") {
        let label = cx.label();
        let message = format!(
            "{label} has no `description`, so a model has nothing to pick it by. Say what it does and when to use it."
        );
        cx.report(place(skill, "description"), message)
            .because("description")
            .with_fix(FixHint::AddDescription);
    }

    if !skill.omits("name") {
        return;
    }

    let (view, id, catalog) = (cx.view, cx.id, cx.document.catalog());
    let (label, nameless) = (cx.label(), view.catalog(catalog).nameless);
    let message = match nameless {
        Some((first, _, _)) if first != cx.id => return,
        Some((_, count, size)) => format!(
            "{label} has no `name` ({count} of the {size} skills here have none), so Gemini CLI and OpenCode skip it. Add one to each."
        ),
        None => format!(
            "{label} has no `name`, so Gemini CLI and OpenCode skip it. Add one, the same as its folder's."
        ),
    };

    let others = nameless.into_iter().flat_map(|_| view.members(catalog)).filter(|&other| other != id);
    let others = others.filter_map(|other| {
        view.skill(other)
            .filter(|(_, skill)| skill.omits("name"))
            .map(|(_, skill)| (other, place(skill, "name")))
    });
    cx.report(place(skill, "name"), message)
        .because("name")
        .also(others, "nor has this one")
        .at_level(if view.hosts().accept(id, "name") { Severity::Info } else { Severity::Warning })
        .with_fix(FixHint::AddName);
}

fn place(skill: &Skill, key: &str) -> Span {
    skill.frontmatter.field(key).map_or(skill.anchor, |field| field.key_span)
}
