//! `routing-ambiguous`: a fixture's request fires another skill too.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fixtures::Case;
use crate::routing::verdict::Verdict;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::RoutingAmbiguous,
    severity: Severity::Warning,
    summary: "A fixture's request fires another skill too.",
    explanation: "\
The agent may pick the other one. Skills that the fixture lists under `ambiguous_with` are allowed, and so are
those that `trigger-overlap` excuses: always-on skills, parallel gates, the skills of one route, and pairs
under `allow-overlap`.",
    example: Some(Example {
        bad: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [my day]
---
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
triggers: [a room]
---
-- skills/agenda/routing-eval.jsonl --
{"intent": "find a room in my day", "expected_skill": "agenda"}
"#,
        good: r#"
-- skills/agenda/routing-eval.jsonl --
{"intent": "find a room in my day", "expected_skill": "agenda", "ambiguous_with": ["book-room"]}
"#,
    }),
    check: Check::Fixture(check),
};

fn check(cx: &mut Context, case: &Case, verdict: &Verdict) {
    let Verdict::Ambiguous(skill, extras) = verdict else { return };
    let (view, others) = (cx.view, extras.iter().map(|extra| extra.skill));
    let message = format!(
        "This request fires {} as well as {}, so the agent may pick either. Narrow a trigger, or list the other under `ambiguous_with`.",
        cx.labels(others.clone()),
        code(view.title(*skill))
    );

    let finding = cx.report(case.intent_span, message).about(*skill).see_firing(view, extras);
    finding.with_fix(FixHint::AllowAmbiguity(others.collect()));
}
