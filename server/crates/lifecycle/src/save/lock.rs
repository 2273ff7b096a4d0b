//! Keeps two commands from changing one tree at once. The system frees it when its holder ends, however that is.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

pub struct Lock {
    /// Some network disks have no locks. There, a file that another writer has changed is still refused.
    _held: Option<File>,
}

impl Lock {
    pub fn take(root: &Path, on_wait: impl FnOnce()) -> Lock {
        let locked = open(root).and_then(|file| {
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                on_wait();
                file.lock()?;
            }
            Ok(file)
        });
        Lock { _held: locked.ok() }
    }
}

/// The folder itself, so that nothing is left in the tree.
#[cfg(unix)]
fn open(root: &Path) -> io::Result<File> {
    File::open(root)
}

/// Windows cannot lock a folder.
#[cfg(not(unix))]
fn open(root: &Path) -> io::Result<File> {
    let digest = xxhash_rust::xxh3::xxh3_64(root.to_string_lossy().to_lowercase().as_bytes());
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(std::env::temp_dir().join(format!("skillsight-{digest:016x}.lock")))
}
