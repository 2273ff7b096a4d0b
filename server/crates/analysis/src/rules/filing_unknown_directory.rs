//! `filing-unknown-directory`: `writes_to` has a folder that the filing rules do not allow.

use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::settings::Severity;
use syntax::text::Span;

pub const RULE: Rule = Rule {
    id: RuleId::FilingUnknownDirectory,
    severity: Severity::Warning,
    summary: "`writes_to` has a folder that the filing rules do not allow.",
    explanation: "\
Pages filed there are missed by whatever follows the rules. The rules are the catalog's
`_brain-filing-rules.json`, else the folders named in the tables of `_brain-filing-rules.md` or
`brain/RESOLVER.md`. A subfolder of an allowed folder is allowed. With no rules nothing is said: there
is no built-in taxonomy.",
    example: Some(Example {
        bad: r#"
-- skills/_brain-filing-rules.json --
{"rules": [{"kind": "meeting", "directory": "meetings/"}]}
-- skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
writes_pages: true
writes_to: [notes/]
---
"#,
        good: "
-- skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
writes_pages: true
writes_to: [meetings/]
---
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    if !skill.files_pages() {
        return;
    }
    let Some((file, rules)) = cx.view.filing_rules(cx.document.catalog()) else { return };

    // Without the flag, the list may also say where a skill keeps files that are no pages.
    let is_for_pages = |span: Span| {
        let mut entries = skill.frontmatter.listed("writes_to");
        skill.frontmatter.is_true("writes_pages")
            || entries.any(|(entry, at)| {
                at == span && !entry.trim_start_matches("./").starts_with(['/', '~', '.', '$'])
            })
    };

    for (folder, span) in
        skill.filing_folders().filter(|&(folder, span)| !rules.allows(folder) && is_for_pages(span))
    {
        let message = format!(
            "{} files pages in {}, which the filing rules do not allow, so nothing looks for them there. Use an allowed folder or add a rule.",
            cx.label(),
            code(&format!("{folder}/"))
        );
        cx.report(span, message)
            .see(file, Span::at(0), "the filing rules")
            .with_fix(FixHint::Refile(folder.into()));
    }
}
