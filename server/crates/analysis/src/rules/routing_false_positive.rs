//! `routing-false-positive`: a request that should reach no skill fires one.

use super::context::Context;
use super::{Check, Example, Rule, RuleId};
use crate::facts::fixtures::Case;
use crate::routing::verdict::Verdict;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::RoutingFalsePositive,
    severity: Severity::Warning,
    summary: "A request that should reach no skill fires one.",
    explanation: "\
The fixture has `\"expected_skill\": null`, but its request holds a trigger of a skill that is not always-on.",
    example: Some(Example {
        bad: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [my day]
---
-- skills/agenda/routing-eval.jsonl --
{"intent": "you made my day", "expected_skill": null}
"#,
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [plan my day]
---
",
    }),
    check: Check::Fixture(check),
};

fn check(cx: &mut Context, case: &Case, verdict: &Verdict) {
    let Verdict::FalsePositive(extras) = verdict else { return };
    let message = format!(
        "This request should reach no skill, but fires {}. Make the trigger more specific.",
        cx.labels(extras.iter().map(|extra| extra.skill))
    );
    let view = cx.view;
    cx.report(case.intent_span, message).about(extras[0].skill).see_firing(view, extras);
}
