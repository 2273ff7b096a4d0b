//! Saves a fixed file: whole or not at all, and only if it is still what was read.

use std::fs;
use std::io::Write;

use super::bulk::Change;
use crate::disk::{Disk, read_bytes};
use crate::text::decode::{Encoding, decode, encode};

/// The error completes "was left as it is: …".
pub fn write(disk: &Disk, file: &str, change: &Change) -> Result<(), String> {
    let real = disk.root().join(disk.real_path(file).ok_or("it is outside the workspace")?);
    let old = read_bytes(&real)?;
    let (text, encoding) = decode(old.clone())
        .filter(|(text, _)| **text == *change.before)
        .ok_or("it has changed since it was read")?;
    if encode(&text, encoding).as_ref() != Some(&old) {
        return Err("some of its bytes are not valid in its encoding, and would be lost".into());
    }
    let new = encode(&change.after, if change.as_utf8 { Encoding::Utf8 } else { encoding });
    let new = new.ok_or("its encoding cannot hold the new text; convert it to UTF-8 first")?;
    let failed = |error: std::io::Error| format!("it cannot be written ({error})");
    if new != old {
        let before = fs::metadata(&real).map_err(failed)?;
        if before.permissions().readonly() {
            return Err("it is read-only".into());
        }
        if has_other_names(&before) {
            return Err("it has other hard links, which replacing it would part from it".into());
        }
        let mut temporary =
            tempfile::NamedTempFile::new_in(real.parent().unwrap_or(disk.root())).map_err(failed)?;
        temporary.write_all(&new).map_err(failed)?;
        keep_owner(temporary.as_file(), &before);
        temporary
            .as_file()
            .set_permissions(before.permissions())
            .and_then(|()| temporary.as_file().sync_all())
            .map_err(failed)?;
        temporary.persist(&real).map_err(|error| failed(error.error))?;
    }
    let Some(to) = change.moved_to.as_ref().map(|to| disk.root().join(to)) else { return Ok(()) };
    // By the listing, since where case is ignored the new name seems to exist already.
    let mut neighbours =
        to.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    if neighbours.any(|entry| entry.path() == to) {
        return Err(format!("{} exists", to.display()));
    }
    fs::rename(disk.root().join(file), to).map_err(failed)
}

#[cfg(unix)]
fn has_other_names(file: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

/// Only root may give a file away, and only root needs to.
#[cfg(unix)]
fn keep_owner(new: &fs::File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(new, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &fs::Metadata) {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Tree;

    #[test]
    fn a_file_that_changed_since_it_was_read_is_left() {
        let tree = Tree::new("-- a.md --\nnewer");
        let change =
            Change { before: "older\n".into(), after: "fixed\n".into(), as_utf8: false, moved_to: None };
        assert!(write(&Disk::new(tree.root.clone()), "a.md", &change).unwrap_err().contains("changed"));
        assert_eq!(tree.read("a.md"), "newer\n");
    }
}
