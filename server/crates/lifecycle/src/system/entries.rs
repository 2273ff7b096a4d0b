//! The names in one folder, and what each is.

use std::ffi::OsString;
use std::path::Path;
use std::{fs, io};

use analysis::disk::EntryKind;

/// A link is not followed.
pub fn kind_at(path: &Path) -> Option<EntryKind> {
    Some(kind_of(fs::symlink_metadata(path).ok()?.file_type()))
}

pub fn kind_of(kind: fs::FileType) -> EntryKind {
    match kind {
        _ if kind.is_symlink() => EntryKind::Link,
        _ if kind.is_dir() => EntryKind::Folder,
        _ if kind.is_file() => EntryKind::File,
        _ => EntryKind::Special,
    }
}

/// glibc adds a system call and a large allocation to each folder, and most of ours hold two entries.
#[cfg(target_os = "linux")]
// The walk recurses, and must not keep this buffer on the stack at each level.
#[inline(never)]
pub fn of(folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
    use std::mem::MaybeUninit;
    use std::os::unix::ffi::OsStrExt;

    use rustix::fs::{FileType, Mode, OFlags, RawDir};

    let opened = rustix::fs::open(folder, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
    let mut buffer = [MaybeUninit::uninit(); 16 << 10];
    let (mut listed, mut entries) = (RawDir::new(opened, &mut buffer), Vec::new());
    while let Some(entry) = listed.next() {
        let entry = entry?;
        let name = std::ffi::OsStr::from_bytes(entry.file_name().to_bytes());
        let kind = match entry.file_type() {
            _ if name == "." || name == ".." => None,
            FileType::RegularFile => Some(EntryKind::File),
            FileType::Directory => Some(EntryKind::Folder),
            FileType::Symlink => Some(EntryKind::Link),
            // Some file systems do not say.
            FileType::Unknown => kind_at(&folder.join(name)),
            _ => Some(EntryKind::Special),
        };
        entries.extend(kind.map(|kind| (name.to_owned(), kind)));
    }
    Ok(entries)
}

#[cfg(not(target_os = "linux"))]
pub fn of(folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
    let entries = fs::read_dir(folder)?.flatten();
    Ok(entries.filter_map(|entry| Some((entry.file_name(), kind_of(entry.file_type().ok()?)))).collect())
}
