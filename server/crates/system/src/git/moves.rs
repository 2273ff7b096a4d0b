//! Where one change moved files to.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use gix_hash::ObjectId;

use super::command::Reader;
use super::objects::AS_STORED;
use super::past::Past;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

const OPTIONS: [&str; 5] = ["-M", "-z", "--name-status", "--relative", "--diff-filter=RD"];

/// Each file that left its place, and where it went unless it was deleted.
#[derive(Default)]
pub(super) struct Moves(BTreeMap<String, Option<String>>);

impl Moves {
    pub fn of(root: &Path, commit: ObjectId) -> anyhow::Result<Moves> {
        let command = [AS_STORED, "diff-tree", "-r", &format!("{commit}^"), &commit.to_string()];
        Ok(Moves::listed(&Reader::of_objects(root), &command)?.without_empty_files(root))
    }

    pub fn uncommitted(root: &Path, past: &mut Past) -> anyhow::Result<Moves> {
        let git = Reader::of_work_tree(root)?;
        let mut moves = Moves::listed(&git, &["diff-index", "HEAD"])?;
        moves.0.extend(unstaged(&git, root, past)?.into_iter().map(|(old, new)| (old, Some(new))));
        Ok(moves.without_empty_files(root))
    }

    /// Between a commit and the files as they are.
    pub fn since(root: &Path, commit: &str) -> anyhow::Result<Moves> {
        Moves::listed(&Reader::of_work_tree(root)?, &["diff-index", commit])
    }

    pub fn into_pairs(self) -> impl Iterator<Item = (String, String)> {
        self.0.into_iter().filter_map(|(old, new)| Some((old, new?)))
    }

    /// Any two of those look alike.
    fn without_empty_files(mut self, root: &Path) -> Moves {
        let is_empty = |new: &mut String| root.join(new).metadata().is_ok_and(|file| file.len() == 0);
        self.0.values_mut().for_each(|new| _ = new.take_if(is_empty));
        self
    }

    fn listed(git: &Reader, command: &[&str]) -> anyhow::Result<Moves> {
        let mut records = git.records(&[command, &OPTIONS].concat())?.into_iter();
        let next = || {
            let (status, old) = records.next().zip(records.next())?;
            Some((old, status.starts_with('R').then(|| records.next()).flatten()))
        };
        Ok(Moves(std::iter::from_fn(next).collect()))
    }

    pub fn took(&self, old: &WorkspacePath) -> bool {
        self.0.keys().any(|file| path::below(file, old).is_some())
    }

    /// A folder has moved if at least half of its files went to one other, and none went elsewhere.
    pub fn new_place(&self, old: &WorkspacePath) -> Option<WorkspacePathBuf> {
        let files: Vec<_> =
            self.0.iter().filter_map(|(from, to)| Some((path::below(from, old)?, to))).collect();
        let place = |&(inside, to): &(&str, &Option<String>)| {
            let to = to.as_deref()?;
            Some(
                if inside.is_empty() {
                    Some(to)
                } else {
                    to.strip_suffix(inside).and_then(|it| it.strip_suffix('/'))
                }
                .map(String::from),
            )
        };
        let places: Vec<Option<String>> = files.iter().filter_map(place).collect();

        let is_agreed = places.iter().all(|place| *place == places[0]) && 2 * places.len() >= files.len();
        places.first()?.as_deref().filter(|_| is_agreed).map(|place| WorkspacePath::new(place).into())
    }
}

/// Whether git is missing, or refuses the repository. That is asked once, and only after git has failed.
#[derive(Default)]
pub(super) struct Refusal(OnceLock<bool>);

impl Refusal {
    /// A partial clone may lack the texts to compare, and then knows of no move. But without git, every move would pass
    /// for a deletion.
    pub fn or_none(&self, root: &Path, moves: anyhow::Result<Moves>) -> anyhow::Result<Moves> {
        let ask = || Reader::of_objects(root).text(&["rev-parse", "--git-dir"]).is_err();
        moves.or_else(|cause| if *self.0.get_or_init(ask) { Err(cause) } else { Ok(Moves::default()) })
    }
}

/// Git sees only a deleted file and an untracked one. They are one if they have the same name and bytes.
fn unstaged(git: &Reader, root: &Path, past: &mut Past) -> anyhow::Result<Vec<(String, String)>> {
    let mut untracked = git.records(&["ls-files", "-z", "--others", "--exclude-standard"])?;
    untracked.sort_by(|a, b| path::file_name(a).cmp(path::file_name(b)));

    let mut moves = Vec::new();
    for old in git.records(&["ls-files", "-z", "--deleted"])? {
        let (name, bytes) = (path::file_name(&old), past.bytes(past.head, &old)?);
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
