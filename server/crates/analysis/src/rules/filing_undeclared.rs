//! `filing-undeclared`: a skill writes pages and does not say where.

use super::context::Context;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::parse::yaml::Value;

pub const RULE: Rule = Rule {
    id: RuleId::FilingUndeclared,
    severity: Severity::Warning,
    summary: "A skill writes pages and does not say where.",
    explanation: "\
With `writes_pages: true` and no `writes_to`, nothing can check the skill against the filing rules, and
its pages end up wherever the agent thinks best.",
    example: Some(Example {
        bad: "
-- skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
writes_pages: true
---
",
        good: "
-- skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
writes_pages: true
writes_to: [meetings/]
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let fields = &skill.frontmatter;
    let is_empty_list = matches!(fields.get("writes_to"), Some(node) if matches!(&node.value, Value::List(items) if items.is_empty()));
    if fields.is_true("writes_pages")
        && (skill.omits("writes_to") || is_empty_list)
        && let Some(field) = fields.field("writes_pages")
    {
        let message = format!(
            "{} writes pages but declares no folder, so the agent files them by guess. List the folders under `writes_to`.",
            cx.label()
        );
        cx.report(field.key_span, message).with_fix(FixHint::DeclareFolders);
    }
}
