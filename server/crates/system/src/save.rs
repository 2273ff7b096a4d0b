//! The one way in which a command changes a tree: under a lock, and all of a plan or none of it.
//!
//! Every new text is first written to a folder of its own. A journal then lists the renames that put the
//! texts in place. An error undoes the renames, and after a kill the next command that writes finishes them.

mod folder;
mod interrupts;
mod journal;
mod lock;
mod pending;
mod staging;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use analysis::disk::{Disk, ReadError};
use analysis::workspace::Workspace;
use folder::PendingFolder;
use ide::fixes::bulk::Change;
use ide::fixes::edit::{NewFile, Operation, edited};
use interrupts::Interrupts;
use pending::Pending;
use staging::Staging;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

pub use analysis::workspace::PENDING_FOLDER;
pub use pending::{Recovery, is_pending, notice, notice_now};

/// The right to change a tree. Take it before reading the tree, so that a plan is never made for old text.
pub struct Writer {
    disk: Disk,
    _lock: lock::Lock,
    /// What it first did about the changes of a command that was killed.
    pub recovery: Option<Recovery>,
}

/// A change to a whole file, which need not be text. `None` stands for no file.
#[derive(Clone)]
pub struct Swap {
    pub path: WorkspacePathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<NewFile>,
}

/// What the user wants done with the changes of a command that was killed.
#[derive(Clone, Copy)]
pub enum Remedy {
    Finish,
    Undo,
}

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{0} cannot be changed: {1}; nothing was written")]
    Refused(String, Cause),
    #[error("interrupted; nothing was written")]
    Interrupted,
    #[error(
        "{0} cannot be changed: {1}. The changes before it could not all be undone; run `skillsight recover` to finish them, or add `--undo`"
    )]
    HalfDone(String, Cause),
    #[error(
        "a command that was killed left changes that cannot be finished, because of {0}: {1}. Run `skillsight recover --undo` to undo them"
    )]
    Unfinished(String, Cause),
    #[error("{0} cannot be put back: {1}. Correct that, and run `skillsight recover --undo` again")]
    NotUndone(String, Cause),
    #[error(
        "`{PENDING_FOLDER}` holds a journal that was not written in this place, or that this release cannot read. Take what you need from that folder, and remove it"
    )]
    UnknownJournal,
}

/// Each message completes "… cannot be changed: …".
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("it is outside the workspace")]
    Outside,
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("it has changed since it was read")]
    Changed,
    #[error("some of its bytes are not valid in its encoding, and would be lost")]
    InvalidText,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it has other hard links, which replacing it would part from it")]
    HardLinked,
    #[error("it exists, or something is in its way")]
    Taken,
    #[error("it was written since, and names something that would move or go")]
    NewReferrer,
    #[error("it cannot be written ({0})")]
    Unwritable(#[from] io::Error),
}

/// A file, and what stands in the way of changing it.
type Failure = (String, Cause);

impl Writer {
    /// Waits for any other writer, calling `on_wait` first if there is one. Then settles what a killed one left.
    pub fn wait_for(root: &Path, on_wait: impl FnOnce()) -> Result<Writer, WriteError> {
        let (_lock, disk) = (lock::Lock::take(root, on_wait), crate::disk(root.into()));

        Ok(Writer { recovery: take_up(root, Pending::settle)?, disk, _lock })
    }

    /// `operations` may create files too. The text that they were made for must be what `workspace` and the
    /// disk still hold, so they must not have been applied to its buffers.
    pub fn apply(
        &self,
        workspace: &Workspace,
        files: &[NewFile],
        operations: &[Operation],
    ) -> Result<(), WriteError> {
        self.transact(|staging| stage_operations(staging, workspace, files, operations))
    }

