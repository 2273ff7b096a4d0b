//! A fix that can be named at once. The search of the whole tree that it may need waits until it is chosen.

use super::relocate::{self, Move};
use super::rename::RenameError;
use super::{Fix, Safety, copies, rename, route};
use analysis::index::FileId;
use analysis::workspace::Workspace;
use syntax::text::WorkspacePathBuf;

pub struct Offer {
    /// Without the operations that `rest` will bring.
    fix: Fix,
    rest: Option<Rest>,
}

pub(super) enum Rest {
    /// Rewrite each mention of a skill by this name as its folder's name.
    DropName(FileId, Box<str>),
    Rename(FileId, String),
    /// Make these moves, and keep all paths right.
    Moves(Vec<Move>),
    NewResolver(WorkspacePathBuf),
}

impl From<Fix> for Offer {
    fn from(fix: Fix) -> Offer {
        Offer { fix, rest: None }
    }
}

impl Offer {
    pub(super) fn later(title: impl Into<String>, safety: Safety, rest: Rest) -> Offer {
        Offer { fix: Fix::new(title, safety, Vec::new()), rest: Some(rest) }
    }

    pub fn title(&self) -> &str {
        &self.fix.title
    }

    pub fn safety(&self) -> Safety {
        self.fix.safety
    }

    /// Whether building it costs nothing more.
    pub fn is_ready(&self) -> bool {
        self.rest.is_none()
    }

    /// Makes what is ready reach every copy. `None` if a file cannot be written.
    pub(super) fn spread(mut self, workspace: &Workspace) -> Option<Offer> {
        self.fix.operations = copies::spread(workspace, self.fix.operations)?;
        Some(self)
    }

    /// `None` if the search finds a file that would have to change and cannot.
    pub fn build(self, workspace: &Workspace) -> Option<Fix> {
        self.try_build(workspace).ok()
    }

    /// [`Offer::build`], with the cause of a refusal.
    pub fn try_build(self, workspace: &Workspace) -> Result<Fix, RenameError> {
        let operations = match self.rest {
            None => return Ok(self.fix),
            Some(Rest::Rename(id, new)) => rename::plan(workspace, id, &new)?,
            Some(Rest::DropName(id, old)) => rename::spread(
                workspace,
                rename::name_edits(workspace, id, &[&old], workspace.view().label(id)),
            )?,
            Some(Rest::Moves(moves)) => {
                rename::in_every_copy(workspace, relocate::with_paths(workspace, moves, Vec::new())?)?
            }
            Some(Rest::NewResolver(catalog)) => vec![route::new_resolver(workspace, &catalog)],
        };
        Ok(Fix { operations, ..self.fix })
    }
}
