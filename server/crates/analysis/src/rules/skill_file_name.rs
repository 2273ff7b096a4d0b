//! `skill-file-name`: a skill's file is not spelled `SKILL.md`.

use super::context::{Context, code};
use super::{Check, FixHint, Rule, RuleId};
use crate::facts::Kind;
use crate::facts::references::sources;
use crate::facts::skill::Skill;
use crate::hosts;
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::SkillFileName,
    severity: Severity::Error,
    summary: "A skill's file is not spelled `SKILL.md`.",
    explanation: "\
Hosts look for exactly `SKILL.md`. Another spelling works on a file system that ignores case, and then
vanishes on Linux. The file is still checked.

Three more forms are warnings, since the host loads none of them. One is a skill saved as `.claude/skills/agenda.md`, with no
folder of its own. Another is a link that git checked out as a text file, as it does on Windows by default. The last is a
symbolic link, in place of a skill or one of its files, whose target is gone from a folder of this tree.",
    example: None,
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    let (document, facts) = (cx.document, &cx.document.facts);
    if let Some(target) = facts.link_target().filter(|_| document.kind == Kind::Other) {
        let message = format!(
            "{} is a link to {}, which does not exist, so the agent finds nothing there. Point it at the new place, or remove it.",
            code(&document.path),
            code(target)
        );
        cx.report(Span::at(0), message).because("dangling link").at_level(Severity::Warning);
        return;
    }

    if let Some(target) = link_as_text(cx) {
        let message = format!(
            "{} is a text file where a link to {} should be, so the host finds no skill. Set `core.symlinks` in git and check it out again, or copy the {} here.",
            code(&document.path),
            code(target),
            if document.skill().is_some() { "file" } else { "folder" }
        );
        cx.report(Span::at(0), message).because("link as text").at_level(Severity::Warning);
    }

    if let Some(skill) = document.skill() {
        return check_spelling(cx, skill);
    }

    let name = document.path.file_name();
    if facts.page().is_some_and(|head| head.text("name").and(head.text("description")).is_some())
        && hosts::is_agents_root(document.folder())
        && !sources::is_index(&document.path)
        && !name.starts_with('_')
    {
        let folder = name.trim_end_matches(".md");
        let message = format!(
            "{} is a skill with no folder of its own, so the host does not load it. Move it to {}.",
            code(name),
            code(&format!("{folder}/SKILL.md"))
        );
        cx.report(Span::at(0), message)
            .at_level(Severity::Warning)
            .with_fix(FixHint::MoveIntoFolder(folder.into()));
    }
}

/// Where the file should lead, if it is a link that was checked out as text.
pub(super) fn link_as_text<'a>(cx: &Context<'a>) -> Option<&'a str> {
    let leads_somewhere =
        |target: &&str| cx.document.folder().join(target).is_some_and(|target| cx.view.exists(&target));
    cx.document.facts.link_target().filter(leads_somewhere)
}

fn check_spelling(cx: &mut Context, skill: &Skill) {
    let file = cx.document.path.file_name();
    if file != "SKILL.md" {
        let message = format!(
            "{} is in {}, which hosts do not find where case matters. Rename the file to `SKILL.md`.",
            cx.label(),
            code(file)
        );
        cx.report(if skill.name().is_some() { skill.anchor } else { Span::at(0) }, message)
            .with_fix(FixHint::RenameFile);
    }
}
