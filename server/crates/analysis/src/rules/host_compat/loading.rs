//! Why a host never loads a skill.

use super::Objection;
use crate::facts::skill::Skill;
use crate::hosts::{Host, Skip};
use crate::index::hosting::Hosting;
use crate::index::{FileId, View};
use crate::rules::context::{Context, FEW, code};
use syntax::text::{Span, WorkspacePath};

pub fn objection(cx: &Context, host: &Host, skill: &Skill, hosting: Hosting) -> Option<Objection> {
    let view = cx.view;
    let (copy, skip) = match hosting {
        Hosting::Loads(_) | Hosting::Replaced => return None,
        Hosting::Elsewhere(_) if view.settings().hosts.is_none() => return None,
        Hosting::Elsewhere(root) => {
            return Some(Objection::new("elsewhere", skill.anchor, elsewhere(cx, host, root)?));
        }
        Hosting::TooDeep(copy, _) | Hosting::Skips(copy, Skip::Nested | Skip::NestedIn(_))
            if is_a_chapter(view, copy)
                || (view.settings().hosts.is_none() && is_read_as_a_file(view, copy)) =>
        {
            return None;
        }
        Hosting::TooDeep(copy, root) => return too_deep(view, host, copy, root, skill),
        Hosting::Skips(copy, skip) => (copy, skip),
    };

    let span = if skip == Skip::ByteOrderMark { Span::at(0) } else { skill.anchor };
    let problem = match skip {
        Skip::ByteOrderMark => "byte order mark",
        Skip::LinkedFile | Skip::LinkOutOfRoot => "link",
        Skip::NoFolder | Skip::HiddenFolder | Skip::ReservedFolder(_) | Skip::Below(_) => "folder",
        Skip::Nested | Skip::NestedIn(_) => "nested",
        Skip::BytesOver(_) => "size",
    };

    let (cause, fix) = skip.cause_and_fix();
    Some(skipped(view, host, copy, span, problem, &format!("{cause}. {fix}")))
}

fn skipped(
    view: &View,
    host: &Host,
    copy: FileId,
    span: Span,
    problem: &'static str,
    cause: &str,
) -> Objection {
    // The finding may be shown in another copy, or in the file that a link leads to.
    let file = if view.copies(copy).len() > 1 { code(view.path(copy)) } else { "this file".into() };
    let verb = if host.is_validator() { "reject" } else { "skip" };
    Objection::new(problem, span, format!("will {verb} {file} because {cause}"))
}

/// Skills that were sorted into folders are all lost for one reason. Unless hosts are named, that is said once.
fn too_deep(
    view: &View,
    host: &Host,
    copy: FileId,
    root: &WorkspacePath,
    skill: &Skill,
) -> Option<Objection> {
    let cause = host.too_deep(&code(root));
    let is_lost = |&id: &FileId| {
        matches!(view.hosts().hosting(host, id), Hosting::TooDeep(lost, _) if lost == id)
            && !is_read_as_a_file(view, id)
            && view.standing(id).is_live()
    };

    let mut lost =
        view.members(view.catalog_of(copy)).filter(|_| view.settings().hosts.is_none()).filter(is_lost);
    let first: Vec<FileId> = lost.by_ref().take(FEW + 1).collect();
    if first.len() <= FEW {
        return Some(skipped(
            view,
            host,
            copy,
            skill.anchor,
            "too deep",
            &format!("{cause}. Move the skill up."),
        ));
    } else if first[0] != copy {
        return None;
    }

    let others: Vec<_> = first[1..]
        .iter()
        .copied()
        .chain(lost)
        .filter_map(|id| Some((id, view.skill(id)?.1.anchor)))
        .collect();
    let cause = format!("{cause}, and {} more for the same reason. Move them up.", others.len());
    Some(Objection { others, ..skipped(view, host, copy, skill.anchor, "too deep", &cause) })
}

/// It is part of another skill, or a route or another file sends the agent to it.
fn is_read_as_a_file(view: &View, id: FileId) -> bool {
    view.skill_around(view.path(id).parent()).is_some() || view.routes().is_reached(id)
}

/// The skill around it links to it, so an agent reads it without the host's help.
fn is_a_chapter(view: &View, id: FileId) -> bool {
    let file = view.path(id);
    let outer = view.skill_around(file.parent()).and_then(|outer| view.skill(outer));
    outer.is_some_and(|(document, _)| {
        let mut targets =
            document.facts.references.bundled().filter_map(|link| document.folder().join(&link.text));
        targets.any(|target| target == file || target == file.parent())
    })
}

/// Where the host has no root at all, that is one cause for the whole folder, and said once.
fn elsewhere(cx: &Context, host: &Host, root: &WorkspacePath) -> Option<String> {
    let view = cx.view;
    let base = root.parent().parent();
    let own = host.roots.iter().filter(|own| own.starts_with('.')).map(|own| base.child(own));

    if let Some(own) = own.clone().find(|own| view.exists(own)) {
        return Some(format!(
            "will not find this skill because it is in {}. Link or copy its folder into {}.",
            code(root),
            code(&own)
        ));
    }

    let copies = view.copies(cx.id);
    let is_stray = |id: &FileId| matches!(view.hosts().hosting(host, *id), Hosting::Elsewhere(_));
    let first = view.members(view.catalog_of(copies[0])).find(is_stray)?;
    let own = code(&own.into_iter().next()?);
    let text = format!("will not find the skills in {}. Add {own} as a link to that folder.", code(root));
    copies.contains(&first).then_some(text)
}
