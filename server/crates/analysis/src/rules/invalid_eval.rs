//! `invalid-eval`: a behaviour case in a skill's `evals/` cannot be run as written.

use super::context::{Context, code};
use super::{Check, Example, Rule, RuleId};
use crate::disk::Presence;
use crate::facts::Particulars;
use crate::settings::Severity;
use syntax::text::WorkspacePathBuf;

pub const RULE: Rule = Rule {
    id: RuleId::InvalidEval,
    severity: Severity::Warning,
    summary: "A behaviour case in a skill's `evals/` cannot be run as written.",
    explanation: "\
In `evals/*.yaml` or `evals/evals.json`, the file does not parse, a case has no `prompt`, a key is unknown
or misspelt, or a required script or input file is not there. Files in other tools' formats are left
alone. See [cases](cases.md).",
    example: Some(Example {
        bad: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- skills/agenda/evals/agenda.yaml --
cases:
  - prompt: What is on today?
    output_contain: Standup
"#,
        good: r#"
-- skills/agenda/evals/agenda.yaml --
cases:
  - prompt: What is on today?
    output_contains: Standup
"#,
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (view, document) = (cx.view, cx.document);
    let Particulars::Evals(evals) = &document.facts.particulars else { return };

    let folder = document.folder().parent();
    let Some(skill) = view.skill_in(folder) else { return };

    for (span, cause) in &evals.faults {
        cx.report(*span, format!("This eval cannot run: {cause}.")).because(&**cause).about(skill);
    }

    for (written, span) in evals.cases.iter().flat_map(|case| case.paths()) {
        let is_there =
            |file: WorkspacePathBuf| view.exists(&file) || matches!(view.probe(&file), Presence::Unknowable);
        if !folder.join(written).is_some_and(is_there) {
            let message =
                format!("{} is not there. Paths in an eval are relative to the skill.", code(written));
            cx.report(span, message).about(skill);
        }
    }
}
