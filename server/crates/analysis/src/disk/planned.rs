//! A file system as it would be with one more file.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::Git;
use super::{EntryKind, FileSystem, Metadata, ReadError};

pub struct WithFile {
    pub below: Arc<dyn FileSystem>,
    /// Absolute, with links resolved. The folders above it count as there too.
    pub file: PathBuf,
    pub bytes: Vec<u8>,
}

impl WithFile {
    fn planned(&self, path: &Path) -> Option<EntryKind> {
        let real = self.below.resolve(path);
        let kind = if real == self.file { EntryKind::File } else { EntryKind::Folder };
        self.file.starts_with(real).then_some(kind)
    }
}

impl FileSystem for WithFile {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let rest = self.file.strip_prefix(self.below.resolve(folder));
        let Some(name) = rest.ok().and_then(|rest| rest.iter().next()) else {
            return self.below.entries(folder);
        };

        let mut entries = self.below.entries(folder).unwrap_or_default();
        if entries.iter().all(|(other, _)| other != name) {
            entries.extend(self.planned(&folder.join(name)).map(|kind| (name.into(), kind)));
        }
        Ok(entries)
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        self.below.kind_at(path).or_else(|| self.planned(path))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let planned = || self.planned(path).map(|kind| Metadata { kind, lacks_execute_bit: false });
        self.below.metadata(path).or_else(|error| planned().ok_or(error))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let planned = || self.planned(path).map(|_| self.below.resolve(path));
        self.below.canonicalize(path).or_else(|error| planned().ok_or(error))
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        self.below.read_link(link)
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        let planned = || {
            let is_it = self.planned(file) == Some(EntryKind::File);
            is_it.then(|| self.bytes.iter().copied().take(limit).collect())
        };
        self.below.read_start(file, limit).or_else(|error| planned().ok_or(error))
    }

    fn git(&self) -> Option<&dyn Git> {
        self.below.git()
    }
}
