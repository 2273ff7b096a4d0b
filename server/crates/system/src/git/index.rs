//! Reads what a repository tracks from its index. Starting git for that would take a quarter of a small check.

use std::panic::catch_unwind;
use std::path::Path;

use gix_hash::Kind;
use gix_index::decode::Options;
use gix_index::entry::Flags;
use gix_index::{Entry, File};

use analysis::disk::git::Tracked;

/// Empty if the file is damaged. Of a folder that a sparse index leaves out, only the folder itself counts.
pub(super) fn tracked(file: &Path, hash: Kind) -> Tracked {
    let options = Options { thread_limit: Some(1), ..Options::default() };
    let Ok(Ok(index)) = catch_unwind(|| File::at(file, hash, true, options)) else {
        return Tracked::default();
    };

    let (entries, path) = (index.entries().iter(), |entry: &Entry| entry.path(&index).to_string());
    let flag = |entry: &Entry| match entry.flags {
        flags if flags.contains(Flags::SKIP_WORKTREE) => Some("skip-worktree"),
        flags => flags.contains(Flags::ASSUME_VALID).then_some("assume-unchanged"),
    };

    let mut tracked = Tracked::default();
    tracked.add(entries.clone().map(path));
    tracked.submodules = entries.clone().filter(|entry| entry.mode.is_submodule()).map(path).collect();
    tracked.overlooked = entries.filter_map(|entry| flag(entry).map(|flag| (path(entry), flag))).collect();
    tracked
}
