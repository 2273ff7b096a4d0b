//! `truncated-value`: a `#` cuts the description short.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::TruncatedValue,
    severity: Severity::Warning,
    summary: "A `#` cuts the description short.",
    explanation: "\
In an unquoted value, a space and `#` start a comment. The file is valid, so no host complains, and the
model never sees the rest.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Posts the agenda to #general each morning.
---
",
        good: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: "Posts the agenda to #general each morning."
---
"#,
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    if let Some((span, lost)) = skill.cut_description.as_ref().filter(|_| skill.has_frontmatter()) {
        cx.report(
            *span,
            format!(
                "YAML reads {} as a comment, so the model never sees it. Quote the description.",
                code(lost)
            ),
        )
        .with_fix(FixHint::Quote("description".into()));
    }
}
