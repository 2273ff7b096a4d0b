//! `frontmatter-missing`: a skill has no frontmatter that a host can find.

use super::context::Context;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::parse::frontmatter::Absence;

pub const RULE: Rule = Rule {
    id: RuleId::FrontmatterMissing,
    severity: Severity::Error,
    summary: "A skill has no frontmatter that a host can find.",
    explanation: "\
The file must open with `---`, and a second `---` must close the block. Without that, most hosts skip
the skill, and the rest list it with no description of yours.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
# Agenda
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
# Agenda
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    // `skill-file-name` reports this. Frontmatter added here would be committed as the link's target.
    if super::skill_file_name::link_as_text(cx).is_some() {
        return;
    }

    let (problem, span, cause, advice) = match skill.frontmatter.absence {
        Some(Absence::None(span)) => (
            "none",
            span,
            "has no frontmatter",
            "Open the file with a `---` block that holds `name` and `description`",
        ),
        Some(Absence::Unclosed(span)) => {
            ("unclosed", span, "never closes its frontmatter", "Add a `---` line after the last key")
        }
        Some(Absence::Late(span)) => {
            ("late", span, "has text before its frontmatter", "Make `---` the first line")
        }
        None => return,
    };

    cx.report(span, format!("{} {cause}, so hosts skip it or lose its description. {advice}.", cx.label()))
        .because(problem)
        .with_fix(FixHint::RepairFences);
}
