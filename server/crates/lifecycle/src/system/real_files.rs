//! The operating system's files, as the analysis reads them.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::entries;
use analysis::disk::{EntryKind, FileSystem, Metadata, ReadError};

pub struct RealFiles;

impl FileSystem for RealFiles {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        entries::of(folder)
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        entries::kind_at(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = fs::metadata(path)?;
        #[cfg(unix)]
        let lacks_execute_bit = std::os::unix::fs::MetadataExt::mode(&found) & 0o111 == 0;
        #[cfg(not(unix))]
        let lacks_execute_bit = false;

        Ok(Metadata { kind: entries::kind_of(found.file_type()), lacks_execute_bit })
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

        let mut bytes = Vec::with_capacity(limit.min(found.len() as usize + 1));
        opened.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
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
        assert_eq!(RealFiles.read_listed_text(&file), Err(ReadError::NotRegular));
    }
}
