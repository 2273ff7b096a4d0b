//! Keeps paths right when a file or folder moves, and what git makes of its files the same.

mod afterwards;
mod patterns;
mod side_effects;

use std::path::PathBuf;

use super::edit::Operation;
use super::offer::{Offer, Rest};
use super::{Safety, Site};
use crate::mentions::{self, Mention};
use analysis::facts::references::Form;
use analysis::facts::references::exact::opens_link;
use analysis::index::references::{Target, Verdict};
use analysis::workspace::Workspace;
use syntax::text::accents::are_same;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

pub use side_effects::{SideEffect, find as side_effect};

/// From and to, relative to the root.
pub type Move = (WorkspacePathBuf, WorkspacePathBuf);

pub(super) fn to_proper_file_name(site: &Site) -> Option<Offer> {
    let copies = site.view.copies(site.finding.file).into_iter().filter_map(|copy| site.view.document(copy));
    let misnamed = copies.filter(|copy| copy.path.file_name() != "SKILL.md" && copy.link.is_none());
    let moves: Vec<Move> =
        misnamed.map(|copy| (copy.path.clone(), copy.folder().child("SKILL.md"))).collect();
    if moves.is_empty() || moves.iter().any(|(from, _)| site.workspace.links_into(from).next().is_some()) {
        return None;
    }

    Some(Offer::later("Rename the file to SKILL.md", Safety::Safe, Rest::Moves(moves)))
}

/// For a skill that was saved as `name.md`.
pub(super) fn into_own_folder(site: &Site, name: &str) -> Option<Offer> {
    let (file, folder) = (site.document.path.clone(), site.document.folder().child(name));
    let to = Some(folder.child("SKILL.md"))
        .filter(|to| !site.workspace.is_taken(to) && site.document.link.is_none())?;

    // Its own relative paths would lead elsewhere from there.
    let safety = if site.document.facts.references.bundled().next().is_none() {
        Safety::Unsafe
    } else {
        Safety::Manual
    };
    Some(Offer::later(format!("Move it to {name}/SKILL.md"), safety, Rest::Moves(vec![(file, to)])))
}

/// The moves and `relinks`, after the edits that keep paths right and git's rules in force.
pub(super) fn with_paths(
    workspace: &Workspace,
    moves: Vec<Move>,
    relinks: Vec<Operation>,
) -> Result<Vec<Operation>, SideEffect> {
    // To git, a link that takes a new name has moved too. One inside a folder that moves goes with that.
    let renamed = relinks.iter().filter_map(|relink| match relink {
        Operation::Relink { file, to, .. } if file != to && file.parent() == to.parent() => {
            Some((file.clone(), to.clone()))
        }
        _ => None,
    });
    let all: Vec<Move> = moves.iter().cloned().chain(renamed).collect();

    let mut operations = [path_edits(workspace, &moves), patterns::edits(workspace, &all), relinks].concat();
    if let Some(effect) = side_effect(workspace, &all, &operations) {
        return Err(effect);
    }

    operations.extend(moves.into_iter().map(|(file, to)| Operation::Move { file, to }));
    Ok(operations)
}

/// The edits for moves that somebody else makes.
pub(super) fn edits_for(workspace: &Workspace, moves: &[Move]) -> Vec<Operation> {
    [path_edits(workspace, moves), patterns::edits(workspace, moves)].concat()
}

/// For each link that would dangle after folders are renamed. One that has a folder's name takes the new name too.
pub(super) fn link_edits(workspace: &Workspace, renames: &[Move]) -> Vec<Operation> {
    let disk = workspace.disk();
    let after = |path: &WorkspacePath| {
        renames.iter().find_map(|(from, to)| Some(to.child(path.below(from)?))).unwrap_or(path.into())
    };

    let relink = |link: &WorkspacePath, (from, to): &Move| {
        let file = disk.real_path(link.parent())?.child(link.file_name());
        let written = disk.files().read_link(&disk.root().join(&file)).ok()?;

        // A script may have the skill's name too, so only a part that leads to the folder changes.
        let (folder, mut target) = (disk.root().join(from), PathBuf::new());
        let mut reached = disk.root().join(file.parent());
        for part in &written {
            reached.push(part);
            let is_the_folder = part == from.file_name() && disk.files().resolve(&reached) == folder;
            target.push(if is_the_folder { to.file_name().as_ref() } else { part });
        }

        let stands_for_it = file.file_name() == from.file_name() && disk.resolve(&file) == folder;
        let name = if stands_for_it { to.file_name() } else { file.file_name() };
        let to = after(file.parent()).child(name);
        (stands_for_it || target != written).then_some(Operation::Relink { file, to, target })
    };
    renames
        .iter()
        .flat_map(|rename| workspace.links_into(&rename.0).filter_map(move |link| relink(link, rename)))
        .collect()
}

