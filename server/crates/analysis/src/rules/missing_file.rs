//! `missing-file`: a skill points to a file that is not there.

use super::context::{Context, Finding, code};
use super::shared_cause::{self, Elsewhere};
use super::{Check, Example, FixHint, Rule, RuleId};
use crate::cues;
use crate::facts::references::{Form, PathReference};
use crate::index::references::PathTarget;
use crate::index::{FileId, View};
use crate::settings::Severity;
use syntax::text::WorkspacePathBuf;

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
| A link in any other file, and a name that differs from the file's only in letter case | warning |

A file is reported once, however often it is mentioned. So is a missing folder, and so is a missing skill that four or
more files point into. Nothing is said of placeholders, globs, outputs, examples, history, files that are tested for or
that git ignores, or targets outside the root, in a submodule or behind a dangling link.",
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
    mentions: Vec<&'a PathReference>,
    severity: Severity,
    other_case: Option<WorkspacePathBuf>,
}

fn check(cx: &mut Context) {
    let (view, id) = (cx.view, cx.id);
    let mut all = broken_paths(view, id);
    if all.is_empty() || !view.answers_for_its_references(id) {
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
            gone.map_or(Some(Elsewhere::none()), |name| shared_cause::elsewhere(cx, name, in_file))
        {
            elsewhere.add_to(report(cx, &first, &others, folder));
        }
    }
}

fn broken_paths<'a>(view: &View<'a>, id: FileId) -> Vec<Broken<'a>> {
    let Some(document) = view.document(id) else { return Vec::new() };
    let plain = |reference: &'a PathReference| reference.path.trim_start_matches("./");

    // A manifest's entry is a `dead-route`.
    let mut references: Vec<&PathReference> =
        document.facts.references.paths.iter().filter(|it| it.form != Form::Entry).collect();
    references.sort_by_key(|reference| (plain(reference), reference.form));

    let broken = |mentions: &[&'a PathReference]| {
        let first = mentions[0];
        let is_sure = first.form == Form::Link && !first.is_optional;
        if !is_sure && mentions.iter().any(|mention| mention.is_optional) {
            return None;
        }

        let other_case = match view.follow_path(id, first) {
            PathTarget::OtherCase(file) => Some(file),
            PathTarget::Missing if is_sure || !teaches_skills(view, id) => None,
            _ => return None,
        };
        let severity = level(view, id, first).or(other_case.as_ref().map(|_| Severity::Warning))?;
        Some(Broken { mentions: mentions.to_vec(), severity, other_case })
    };

    let mut all: Vec<Broken> = references.chunk_by(|a, b| plain(a) == plain(b)).filter_map(broken).collect();
    all.sort_by_key(|broken| (std::cmp::Reverse(broken.severity), broken.mentions[0].span));
    all
}

/// A skill about writing skills is full of paths that are only illustrations.
fn teaches_skills(view: &View, id: FileId) -> bool {
    let owner = view.owner(id).and_then(|skill| view.skill(skill));
    let names = [owner.map_or("", |(document, _)| &document.folder_name), view.path(id).file_name()];

    names
        .iter()
        .flat_map(|name| name.split(['-', '_']))
        .any(|word| word.starts_with("skill") && word != "skill.md")
        || owner.is_some_and(|(_, skill)| cues::descriptions::TEACHES_SKILLS.is_match(skill.description()))
}

/// `None` where such a path is too often something else.
fn level(view: &View, id: FileId, reference: &PathReference) -> Option<Severity> {
    let (is_skill, owner) = (view.skill(id).is_some(), view.owner(id));
    let has_folder =
        |name: &str| owner.is_some_and(|skill| view.exists(&view.path(skill).parent().child(name)));
    let is_a_siblings = || {
        owner.is_some_and(|skill| {
            view.bundler_of(view.catalog_of(skill), &reference.path).is_some_and(|holder| holder != skill)
        })
    };
    let is_near = || view.files_meant(id, reference).1;

    let is_wanted = match reference.form {
        Form::Link | Form::Variable if is_skill => return Some(Severity::Error),
        Form::References | Form::Scripts if is_skill && is_a_siblings() => return Some(Severity::Info),
        Form::Link if owner.is_some() => {
            // A page may show what the agent is to write, with links into folders of the user's project.
            let top = reference.path.trim_start_matches("./").split_once('/').map(|(top, _)| top);
            let is_ours = top.is_none_or(|top| {
                top == ".." || has_folder(top) || view.exists(&view.path(id).parent().child(top))
            });

            reference.skill_name().is_some() || is_near() || (is_ours && most_links_lead_somewhere(view, id))
        }
        Form::References => (is_skill || has_folder("references")) && !is_a_siblings(),
        Form::Scripts => has_folder("scripts") && (is_skill || is_near()),
        Form::Assets => has_folder("assets") && is_near(),
        _ => true,
    };
    is_wanted.then_some(Severity::Warning)
}

/// A page that was copied from some product's manual brings along links that were never meant to work here.
fn most_links_lead_somewhere(view: &View, id: FileId) -> bool {
    let links = view.document(id).into_iter().flat_map(|page| &page.facts.references.paths);
    let links = links.filter(|link| link.form == Form::Link).take(40);

    let (missing, found): (Vec<_>, Vec<_>) =
        links.partition(|link| view.follow_path(id, link) == PathTarget::Missing);
    missing.len() <= found.len()
}

/// The name of the skill that the path goes through, if there is none of that name.
fn gone_skill<'a>(view: &View, broken: &Broken<'a>) -> Option<&'a str> {
    let name = broken.mentions[0].skill_name().filter(|_| broken.severity == Severity::Warning)?;
    view.named(name).next().is_none().then_some(name)
}

/// The folder of the skill's own that the path starts with, if that whole folder is missing.
fn gone_folder<'a>(view: &View, id: FileId, broken: &Broken<'a>) -> Option<&'a str> {
    let first = broken.mentions[0];
    let (folder, _) = first
        .path
        .trim_start_matches("./")
        .split_once('/')
        .filter(|(folder, _)| first.form <= Form::Assets && *folder != "..")?;

    let base = *view.bases_of(id, first).first()?;
    (!view.exists(&base.child(folder)) && !view.files_meant(id, first).1).then_some(folder)
}

fn report<'c>(
    cx: &'c mut Context,
    broken: &Broken,
    others: &[Broken],
    folder: Option<&str>,
) -> &'c mut Finding {
    let (view, id, first) = (cx.view, cx.id, broken.mentions[0]);
    let nearest = view.files_meant(id, first).0.first().map(|file| code(&view.respelled(id, first, file)));

    let (fault, advice) = match (folder, nearest) {
        (Some(folder), _) => (
            format!(
                "{} files in {}, but there is no such folder",
                others.len() + 1,
                code(&format!("{folder}/"))
            ),
            "Add the folder or correct the paths.".into(),
        ),
        (None, Some(nearest)) if broken.other_case.is_some() => (
            format!("{}, which is not found where letter case matters", code(&first.path)),
            format!("Write {nearest}."),
        ),
        (None, nearest) => (
            format!("{}, which is not there for the agent to open", code(&first.path)),
            nearest.map_or("Add the file or correct the path.".into(), |nearest| {
                format!("Did you mean {nearest}?")
            }),
        ),
    };

    let message = format!("{} points to {fault}. {advice}", cx.source());
    let rest = broken.mentions[1..].iter().chain(others.iter().flat_map(|other| &other.mentions));
    cx.report(first.span, message)
        .at_level(broken.severity)
        .with_fix(FixHint::FindFile(first.path.clone()))
        .also(rest.map(|mention| (id, mention.span)), "also here")
}
