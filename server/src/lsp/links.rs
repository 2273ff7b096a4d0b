//! Keeps symbolic links and the index in step with a rename that the editor carries out, and may later undo.

use std::path::{Path, PathBuf};

use lsp_types::MessageType;

use super::projects::Project;
use super::server::Server;
use ide::fixes::edit::Operation;
use syntax::text::WorkspacePath;
use system::save::WriteError;

/// The links of one rename that was handed to the editor.
pub struct RenamedLinks {
    root: PathBuf,
    /// The skill's folder as the links have it now, and as they would have it after `next`.
    folders: (PathBuf, PathBuf),
    next: Vec<Operation>,
    /// What would undo `next`.
    back: Vec<Operation>,
    has_happened: bool,
}

impl Server {
    pub(super) fn expect_relinks(&self, project: &Project, operations: &[Operation]) {
        let (root, files) = (project.workspace.root(), project.workspace.disk().files());
        let next: Vec<Operation> =
            operations.iter().filter(|it| matches!(it, Operation::Relink { .. })).cloned().collect();

        let folders = operations.iter().find_map(|operation| match operation {
            Operation::Move { file, to } => Some((root.join(file), root.join(to))),
            _ => None,
        });
        let Some(folders) = folders else { return };

        // A link inside a folder that moves is carried along by the editor, and so is already at its new place.
        let carried = |link: &WorkspacePath, place: &WorkspacePath| place.parent().child(link.file_name());
        let (mut forth, mut back) = (Vec::new(), Vec::new());
        for operation in next {
            let Operation::Relink { file, to, target } = operation else { continue };
            let Ok(old_target) = files.read_link(&root.join(&file)) else { continue };

            back.push(Operation::Relink { file: carried(&to, &file), to: file.clone(), target: old_target });
            forth.push(Operation::Relink { file: carried(&file, &to), to, target });
        }

        let mut renames = self.renamed_links.borrow_mut();
        renames.retain(|earlier| earlier.folders != folders);
        renames.push(RenamedLinks { root: root.into(), folders, next: forth, back, has_happened: false });
    }

    /// An editor may keep a file open at the path that a rename has left, where it would count as a skill.
    pub(super) fn is_left_behind(&self, real: &Path) -> bool {
        let has_left =
            |(now, other): &(PathBuf, PathBuf)| real.starts_with(other) && !other.exists() && now.exists();
        self.renamed_links.borrow().iter().any(|rename| rename.has_happened && has_left(&rename.folders))
    }

    /// Returns the folders that have moved, and the links that it has changed.
    pub(super) fn follow_renames(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();

        self.renamed_links.borrow_mut().retain_mut(|rename| {
            if rename.folders.0.exists() || !rename.folders.1.exists() {
                return true;
            }

            let outcome = self.relink(rename);
            if let Err(error) = &outcome {
                self.peer.show(
                    MessageType::WARNING,
                    &format!("The links to the renamed skill were not updated: {error}"),
                );
            }

            changed.extend(rename.next.iter().chain(&rename.back).map(|link| rename.root.join(link.file())));
            changed.extend([rename.folders.0.clone(), rename.folders.1.clone()]);
            rename.has_happened = true;
            std::mem::swap(&mut rename.next, &mut rename.back);
            std::mem::swap(&mut rename.folders.0, &mut rename.folders.1);
            outcome.is_ok()
        });

        let open = self.buffers.all().map(|buffer| buffer.real.clone());
        self.edited.extend(open.filter(|real| changed.iter().any(|folder| real.starts_with(folder))));
        changed
    }

    fn relink(&self, rename: &RenamedLinks) -> Result<(), WriteError> {
        let Some(project) = self.projects.iter().find(|project| project.workspace.root() == rename.root)
        else {
            return Ok(());
        };
        if rename.next.is_empty() {
            return Ok(());
        }
        self.writer(&rename.root)?.apply(&project.workspace, &[], &rename.next)
    }
}
