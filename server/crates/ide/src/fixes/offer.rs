//! A fix that can be named at once. The search of the whole tree that it may need waits until it is chosen.

use rayon::prelude::*;

use super::relocate::{self, Move};
use super::rename::RenameError;
use super::{Fix, Safety, copies, rename, route};
use crate::mentions::ByTarget;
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
        let mentions = self.dropped_name().map(|name| ByTarget::search(workspace, &[name]));
        self.build_with(workspace, mentions.as_ref())
    }

    /// [`Offer::build`] for each, with one search of the tree for all the names that they drop.
    pub(super) fn build_all(workspace: &Workspace, offers: Vec<Offer>) -> Vec<Fix> {
        let names = Vec::from_iter(offers.iter().filter_map(Offer::dropped_name));
        let mentions = (!names.is_empty()).then(|| ByTarget::search(workspace, &names));
        offers
            .into_par_iter()
            .filter_map(|offer| offer.build_with(workspace, mentions.as_ref()).ok())
            .collect()
    }

    /// The files that it moves, if that is all it does.
    pub(super) fn moves(&self) -> Option<&[Move]> {
        if let Some(Rest::Moves(moves)) = &self.rest { Some(moves) } else { None }
    }

    fn dropped_name(&self) -> Option<&str> {
        if let Some(Rest::DropName(_, name)) = &self.rest { Some(name) } else { None }
    }

    fn build_with(self, workspace: &Workspace, mentions: Option<&ByTarget>) -> Result<Fix, RenameError> {
        let operations = match self.rest {
            None => return Ok(self.fix),
            Some(Rest::Rename(id, new)) => rename::plan(workspace, id, &new)?,
            Some(Rest::DropName(id, old)) => {
                let view = workspace.view();
                let found = mentions.map_or(Vec::new(), |all| all.of(&view, id));
                rename::spread(
                    workspace,
                    rename::name_edits_among(workspace, found, &[&old], view.label(id)),
                )?
            }
            Some(Rest::Moves(moves)) => {
                rename::in_every_copy(workspace, relocate::with_paths(workspace, moves, Vec::new())?)?
            }
            Some(Rest::NewResolver(catalog)) => vec![route::new_resolver(workspace, &catalog)],
        };
        Ok(Fix { operations, ..self.fix })
    }
}
