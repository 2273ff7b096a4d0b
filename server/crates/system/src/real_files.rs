//! The operating system's files, as the analysis reads them.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::git::RealGit;
use analysis::disk::git::Git;
use analysis::disk::{EntryKind, FileSystem, Metadata, ReadError};

const BUFFER_STEP: usize = 64 << 10;

pub struct RealFiles;

impl FileSystem for RealFiles {
    /// The C library's way costs another call and a large allocation for each folder, a tenth of a whole walk.
    #[cfg(target_os = "linux")]
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        use rustix::fs::{FileType, Mode, OFlags, RawDir};
        use std::os::unix::ffi::OsStrExt;

        let opened = rustix::fs::open(folder, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        let mut buffer = [std::mem::MaybeUninit::uninit(); 16 << 10];
        let (mut listing, mut entries) = (RawDir::new(opened, &mut buffer), Vec::new());

        while let Some(entry) = listing.next().transpose()? {
            let name = std::ffi::OsStr::from_bytes(entry.file_name().to_bytes());
            let kind = match entry.file_type() {
                _ if name == "." || name == ".." => None,
                FileType::RegularFile => Some(EntryKind::File),
                FileType::Directory => Some(EntryKind::Folder),
                FileType::Symlink => Some(EntryKind::Link),
                _ => self.kind_at(&folder.join(name)),
            };
            entries.extend(kind.map(|kind| (name.to_owned(), kind)));
        }
        Ok(entries)
    }

    #[cfg(not(target_os = "linux"))]
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let entries = fs::read_dir(folder)?
            .map(|entry| entry.map(|entry| Some((entry.file_name(), kind_of(entry.file_type().ok()?)))));
        entries.filter_map(Result::transpose).collect()
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        Some(kind_of(fs::symlink_metadata(path).ok()?.file_type()))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = fs::metadata(path)?;
        #[cfg(unix)]
        let lacks_execute_bit = std::os::unix::fs::MetadataExt::mode(&found) & 0o111 == 0;
        #[cfg(not(unix))]
        let lacks_execute_bit = false;

        Ok(Metadata { kind: kind_of(found.file_type()), lacks_execute_bit })
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        fs::read_link(link)
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        // If it has become a FIFO since the caller looked, opening it would wait for ever.
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            rustix::fs::OFlags::NONBLOCK.bits() as i32,
        );
        let opened = options.read(true).open(file)?;

        let found = opened.metadata()?;
        if !found.is_file() {
            return Err(ReadError::NotRegular);
        }

        // Stopping at its size spares a call that only finds the end. Some systems' own files claim to have none.
        let wanted = if found.len() == 0 { limit as u64 } else { found.len().min(limit as u64) };

        // Buffers of a few sizes take each other's place. With every size, each would need fresh memory.
        let mut bytes =
            Vec::with_capacity((found.len() as usize + 1).next_multiple_of(BUFFER_STEP).min(limit));
        opened.take(wanted).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn git(&self) -> Option<&dyn Git> {
        Some(&RealGit)
    }
}

fn kind_of(kind: fs::FileType) -> EntryKind {
    match kind {
        _ if kind.is_symlink() => EntryKind::Link,
        _ if kind.is_dir() => EntryKind::Folder,
        _ if kind.is_file() => EntryKind::File,
        _ => EntryKind::Special,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_listed_file_that_has_become_a_fifo_is_not_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("SKILL.md");
        assert!(std::process::Command::new("mkfifo").arg(&file).status().unwrap().success());
        assert_eq!(RealFiles.read_listed_bytes(&file), Err(ReadError::NotRegular));
        assert_eq!(RealFiles.entries(folder.path()).unwrap(), [("SKILL.md".into(), EntryKind::Special)]);
        assert!(RealFiles.entries(&file).is_err());
    }

    #[test]
    fn a_large_folder_is_listed_whole() {
        let folder = tempfile::tempdir().unwrap();
        let names = Vec::from_iter((0..500).map(|number| OsString::from(format!("{number:0>200}"))));
        names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());

        let mut listed =
            Vec::from_iter(RealFiles.entries(folder.path()).unwrap().into_iter().map(|(name, _)| name));
        listed.sort();
        assert_eq!(listed, names);
    }
}

#[cfg(test)]
mod twin_tests;
