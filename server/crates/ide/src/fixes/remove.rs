//! Removes a skill, a subagent or a command as one edit. Its *heir*, if it has one, gets what led to it.

mod cases;
mod entries;
mod extent;
mod heir;
mod json;
mod preview;
mod records;
mod referrers;

use super::edit::Operation;
use super::{baseline, rename};
use analysis::index::entities::EntityKind;
use analysis::index::{FileId, View};
use analysis::workspace::Workspace;
use analysis::workspace::known::Known;
use extent::Party;
use syntax::text::WorkspacePathBuf;

#[derive(Debug, thiserror::Error)]
pub enum RemoveError {
    #[error("it cannot take its own place, and its copies and links go with it")]
    Itself,
    #[error("a {1} cannot take the place of a {0}")]
    OtherKind(&'static str, &'static str),
    #[error("its folder is the whole workspace")]
    Root,
    #[error("`{0}` is outside the workspace")]
    Outside(WorkspacePathBuf),
    #[error("its folder also holds `{0}`. Move or remove that first")]
    Holds(WorkspacePathBuf),
    #[error("the link `{0}` leads to one of its files. Replace or remove that link first")]
    Linked(WorkspacePathBuf),
    #[error("`{0}` cannot be read")]
    Unreadable(WorkspacePathBuf),
}

pub struct Removal {
    pub operations: Vec<Operation>,
    /// The mentions that only their author can reword: `path:line` afterwards, and the words there.
    pub left: Vec<(String, String)>,
    /// The tree as it will be.
    pub after: Workspace,
    /// The present findings, as `after` knows them.
    pub known: Known,
}

pub fn plan(workspace: &Workspace, id: FileId, heir: Option<FileId>) -> Result<Removal, RemoveError> {
    let view = workspace.view();
    heir.map_or(Ok(()), |heir| require_fit(&view, id, heir))?;

    let (old, heir) = (Party::of(workspace, id), heir.map(|heir| Party::of(workspace, heir)));
    let heir = heir.as_ref();
    let gone = extent::of(workspace, &old)?;

    let (mut operations, left) = referrers::edits(workspace, &old, heir, &gone);
    operations.extend(records::settings(workspace, &old, heir));
    operations.extend(records::locks(workspace, &old));
    if let Some(heir) = heir {
        cases::hand_over(workspace, &old, heir, &mut operations)?;
    }
    operations.extend(extent::operations(workspace, gone, heir));

    let after = preview::of(workspace, &operations);
    let known = baseline::after_edits(workspace, Known::of(workspace), &operations);
    operations.extend(baseline::pruned(workspace, &after, &operations));
    operations.sort();

    Ok(Removal { left: rename::places(&after, &left, &[]), operations, after, known })
}

/// Whether `heir` could be called wherever `id` is now.
pub fn require_fit(view: &View, id: FileId, heir: FileId) -> Result<(), RemoveError> {
    let kinds = [id, heir].map(|id| view.entities().of(id).map(|entity| entity.kind));
    let [old, new] = kinds.map(|kind| kind.map_or("skill", |kind| kind.noun()));

    match kinds {
        _ if crate::mentions::copies_of(view, id).contains(&heir) => Err(RemoveError::Itself),
        // A skill is a slash command too.
        [Some(EntityKind::Command), None] => Ok(()),
        [ours, theirs] if ours == theirs => Ok(()),
        _ => Err(RemoveError::OtherKind(old, new)),
    }
}
