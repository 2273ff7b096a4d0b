//! `conflict-marker`: a merge's markers are still in the file.

use super::context::Context;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::ConflictMarker,
    severity: Severity::Warning,
    summary: "A merge's markers are still in the file.",
    explanation: "\
The agent reads both sides of the conflict, and the markers too. Markers in a code block are left alone.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
\x3c<<<<<< HEAD
List the earliest first.
\x3d======
List the longest first.
\x3e>>>>>> longest
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
List the earliest first.
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (id, conflicts) = (cx.id, &cx.document.facts.conflicts);
    let Some((first, rest)) = conflicts.split_first().filter(|_| cx.view.referrer(id).is_checked()) else {
        return;
    };

    let message =
        format!("{} has an unfinished merge, so the agent reads both versions. Keep one side.", cx.source());
    cx.report(first.marker, message)
        .with_fix(FixHint::Resolve(*first))
        .also(rest.iter().map(|other| (id, other.marker)), "another conflict");
}
