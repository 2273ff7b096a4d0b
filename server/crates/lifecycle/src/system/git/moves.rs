//! Where one change moved files to.

use std::path::Path;

use super::command::Reader;
use super::past::Past;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

const OPTIONS: [&str; 4] = ["-M", "-z", "--name-status", "--relative"];

/// Each file's old path and its new one.
pub(super) struct Moves(Vec<(String, String)>);

impl Moves {
    /// Of a commit, or else of the changes since the last one. A partial clone may lack the texts to compare, and
    /// then knows of none.
    pub fn of(root: &Path, commit: Option<&str>, past: &mut Past) -> Moves {
        let moves = match commit {
            Some(hash) => staged(&Reader::of_objects(root), &["diff-tree", "-r", "--no-commit-id", hash]),
            None => Reader::of_work_tree(root).and_then(|git| {
                Ok([staged(&git, &["diff-index", "HEAD"])?, unstaged(&git, root, past)?].concat())
            }),
        };
        Moves(moves.unwrap_or_default())
    }

    /// A folder has moved if all that left it went to one other.
    pub fn new_place(&self, old: &WorkspacePath) -> Option<WorkspacePathBuf> {
        let mut places = self.0.iter().filter_map(|(from, to)| {
            let inside = path::below(from, old)?;
            Some(if inside.is_empty() {
                Some(&**to)
            } else {
                to.strip_suffix(inside).and_then(|it| it.strip_suffix('/'))
            })
        });

        let first = places.next()??;
        places.all(|other| other == Some(first)).then(|| WorkspacePath::new(first).into())
    }
}

fn staged(git: &Reader, command: &[&str]) -> anyhow::Result<Vec<(String, String)>> {
    let records = git.records(&[command, &OPTIONS, &["--diff-filter=R"]].concat())?;
    Ok(records.chunks_exact(3).map(|record| (record[1].clone(), record[2].clone())).collect())
}

/// Git sees only a deleted file and an untracked one. They are one if they have the same name and bytes.
fn unstaged(git: &Reader, root: &Path, past: &mut Past) -> anyhow::Result<Vec<(String, String)>> {
    let mut untracked = git.records(&["ls-files", "-z", "--others", "--exclude-standard"])?;
    untracked.sort_by(|a, b| path::file_name(a).cmp(path::file_name(b)));

    let mut moves = Vec::new();
    for old in git.records(&["ls-files", "-z", "--deleted"])? {
        let (name, bytes) = (path::file_name(&old), past.bytes("HEAD", &old)?);
        let namesakes = untracked[untracked.partition_point(|new| path::file_name(new) < name)..]
            .iter()
            .take_while(|new| path::file_name(new) == name);

        let is_same = |new: &&String| {
            let file = root.join(new);
            file.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() == bytes.len() as u64)
                && std::fs::read(file).is_ok_and(|now| now == bytes)
        };
        if let [new] = namesakes.filter(is_same).take(2).collect::<Vec<_>>()[..] {
            moves.push((old, new.clone()));
        }
    }
    Ok(moves)
}
