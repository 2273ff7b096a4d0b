//! Which folders, files and links go.

use super::RemoveError;
use crate::fixes::edit::Operation;
use crate::mentions::{self, Mention};
use analysis::disk::Disk;
use analysis::index::references::{Target, Verdict};
use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// The one that goes or its heir, with all of its copies.
pub struct Party<'a> {
    pub id: FileId,
    pub copies: Vec<FileId>,
    /// What a reference to it should spell.
    pub name: &'a str,
    pub names: Vec<&'a str>,
    /// For each copy, a skill's folder, or else its file.
    pub places: Vec<&'a WorkspacePath>,
    /// The others of its kind that answer to one of its names.
    pub namesakes: Vec<FileId>,
}

impl<'a> Party<'a> {
    pub fn of(workspace: &'a Workspace, id: FileId) -> Party<'a> {
        let view = workspace.view();
        let (copies, names) = (mentions::copies_of(&view, id), mentions::names_of(&view, id));
        let is_skill = view.skill(id).is_some();

        let kind = |id| view.entities().of(id).map(|entity| entity.kind);
        let named = names.iter().flat_map(|name| view.named(name).chain(view.entities().named(name)));
        let namesakes = named.filter(|&other| {
            !copies.contains(&other) && kind(other) == kind(id) && !view.is_set_aside(other)
        });

        let place = |&copy: &FileId| if is_skill { view.path(copy).parent() } else { view.path(copy) };
        Party {
            id,
            name: if is_skill { view.label(id) } else { view.entities().word(id) },
            places: copies.iter().map(place).collect(),
            namesakes: namesakes.collect(),
            copies,
            names,
        }
    }

    pub fn holds(&self, file: &WorkspacePath) -> bool {
        self.places.iter().any(|place| file.is_within(place))
    }

    pub fn is_meant_by(&self, view: &View, Mention { found, .. }: &Mention) -> bool {
        match &found.verdict {
            Verdict::Found(Target::Path { file, .. }) => self.holds(file),
            _ => found.skill(view).or(found.entity()).is_some_and(|it| self.copies.contains(&it)),
        }
    }
}

/// With the links above each resolved. A link goes, but what it leads to only if that is a copy too.
pub fn of(workspace: &Workspace, old: &Party) -> Result<Vec<WorkspacePathBuf>, RemoveError> {
    let (view, disk) = (workspace.view(), workspace.disk());
    if old.places.iter().any(|place| place.is_empty()) {
        return Err(RemoveError::Root);
    }

    let mut others = view.skills().chain(view.entities().all()).filter(|id| !old.copies.contains(id));
    if let Some(held) = others.find(|&id| old.holds(view.path(id)) && !view.is_set_aside(id)) {
        return Err(RemoveError::Holds(view.path(held).into()));
    }

    let located = |place: &WorkspacePath| spot(disk, place).ok_or_else(|| RemoveError::Outside(place.into()));
    let own = old.places.iter().map(|place| located(place)).collect::<Result<Vec<_>, _>>()?;
    let mut gone = own.clone();

    for place in &own {
        for link in workspace.links_into(place) {
            let (link, target) = (located(link)?, disk.resolve(link));
            let stands_for_it = target == disk.resolve(place)
                || old.copies.iter().any(|&copy| target == disk.resolve(view.path(copy)));

            match own.iter().any(|place| link.is_within(place)) {
                true => {}
                false if stands_for_it => gone.push(link),
                false => return Err(RemoveError::Linked(link)),
            }
        }
    }
    Ok(outermost(gone))
}

/// A host that had the skill through a link gets the heir in that way, unless it has it already.
pub fn operations(
    workspace: &Workspace,
    gone: Vec<WorkspacePathBuf>,
    heir: Option<&Party>,
) -> Vec<Operation> {
    let disk = workspace.disk();
    let relink = |link: &WorkspacePathBuf| {
        let heir = heir.filter(|_| disk.is_link(link))?;
        let real = disk.real_path(heir.places[0])?;
        let to = link.parent().child(real.file_name());

        let has_it =
            heir.places.iter().any(|it| disk.real_path(it.parent()).as_deref() == Some(link.parent()));
        let is_alike =
            disk.files().is_folder(&disk.resolve(link)) == disk.files().is_folder(&disk.resolve(&real));
        let target = real.relative_to(link.parent()).split('/').collect();
        (is_alike && !has_it && (to == *link || !workspace.is_taken(&to))).then(|| Operation::Relink {
            file: link.clone(),
            to,
            target,
        })
    };

    let mut operations: Vec<Operation> = gone.iter().filter_map(relink).collect();
    operations.dedup_by(|a, b| a.file().parent() == b.file().parent());

    let rest = gone.into_iter().filter(|place| operations.iter().all(|it| *it.file() != **place)).collect();
    operations
        .extend(with_emptied_folders(workspace, rest).into_iter().map(|file| Operation::Remove { file }));
    operations
}

/// Git keeps no empty folder, so a teammate would not have it either.
fn with_emptied_folders(workspace: &Workspace, mut gone: Vec<WorkspacePathBuf>) -> Vec<WorkspacePathBuf> {
    let disk = workspace.disk();
    let mut next = 0;

    while let Some(folder) = gone.get(next).map(|place| place.parent().to_owned()) {
        let goes = |path: &WorkspacePath| gone.iter().any(|place| path.is_within(place));
        let entries = disk.files().entries(&disk.root().join(&folder));
        let is_emptied =
            entries.is_ok_and(|all| all.iter().all(|(name, _)| goes(&folder.child(&name.to_string_lossy()))));

        if is_emptied && !folder.is_empty() && workspace.links_into(&folder).all(goes) {
            gone.push(folder);
        }
        next += 1;
    }
    outermost(gone)
}

fn spot(disk: &Disk, place: &WorkspacePath) -> Option<WorkspacePathBuf> {
    Some(disk.real_path(place.parent())?.child(place.file_name()))
}

fn outermost(mut paths: Vec<WorkspacePathBuf>) -> Vec<WorkspacePathBuf> {
    paths.sort();
    paths.dedup();
    paths.iter().filter(|path| paths.iter().all(|it| it == *path || !path.is_within(it))).cloned().collect()
}

/// How many folders two paths have in common.
pub fn nearness(one: &WorkspacePath, other: &WorkspacePath) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
}
