//! The one door through which the analysis reads files.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::git::Git;
use syntax::text::decode::{Encoding, decode_in_place};

pub const MAX_FILE_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A FIFO, socket or device.
    Special,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Metadata {
    pub kind: EntryKind,
    /// Never on systems that have no such bit.
    pub lacks_execute_bit: bool,
}

/// Each message completes "cannot be checked: …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum ReadError {
    #[error("it is larger than 8 MiB")]
    TooLarge,
    #[error("it is not text")]
    NotText,
    #[error("it is not a regular file")]
    NotRegular,
    #[error("it cannot be read ({0})")]
    Failed(io::ErrorKind),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        ReadError::Failed(error.kind())
    }
}

pub fn text_of(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding), ReadError> {
    decode_in_place(bytes).ok_or(ReadError::NotText)
}

/// Read-only access to files by their absolute paths.
pub trait FileSystem: Send + Sync {
    /// The names in a folder, in any order.
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>>;

    /// What is at a path. A link there is not followed.
    fn kind_at(&self, path: &Path) -> Option<EntryKind>;

    /// What a path leads to.
    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;

    fn read_link(&self, link: &Path) -> io::Result<PathBuf>;

    /// The first `limit` bytes of what the caller has seen to be a regular file.
    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError>;

    /// Without it, only `.gitignore` files say what is ignored.
    fn git(&self) -> Option<&dyn Git> {
        None
    }

    fn read_bytes(&self, file: &Path) -> Result<Vec<u8>, ReadError> {
        // Merely opening a device can set it going.
        if self.metadata(file)?.kind != EntryKind::File {
            return Err(ReadError::NotRegular);
        }
        self.read_listed_bytes(file)
    }

    fn read_text(&self, file: &Path) -> Result<(String, Encoding), ReadError> {
        text_of(&self.read_bytes(file)?).map(|(text, encoding)| (text.into_owned(), encoding))
    }

    /// [`FileSystem::read_bytes`] for what a listing has just shown to be a regular file.
    fn read_listed_bytes(&self, file: &Path) -> Result<Vec<u8>, ReadError> {
        let bytes = self.read_start(file, MAX_FILE_BYTES + 1)?;
        if bytes.len() > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes) }
    }

    fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|found| found.kind == EntryKind::File)
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|found| found.kind == EntryKind::Folder)
    }

    /// The path with links resolved as far as it exists.
    fn resolve(&self, given: &Path) -> PathBuf {
        let existing = given.ancestors().find_map(|above| Some((self.canonicalize(above).ok()?, above)));
        let resolved = existing.and_then(|(real, above)| {
            Some(real.components().chain(given.strip_prefix(above).ok()?.components()).collect())
        });
        resolved.unwrap_or_else(|| given.to_owned())
    }
}
