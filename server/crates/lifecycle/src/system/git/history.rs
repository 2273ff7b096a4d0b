//! What became of paths that are missing. It bisects the main line of commits, because reading a long log takes
//! seconds.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use anyhow::ensure;

use super::command::Reader;
use super::moves::Moves;
use super::objects::Objects;
use super::past::Past;
use analysis::disk::history::{Gone, Question};

/// Each takes a run of git to find its renames.
const MAX_COMMITS: usize = 50;
const SHORT_HASH: usize = 9;

/// A commit's hash, or `None` for the changes since the last one.
type Change = Option<String>;

/// A commit and its first parents.
struct Line {
    /// Those that are known so far, by their distance from the first.
    commits: BTreeMap<usize, String>,
    /// The commit that merged this line, unless it is the main one.
    merge: Change,
}

pub(super) fn answer(root: &Path, questions: &[Question]) -> anyhow::Result<BTreeMap<Question, Gone>> {
    let git = Reader::of_objects(root);
    let mut past = Past::new(Objects::open(&git)?);
    ensure!(git.text(&["rev-parse", "--is-shallow-repository"])?.trim() == "false", "the clone is shallow");

    let Some(head) = past.id("HEAD".into())? else { return Ok(BTreeMap::new()) };
    let mut gone = Vec::new();
    for question in questions {
        gone.extend(removal(&mut past, &head, question)?.map(|change| (question, change)));
    }

    let changes: BTreeSet<&Change> = gone.iter().map(|(_, change)| change).collect();
    let moves: BTreeMap<_, _> = changes
        .into_iter()
        .take(MAX_COMMITS)
        .map(|it| (it, Moves::of(root, it.as_deref(), &mut past)))
        .collect();

    let describe = |(question, change): &(&Question, Change)| {
        let to = moves.get(change).and_then(|moves| moves.new_place(&question.path));
        let commit = change.as_ref().and_then(|hash| hash.get(..SHORT_HASH)).map(Box::from);
        ((*question).clone(), Gone { commit, to })
    };
    Ok(gone.iter().map(describe).collect())
}

/// The change that took the path away, if it was there while the file named it.
fn removal(past: &mut Past, head: &str, question: &Question) -> io::Result<Option<Change>> {
    let text = memchr::memmem::Finder::new(&*question.text);
    let names_it =
        |past: &mut Past, commit: &str| Ok(text.find(past.bytes(commit, &question.file)?).is_some());
    let lacks_it = |past: &mut Past, commit: &str| Ok(!past.has(commit, &question.path)?);

    // A path that has been typed since the last commit was never named before it went.
    let mut line = Line::starting_at(head.into());
    while let Some(first_named) = line.oldest(past, usize::MAX, names_it)? {
        // It may have been made after it was named, so every commit that the search came by is tried.
        let mut held = None;
        for (&distance, commit) in line.commits.range(..=first_named) {
            if !lacks_it(past, commit)? {
                held = Some(distance);
                break;
            }
        }

        if let Some(held) = held {
            return Ok(Some(match line.oldest(past, held, lacks_it)? {
                Some(gone) => Some(author(past, line.commits[&gone].clone(), lacks_it)?),
                // The line ends with the path still there, so whatever came next lost it.
                None => line.merge,
            }));
        }

        // If a merge brought the words, the path may have come and gone on that branch.
        let Some(branch) = Line::merged_by(past, &line.commits[&first_named])? else { break };
        line = branch;
    }
    Ok(None)
}

/// A merge only brought the change. The commit that made it says more, and its renames are easier to find.
fn author(
    past: &mut Past,
    mut commit: String,
    lacks_it: impl Fn(&mut Past, &str) -> io::Result<bool> + Copy,
) -> io::Result<String> {
    while let Some(mut branch) = Line::merged_by(past, &commit)? {
        match branch.oldest(past, usize::MAX, lacks_it)? {
            Some(distance) if branch.commit(past, distance + 1)?.is_some() => {
                commit = branch.commits[&distance].clone()
            }
            _ => break,
        }
    }
    Ok(commit)
}

impl Line {
    fn starting_at(commit: String) -> Line {
        Line { commits: BTreeMap::from([(0, commit)]), merge: None }
    }

    fn merged_by(past: &mut Past, merge: &str) -> io::Result<Option<Line>> {
        let start = past.id(format!("{merge}^2"))?;
        Ok(start.map(|start| Line { merge: Some(merge.into()), ..Line::starting_at(start) }))
    }

    /// `None` before the first commit.
    fn commit(&mut self, past: &mut Past, distance: usize) -> io::Result<Option<&str>> {
        let Some((&known, hash)) = self.commits.range(..=distance).next_back() else { return Ok(None) };
        if known < distance {
            let found = past.id(format!("{hash}~{}", distance - known))?;
            self.commits.extend(found.map(|hash| (distance, hash)));
        }
        Ok(self.commits.get(&distance).map(String::as_str))
    }

    /// How far back something has held, if it holds at the start. It is known not to hold at `limit`.
    fn oldest(
        &mut self,
        past: &mut Past,
        mut limit: usize,
        holds: impl Fn(&mut Past, &str) -> io::Result<bool>,
    ) -> io::Result<Option<usize>> {
        let (mut oldest, mut next) = (None, 0);

        // The steps double until one goes too far, and then they halve.
        while next < limit {
            match self.commit(past, next)?.map(|commit| holds(past, commit)).transpose()? {
                Some(true) => oldest = Some(next),
                _ => limit = next,
            }
            next = oldest.map_or(limit, |held| held + (limit - held).div_ceil(2).min(held + 1));
        }
        Ok(oldest)
    }
}
