//! The machine itself: its disk, and the processes that a user's command starts.

pub mod atomic;

pub mod process;
mod real_files;
pub mod root;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use analysis::disk::{Disk, FileSystem, ReadError};
use syntax::text::decode::Encoding;

pub use real_files::RealFiles;

/// The real disk below a canonical root.
pub fn disk(root: PathBuf) -> Disk {
    Disk::new(Arc::new(RealFiles), root)
}

pub fn read_text(file: &Path) -> Result<(String, Encoding), ReadError> {
    RealFiles.read_text(file)
}

pub fn read_bytes(file: &Path) -> Result<Vec<u8>, ReadError> {
    RealFiles.read_bytes(file)
}
