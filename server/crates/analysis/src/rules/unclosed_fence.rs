//! `unclosed-fence`: a fence is left open, or an inner fence closes the outer one.

use super::context::Context;
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::settings::Severity;
use syntax::parse::markdown::FenceFault;

pub const RULE: Rule = Rule {
    id: RuleId::UnclosedFence,
    severity: Severity::Info,
    summary: "A fence is left open, or an inner fence closes the outer one.",
    explanation: "\
From there on, Markdown shows prose as code and code as prose. To show a fenced block inside another, make the outer
fences longer. The other rules read such a block as it was meant, so they still see the links and headings after it.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
```sh
agenda --today

List the earliest first.
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
```sh
agenda --today
```

List the earliest first.
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let Some((first, rest)) = cx.writing().and_then(|writing| writing.fences.split_first()) else { return };
    let id = cx.id;

    let finding = match *first {
        FenceFault::Nested { opening, closing, longest } => {
            let message = "A fence inside this block closes it early, so the rest of it is not shown as code. Make the outer fences longer.";
            cx.report(opening, message.into()).with_fix(FixHint::LengthenFences(closing, longest + 1)).see(
                id,
                closing,
                "meant to end here",
            )
        }
        FenceFault::Open { opening, next: Some(next) } => {
            let message = "This fence is still open where the next block starts, so the text between them is shown as code. Close it, or remove it.";
            cx.report(opening, message.into()).see(id, next, "the next block")
        }
        FenceFault::Open { opening, next: None } => {
            let message = "This fence is never closed, so the rest of the file is shown as code. Close it, or remove it.";
            cx.report(opening, message.into())
        }
    };
    finding.also(rest.iter().map(|fault| (id, fault.opening())), "this block does not end as meant either");
}
