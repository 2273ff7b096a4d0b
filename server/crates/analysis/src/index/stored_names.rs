//! How a path is spelled on disk. Systems differ in which spellings open a file, and findings should not.

use std::borrow::Cow;

use super::View;
use super::key::Topic;
use super::view::MAX_PROBE_DEPTH;
use crate::disk::Presence;
use syntax::text::{WorkspacePath, WorkspacePathBuf, accents};

impl View<'_> {
    /// The path with each name's accents composed or decomposed as they are on disk.
    pub fn as_stored<'p>(&self, written: &'p WorkspacePath) -> Cow<'p, WorkspacePath> {
        let is_too_deep = || written.matches('/').count() > MAX_PROBE_DEPTH;
        if written.is_ascii() || self.index.files.contains(written) || is_too_deep() {
            return Cow::Borrowed(written);
        }

        written.ancestors().for_each(|above| self.read(Topic::Path, above));
        let step = |folder: WorkspacePathBuf, name: &str| {
            let spellings: Vec<_> = accents::spellings(name).iter().map(|name| folder.child(name)).collect();
            let choices = || spellings.iter().filter(|_| spellings.len() > 1);

            // On macOS every spelling is on disk, so the listing has the first word.
            let listed = choices().find(|path| self.has_files_at(path));
            let is_there = |path: &&WorkspacePathBuf| {
                matches!(self.index.disk.probe(path), Presence::File | Presence::Folder)
            };
            listed.or_else(|| choices().find(is_there)).unwrap_or(&spellings[0]).clone()
        };
        Cow::Owned(written.split('/').fold(WorkspacePathBuf::default(), step))
    }

    /// Whether a path opens only because this file system ignores case.
    pub(super) fn is_in_other_case(&self, file: &WorkspacePath) -> bool {
        let first_unlisted = file.ancestors().take_while(|above| !self.has_files_at(above)).last();
        first_unlisted.is_some_and(|path| self.index.disk.is_in_other_case(path))
    }

    fn has_files_at(&self, path: &WorkspacePath) -> bool {
        path.is_empty() || self.index.files_within(path).next().is_some()
    }
}