/// For each path that leads into what moves, or out of it.
fn path_edits(workspace: &Workspace, moves: &[Move]) -> Vec<Operation> {
    let names: Vec<&str> = moves.iter().map(|(from, _)| from.file_name()).collect();
    let is_moved = |file: &WorkspacePath| moves.iter().any(|(from, _)| file.is_within(from));
    let found = mentions::everywhere(workspace, &names, is_moved);
    let edit = |mention: Mention| {
        let (span, is_firm) = (mention.found.reference.span, mention.found.reference.form.is_firm());
        let text = respelled(workspace, &mention, moves)?;
        (is_firm && !patterns::is_pattern(workspace, &mention.file, span)).then_some(Operation::Edit {
            file: mention.file,
            span,
            text,
        })
    };
    found.into_iter().filter_map(edit).collect()
}

/// `None` if it is no path, or as written will still lead to the same file.
pub(super) fn respelled(workspace: &Workspace, mention: &Mention, moves: &[Move]) -> Option<String> {
    let Verdict::Found(Target::Path { base, file }) = &mention.found.verdict else { return None };
    let (written, span) = (&*mention.found.reference.text, mention.found.reference.span);

    // Of very many files that move, few can be at or above one place.
    let moves_around = |place: &WorkspacePath| {
        let is_through_a_link = workspace.is_through_a_link(place);
        Vec::from_iter(moves.iter().filter(|(from, _)| is_through_a_link || place.is_within(from)))
    };

    let after = |place: &WorkspacePath| {
        let moved = moves_around(place).into_iter().find_map(|(from, to)| {
            // A link to the whole catalog moves with it.
            let mut aliases = workspace
                .names_of(&workspace.root().join(from))
                .into_iter()
                .filter(|alias| alias == from || from.parent() == to.parent());
            aliases.find_map(|alias| {
                let target = if alias == *from { to.clone() } else { alias.parent().child(to.file_name()) };
                Some(target.child(place.below(&alias)?))
            })
        });
        moved.unwrap_or_else(|| place.to_owned())
    };

    let (base, target) = (after(base), after(file));
    let leads_there = |spelled: &str| base.join(spelled).is_some_and(|file| are_same(&file, &target));
    if leads_there(written) {
        return None;
    }

    // `../old/x`, written inside `old`, keeps its shape.
    let renamed = moves_around(file).into_iter().map(|(from, to)| {
        let parts = written
            .split('/')
            .map(|part| if are_same(part, from.file_name()) { to.file_name() } else { part });
        parts.collect::<Vec<_>>().join("/")
    });

    let spelled = renamed.into_iter().find(|spelled| leads_there(spelled)).unwrap_or_else(|| {
        let spelled = target.relative_to(&base);
        let lead = if written.starts_with("./") && !spelled.starts_with("..") { "./" } else { "" };
        format!("{lead}{spelled}{}", if written.ends_with('/') { "/" } else { "" })
    });

    // Alone in quotes or backticks, a path is not ended by a space.
    let (before, quotes) = (&mention.text[..span.start()], ['`', '"', '\'']);
    let is_enclosed = before.ends_with(quotes) && mention.text[span.end()..].starts_with(quotes);
    let is_link =
        mention.found.reference.form == Form::Link || opens_link(before, before.trim_end_matches('/').len());

    Some(match spelled.contains([' ', '(', ')']) {
        _ if is_link => path::for_link(&spelled),
        true if !is_enclosed => format!("'{spelled}'"),
        _ => spelled,
    })
}
