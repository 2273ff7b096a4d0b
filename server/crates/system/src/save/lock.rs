//! Keeps two commands from changing one tree at once. The system frees it when its holder ends, however that is.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

pub struct Lock {
    /// Some network disks have no locks. There, a file that another writer has changed is still refused.
    _held: Vec<File>,
}

impl Lock {
    /// The folders above are locked too, though not against each other, since one of them may be another command's root.
    pub fn take(root: &Path, on_wait: impl FnOnce()) -> Lock {
        let mut on_wait = Some(on_wait);
        let lock = |folder: &Path| {
            let file = open(folder).ok()?;
            let is_own = folder == root;

            if let Err(TryLockError::WouldBlock) =
                if is_own { file.try_lock() } else { file.try_lock_shared() }
            {
                on_wait.take().into_iter().for_each(|tell| tell());
                if is_own { file.lock() } else { file.lock_shared() }.ok()?;
            }
            Some(file)
        };

        // From the top, so that no two commands can wait for each other.
        let folders: Vec<&Path> = root.ancestors().collect();
        Lock { _held: folders.into_iter().rev().filter_map(lock).collect() }
    }

    /// `None` if a writer of this root holds it.
    pub fn try_take(root: &Path) -> Option<Lock> {
        let file = open(root).ok();
        let is_held =
            file.as_ref().is_some_and(|it| matches!(it.try_lock_shared(), Err(TryLockError::WouldBlock)));
        (!is_held).then(|| Lock { _held: Vec::from_iter(file) })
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