    /// [`Writer::apply`], with whole files changed in the same transaction.
    pub fn apply_with(
        &self,
        workspace: &Workspace,
        files: &[NewFile],
        operations: &[Operation],
        swaps: &[&Swap],
    ) -> Result<(), WriteError> {
        self.transact(|staging| {
            stage_operations(staging, workspace, files, operations)?;
            swaps.iter().try_for_each(|swap| staging.swap(swap))
        })?;

        // A folder goes with its last file. Any other refuses to.
        for swap in swaps.iter().filter(|swap| swap.after.is_none()) {
            let mut folders = swap.path.ancestors().skip(1);
            _ = folders.try_for_each(|folder| std::fs::remove_dir(self.disk.root().join(folder)));
        }
        Ok(())
    }

    pub fn save(&self, changes: &BTreeMap<WorkspacePathBuf, Change>) -> Result<(), WriteError> {
        self.transact(|staging| {
            changes.iter().try_for_each(|(file, change)| staging.replace(file, change))?;
            changes.iter().try_for_each(|(file, change)| {
                change.moved_to.iter().try_for_each(|to| staging.relocate(file, to))
            })
        })
    }

    fn transact(&self, stage: impl FnOnce(&mut Staging) -> Result<(), Failure>) -> Result<(), WriteError> {
        let interrupts = Interrupts::hold();
        let mut staging = Staging::new(&self.disk);

        let staged = stage(&mut staging);
        let mut journal = staging.into_journal();
        let outcome = match staged {
            Err((file, cause)) => Err(WriteError::Refused(file, cause)),
            Ok(()) if interrupts.came() => Err(WriteError::Interrupted),
            Ok(()) => journal.commit(),
        };

        if !matches!(outcome, Err(WriteError::HalfDone(..))) {
            journal.folder.clear();
        }
        outcome
    }
}

/// `None` if nothing was pending. Like a writer, it waits for any other.
pub fn recover(root: &Path, remedy: Remedy, on_wait: impl FnOnce()) -> Result<Option<Recovery>, WriteError> {
    let _lock = lock::Lock::take(root, on_wait);
    match remedy {
        Remedy::Finish => take_up(root, Pending::finish),
        Remedy::Undo => take_up(root, Pending::undo),
    }
}

fn take_up(
    root: &Path,
    remedy: fn(Pending) -> Result<Recovery, WriteError>,
) -> Result<Option<Recovery>, WriteError> {
    let _held = Interrupts::hold();
    let Some(pending) = Pending::open(root)? else {
        PendingFolder::of(root).clear();
        return Ok(None);
    };
    remedy(pending).map(Some)
}

fn stage_operations(
    staging: &mut Staging,
    workspace: &Workspace,
    files: &[NewFile],
    operations: &[Operation],
) -> Result<(), Failure> {
    for file in files {
        staging.create(&file.path, &file.bytes, file.is_executable)?;
    }

    // By real path, so that a file with two names is changed once.
    let mut changes: BTreeMap<PathBuf, (&WorkspacePath, Change)> = BTreeMap::new();
    for operation in operations {
        let file = operation.file();
        match operation {
            Operation::Create { text, .. } => staging.create(file, text.as_bytes(), false)?,
            Operation::Edit { .. } | Operation::Convert { .. } => {
                let real = workspace.disk().resolve(file);
                if !changes.contains_key(&real) {
                    let before = workspace
                        .source(file)
                        .ok_or_else(|| (file.to_string(), Cause::Changed))?
                        .text
                        .clone();
                    let after = edited(file, &before, operations);
                    changes.insert(real.clone(), (file, Change::new(before, after)));
                }

                if let (Operation::Convert { to, .. }, Some((_, change))) =
                    (operation, changes.get_mut(&real))
                {
                    change.convert(*to);
                }
            }
            Operation::Move { .. } | Operation::Relink { .. } | Operation::Remove { .. } => {}
        }
    }
    changes.values().try_for_each(|(file, change)| staging.replace(file, change))?;

    // Links go first, while each is still where the plan saw it.
    for operation in operations {
        if let Operation::Relink { file, to, target } = operation {
            staging.relink(file, to, target)?;
        }
    }
    for operation in operations {
        match operation {
            Operation::Move { file, to } => staging.relocate(file, to)?,
            Operation::Remove { file } => staging.remove(file)?,
            _ => {}
        }
    }
    Ok(())
}
