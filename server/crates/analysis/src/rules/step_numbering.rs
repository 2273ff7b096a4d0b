//! `step-numbering`: a numbered heading is skipped or repeated.

use super::context::Context;
use super::{Check, Example, Rule, RuleId};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::StepNumbering,
    severity: Severity::Info,
    summary: "A numbered heading is skipped or repeated.",
    explanation: "\
An agent that is told to follow the steps looks for the missing one, or does only one of two. Headings such as `Step 2`,
`Phase 2` and `2.` are compared with the one before them in the same section. Branches such as `2A` or `2 (Alternative)`,
a new start from 1, and a step that the text in between accounts for are left alone.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
## Step 1: Find the day

## Step 3: List its meetings
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
## Step 1: Find the day

## Step 2: List its meetings
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let Some((first, rest)) = cx.writing().and_then(|writing| writing.missteps.split_first()) else { return };
    let (id, source, number, (title, earlier)) = (cx.id, cx.source(), first.number, first.earlier);

    let message = if number == earlier {
        format!(
            "{source} has two headings numbered {number}, so that number names no one step. Renumber them."
        )
    } else {
        format!(
            "{source} goes from {earlier} to {number}, so a step seems to be missing. Add it, or renumber the headings."
        )
    };
    cx.report(first.title, message)
        .see(id, title, "the one before")
        .also(rest.iter().map(|other| (id, other.title)), "also out of sequence");
}
