//! `filing-hardcoded-path`: a skill's text files a page outside the allowed folders.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::disk::Presence;
use crate::facts::filing::folder_of;
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::text::{Span, WorkspacePath, path};

pub const RULE: Rule = Rule {
    id: RuleId::FilingHardcodedPath,
    severity: Severity::Warning,
    summary: "A skill's text files a page outside the allowed folders.",
    explanation: "\
The agent does what the text says, whatever the frontmatter declares. This is reported for a skill with
`writes_to` or `writes_pages: true`, in a catalog with filing rules, where a sentence says to save a page to, at, in or
under a folder that neither the rules nor the skill's `writes_to` allow. Files that exist and working
files (logs, caches, state) are not pages.",
    example: Some(Example {
        bad: r#"
-- skills/_brain-filing-rules.json --
{"rules": [{"kind": "meeting", "directory": "meetings/"}]}
-- skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
writes_pages: true
writes_to: [meetings/]
---
Save the page to `notes/{date}.md`.
"#,
        good: "
-- skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
writes_pages: true
writes_to: [meetings/]
---
Save the page to `meetings/{date}.md`.
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    if skill.page_writes.is_empty() {
        return;
    }
    let Some((file, rules)) = cx.view.filing_rules(cx.document.catalog()) else { return };

    let allowed = || {
        rules
            .folders
            .iter()
            .map(|folder| &*folder.path)
            .chain(skill.filing_folders().map(|(folder, _)| folder))
    };

    for write in &skill.page_writes {
        let folder = folder_of(write.path.strip_prefix("brain/").unwrap_or(&write.path));

        // `media/{kind}/` may well come out as an allowed folder.
        let is_open = folder_of(&write.path).len() < path::parent(&write.path).len();
        let resolved = WorkspacePath::ROOT.join(folder).map_or("..".into(), |folder| folder.to_string());
        let is_allowed = allowed().any(|allowed| {
            path::is_within(&resolved, allowed) || (is_open && path::is_within(allowed, folder))
        });
        let mut bases = cx.document.folder().ancestors();

        if folder.is_empty()
            || is_allowed
            || bases.any(|base| cx.view.probe(&base.child(&write.path)) == Presence::File)
        {
            continue;
        }

        let message = format!(
            "{} tells the agent to file a page in {}, which neither the filing rules nor its `writes_to` allow. Use an allowed folder or add a rule.",
            cx.label(),
            code(&format!("{folder}/"))
        );

        cx.report(write.span, message)
            .see(file, Span::at(0), "the filing rules")
            .with_fix(FixHint::Refile(folder.into()));
    }
}
