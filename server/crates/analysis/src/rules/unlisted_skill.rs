//! `unlisted-skill`: a list that is evidently whole leaves a skill out.

use super::context::FEW;
use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::Kind;
use crate::facts::references::{Form, sources};
use crate::index::FileId;
use crate::index::references::Location;
use crate::settings::Severity;
use syntax::text::accents;
use syntax::text::commands::word_in;
use syntax::text::{Span, WorkspacePathBuf};

pub const RULE: Rule = Rule {
    id: RuleId::UnlistedSkill,
    severity: Severity::Warning,
    summary: "A list that is evidently whole leaves a skill out.",
    explanation: "\
For a plugin's manifest, this is reported only where the host then does not ship the skill, and where the manifest lists
at least two skills in three. For a README or an index it is info, and takes four in five. A skill whose name stands
anywhere in the file is not reported, and neither is one that is planned or deprecated.

In a README or an index, a quick fix writes the entry in the style of its neighbours, with the first sentence of the skill's
description. That is prose for you to read over, so `check --fix` never adds it. There is no quick fix where the style
cannot be copied safely, as with reference-style links, lists in HTML, or one `<details>` block for each skill.",
    example: Some(Example {
        bad: r#"
-- .claude-plugin/marketplace.json --
{"name": "office", "owner": {"name": "Ada"}, "plugins": [{"name": "desk", "source": "./", "skills": ["./skills/agenda", "./skills/lunch"]}]}
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
-- skills/lunch/SKILL.md --
---
name: lunch
description: Orders food.
---
-- skills/minutes/SKILL.md --
---
name: minutes
description: Files the notes of a meeting.
---
"#,
        good: r#"
-- .claude-plugin/marketplace.json --
{"name": "office", "owner": {"name": "Ada"}, "plugins": [{"name": "desk", "source": "./", "skills": ["./skills"]}]}
"#,
    }),
    check: Check::File(check),
};

fn check(cx: &mut Context) {
    match cx.document.kind {
        Kind::Manifest => check_manifest(cx),
        Kind::Page if sources::is_index(&cx.document.path) && cx.view.owner(cx.id).is_none() => {
            check_index(cx)
        }
        _ => {}
    }
}

fn check_manifest(cx: &mut Context) {
    let (view, id, facts) = (cx.view, cx.id, &cx.document.facts);
    let entries = facts.references.paths().filter(|entry| entry.form == Form::Entry).filter_map(|entry| {
        match view.referrer(id).locate(entry) {
            Location::At { file, .. } => Some(file),
            _ => None,
        }
    });
    let entries: Vec<WorkspacePathBuf> = entries.collect();

    // Several plugins of a marketplace may share one folder, and each list a part of it.
    let mut plugins: Vec<_> = facts.plugins().iter().collect();
    plugins.sort_by_key(|plugin| &plugin.folder);
    for sharing in plugins.chunk_by(|a, b| a.folder == b.folder) {
        let catalog = sharing[0].folder.child("skills");
        let Some(list) = sharing.iter().find_map(|plugin| plugin.list) else { continue };

        // With no list of its own in the way, a host finds what lies directly in `skills`.
        let scans = sharing.iter().any(|plugin| plugin.list.is_none() || !plugin.ships_only_its_list);
        let is_shipped = |skill: FileId| {
            let folder = view.path(skill).parent();
            (scans && folder.parent() == &*catalog)
                || entries.iter().any(|entry| folder.is_within(entry) || *entry == view.path(skill))
        };

        let (shipped, left_out): (Vec<FileId>, Vec<FileId>) =
            view.members(&catalog).partition(|&skill| is_shipped(skill));
        let left_out = forgotten(cx, left_out);
        if shipped.len() >= 2 * left_out.len() {
            let hint = (sharing.len() == 1).then_some(FixHint::AddEntry(id, list));
            report(cx, &left_out, "so the plugin ships without", Severity::Warning, hint);
        }
    }
}

fn check_index(cx: &mut Context) {
    let (view, home) = (cx.view, cx.document.folder());
    let mut listed: Vec<FileId> = view.referrer(cx.id).skills().into_iter().map(|(_, skill)| skill).collect();
    listed.sort_by_key(|&skill| (view.catalog_of(skill), skill));
    listed.dedup();

    for listed in
        listed.chunk_by(|&a, &b| view.catalog_of(a) == view.catalog_of(b)).filter(|listed| listed.len() >= 4)
    {
        let members =
            view.members(view.catalog_of(listed[0])).filter(|&skill| view.path(skill).is_within(home));
        let left_out = forgotten(cx, members.filter(|skill| listed.binary_search(skill).is_err()).collect());
        if listed.len() >= 4 * left_out.len() {
            report(
                cx,
                &left_out,
                "so a reader does not learn of",
                Severity::Info,
                Some(FixHint::AddToIndex(cx.id)),
            );
        }
    }
}

/// Those of the skills that nothing explains the absence of.
fn forgotten(cx: &Context, mut skills: Vec<FileId>) -> Vec<FileId> {
    let view = cx.view;
    let Some(text) =
        view.text(&cx.document.path).filter(|_| !skills.is_empty() && view.referrer(cx.id).is_checked())
    else {
        return Vec::new();
    };

    skills.retain(|&id| {
        view.skill(id).is_some_and(|(document, skill)| {
            let is_withheld = skill.is_deprecated()
                || skill.has_status("planned")
                || document.path.contains("/_")
                || skill
                    .frontmatter
                    .get("metadata")
                    .is_some_and(|metadata| metadata.get("internal").is_some());
            !is_withheld
                && document.names().flat_map(accents::spellings).all(|name| word_in(&text, &name).is_none())
                && view.skill_around(document.folder()).is_none()
                && view.standing(id).is_live()
        })
    });
    skills
}

fn report(cx: &mut Context, skills: &[FileId], effect: &str, severity: Severity, hint: Option<FixHint>) {
    let (view, list) = (cx.view, cx.id);
    let anchor = |skill: FileId| view.skill(skill).map_or(Span::at(0), |(_, skill)| skill.anchor);

    for group in skills.chunks(if skills.len() > FEW { skills.len() } else { 1 }) {
        let them = if group.len() > 1 { "them" } else { "it" };
        let message = format!(
            "{} leaves out {}, {effect} {them}. Add {them} to the list.",
            code(&cx.document.path),
            cx.labels(group.iter().copied())
        );

        let finding = cx
            .report_in(group[0], anchor(group[0]), message)
            .about(group[0])
            .because(view.path(list).as_str())
            .at_level(severity)
            .with_fix(hint.clone())
            .see(list, Span::at(0), "the list");
        finding.also(group[1..].iter().map(|&skill| (skill, anchor(skill))), "this one too");
    }
}
