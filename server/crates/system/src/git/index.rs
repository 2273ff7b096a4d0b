//! Reads what a repository tracks from its index. Starting git for that would take a quarter of a small check.

use std::panic::catch_unwind;
use std::path::Path;

use anyhow::Result;
use gix_hash::Kind;
use gix_index::decode::Options;
use gix_index::entry::Flags;
use gix_index::{Entry, File};
use gix_object::TreeRefIter;

use super::objects::Objects;
use analysis::disk::git::Tracked;

/// Empty if the file is damaged.
pub(super) fn tracked(top: &Path, file: &Path, hash: Kind) -> Tracked {
    catch_unwind(|| read(top, file, hash)).ok().and_then(Result::ok).unwrap_or_default()
}

fn read(top: &Path, file: &Path, hash: Kind) -> Result<Tracked> {
    let index = File::at(file, hash, true, Options { thread_limit: Some(1), ..Options::default() })?;
    let (entries, path) = (index.entries().iter(), |entry: &Entry| entry.path(&index).to_string());
    let flag = |entry: &Entry| match entry.flags {
        flags if flags.contains(Flags::SKIP_WORKTREE) => Some("skip-worktree"),
        flags => flags.contains(Flags::ASSUME_VALID).then_some("assume-unchanged"),
    };

    let mut tracked = Tracked::default();
    tracked.add(entries.clone().map(path));
    tracked.submodules = entries.clone().filter(|entry| entry.mode.is_submodule()).map(path).collect();
    tracked.overlooked = entries.filter_map(|entry| flag(entry).map(|flag| (path(entry), flag))).collect();

    if index.is_sparse() {
        tracked.add(left_out(&index, Objects::open(top, hash)?)?);
    }
    Ok(tracked)
}

/// The files below the folders that a sparse index holds as one entry each.
fn left_out(index: &File, mut objects: Objects) -> Result<Vec<String>> {
    let folders = index.entries().iter().filter(|entry| entry.mode.is_sparse());
    let (mut folders, mut files) =
        (Vec::from_iter(folders.map(|it| (it.path(index).to_string(), it.id))), Vec::new());

    while let Some((folder, id)) = folders.pop() {
        for entry in TreeRefIter::from_bytes(objects.read(id)?.unwrap_or_default(), id.kind()).entries()? {
            match entry.mode.is_tree() {
                true => folders.push((format!("{folder}{}/", entry.filename), entry.oid.into())),
                false => files.push(format!("{folder}{}", entry.filename)),
            }
        }
    }
    Ok(files)
}
