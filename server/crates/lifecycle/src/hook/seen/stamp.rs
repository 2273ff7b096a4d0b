//! Tells without reading it that a file or a folder is as it was.

use std::io::ErrorKind;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::digest;

/// Any later change gives another. `None` where that cannot be promised, and the content must be compared.
pub type Stamp = Option<NonZeroU64>;

pub fn of(path: &Path) -> Stamp {
    // The time comes first, so that it is never later than the look at the file.
    let now = SystemTime::now();
    settled(&path.metadata().ok()?, now)
}

/// Of files that need not exist.
pub fn of_all(files: &[PathBuf]) -> Stamp {
    let now = SystemTime::now();
    let stamps = files.iter().map(|file| match file.metadata() {
        Ok(found) => settled(&found, now).map(NonZeroU64::get),
        Err(error) => (error.kind() == ErrorKind::NotFound).then_some(0),
    });
    NonZeroU64::new(digest(&stamps.collect::<Option<Vec<u64>>>()?))
}

/// A file that changed within the last tick of its clock could change again and keep its times.
#[cfg(unix)]
fn settled(found: &std::fs::Metadata, now: SystemTime) -> Stamp {
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;

    let times = [(found.mtime(), found.mtime_nsec()), (found.ctime(), found.ctime_nsec())];
    let now = now.duration_since(SystemTime::UNIX_EPOCH).ok()?;

    let is_past = |(seconds, nanoseconds): (i64, i64)| {
        // Some file systems count in steps of two seconds. The others take at most a few hundredths.
        let tick = Duration::from_millis(if nanoseconds == 0 { 3000 } else { 100 });
        Duration::new(seconds.max(0) as u64, nanoseconds as u32) + tick < now
    };
    NonZeroU64::new(digest((times, found.dev(), found.ino(), found.len(), found.mode())))
        .filter(|_| times.into_iter().all(is_past))
}

/// A program can put back every time that is to be had here.
#[cfg(not(unix))]
fn settled(_: &std::fs::Metadata, _: SystemTime) -> Stamp {
    None
}

#[cfg(all(test, unix))]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_file_has_no_stamp_until_the_tick_of_its_last_change_is_over() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let written = file.path().metadata().unwrap().modified().unwrap();

        // Backdating a file is a change too.
        file.as_file().set_modified(written - Duration::from_secs(60)).unwrap();
        let found = file.path().metadata().unwrap();

        assert_eq!(settled(&found, written + Duration::from_millis(20)), None);
        assert!(settled(&found, written + Duration::from_secs(600)).is_some());
    }
}
