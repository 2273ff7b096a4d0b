//! Replaces a file whole or not at all. A plan that changes the tree goes through `save` instead.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::root;

/// Who may read a file that did not exist before.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Usual,
    OwnerOnly,
}

/// By way of a rename, which neither follows a link nor shows a reader half a file. A file that is there
/// keeps its mode and its owner.
pub fn replace(file: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    let folder = file.parent().unwrap_or(Path::new("."));
    let old = fs::symlink_metadata(file).ok().filter(fs::Metadata::is_file);
    require_not_held(file)?;

    let mut draft = match (access, &old) {
        (Access::Usual, None) => tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?,
        _ => tempfile::NamedTempFile::new_in(folder)?,
    };

    draft.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        keep_access(draft.as_file(), &old)?;
    }

    draft.as_file().sync_all()?;
    draft.persist(file)?;
    tracing::info!(?file, bytes = bytes.len(), "replaced");
    Ok(())
}

/// For a file that the user named: a link is followed, and a device or a pipe is simply written to.
pub fn replace_named(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let is_stream = file == Path::new("/dev/stdout") || file.starts_with("/dev/fd");
    let is_new =
        !file.is_symlink() && !file.exists() && !file.to_string_lossy().ends_with(std::path::is_separator);

    // Anything else has no old content to lose, or cannot be written, and the system says why.
    if is_stream || !(is_new || file.is_file()) {
        return fs::write(file, bytes);
    }

    replace(&root::resolve(&std::path::absolute(file)?), bytes, Access::Usual)
}

/// Windows will not replace a file that is open in a program that did not allow it, and says only "Access denied".
#[cfg(windows)]
pub fn require_not_held(file: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE: u32 = 0x1_0000;
    const SHARING_VIOLATION: i32 = 32;

    match File::options().access_mode(DELETE).open(file) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
            Err(io::Error::new(io::ErrorKind::ResourceBusy, "another program has it open"))
        }
        _ => Ok(()),
    }
}

#[cfg(not(windows))]
pub fn require_not_held(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Gives a new file the owner and the mode of the one that it will replace.
pub fn keep_access(new: &File, old: &fs::Metadata) -> io::Result<()> {
    keep_owner(new, old);
    new.set_permissions(old.permissions())
}

/// Only root may give a file away, and only root needs to.
#[cfg(unix)]
fn keep_owner(new: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(new, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}
