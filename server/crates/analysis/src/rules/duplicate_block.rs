//! `duplicate-block`: a long passage is repeated.

use super::context::FEW;
use super::context::{Context, code};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::skill::Skill;
use crate::index::similarity::Twin;
use crate::index::{FileId, View};
use crate::settings::Severity;
use syntax::text::{Span, WorkspacePath};

pub const RULE: Rule = Rule {
    id: RuleId::DuplicateBlock,
    severity: Severity::Info,
    summary: "A long passage is repeated.",
    explanation: "\
A paragraph, list or table of 40 words or more stands in a conventions file too, perhaps re-wrapped or
lightly edited. In a catalog with a resolver of its own, a passage that two or three skills share counts as
well. Elsewhere, each skill may be installed by itself and has to be whole.

 Such copies drift apart, and the agent then follows whichever it
has loaded.

A conventions file is any Markdown file in a folder named `conventions`, `shared` or `_shared`, a `_*.md`
directly in `skills`, or a `CONVENTIONS.md`. Code blocks, generated skills and mirrors are left alone.",
    example: Some(Example {
        bad: "
-- skills/conventions/times.md --
Before you answer, read the calendar again, since an invitation may have arrived in the meantime.
Give every time in the reader's own zone, name the room and the floor, and say who has not yet replied,
so that nobody walks to an empty room.
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
Before you answer, read the calendar again, since an invitation may have arrived in the meantime.
Give every time in the reader's own zone, name the room and the floor, and say who has not yet replied,
so that nobody walks to an empty room.
",
        good: "
-- skills/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
---
Follow [times.md](../conventions/times.md).
",
    }),
    check: Check::Skill(check),
};

fn check(cx: &mut Context, skill: &Skill) {
    let (view, id) = (cx.view, cx.id);

    // For each skill already named, its finding. One says enough about a pair.
    let mut reported: Vec<(FileId, usize)> = Vec::new();
    for passage in &cx.document.facts.passages {
        let mut twins = view.likeness().twins(id, passage);
        twins.retain(|twin| !is_generated(view, twin.file));
        if twins.is_empty() || skill.is_unlisted() || is_generated(view, id) {
            continue;
        }

        let (first, references) = (twins[0].file, &cx.document.facts.references);
        let finding = if view.skill(first).is_none() {
            twins.truncate(1);
            let message = format!(
                "This passage is copied from {}, and the two will drift apart. Refer to that file instead.",
                code(view.path(first))
            );
            cx.report(passage.first_line, message)
        } else if !is_worth_sharing(cx, &twins) {
            continue;
        } else if let Some(&(_, earlier)) = reported.iter().find(|(named, _)| *named == first) {
            cx.findings[earlier].also([(id, passage.first_line)], "this passage is repeated too");
            continue;
        } else {
            reported.push((first, cx.findings.len()));
            let message = format!(
                "This passage is also in {}, and the copies will drift apart. Keep it in one shared file.",
                cx.labels(twins.iter().map(|twin| twin.file))
            );
            cx.report(passage.first_line, message)
        };

        let places: Vec<(FileId, Span)> = twins.iter().map(|twin| (twin.file, twin.passage.span)).collect();

        // From a new file in another folder, a path in the passage would lead elsewhere.
        let has_path = || references.bundled().any(|reference| passage.span.contains(reference.span.start()));
        finding.with_fix(
            (view.skill(first).is_none() || !has_path()).then_some(FixHint::Share(passage.span, places)),
        );

        for Twin { file, passage } in twins {
            finding.see(file, passage.first_line, "it is here too");
        }
    }
}

/// A skill that is installed by itself has to hold all that it says, and a passage in many skills is a
/// preamble that they have on purpose.
fn is_worth_sharing(cx: &Context, twins: &[Twin]) -> bool {
    twins.len() < FEW && cx.view.routes().has_whole_resolver(cx.document.catalog())
}

/// Its source is a template, where the passage may well stand once.
fn is_generated(view: &View, id: FileId) -> bool {
    view.skill(id).is_some_and(|(document, skill)| {
        skill.is_generated || view.exists(WorkspacePath::new(&format!("{}.tmpl", document.path)))
    })
}
