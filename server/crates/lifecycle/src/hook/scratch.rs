//! The hook's files in the temporary folder. That leaves nothing in the user's tree, and any of them may be lost.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_128;

/// The file for one topic of one root.
pub fn file(root: &Path, topic: &str, extension: &str) -> PathBuf {
    let digest = xxh3_128(format!("{}\0{topic}", root.display()).as_bytes());
    std::env::temp_dir().join(format!("skillsight-hook-{digest:032x}.{extension}"))
}

/// Whole, and for its owner alone. It does not wait for the disk, since the agent would wait too.
pub fn write(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(std::env::temp_dir())?;
    draft.write_all(bytes)?;
    draft.persist(file)?;
    Ok(())
}

/// Other users may write in the same folder.
#[cfg(unix)]
pub fn is_ours(file: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.symlink_metadata().is_ok_and(|found| found.uid() == rustix::process::geteuid().as_raw())
}

#[cfg(not(unix))]
pub fn is_ours(_: &Path) -> bool {
    true
}
