//! All that the last check of a root asked of the disk and of git. While each answer stays the same, so do the
//! findings. The record is only ever a reason to skip a check, so one that cannot be used costs nothing but time.
//!
//! So whatever decides a finding must come through `FileSystem` or `Git`, or else be added to `Seen::of`.
//!
//! A file is not read again while its inode, size and times hold, unless it changed within the last tick of its clock.
//! On Windows content is always compared, because a program can put back the times that are to be had there.
//!
//! No facts are kept. Working them out is about a third of a check, and reading them back would cost part of that.

mod look;
mod stamp;
mod witness;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::scratch;
use analysis::field_notes::FieldNotes;
use analysis::index::digest::hash as digest;
use look::Look;
pub use witness::Witness;

/// Fewer than this are done before another thread has woken.
const LOOKS_PER_THREAD: usize = 256;

/// A conversation's memory and its doubts, as they are saved. A record speaks only to one that has heard all
/// that its check found.
type Heard<'a> = (&'a str, &'a str);

pub struct Seen {
    file: PathBuf,
    /// What else decides the findings.
    setting: u64,
}

impl Seen {
    pub fn of(root: &Path, field_notes: &FieldNotes) -> Seen {
        // Two builds may have one version.
        let program = std::env::current_exe().and_then(std::fs::metadata).ok();
        let program = (env!("CARGO_PKG_VERSION"), program.map(|file| (file.len(), file.modified().ok())));

        let topic = format!("\0seen by {:?}", std::env::home_dir());
        Seen {
            file: scratch::file(root, &topic, "seen"),
            setting: digest(&(program, root, format!("{field_notes:?}"))),
        }
    }

    /// Whether a check would get the same answers now.
    pub fn still_holds(&self, heard: Heard, edited: &[PathBuf]) -> bool {
        let is_usable = scratch::is_ours(&self.file) && self.file.is_file();
        let Some(bytes) = is_usable.then(|| std::fs::read(&self.file).ok()).flatten() else { return false };
        let Some(mut looks) = self.unsealed(heard, &bytes).and_then(look::decode) else { return false };

        let is_restamped = AtomicBool::new(false);
        let holds = |look: &mut Look| {
            let stamp = look.stamp;
            let holds = look.still_holds();
            if look.stamp != stamp {
                is_restamped.store(true, Ordering::Relaxed);
            }
            holds
        };

        // An edited file has most likely changed, which spares all the rest.
        let is_edited = |look: &&mut Look| edited.iter().any(|file| file.as_os_str() == &*look.subject);
        let all_hold = looks.iter_mut().filter(is_edited).all(holds)
            && looks.par_chunks_mut(LOOKS_PER_THREAD).all(|some| some.iter_mut().all(holds));

        // Without their new stamps, these would be read again by every call.
        if all_hold && is_restamped.into_inner() {
            self.write(heard, &looks);
        }
        all_hold
    }

    pub fn keep(&self, heard: Heard, witness: &Witness) {
        if let Some(looks) = witness.take_looks() {
            self.write(heard, &looks);
        }
    }

    fn write(&self, heard: Heard, looks: &[Look]) {
        let mut bytes = look::encode(looks);
        bytes.extend(self.seal(heard, &bytes));

        // At worst the next call checks again.
        _ = scratch::write(&self.file, &bytes);
    }

    fn unsealed<'a>(&self, heard: Heard, bytes: &'a [u8]) -> Option<&'a [u8]> {
        let (looks, seal) = bytes.split_last_chunk()?;
        (*seal == self.seal(heard, looks)).then_some(looks)
    }

    /// It fits no damaged record, and none of another program, root or memory.
    fn seal(&self, heard: Heard, looks: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(looks, digest((self.setting, heard))).to_le_bytes()
    }
}
