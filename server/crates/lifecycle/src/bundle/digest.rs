//! The hashes by which a lock file tells what was installed.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

/// Of one file. Git may change line endings at a checkout, and an editor may add a BOM. Neither is an edit.
pub(super) fn of_file(bytes: &[u8]) -> String {
    hex(&Sha256::digest(plain(bytes))[..8])
}

pub(super) fn plain(bytes: &[u8]) -> Cow<'_, [u8]> {
    match std::str::from_utf8(bytes) {
        Ok(text) => syntax::text::without_bom(text).replace("\r\n", "\n").into_bytes().into(),
        Err(_) => bytes.into(),
    }
}

/// The `computedHash` of the `skills` installer: each path and then its bytes, in the order of `localeCompare`.
pub(super) fn of_folder<'a>(files: impl Iterator<Item = (&'a str, Cow<'a, [u8]>)>) -> String {
    let mut files = Vec::from_iter(files);
    files.sort_by_cached_key(|(name, _)| collation_key(name));

    let mut hash = Sha256::new();
    for (name, bytes) in files {
        hash.update(name);
        hash.update(bytes);
    }
    hex(&hash.finalize())
}

/// Unicode's default order, as far as ASCII goes: punctuation, digits, then letters. Case only breaks a tie.
fn collation_key(name: &str) -> (Vec<usize>, Vec<bool>) {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

    let weight = |c: char| PUNCTUATION.find(c).unwrap_or(PUNCTUATION.len() + c as usize);
    (name.to_lowercase().chars().map(weight).collect(), name.chars().map(char::is_uppercase).collect())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn paths_sort_as_they_do_in_javascript() {
        let sorted = ["a_b.md", "a-b.md", "a.md", "A.md", "a/b.md", "a1.md", "scripts/x.py", "SKILL.md"];
        assert!(sorted.is_sorted_by_key(|name| super::collation_key(name)));
    }
}
