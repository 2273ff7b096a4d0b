//! Creates files and edits others as one step: if any part fails, the parts before it are undone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{SaveError, rename, write};
use analysis::disk::Disk;
use analysis::workspace::Workspace;
use ide::fixes::bulk::Change;
use ide::fixes::edit::{NewFile, Operation, edited};
use syntax::text::WorkspacePathBuf;

#[derive(Debug, thiserror::Error)]
pub enum TransactionError {
    #[error("{0}; nothing was written")]
    Undone(StepError),
    #[error("{}; could not undo the change to {}", .0, .1.join(", "))]
    HalfDone(StepError, Vec<String>),
}

#[derive(Debug, thiserror::Error)]
pub enum StepError {
    #[error("{0} cannot be converted along with new files")]
    Unsupported(String),
    #[error("{0} is outside the workspace")]
    Outside(String),
    #[error("{0} cannot be read")]
    Unreadable(String),
    #[error("{0} exists, or something is in its way")]
    Taken(String),
    #[error("{0} cannot be written ({1})")]
    Unwritable(String, io::Error),
    #[error("{0} cannot be changed: {1}")]
    Unchanged(String, SaveError),
}

enum Undo {
    RemoveFolder(PathBuf),
    RemoveFile(PathBuf),
    Restore(WorkspacePathBuf, Change),
    MoveBack(PathBuf, PathBuf),
}

/// `edits` may create files too. The text that the others were made for must be what `workspace` and
/// the disk still hold, so they must not have been applied to its buffers.
pub fn apply(workspace: &Workspace, files: &[NewFile], edits: &[Operation]) -> Result<(), TransactionError> {
    let mut done = Vec::new();
    let Err(cause) = attempt(workspace, files, edits, &mut done) else { return Ok(()) };

    let disk = workspace.disk();
    let left: Vec<String> = done.into_iter().rev().filter_map(|step| step.run(disk)).collect();
    Err(if left.is_empty() {
        TransactionError::Undone(cause)
    } else {
        TransactionError::HalfDone(cause, left)
    })
}

fn attempt(
    workspace: &Workspace,
    files: &[NewFile],
    edits: &[Operation],
    done: &mut Vec<Undo>,
) -> Result<(), StepError> {
    let disk = workspace.disk();
    let mut new: Vec<_> =
        files.iter().map(|file| (&*file.path, file.bytes.as_slice(), file.is_executable)).collect();
    let (mut changed, mut moves) = (BTreeSet::new(), Vec::new());

    for operation in edits {
        match operation {
            Operation::Create { file, text } => new.push((file, text.as_bytes(), false)),
            Operation::Edit { file, .. } => _ = changed.insert(&**file),
            Operation::Move { file, to } => moves.push((disk.root().join(file), disk.root().join(to), file)),
            Operation::Convert { file, .. } => {
                return Err(StepError::Unsupported(file.to_string()));
            }
        }
    }

    // By real path, so that a file with two names is changed once.
    let mut changes = BTreeMap::new();
    for file in changed {
        let real = disk.real_path(file).ok_or_else(|| StepError::Outside(file.to_string()))?;
        let source = workspace.source(file).ok_or_else(|| StepError::Unreadable(file.to_string()))?;
        let after = edited(file, &source.text, edits);
        changes.insert(real, Change::new(source.text.clone(), after));
    }

    for (file, bytes, is_executable) in new {
        let is_plain = !file.split('/').any(|part| ["", ".", ".."].contains(&part));
        let folder = disk.real_path(file.parent()).filter(|_| is_plain);
        let folder = folder.ok_or_else(|| StepError::Outside(file.to_string()))?;
        let real = disk.root().join(folder).join(file.file_name());
        create(&real, bytes, is_executable, done).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => StepError::Taken(file.to_string()),
            _ => StepError::Unwritable(file.to_string(), error),
        })?;
    }

    for (file, change) in changes {
        write(disk, &file, &change).map_err(|cause| StepError::Unchanged(file.to_string(), cause))?;
        let back = Change { before: change.after.into(), after: change.before.to_string(), ..change };
        done.push(Undo::Restore(file, back));
    }

    for (from, to, file) in moves {
        rename(&from, to.clone()).map_err(|cause| StepError::Unchanged(file.to_string(), cause))?;
        done.push(Undo::MoveBack(to, from));
    }
    Ok(())
}

fn create(file: &Path, bytes: &[u8], is_executable: bool, done: &mut Vec<Undo>) -> io::Result<()> {
    let missing: Vec<&Path> = file.ancestors().skip(1).take_while(|folder| !folder.is_dir()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        done.push(Undo::RemoveFolder(folder.into()));
    }

    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_executable { 0o777 } else { 0o666 });

    #[cfg(not(unix))]
    let _ = is_executable;
    let mut created = options.write(true).create_new(true).open(file)?;
    done.push(Undo::RemoveFile(file.into()));
    created.write_all(bytes)
}

impl Undo {
    /// Returns the path that stays changed, if it fails.
    fn run(self, disk: &Disk) -> Option<String> {
        match self {
            Undo::RemoveFolder(folder) => {
                fs::remove_dir(&folder).is_err().then(|| folder.display().to_string())
            }
            Undo::RemoveFile(file) => fs::remove_file(&file).is_err().then(|| file.display().to_string()),
            Undo::MoveBack(from, to) => fs::rename(&from, to).is_err().then(|| from.display().to_string()),
            Undo::Restore(file, change) => write(disk, &file, &change).is_err().then(|| file.to_string()),
        }
    }
}
