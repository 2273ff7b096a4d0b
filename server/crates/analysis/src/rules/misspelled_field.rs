//! `misspelled-field`: a key is a near miss of a known one.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fields;
use crate::facts::skill::Skill;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::MisspelledField,
    severity: Severity::Warning,
    summary: "A key is a near miss of a known one.",
    explanation: "\
Hosts ignore keys that they do not know, so the setting silently does nothing. Plurals and real words
(`authors`, `mode`) are left alone, as is any key that is not close to a known one.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
allowed_tools: Read
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
allowed-tools: Read
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    for field in skill.frontmatter.fields.iter().filter(|_| skill.has_frontmatter()) {
        if let Some(meant) =
            fields::intended(&field.key).filter(|meant| skill.frontmatter.field(meant).is_none())
        {
            // Correcting two at once would repeat the key, and some hosts then skip the skill.
            let alike =
                skill.frontmatter.fields.iter().filter(|other| fields::intended(&other.key) == Some(meant));
            let is_only = alike.count() == 1;

            cx.report(
                field.key_span,
                format!("Hosts do not know {} and ignore it. Write `{meant}`.", code(&field.key)),
            )
            .with_fix(is_only.then(|| FixHint::Respell(meant.into())));
        }
    }
}
