//! `invalid-routing-fixture`: a line of `routing-eval.jsonl` tests nothing.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fixtures::LineFault;
use crate::routing::verdict::Verdict;
use crate::settings::Severity;
use syntax::text::spelling::near_miss;

pub const RULE: Rule = Rule {
    id: RuleId::InvalidRoutingFixture,
    severity: Severity::Warning,
    summary: "A line of `routing-eval.jsonl` tests nothing.",
    explanation: "\
It is not a JSON object with `intent` and `expected_skill`, it expects a skill that does not exist, or its
request is one of that skill's triggers word for word. Blank lines and those that start with `//` or `#`
are skipped.",
    example: Some(Example {
        bad: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [my day]
---
-- skills/agenda/routing-eval.jsonl --
{"intent": "My day?", "expected_skill": "agenda"}
"#,
        good: r#"
-- skills/agenda/routing-eval.jsonl --
{"intent": "how does my day look?", "expected_skill": "agenda"}
"#,
    }),
    check: Check::File(check),
};

/// Each suggestion compares a name with every skill's.
const MAX_SUGGESTIONS: usize = 50;

fn check(cx: &mut Context) {
    let (view, document) = (cx.view, cx.document);
    let Some(fixtures) = document.facts.fixtures() else { return };

    for (line, cause) in &fixtures.faults {
        let what = if matches!(cause, LineFault::Array) { "Every" } else { "This" };
        cx.report(*line, format!("{what} fixture is skipped: {cause}."));
    }

    let mut suggestions = 0..MAX_SUGGESTIONS;
    for (case, verdict) in fixtures.cases.iter().zip(cx.verdicts) {
        match (verdict, case.skill()) {
            (Verdict::UnknownSkill, Some(name)) => {
                let labels = view.skills().map(|id| view.label(id));
                let likely = suggestions.next().and_then(|_| near_miss(name, labels));
                let advice = likely.map_or("Correct the name, or remove the line.".into(), |likely| {
                    format!("Did you mean {}?", code(likely))
                });
                let message =
                    format!("No skill is called {}, so this fixture cannot pass. {advice}", code(name));

                cx.report(case.expected_span, message)
                    .with_fix(likely.map(|likely| FixHint::Respell(likely.into())));
            }
            (Verdict::CopiesTrigger(own), _) => {
                let message =
                    "This request is a trigger word for word, so it cannot fail. Word it as a user would.";
                cx.report(case.intent_span, message.into()).about(own.skill).see(
                    own.file,
                    own.trigger.span,
                    "the trigger",
                );
            }
            _ => {}
        }
    }
}
