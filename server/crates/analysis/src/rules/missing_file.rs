//! `missing-file`: a skill points to a file that is not there.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::disk::Presence;
use crate::facts::references::{Form, Reference};
use crate::facts::skill::Skill;
use crate::index::{FileId, View};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::MissingFile,
    severity: Severity::Error,
    summary: "A skill points to a file that is not there.",
    explanation: "\
The agent tries to read or run it, fails, and carries on without it. A path is looked for under the
skill, each folder above it, and each copy of the skill. A file is reported once, however often it is
mentioned.

| Written as | Level |
|---|---|
| A link, or a path after `${CLAUDE_SKILL_DIR}/` or another spelling of the skill's folder | error |
| `references/x`; `scripts/x` if the skill has a `scripts` folder | warning; info if a sibling skill has the file |
| Any other `scripts/x`; `assets/x` | info |

Nothing is said of other paths, nor of placeholders, globs, outputs, examples, or targets outside the
root, in a submodule or behind a dangling link.",
    example: Some(Example {
        bad: "
-- skills/book-room/SKILL.md --
---
name: book-room
description: Books a meeting room.
---
Pick from [the rooms](references/rooms.md).
",
        good: "
-- skills/book-room/references/rooms.md --
Atrium, 12 seats.
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let mut references: Vec<&Reference> = skill.references.iter().collect();
    references.sort_by_key(|reference| (reference.path.trim_start_matches("./"), reference.form));

    // A skill about writing skills is full of paths that are only illustrations.
    let teaches_skills = cx.document.folder_name.split('-').any(|word| word.starts_with("skill"));
    for mentions in
        references.chunk_by(|a, b| a.path.trim_start_matches("./") == b.path.trim_start_matches("./"))
    {
        let first = mentions[0];
        let is_sure = first.form == Form::Link && !first.is_optional;
        let is_excused = !is_sure && (teaches_skills || mentions.iter().any(|mention| mention.is_optional));
        if !is_excused && !may_exist(cx.view, cx.id, &first.path) {
            report(cx, mentions);
        }
    }
}

fn may_exist(view: &View, id: FileId, written: &str) -> bool {
    let copies = view.copies(id).into_iter().filter_map(|copy| view.document(copy));
    // `None` is a real path outside the root.
    let mut files = copies.flat_map(|copy| {
        std::iter::once(Some(&*copy.path)).chain(copy.link.as_ref().map(|_| copy.real_inside()))
    });

    files.any(|file| {
        let Some(file) = file else { return true };
        let mut candidates = file.parent().ancestors().map(|base| base.join(written)).peekable();
        let leaves_root = candidates.peek().is_some_and(Option::is_none);
        leaves_root || candidates.flatten().any(|candidate| view.probe(&candidate) != Presence::Absent)
    })
}

fn report(cx: &mut Context, mentions: &[&Reference]) {
    let (view, id, first) = (cx.view, cx.id, mentions[0]);
    let has_scripts = || view.exists(&cx.document.folder().child("scripts"));
    let is_bare = matches!(first.form, Form::References | Form::Scripts);
    let sibling = is_bare.then(|| view.bundler_of(cx.document.catalog(), &first.path)).flatten();
    let severity = match first.form {
        Form::Link | Form::Variable => Severity::Error,
        Form::References if sibling.is_none() => Severity::Warning,
        Form::Scripts if sibling.is_none() && has_scripts() => Severity::Warning,
        _ => Severity::Info,
    };

    let advice = match sibling {
        Some(sibling) => {
            format!("{} has such a file; if that is meant, give the path to it", code(view.label(sibling)))
        }
        None => "Add the file or correct the path".into(),
    };

    let message = format!(
        "{} points to {}, which is not there for the agent to open. {advice}.",
        cx.label(),
        code(&first.path)
    );

    let finding =
        cx.report(first.span, message).at_level(severity).with_fix(FixHint::FindFile(first.path.clone()));
    for mention in &mentions[1..] {
        finding.see(id, mention.span, "also here");
    }
}
