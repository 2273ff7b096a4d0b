//! `unreachable-script`: nothing leads to a skill's script, or to one that the skills share.

use super::context::FEW;
use super::context::{Context, code};
use super::{Check, Example, Rule, RuleId};
use crate::facts::Kind;
use crate::index::{FileId, View};
use crate::settings::Severity;
use syntax::text::Span;
use syntax::text::lines::line_at;

pub const RULE: Rule = Rule {
    id: RuleId::UnreachableScript,
    severity: Severity::Info,
    summary: "Nothing leads to a skill's script, or to one that the skills share.",
    explanation: "\
No document of the skill mentions it, no file that refers to the skill, and no script that those lead to,
so the agent never runs it. One that only a crontab or a scheduled workflow starts is reported as reachable
by schedule only. Tests, templates and examples are left alone.

It also covers [a `scripts/` folder beside the catalog](../guides/agents.md#find-the-scripts-that-no-agent-reaches),
where the skills use that.",
    example: Some(Example {
        bad: r#"
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- skills/agenda/scripts/day.py --
print("no meetings")
"#,
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
Run `python3 scripts/day.py`.
",
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    match cx.document.kind {
        Kind::Skill => check_own(cx),
        Kind::Script => check_shared(cx),
        _ => {}
    }
}

/// The folder's first script answers for all of them.
fn check_shared(cx: &mut Context) {
    let (view, file) = (cx.view, cx.view.path(cx.id));
    let Some(home) = view.scripts().home_of_shared(file) else { return };
    if !view.scripts().is_first_shared(home, file) {
        return;
    }

    let dark = view.scripts().shared(home).dark;
    for scripts in dark.chunks(if dark.len() > FEW { dark.len() } else { 1 }) {
        let (name, more) = (code(view.path(scripts[0])), &scripts[1..]);
        let message = match more.len() {
            0 => format!(
                "No skill, agent, hook or schedule leads to {name}, so no agent runs it. Say in a skill when to use it, or delete it."
            ),
            count => format!(
                "No skill, agent, hook or schedule leads to {name} or to {count} others, so no agent runs them. Say in a skill when to use them, or delete them."
            ),
        };
        cx.report_in(scripts[0], first_line(view, scripts[0]), message)
            .also(more.iter().map(|&other| (other, first_line(view, other))), "nor to this one");
    }
}

fn first_line(view: &View, script: FileId) -> Span {
    view.text(view.path(script)).map_or(Span::at(0), |text| line_at(&text, 0))
}

fn check_own(cx: &mut Context) {
    let (view, id) = (cx.view, cx.id);

    // The copies' scripts are the same ones.
    if view.ranked_copies(id)[0] != id {
        return;
    }

    let mut scripts = view.scripts().unreached(id);

    let dark: Vec<FileId> =
        scripts.iter().copied().filter(|&script| view.scripts().schedule_of(id, script).is_none()).collect();
    if dark.len() > FEW {
        let message = format!(
            "Nothing in {} leads to this script or to {} others, so the agent never runs them. Say when to use them, or delete them.",
            cx.label(),
            dark.len() - 1
        );
        cx.report_in(dark[0], first_line(view, dark[0]), message)
            .also(dark[1..].iter().map(|&other| (other, first_line(view, other))), "nor to this one");
        scripts.retain(|script| !dark.contains(script));
    }

    for script in scripts {
        let file = view.path(script);
        let first_line = first_line(view, script);
        let (label, name) = (cx.label(), code(&file.relative_to(cx.document.folder())));

        match view.scripts().schedule_of(id, script) {
            Some((schedule, at)) => {
                let message = format!(
                    "{name} is reachable by schedule only, so the agent cannot run it on request. If it should, mention it in {label}."
                );
                let span = Span::new(at, at + file.file_name().len());
                cx.report_in(script, first_line, message).see(schedule, span, "started here");
            }
            None => {
                let message = format!(
                    "Nothing in {label} leads to {name}, so the agent never runs it. Say when to use it, or delete it."
                );
                cx.report_in(script, first_line, message);
            }
        }
    }
}
