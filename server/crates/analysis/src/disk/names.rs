//! What a folder's listing has shown. Most paths that checks ask about are absent, and the disk need not say so again.

use std::ffi::OsString;
use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::EntryKind;

#[derive(Debug)]
pub struct Names {
    /// Sorted.
    hashes: Box<[u32]>,
    /// The folder holds only regular files and folders.
    pub are_plain: bool,
}

impl Names {
    /// `None` if a name is not ASCII, since systems differ in which spellings open that.
    pub fn of(entries: &[(OsString, EntryKind)]) -> Option<Names> {
        let mut hashes = Vec::with_capacity(entries.len());
        for (name, _) in entries {
            hashes.push(hash(name.as_encoded_bytes())?);
        }
        hashes.sort_unstable();

        let are_plain = entries.iter().all(|(_, kind)| matches!(kind, EntryKind::File | EntryKind::Folder));
        Some(Names { hashes: hashes.into(), are_plain })
    }

    /// Whether the folder surely has no such name, in any capitals.
    pub fn lack(&self, name: &str) -> bool {
        hash(name.as_bytes()).is_some_and(|hash| self.hashes.binary_search(&hash).is_err())
    }
}

fn hash(name: &[u8]) -> Option<u32> {
    let mut hasher = FxHasher::default();
    name.iter().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    name.is_ascii().then(|| hasher.finish() as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_no_system_would_find_is_lacking() {
        let names =
            Names::of(&[("Tides.md".into(), EntryKind::File), ("charts".into(), EntryKind::Folder)]).unwrap();
        let asked = ["Tides.md", "TIDES.MD", "charts", "chart\u{17f}", "tides"];

        assert_eq!(asked.map(|name| names.lack(name)), [false, false, false, false, true]);
        assert!(names.are_plain && !Names::of(&[("tides".into(), EntryKind::Link)]).unwrap().are_plain);
        assert!(Names::of(&[("marée".into(), EntryKind::File)]).is_none());
    }
}
