//! Saves a changed file: whole or not at all, in its own encoding, and only if it is still what was read.

pub mod transaction;

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::system::atomic::{self, Access};
use crate::system::read_bytes;
use analysis::disk::{Disk, ReadError};
use ide::fixes::bulk::Change;
use ide::fixes::edit::Conversion;
use syntax::text::WorkspacePath;
use syntax::text::decode::{Encoding, decode, encode};

/// Each message completes "was left as it is: …".
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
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
    #[error("{} exists", .0.display())]
    Taken(PathBuf),
    #[error("it cannot be written ({0})")]
    Unwritable(io::Error),
}

pub fn write(disk: &Disk, file: &WorkspacePath, change: &Change) -> Result<(), SaveError> {
    let real = disk.root().join(disk.real_path(file).ok_or(SaveError::Outside)?);
    let old = read_bytes(&real)?;
    let (_, encoding) =
        decode(&old).filter(|(text, _)| **text == *change.before).ok_or(SaveError::Changed)?;

    let as_utf8 = change.conversions.contains(&Conversion::Utf8);
    let encoding = if as_utf8 && encoding != Encoding::Invalid { Encoding::Utf8 } else { encoding };
    if as_utf8 || *change.before != change.after {
        overwrite(&real, &encode(&change.after, encoding).ok_or(SaveError::InvalidText)?)?;
    }

    if change.conversions.contains(&Conversion::Executable) {
        make_executable(&real).map_err(SaveError::Unwritable)?;
    }

    change.moved_to.as_ref().map_or(Ok(()), |to| rename(&disk.root().join(file), disk.root().join(to)))
}

fn overwrite(real: &Path, bytes: &[u8]) -> Result<(), SaveError> {
    let before = fs::metadata(real).map_err(SaveError::Unwritable)?;
    if before.permissions().readonly() {
        return Err(SaveError::ReadOnly);
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&before) > 1 {
        return Err(SaveError::HardLinked);
    }

    atomic::replace(real, bytes, Access::Usual).map_err(SaveError::Unwritable)
}

/// For whoever may read it.
fn make_executable(real: &Path) -> io::Result<()> {
    let mut permissions = fs::metadata(real)?.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2);
    }
    fs::set_permissions(real, permissions)
}

fn rename(from: &Path, to: PathBuf) -> Result<(), SaveError> {
    // By the listing, since where case is ignored the new name seems to exist already.
    let mut neighbours =
        to.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    if neighbours.any(|entry| entry.path() == to) {
        return Err(SaveError::Taken(to));
    }

    to.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::rename(from, &to))
        .map_err(SaveError::Unwritable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Folder;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left() {
        let tree = Folder::new("-- a.md --\nnewer");
        let change = Change::new("older\n".into(), "fixed\n".into());

        assert!(matches!(write(&tree.disk(), WorkspacePath::new("a.md"), &change), Err(SaveError::Changed)));
        assert_eq!(tree.read("a.md"), "newer\n");
    }

    #[test]
    fn a_file_that_is_not_valid_text_is_never_rewritten() {
        let tree = Folder::new("");
        tree.write("a.md", b"mar\xe9e");

        for conversions in [[].into(), [Conversion::Utf8].into()] {
            let change = Change { conversions, ..Change::new("mar\u{fffd}e".into(), "tide".into()) };
            assert!(matches!(
                write(&tree.disk(), WorkspacePath::new("a.md"), &change),
                Err(SaveError::InvalidText)
            ));
        }
        assert_eq!(fs::read(tree.root.join("a.md")).unwrap(), b"mar\xe9e");
    }
}
