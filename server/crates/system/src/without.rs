//! The disk as it would be without some of its files.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::RealFiles;
use analysis::disk::git::Git;
use analysis::disk::{Disk, EntryKind, FileSystem, Metadata, ReadError};

/// `root` and `files` are canonical.
pub fn disk(root: PathBuf, files: BTreeSet<PathBuf>) -> Disk {
    Disk::new(Arc::new(Without(files)), root)
}

struct Without(BTreeSet<PathBuf>);

impl Without {
    fn require_there(&self, path: &Path) -> io::Result<()> {
        // The name alone spares most paths from being resolved.
        let is_gone = self.0.iter().any(|gone| gone.file_name() == path.file_name())
            && self.0.contains(&RealFiles.resolve(path));
        if is_gone { Err(io::ErrorKind::NotFound.into()) } else { Ok(()) }
    }
}

impl FileSystem for Without {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let mut entries = RealFiles.entries(folder)?;
        entries.retain(|(name, _)| self.require_there(&folder.join(name)).is_ok());
        Ok(entries)
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        self.require_there(path).ok().and_then(|()| RealFiles.kind_at(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.require_there(path).and_then(|()| RealFiles.metadata(path))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.require_there(path).and_then(|()| RealFiles.canonicalize(path))
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        RealFiles.read_link(link)
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        self.require_there(file)?;
        RealFiles.read_start(file, limit)
    }

    fn git(&self) -> Option<&dyn Git> {
        RealFiles.git()
    }
}
