//! `name-mismatch`: `name` differs from the skill's folder.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fields::name_fault;
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::text::WorkspacePath;
use unicode_normalization::UnicodeNormalization;

pub const RULE: Rule = Rule {
    id: RuleId::NameMismatch,
    severity: Severity::Warning,
    summary: "`name` differs from the skill's folder.",
    explanation: "\
Some hosts know a skill by its folder and others by its `name`, so a route or slash command works on
only some of them, and the specification asks for the two to be equal. It is info where one only adds a
prefix or suffix to the other. A skill at the root of a repository is left alone, since a clone can have
any name.",
    example: Some(Example {
        bad: "
-- skills/agenda/SKILL.md --
---
name: daily-plan
description: Lists the day's meetings.
---
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let Some(name) = skill.checked_name().filter(|name| name_fault(name).is_none()) else { return };
    let folder = &*cx.document.folder_name;
    let is_called = |folder: &str| folder == name || folder.nfkc().eq(name.nfkc());
    let is_linked_rightly = || cx.view.copies(cx.id).iter().any(|&copy| is_called(cx.view.label(copy)));

    if is_called(folder)
        || is_linked_rightly()
        || (cx.document.folder().is_empty() && cx.view.exists(WorkspacePath::new(".git")))
    {
        return;
    }

    let extends = |long: &str, short: &str| long.starts_with(short) || long.ends_with(short);
    // A skill inside another takes the outer one's prefix, so that its name is unique.
    if extends(name, folder)
        && cx
            .view
            .skill_around(cx.document.folder())
            .is_some_and(|outer| !cx.view.path(outer).parent().is_empty())
    {
        return;
    }

    let severity =
        if extends(name, folder) || extends(folder, name) { Severity::Info } else { Severity::Warning };
    let message = format!(
        "{} is named {}, so hosts disagree on what to call it. Make the name and the folder the same.",
        cx.label(),
        code(name)
    );
    cx.report(skill.anchor, message).at_level(severity).with_fix(FixHint::UseFolderName);
}
