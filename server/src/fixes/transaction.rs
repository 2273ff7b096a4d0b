//! Creates files and edits others as one step: if any part fails, the parts before it are undone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::bulk::Change;
use super::edit::{Operation, edited};
use super::write::write;
use crate::disk::Disk;
use crate::text::path;
use crate::workspace::Workspace;

pub struct NewFile {
    /// Relative to the root.
    pub path: String,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

enum Undo {
    RemoveFolder(PathBuf),
    RemoveFile(PathBuf),
    Restore(String, Change),
}

/// `edits` may create files too. The text that the others were made for must be what `workspace` and
/// the disk still hold, so they must not have been applied to its buffers.
pub fn apply(workspace: &Workspace, files: &[NewFile], edits: &[Operation]) -> Result<(), String> {
    let mut done = Vec::new();
    let Err(cause) = attempt(workspace, files, edits, &mut done) else { return Ok(()) };
    let disk = &workspace.index().disk;
    let left: Vec<String> = done.into_iter().rev().filter_map(|step| step.run(disk).err()).collect();
    if left.is_empty() {
        return Err(format!("{cause}; nothing was written"));
    }
    Err(format!("{cause}; could not undo the change to {}", left.join(", ")))
}

fn attempt(
    workspace: &Workspace,
    files: &[NewFile],
    edits: &[Operation],
    done: &mut Vec<Undo>,
) -> Result<(), String> {
    let disk = &workspace.index().disk;
    let mut new: Vec<_> =
        files.iter().map(|file| (file.path.as_str(), file.bytes.as_slice(), file.is_executable)).collect();
    let mut changed = BTreeSet::new();
    for operation in edits {
        match operation {
            Operation::Create { file, text } => new.push((file, text.as_bytes(), false)),
            Operation::Edit { file, .. } => _ = changed.insert(file.as_str()),
            Operation::Reencode { file } | Operation::Move { file, .. } => {
                return Err(format!("{file} cannot be moved or converted along with new files"));
            }
        }
    }
    // By real path, so that a file with two names is changed once.
    let mut changes = BTreeMap::new();
    for file in changed {
        let real = disk.real_path(file).ok_or_else(|| format!("{file} is outside the workspace"))?;
        let source = workspace.source(file).ok_or_else(|| format!("{file} cannot be read"))?;
        let after = edited(file, &source.text, edits);
        changes.insert(real, Change { before: source.text.clone(), after, as_utf8: false, moved_to: None });
    }
    for (file, bytes, is_executable) in new {
        let is_plain = !file.split('/').any(|part| ["", ".", ".."].contains(&part));
        let folder = disk.real_path(path::parent(file)).filter(|_| is_plain);
        let folder = folder.ok_or_else(|| format!("{file} is outside the workspace"))?;
        let real = disk.root().join(folder).join(path::file_name(file));
        create(&real, bytes, is_executable, done).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => format!("{file} exists, or something is in its way"),
            _ => format!("{file} cannot be written ({error})"),
        })?;
    }
    for (file, change) in changes {
        write(disk, &file, &change).map_err(|cause| format!("{file} cannot be changed: {cause}"))?;
        let back = Change { before: change.after.into(), after: change.before.to_string(), ..change };
        done.push(Undo::Restore(file, back));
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
    /// The error is the path that stays changed.
    fn run(self, disk: &Disk) -> Result<(), String> {
        match self {
            Undo::RemoveFolder(folder) => fs::remove_dir(&folder).map_err(|_| folder.display().to_string()),
            Undo::RemoveFile(file) => fs::remove_file(&file).map_err(|_| file.display().to_string()),
            Undo::Restore(file, change) => write(disk, &file, &change).map_err(|_| file),
        }
    }
}
