//! `stale-command`: a project's own skill runs a task that the project lacks.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::task_files;
use crate::index::references::{Evidence, Followed, Verdict};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::StaleCommand,
    severity: Severity::Warning,
    summary: "A project's own skill, subagent or command runs a package script, make target or just recipe that is not there.",
    explanation: "\
The agent's command fails. Calls of npm, yarn, pnpm, bun, make and just are read in the code of files in a host's own
folder, such as `.claude/skills`. A `cd` before the call, aliases and included files are followed.

Nothing is said where another package or Makefile of the project has the task, where a flag chooses another one, or where
the tasks cannot all be known. Yarn and bun also run programs by name, so only their names with a colon are checked.",
    example: Some(Example {
        bad: r#"
-- package.json --
{"scripts": {"rooms:sync": "node sync.js"}}
-- .claude/skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
First run `npm run rooms:synch`.
"#,
        good: r#"
-- .claude/skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
First run `npm run rooms:sync`.
"#,
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (id, referrer) = (cx.id, cx.view.referrer(cx.id));
    let mut missing: Vec<Followed> =
        referrer.followed_tasks().into_iter().filter(Followed::is_missing).collect();
    if missing.is_empty() || !referrer.is_checked() {
        return;
    }

    missing.sort_by(|a, b| (&a.reference.text, a.reference.span).cmp(&(&b.reference.text, b.reference.span)));
    for calls in missing.chunk_by(|a, b| a.reference.text == b.reference.text && a.verdict == b.verdict) {
        let (first, Verdict::Missing(Evidence::NoSuchTask(file, guess))) =
            (&calls[0].reference, &calls[0].verdict)
        else {
            continue;
        };

        let noun = task_files::noun(first.form);
        let advice =
            guess.as_ref().map_or("Correct or remove it.".into(), |it| format!("Did you mean {}?", code(it)));
        let message =
            format!("{} has no {noun} {}, so this command fails. {advice}", code(file), code(&first.text));

        cx.report(first.span, message)
            .with_fix(guess.clone().map(FixHint::Suggest))
            .also(calls[1..].iter().map(|call| (id, call.reference.span)), "also here");
    }
}
