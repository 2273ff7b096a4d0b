//! The file that a request is about.

use std::sync::Arc;

use lsp_types::{Position, Range, Url};

use super::convert;
use super::projects::Project;
use super::server::Server;
use analysis::index::FileId;
use analysis::index::document::Document;
use syntax::parse::tree::BlockTree;
use syntax::text::lines::{Source, Unit};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};
use system::root;

pub struct At<'a> {
    pub project: &'a Project,
    pub file: WorkspacePathBuf,
    pub source: Arc<Source>,
    unit: Unit,
}

impl Server {
    /// Any file of a project, even one such as a manifest that the index does not read.
    pub(super) fn at(&self, uri: &Url) -> Option<At<'_>> {
        let (project, file) = match self.locate(uri) {
            Some((project, mut names)) => (project, names.swap_remove(0)),
            None => self.owner_of(uri)?,
        };
        Some(At { source: project.workspace.source(&file)?, project, file, unit: self.client.unit })
    }

    /// The innermost project whose root holds a path, which need not exist.
    pub(super) fn owner_of(&self, uri: &Url) -> Option<(&Project, WorkspacePathBuf)> {
        let real = root::resolve(&convert::path(uri)?);
        let holders = self.projects.iter().filter_map(|project| {
            Some((project, WorkspacePath::from_root(project.workspace.root(), &real)?))
        });
        holders.min_by_key(|(_, file)| file.len())
    }

    /// Runs `read` on the open buffer's block tree, brought up to date; for a closed file, on a fresh one.
    pub(super) fn with_tree<T>(&self, at: &At, read: impl FnOnce(&BlockTree) -> T) -> T {
        let real = at.project.real_path(&at.file);
        let fresh = std::cell::RefCell::default();
        let mut tree = self
            .buffers
            .of(&real)
            .max_by_key(|buffer| buffer.edited_at)
            .map_or(&fresh, |buffer| &buffer.tree)
            .borrow_mut();

        let is_too_deep = at.document().is_some_and(|(_, document)| document.facts.limit.is_some());
        if at.file.to_ascii_lowercase().ends_with(".md") && !is_too_deep {
            tree.refresh(&at.source.text);
        }
        read(&tree)
    }
}

impl<'a> At<'a> {
    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn document(&self) -> Option<(FileId, &'a Document)> {
        let index = self.project.workspace.index();
        index.id(&self.file).and_then(|id| Some((id, index.document(id)?)))
    }

    pub fn offset(&self, position: Position) -> usize {
        convert::offset(&self.source, position, self.unit)
    }

    pub fn range(&self, span: Span) -> Range {
        convert::range(&self.source, span, self.unit)
    }
}
