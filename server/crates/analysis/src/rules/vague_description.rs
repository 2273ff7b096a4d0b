//! `vague-description`: a description gives a model nothing to route on.

use super::context::{Context, code};
use super::{Check, Example, Rule, RuleId};
use crate::cues;
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::text::phrase::normalize;
use syntax::text::stems;

/// A longer description always says something.
const LONGEST: usize = 100;

pub const RULE: Rule = Rule {
    id: RuleId::VagueDescription,
    severity: Severity::Info,
    summary: "A description gives a model nothing to route on.",
    explanation: "\
It has only words that would fit any skill, such as \"helper\", \"useful\" and \"tasks\". The words are English. Nothing is
said of a skill that has triggers or a `when_to_use`, or that no model may pick.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: A helper for various tasks.
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings. Use when asked what is on today.
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let description = skill.description();
    let Some(value) =
        skill.frontmatter.get("description").filter(|_| (1..=LONGEST).contains(&description.len()))
    else {
        return;
    };

    let is_generic = |word: &str| stems::is_filler(word) || cues::descriptions::GENERIC_WORD.is_match(word);
    let has_other_hints =
        || skill.frontmatter.field("when_to_use").is_some() || !cx.view.triggers().of(cx.id).is_empty();

    let words = normalize(description);
    let is_vague = words.split(' ').all(is_generic)
        && words.split(' ').any(|word| word.len() > 1 && !stems::is_grammar(word));

    if is_vague && !skill.is_unlisted() && !has_other_hints() {
        let message = format!(
            "{} could describe any skill, so a model has only the name {} to pick it by. Say what it does and when to use it.",
            code(description),
            cx.label()
        );
        cx.report(value.inner(), message);
    }
}
