//! `invalid-name`: `name` breaks the Agent Skills specification.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fields::name_fault;
use crate::facts::skill::Skill;
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::InvalidName,
    severity: Severity::Warning,
    summary: "`name` breaks the Agent Skills specification.",
    explanation: "\
A name has 1 to 64 lower-case letters, digits and hyphens, with no hyphen first, last or doubled.
Validators reject other names, and some hosts skip the skill without a word. Unless `hosts` is set, an
underscore is let pass in `.claude/skills`, where it works, and a name of the form `group--skill` or `plugin:skill` is info.",
    example: Some(Example {
        bad: "
-- skills/book-room/SKILL.md --
---
name: Book Room
description: Books a meeting room.
---
",
        good: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let Some(name) = skill.checked_name() else { return };
    let Some(fault) = name_fault(name) else { return };

    let advice = match name_fault(&cx.document.folder_name) {
        None => format!("Use the folder's name, {}", code(&cx.document.folder_name)),
        Some(_) => "Use lower-case words joined by hyphens, for the folder too".into(),
    };

    // Where only one host's own folder holds the skill, that host goes by the folder and accepts such a name.
    let works_here = *name == *cx.document.folder_name
        && name_fault(&name.replace('_', "-")).is_none()
        && cx.view.settings().named_hosts().next().is_none()
        && cx.view.copies(cx.id).iter().all(|&copy| cx.view.catalog_of(copy).ends_with(".claude/skills"));
    if works_here {
        return;
    }

    // `group--skill` is a scheme that its author chose, and only the strictest hosts mind it.
    let is_a_scheme = name.ends_with(&*cx.document.folder_name)
        && name_fault(&name.replace("--", "-")).is_none()
        && cx.view.settings().named_hosts().next().is_none();

    // Claude Code takes `plugin:group:skill` for the skill's command.
    let is_a_command = name.split_once(':').is_some_and(|(plugin, _)| cx.view.has_plugin(plugin))
        && name_fault(&name.replace(':', "-")).is_none()
        && cx.view.settings().named_hosts().next().is_none();

    cx.report(
        skill.anchor,
        format!("The name {} {fault}, so some hosts skip this skill. {advice}.", code(name)),
    )
    .at_level(if is_a_scheme || is_a_command { Severity::Info } else { Severity::Warning })
    .with_fix(FixHint::UseFolderName);
}
