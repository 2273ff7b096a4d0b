//! `name-mismatch`: `name` differs from the skill's folder.

use super::catalog_choice::followers;
use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::fields::name_fault;
use crate::facts::references::sources::MANUALS;
use crate::facts::skill::Skill;
use crate::index::{FileId, View};
use crate::settings::Severity;
use syntax::text::WorkspacePath;
use syntax::text::lines::line_at;
use unicode_normalization::UnicodeNormalization;

pub const RULE: Rule = Rule {
    id: RuleId::NameMismatch,
    severity: Severity::Warning,
    summary: "`name` differs from the skill's folder.",
    explanation: "\
Some hosts know a skill by its folder and others by its `name`, so a route or slash command works on
only some of them, and the specification asks for the two to be equal. It is info where one only adds a
prefix or suffix to the other, or where the skill or a README above it gives the name as a slash command.
Where most of a catalog differs, that is one finding. A skill at the root of a repository is left alone, since a clone can have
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

const MAX_MENTIONS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Difference {
    Command,
    Affix,
    Other,
}

fn check(cx: &mut Context, skill: &Skill) {
    let view = cx.view;
    let Some((name, found)) = skill.checked_name().zip(difference(view, cx.id)) else { return };
    let same = |id| Some(view.skill(id).filter(|_| difference(view, id) == Some(found))?.1.anchor);
    let Some(followers) = followers(cx, same) else { return };

    let message = format!(
        "{} is named {}, so hosts disagree on what to call it. Make the name and the folder the same.",
        cx.label(),
        code(name)
    );
    let finding = cx
        .report(skill.anchor, message)
        .at_level(if found == Difference::Other { RULE.severity } else { Severity::Info })
        .with_fix((found != Difference::Command).then_some(FixHint::UseFolderName));
    followers.add_to(finding);
}

fn difference(view: &View, id: FileId) -> Option<Difference> {
    let (document, skill) = view.skill(id)?;
    let name = skill.checked_name().filter(|name| name_fault(name).is_none())?;
    let folder = &*document.folder_name;
    let is_called = |folder: &str| folder == name || folder.nfkc().eq(name.nfkc());
    let extends = |long: &str, short: &str| long.starts_with(short) || long.ends_with(short);

    // A skill inside another takes the outer one's prefix, so that its name is unique.
    let is_inner =
        || view.skill_around(document.folder()).is_some_and(|outer| !view.path(outer).parent().is_empty());
    if is_called(folder)
        || view.copies(id).iter().any(|&copy| is_called(view.label(copy)))
        || (document.folder().is_empty() && view.exists(WorkspacePath::new(".git")))
        || (extends(name, folder) && is_inner())
    {
        return None;
    }

    Some(if is_documented_command(view, id, name) {
        Difference::Command
    } else if extends(name, folder) || extends(folder, name) {
        Difference::Affix
    } else {
        Difference::Other
    })
}

fn is_documented_command(view: &View, id: FileId, name: &str) -> bool {
    // The command may be a namesake's, from which this skill was copied.
    if !view.hosts().accept(id, "name") || view.named_in(view.catalog_of(id), name).any(|other| other != id) {
        return false;
    }

    let file = view.path(id);
    let manuals = file.parent().ancestors().flat_map(|folder| MANUALS.map(|manual| folder.child(manual)));
    let mut texts = [file.into()].into_iter().chain(manuals).filter_map(|file| view.text(&file));
    texts.any(|text| {
        let lines =
            memchr::memmem::find_iter(text.as_bytes(), name).map(|at| line_at(&text, at).slice(&text));
        let words = lines
            .take(MAX_MENTIONS)
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"/:-_.~}".contains(c)));
        let mut commands = words.filter_map(|word| word.trim_end_matches(['.', ':']).strip_prefix('/'));
        commands.any(|command| command.rsplit(':').next() == Some(name))
    })
}
