//! Picks the skills that a command's arguments name.

use std::path::Path;

use anyhow::{bail, ensure};

use analysis::index::FileId;
use analysis::workspace::Workspace;
use syntax::text::accents::composed;
use syntax::text::spelling::nearest;
use syntax::text::{WorkspacePath, excerpt, path};
use system::root;

/// Each word is a name, a path in a skill, or a folder of skills; no words mean all. Copies count once.
pub fn choose(workspace: &Workspace, words: &[String]) -> anyhow::Result<Vec<FileId>> {
    let view = workspace.view();
    let mut all: Vec<FileId> = view.skills().collect();
    all.sort_by_key(|&id| view.path(id));
    ensure!(!all.is_empty(), "there are no skills in `{}`", workspace.root().display());

    let mut chosen = if words.is_empty() { all.clone() } else { Vec::new() };
    for word in words {
        chosen.extend(meant(workspace, &all, word)?);
    }
    Ok(distinct(workspace, chosen))
}

pub fn choose_one(workspace: &Workspace, word: &str) -> anyhow::Result<FileId> {
    match choose(workspace, &[word.into()])?[..] {
        [id] => Ok(id),
        _ => bail!("`{word}` holds several skills; name one"),
    }
}

fn meant(workspace: &Workspace, all: &[FileId], word: &str) -> anyhow::Result<Vec<FileId>> {
    let view = workspace.view();
    let names = |id: FileId| view.document(id).into_iter().flat_map(|document| document.names());
    let named = all
        .iter()
        .copied()
        .filter(|&id| names(id).any(|name| composed(name).eq_ignore_ascii_case(&composed(word))));

    let mut named = distinct(workspace, named.collect());
    if named.iter().any(|&id| view.standing(id).is_live()) {
        named.retain(|&id| view.standing(id).is_live());
    }

    match &named[..] {
        [] => {}
        [only] => return Ok(vec![*only]),
        several => {
            let folders: Vec<_> = several.iter().map(|&id| view.path(id).parent()).collect();
            bail!(
                "several skills are called `{word}`; give the path of one: {}",
                folders.iter().map(|folder| folder.as_str()).collect::<Vec<_>>().join(", ")
            );
        }
    }

    let given = [Path::new(word).to_owned(), workspace.root().join(word)];
    if let Some(given) = given.iter().find(|given| !word.is_empty() && given.exists()) {
        let absolute = std::path::absolute(given)?;

        // As spelled first, since a link to a skill may lead out of the root.
        for place in [absolute.clone(), root::resolve(&absolute)] {
            let inside = WorkspacePath::from_root(workspace.root(), &place)
                .and_then(|it| WorkspacePath::ROOT.join(&it));
            let Some(inside) = inside else { continue };

            let mut found: Vec<_> = view.skill_in(&inside).into_iter().collect();
            if found.is_empty() {
                found.extend(all.iter().filter(|&&id| view.path(id).is_within(&inside)));
            }

            if found.is_empty() {
                found.extend(view.skill_around(&inside));
            }

            if !found.is_empty() {
                return Ok(found);
            }
        }

        bail!("`{word}` holds no skill of the workspace at `{}`", workspace.root().display());
    }

    let closest = nearest(path::file_name(word), all.iter().flat_map(|&id| names(id))).unwrap_or("");
    bail!("there is no skill `{}`; did you mean `{closest}`?", excerpt(word))
}

fn distinct(workspace: &Workspace, skills: Vec<FileId>) -> Vec<FileId> {
    let (view, mut seen) = (workspace.view(), rustc_hash::FxHashSet::default());
    skills.into_iter().map(|id| view.ranked_copies(id)[0]).filter(|&id| seen.insert(id)).collect()
}
