//! `unportable-path`: a path leads into one person's home folder.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::Kind;
use crate::facts::references::sources;
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::UnportablePath,
    severity: Severity::Info,
    summary: "A path leads into one person's home folder.",
    explanation: "\
It works on that person's machine alone. A skill's scripts are read too, and all such paths in a file are one finding.
Nothing is said of examples, or of
a name that stands for anybody, such as `/Users/you` or `/home/user`.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
Read `/Users/skipper/notes/meetings.txt` first.
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
Read `~/notes/meetings.txt` first.
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (view, id, document) = (cx.view, cx.id, cx.document);
    let Some(((span, length), rest)) = document.facts.references.homes.split_first() else { return };

    // A skill's other pages often quote what was seen on one machine.
    let is_script = document.kind == Kind::Script;
    let is_run = || view.owner(id).is_some_and(|skill| view.scripts().entries(skill).contains(&id));
    if !(if is_script { is_run() } else { document.skill().is_some() || sources::is_caller(&document.path) })
        || !view.referrer(id).is_checked()
    {
        return;
    }

    let home = Span::new(span.start(), span.start() + length);
    let Some(text) = view.text(&document.path) else { return };
    let message = format!(
        "{} is one person's home folder, so this path works on no other machine. Write it from {}, or from the skill's folder.",
        code(home.slice(&text)),
        if is_script { "the user's home" } else { "`~`" }
    );

    let others = rest.iter().map(|&(span, length)| (id, Span::new(span.start(), span.start() + length)));
    // In a script's string, nothing expands a `~`.
    let fix = (!is_script).then(|| FixHint::Suggest("~".into()));
    cx.report(home, message).with_fix(fix).also(others, "also here");
}
