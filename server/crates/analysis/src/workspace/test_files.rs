//! The files in folders of tests. Discovery passes over them, but their paths must follow a move.

use super::Workspace;
use crate::disk::EntryKind;
use crate::disk::folders::{is_for_tests, is_skipped};
use syntax::text::WorkspacePathBuf;

impl Workspace {
    /// Without their fixtures, which describe other trees, or what git ignores.
    pub fn test_files(&self) -> Vec<WorkspacePathBuf> {
        let (disk, mut files) = (self.disk(), Vec::new());
        let mut folders: Vec<WorkspacePathBuf> = self.test_folders.iter().cloned().collect();

        while let Some(folder) = folders.pop() {
            for (name, kind) in disk.files().entries(&self.root().join(&folder)).unwrap_or_default() {
                let Some(path) = name.to_str().map(|name| folder.child(name)) else { continue };
                match kind {
                    _ if self.index.settings.scope.exclude.matches(&path) => {}
                    _ if disk.ignores().is_ignored(&path, kind == EntryKind::Folder) => {}
                    EntryKind::Folder if is_for_tests(&path) || !is_skipped(&path) => folders.push(path),
                    EntryKind::File => files.push(path),
                    _ => {}
                }
            }
        }
        files
    }
}
