//! Every use of git. Other code asks its question here, and neither starts git nor reads its output.

mod command;
pub mod download;
mod history;
mod index;
mod line;
mod moves;
mod objects;
mod packs;
mod past;
mod repository;
mod revision;
mod steps;
mod tree;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, bail};

use analysis::disk::Disk;
use command::Reader;
pub(super) use repository::RealGit;
pub use repository::state_files;
pub use revision::Revision;
pub use steps::{Step, steps};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// A file that differs from the last commit.
pub struct Change {
    pub file: WorkspacePathBuf,
    pub is_untracked: bool,
}

/// The hash of the commit that a user named, or else how to get it.
pub fn commit_named(root: &Path, name: &str) -> anyhow::Result<String> {
    let git = Reader::of_objects(root);
    let is_shallow = git
        .text(&["rev-parse", "--is-shallow-repository"])
        .with_context(|| format!("`{}` has no history to compare with", root.display()))?;

    // Git would take a dash for an option, and only a new one knows `--end-of-options`.
    let wanted = (!name.starts_with('-')).then(|| format!("{name}^{{commit}}"));
    match wanted.and_then(|wanted| git.text(&["rev-parse", "--verify", "--quiet", &wanted]).ok()) {
        Some(hash) => Ok(hash.trim().into()),
        None if is_shallow.trim() == "true" => bail!(
            "this shallow clone has no commit `{name}`. Get it with `git fetch --unshallow origin \
             '+refs/heads/*:refs/remotes/origin/*'`, or set `fetch-depth: 0` for actions/checkout"
        ),
        None => bail!(
            "git knows no commit `{name}`. Check the spelling with `git branch --all`, or get it with `git fetch`"
        ),
    }
}

/// The last commit that the present branch shares with the one that a user named.
pub fn merge_base(root: &Path, name: &str) -> anyhow::Result<String> {
    let commit = commit_named(root, name)?;
    match Reader::of_objects(root).text(&["merge-base", &commit, "HEAD"]) {
        Ok(hash) => Ok(hash.trim().into()),
        Err(_) => bail!(
            "this clone has no commit that `{name}` and `HEAD` share. If it is shallow, run `git fetch --unshallow`"
        ),
    }
}

/// Each tracked file that has moved since a commit, with its new path.
pub fn renames_since(root: &Path, commit: &str) -> Vec<(WorkspacePathBuf, WorkspacePathBuf)> {
    let pairs = moves::Moves::since(root, commit).unwrap_or_default().into_pairs();
    pairs.map(|(old, new)| (WorkspacePath::new(&old).into(), WorkspacePath::new(&new).into())).collect()
}

/// The files below `root` that git tracks and holds the current text of.
pub fn restorable(root: &Path) -> anyhow::Result<BTreeSet<String>> {
    let git = Reader::of_work_tree(root)?;
    let modified = BTreeSet::from_iter(git.records(&["ls-files", "-z", "--modified"])?);

    // Any other tag marks a file that git has been told not to look at.
    let tracked = git.records(&["ls-files", "-z", "-v"])?;
    let watched = tracked.iter().filter_map(|entry| entry.strip_prefix("H "));
    Ok(watched.filter(|file| !modified.contains(*file)).map(String::from).collect())
}

/// A file's text in the last commit.
pub fn committed_text(root: &Path, file: &WorkspacePath) -> anyhow::Result<String> {
    Reader::of_objects(root).text(&["cat-file", "blob", &format!("HEAD:./{file}")])
}

/// What is not committed below `root`, outside submodules.
pub fn changes(root: &Path) -> anyhow::Result<Vec<Change>> {
    let git = Reader::of_work_tree(root)?;
    let prefix = git.text(&["rev-parse", "--show-prefix"])?;
    let status = [
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=all",
        "--ignore-submodules=dirty",
        ".",
    ];

    let change = |entry: &String| {
        let file = path::below(entry.get(3..)?, prefix.trim_end_matches(['\n', '/']))?;
        Some(Change { file: WorkspacePath::new(file).to_owned(), is_untracked: entry.starts_with("??") })
    };
    Ok(git.records(&status)?.iter().filter_map(change).collect())
}

/// The hashes of those of the names that are a commit's.
pub fn commits_among<'a>(root: &Path, names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let questions = String::from_iter(names.map(|name| format!("{name}^{{commit}}\n")));
    let answers =
        Reader::of_objects(root).text_for(&["cat-file", "--batch-check"], &questions).unwrap_or_default();

    // Each is `hash commit size`, or else the name and `missing`.
    answers.lines().filter_map(|answer| Some(answer.split_once(" commit ")?.0.into())).collect()
}

/// Whether a file below `root` that git does not ignore fits one of the pathspecs.
pub fn has_any(root: &Path, pathspecs: &[&str]) -> bool {
    let list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"];
    Reader::of_objects(root).text(&[&list, pathspecs].concat()).is_ok_and(|files| !files.is_empty())
}

/// A walk below a folder that the user asked for, which leaves out hidden files and what git ignores.
pub fn visible(disk: &Disk, folder: &WorkspacePath) -> ignore::WalkBuilder {
    let (root, ignores) = (disk.root().to_owned(), disk.ignores().asking_for(folder));
    let mut walk = ignore::WalkBuilder::new(root.join(folder));

    walk.standard_filters(false).hidden(true).filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        WorkspacePath::from_root(&root, entry.path())
            .is_some_and(|path| !ignores.is_ignored(&path, is_folder))
    });
    walk
}
