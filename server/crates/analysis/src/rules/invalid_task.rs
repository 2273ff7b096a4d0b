//! `invalid-task`: a line of a task file cannot be run or scored.

use super::context::Context;
use super::{Check, Example, Rule, RuleId};
use crate::facts::Particulars;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::InvalidTask,
    severity: Severity::Warning,
    summary: "A line of a task file cannot be run or scored.",
    explanation: "\
`skillsight optimize` would refuse this line of `skillopt_runs/*/tasks/*.jsonl` or
`skillopt-benchmark.jsonl`. Nothing else in `skillopt_runs` is checked.",
    example: Some(Example {
        bad: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- skillopt_runs/agenda/tasks/val.jsonl --
{"id": "v1", "scorer": {"type": "contains", "expected": "Standup"}}
"#,
        good: r#"
-- skillopt_runs/agenda/tasks/val.jsonl --
{"id": "v1", "prompt": "What is on today?", "scorer": {"type": "contains", "expected": "Standup"}}
"#,
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let document = cx.document;
    let Particulars::Tasks(faults) = &document.facts.particulars else { return };
    for (span, cause) in faults {
        let cause = cause.to_string();
        cx.report(*span, format!("This task cannot be used: {}.", cause.trim_end_matches('.')))
            .because(cause);
    }
}
