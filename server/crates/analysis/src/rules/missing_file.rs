//! `missing-file`: a skill points to a file that is not there.

use std::borrow::Cow;

use super::context::{Context, Finding, code};
use super::shared_cause::{self, Elsewhere};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::facts::references::{Form, Reference};
use crate::index::references::{Evidence, Followed, Verdict};
use crate::index::{FileId, View};
use crate::settings::Severity;

pub const RULE: Rule = Rule {
    id: RuleId::MissingFile,
    severity: Severity::Error,
    summary: "A skill points to a file that is not there.",
    explanation: "\
The agent tries to read or run it, fails, and carries on without it. Paths are checked in a `SKILL.md`, in a skill's
other documents, and in [the files that refer to skills](references.md).

| Written as | Level |
|---|---|
| In a `SKILL.md`, a link, or a path after `${CLAUDE_SKILL_DIR}/` or another spelling of the skill's folder | error |
| `references/x`; `scripts/x` if the skill has a `scripts` folder | warning; info if a sibling skill has the file |
| A path through a catalog, such as `skills/agenda/x`, or the installed path of a skill of this tree | warning |
| The script that a hook runs, in `hooks.json`, a manifest or a host's settings | warning |
| A link in any other file, and a name that differs from the file's only in letter case | warning |

A file is reported once, however often it is mentioned. So is a missing folder, and so is a missing skill that four or
more files point into. Run `skillsight check --explain FILE` to see why a path is or is not reported.",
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
    check: Check::File(check),
};

/// One path that leads nowhere.
struct Broken<'a> {
    /// The surest first.
    mentions: Vec<Cow<'a, Reference>>,
    severity: Severity,
    is_in_other_case: bool,
}

fn check(cx: &mut Context) {
    let (view, id) = (cx.view, cx.id);
    let mut all = broken_paths(view, id);
    if all.is_empty() || !view.referrer(id).is_checked() {
        return;
    }

    while !all.is_empty() {
        let first = all.remove(0);
        let gone = gone_skill(view, &first);
        let folder = gone_folder(view, id, &first).filter(|folder| {
            all.iter().filter(|other| gone_folder(view, id, other) == Some(folder)).count() > 1
        });
        let has_same_cause = |other: &mut Broken| {
            (gone.is_some() && gone_skill(view, other) == gone)
                || (folder.is_some() && gone_folder(view, id, other) == folder)
        };
        let others: Vec<Broken> = all.extract_if(.., has_same_cause).collect();

        let in_file = |file| {
            let same = broken_paths(view, file).into_iter().filter(|broken| gone_skill(view, broken) == gone);
            same.flat_map(|broken| broken.mentions).map(|mention| mention.span).collect()
        };
        if let Some(elsewhere) =
            gone.map_or(Some(Elsewhere::default()), |name| shared_cause::elsewhere(cx, name, in_file))
        {
            elsewhere.add_to(report(cx, &first, &others, folder));
        }
    }
}

fn broken_paths<'a>(view: &View<'a>, id: FileId) -> Vec<Broken<'a>> {
    let referrer = view.referrer(id);

    // A manifest's entry is a `dead-route`, and what only git shows is a `stale-path`.
    let mut missing = referrer.followed_paths();
    missing.retain(|path| path.is_missing() && !matches!(path.reference.form, Form::Entry | Form::Part));
    missing.retain(|path| !matches!(path.verdict, Verdict::Missing(Evidence::Gone(_))));
    missing.sort_by(|a, b| {
        (a.reference.plain(), a.reference.form).cmp(&(b.reference.plain(), b.reference.form))
    });

    let is_skill = view.skill(id).is_some();
    let broken = |mentions: &[Followed<'a>]| {
        let first = &mentions[0];
        let severity = match first.reference.form {
            Form::Link | Form::Variable if is_skill => Severity::Error,
            Form::References | Form::Scripts if referrer.sibling_with(&first.reference).is_some() => {
                Severity::Info
            }
            _ => Severity::Warning,
        };

        Broken {
            mentions: mentions.iter().map(|mention| mention.reference.clone()).collect(),
            severity,
            is_in_other_case: matches!(first.verdict, Verdict::Missing(Evidence::OtherCase(_))),
        }
    };

    let mut all: Vec<Broken> =
        missing.chunk_by(|a, b| a.reference.plain() == b.reference.plain()).map(broken).collect();
    all.sort_by_key(|broken| (std::cmp::Reverse(broken.severity), broken.mentions[0].span));
    all
}

/// The name of the skill that the path goes through, if there is none of that name.
fn gone_skill<'a>(view: &View, broken: &'a Broken) -> Option<&'a str> {
    let name = broken.mentions[0].skill_name().filter(|_| broken.severity == Severity::Warning)?;
    view.named(name).next().is_none().then_some(name)
}

/// The folder of the skill's own that the path starts with, if that whole folder is missing.
fn gone_folder<'a>(view: &View, id: FileId, broken: &'a Broken) -> Option<&'a str> {
    let (first, referrer) = (&*broken.mentions[0], view.referrer(id));
    let (folder, _) =
        first.plain().split_once('/').filter(|(folder, _)| first.form.is_bundled() && *folder != "..")?;

    let base = *referrer.bases_of(first).first()?;
    (!view.exists(&base.child(folder)) && !referrer.files_meant(first).1).then_some(folder)
}

fn report<'c>(
    cx: &'c mut Context,
    broken: &Broken,
    others: &[Broken],
    folder: Option<&str>,
) -> &'c mut Finding {
    let (id, referrer, first) = (cx.id, cx.view.referrer(cx.id), &*broken.mentions[0]);
    let nearest = referrer.files_meant(first).0.first().map(|file| code(&referrer.respelled(first, file)));

    let (fault, advice) = match (folder, nearest) {
        (Some(folder), _) => (
            format!(
                "{} files in {}, but there is no such folder",
                others.len() + 1,
                code(&format!("{folder}/"))
            ),
            "Add the folder or correct the paths.".into(),
        ),
        (None, Some(nearest)) if broken.is_in_other_case => (
            format!("{}, which is not found where letter case matters", code(&first.text)),
            format!("Write {nearest}."),
        ),
        (None, nearest) => (
            match first.form {
                Form::Hook => format!("{}, which is not there for its hook to run", code(&first.text)),
                _ => format!("{}, which is not there for the agent to open", code(&first.text)),
            },
            nearest.map_or("Add the file or correct the path.".into(), |nearest| {
                format!("Did you mean {nearest}?")
            }),
        ),
    };

    let message = format!("{} points to {fault}. {advice}", cx.source());
    let rest = broken.mentions[1..].iter().chain(others.iter().flat_map(|other| &other.mentions));
    cx.report(first.span, message)
        .at_level(broken.severity)
        .with_fix(FixHint::FindFile(first.text.clone()))
        .also(rest.map(|mention| (id, mention.span)), "also here")
}
