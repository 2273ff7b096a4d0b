//! `invalid-name`: `name` breaks the Agent Skills specification.

use super::catalog_choice::followers;
use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fields::name_fault;
use crate::facts::skill::Skill;
use crate::index::{FileId, View};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::InvalidName,
    severity: Severity::Warning,
    summary: "`name` breaks the Agent Skills specification.",
    explanation: "\
A name has 1 to 64 lower-case letters, digits and hyphens, with no hyphen first, last or doubled.
Validators reject other names, and some hosts skip the skill without a word. It is info where every
[host of the skill](hosts.md) accepts the name, and for the forms `group--skill` and `plugin:skill` unless `hosts` is set.
An underscore is let pass in `.claude/skills`. A scheme that most of a catalog follows is one finding.",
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
    let view = cx.view;
    let Some((name, verdict @ (fault, severity))) = skill.checked_name().zip(judge(view, cx.id)) else {
        return;
    };
    let same = |id| Some(view.skill(id).filter(|_| judge(view, id) == Some(verdict))?.1.anchor);
    let Some(followers) = followers(cx, same) else { return };

    let advice = match name_fault(&cx.document.folder_name) {
        None => format!("Use the folder's name, {}", code(&cx.document.folder_name)),
        Some(_) => "Use lower-case words joined by hyphens, for the folder too".into(),
    };
    let hosts = if view.hosts().accept(cx.id, "name") { "other hosts may" } else { "some hosts" };

    // People type such a name, and no fix reaches their habits.
    let is_a_command = severity == Severity::Info && name.contains(':');
    let finding = cx
        .report(
            skill.anchor,
            format!("The name {} {fault}, so {hosts} skip this skill. {advice}.", code(name)),
        )
        .at_level(severity)
        .with_fix((!is_a_command).then_some(FixHint::UseFolderName));
    followers.add_to(finding);
}

fn judge(view: &View, id: FileId) -> Option<(&'static str, Severity)> {
    let (document, skill) = view.skill(id)?;
    let name = skill.checked_name()?;
    let fault = name_fault(name)?;
    let is_sound_but_for = |mark| {
        name_fault(&name.replace(mark, "-")).is_none() && view.settings().named_hosts().next().is_none()
    };

    // Where only one host's own folder holds the skill, that host goes by the folder and accepts such a name.
    if *name == *document.folder_name
        && is_sound_but_for("_")
        && view.copies(id).iter().all(|&copy| view.catalog_of(copy).ends_with(".claude/skills"))
    {
        return None;
    }

    // Only the strictest hosts mind `group--skill`, and Claude Code takes `plugin:skill` for the skill's command.
    let is_a_scheme = name.ends_with(&*document.folder_name) && is_sound_but_for("--")
        || name.split_once(':').is_some_and(|(plugin, _)| view.has_plugin(plugin)) && is_sound_but_for(":");
    Some((fault, if is_a_scheme || view.hosts().accept(id, "name") { Severity::Info } else { RULE.severity }))
}
