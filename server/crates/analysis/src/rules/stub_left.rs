//! `stub-left`: a scaffold's marker is still there.

use super::context::{Context, code};
use super::{Check, Example, Rule, RuleId};
use crate::facts::Kind;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::StubLeft,
    severity: Severity::Warning,
    summary: "A scaffold's marker is still there.",
    explanation: "\
A comment in a skill or one of its scripts opens with `SKILLIFY_STUB:`, so the agent would follow a skeleton.
Write that part, and delete the comment. Markers in test folders are left to `skillsight audit`.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
<!-- SKILLIFY_STUB: say what to do. -->
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
List the meetings, earliest first.
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (view, document) = (cx.view, cx.document);
    let Some((first, rest)) = document.facts.stubs.split_first() else { return };

    let skill = match document.kind {
        Kind::Skill => Some(cx.id),
        Kind::Script => {
            view.skill_around(&document.path).filter(|&skill| view.ranked_copies(skill)[0] == skill)
        }
        _ => None,
    };
    let Some(skill) = skill else { return };

    let message = format!(
        "This part of {} is still a skeleton, which the agent would take for the real thing. Write it, and delete the marker.",
        code(view.title(skill))
    );

    let id = cx.id;
    cx.report(*first, message).about(skill).also(rest.iter().map(|marker| (id, *marker)), "another marker");
}
