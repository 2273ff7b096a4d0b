//! Why a host never loads a skill.

use super::Objection;
use crate::facts::skill::Skill;
use crate::hosts::{Host, Skip};
use crate::index::hosting::Hosting;
use crate::index::{FileId, View};
use crate::rules::context::{Context, code};
use syntax::text::{Span, WorkspacePath};

pub fn objection(cx: &Context, host: &Host, skill: &Skill, hosting: Hosting) -> Option<Objection> {
    let view = cx.view;
    let (copy, span, cause) = match hosting {
        Hosting::Loads(_) | Hosting::Replaced => return None,
        Hosting::Elsewhere(root) => return Some(Objection::new(skill.anchor, elsewhere(cx, host, root)?)),
        Hosting::TooDeep(copy, _) | Hosting::Skips(copy, Skip::Nested | Skip::NestedIn(_))
            if is_a_chapter(view, copy) =>
        {
            return None;
        }
        Hosting::TooDeep(copy, root) => {
            let limit = match host.depth? {
                1 => "one folder".into(),
                depth => format!("{depth} folders"),
            };
            let cause = format!("it is more than {limit} below {}. Move the skill up", code(root));
            (copy, skill.anchor, cause)
        }
        Hosting::Skips(copy, skip @ Skip::ByteOrderMark) => (copy, Span::at(0), cause(skip)),
        Hosting::Skips(copy, skip) => (copy, skill.anchor, cause(skip)),
    };

    // The finding may be shown in another copy, or in the file that a link leads to.
    let file = if view.copies(copy).len() > 1 { code(view.path(copy)) } else { "this file".into() };
    let verb = if host.is_validator() { "reject" } else { "skip" };
    Some(Objection::new(span, format!("will {verb} {file} because {cause}.")))
}

fn cause(skip: Skip) -> String {
    match skip {
        Skip::ByteOrderMark => "it starts with a byte order mark. Save it as plain UTF-8".into(),
        Skip::LinkedFile => "it is a symbolic link. Link the skill's folder instead, or copy the file".into(),
        Skip::LinkOutOfRoot => "a link leads out of the skills folder. Copy the skill in, or list the target under `skills.load.allowSymlinkTargets`".into(),
        Skip::HiddenFolder => "it is in a hidden folder. Drop the dot from the folder's name".into(),
        Skip::ReservedFolder(name) => format!("the folder name `{name}` is reserved. Rename the folder"),
        Skip::Nested | Skip::NestedIn(_) => "it is inside another skill. Move it beside that skill".into(),
        Skip::BytesOver(limit) => format!("it is larger than {limit} bytes. Move detail into `references/`"),
    }
}

/// The skill around it links to it, so an agent reads it without the host's help.
fn is_a_chapter(view: &View, id: FileId) -> bool {
    let file = view.path(id);
    let outer = view.skill_around(file.parent()).and_then(|outer| view.skill(outer));
    outer.is_some_and(|(document, _)| {
        let mut targets =
            document.facts.references.bundled().filter_map(|link| document.folder().join(&link.path));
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
    let is_stray = |id: &FileId| matches!(view.hosting(host, *id), Hosting::Elsewhere(_));
    let first = view.members(view.catalog_of(copies[0])).find(is_stray)?;
    let own = code(&own.into_iter().next()?);
    let text = format!("will not find the skills in {}. Add {own} as a link to that folder.", code(root));
    copies.contains(&first).then_some(text)
}
