//! What became of paths that are missing. It bisects the main line of commits, because reading a long log takes
//! seconds.
//!
//! It goes back to the commit in which the file came to name the path. It can miss a path that was made later and soon
//! went again, and it does not follow a skill that has itself been moved since.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use gix_hash::ObjectId;

use super::command::Reader;
use super::line::Line;
use super::moves::{Moves, Refusal};
use super::objects::AS_STORED;
use super::past::Past;
use analysis::disk::history::{Gone, Question};

/// Each takes a run of git to find its renames.
const MAX_COMMITS: usize = 50;
/// How often one path is followed to a new place.
const MAX_MOVES: usize = 5;
const SHORT_HASH: usize = 9;

/// A commit's hash, or `None` for the changes since the last one.
type Change = Option<ObjectId>;

/// What has been read of one repository, for all the questions to share.
struct History<'a> {
    root: &'a Path,
    past: Past,
    refusal: Refusal,
    moves: BTreeMap<Change, Moves>,
    /// How many commits of the main line came after each.
    ages: BTreeMap<ObjectId, usize>,
}

pub(super) fn answer(
    root: &Path,
    questions: impl Iterator<Item = Question>,
) -> Result<BTreeMap<Question, Gone>> {
    let Some(mut past) = Past::open(root)? else { return Ok(BTreeMap::new()) };

    let mut removed = BTreeMap::new();
    for question in questions {
        removed.extend(removal(&mut past, &question)?.map(|change| (question, change)));
    }
    if removed.is_empty() {
        // Letting go of all that was read takes a while, and nobody need wait for that.
        rayon::spawn(move || drop(past));
        return Ok(BTreeMap::new());
    }

    let commits: BTreeSet<ObjectId> = removed.values().flatten().copied().collect();
    let commits: Vec<ObjectId> = commits.into_iter().take(MAX_COMMITS).collect();
    let refusal = Refusal::default();
    let moves = moves_of(root, &commits, &refusal)?;
    let mut history = History { root, past, refusal, moves, ages: BTreeMap::new() };

    let answers =
        removed.into_iter().map(|(it, change)| Ok(history.fate(&it, change)?.map(|gone| (it, gone))));
    answers.filter_map(Result::transpose).collect()
}

impl History<'_> {
    fn fate(&mut self, question: &Question, mut change: Change) -> Result<Option<Gone>> {
        // A sparse checkout leaves files out, and has changed nothing.
        if change.is_none() && !self.moves(&change)?.is_some_and(|moves| moves.took(&question.path)) {
            return Ok(None);
        }

        // It may have moved again since, or been deleted there.
        let (root, mut to) = (self.root, self.moves(&change)?.and_then(|it| it.new_place(&question.path)));
        for _ in 0..MAX_MOVES {
            let Some(place) = to.take_if(|place| !root.join(place.as_str()).exists()) else { break };
            let lacks_it = |past: &mut Past, commit| Ok(!past.has(commit, &place)?);

            let Some(later) = change.map(|since| self.loss(since, lacks_it)).transpose()? else {
                break;
            };
            to = self.moves(&later)?.and_then(|moves| moves.new_place(&place));
            change = later;
        }

        let commit = change.map(|hash| hash.to_hex_with_len(SHORT_HASH).to_string().into());
        Ok(Some(Gone { commit, to: to.filter(|place| root.join(place.as_str()).exists()) }))
    }

    /// The change that took away what was there after the commit `since`.
    fn loss(
        &mut self,
        since: ObjectId,
        lacks_it: impl Fn(&mut Past, ObjectId) -> Result<bool> + Copy,
    ) -> Result<Change> {
        if !self.ages.contains_key(&since) {
            let count =
                [AS_STORED, "rev-list", "--count", "--first-parent", &format!("{since}..{}", self.past.head)];
            self.ages.insert(since, Reader::of_objects(self.root).text(&count)?.trim().parse()?);
        }

        let mut line = Line::starting_at(self.past.head);
        let gone = line.oldest(&mut self.past, self.ages[&since], lacks_it)?;
        gone.map(|gone| author(&mut self.past, line.commits[&gone], lacks_it)).transpose()
    }

    fn moves(&mut self, change: &Change) -> Result<Option<&Moves>> {
        if !self.moves.contains_key(change) && (self.moves.len() < MAX_COMMITS || change.is_none()) {
            let moves = match change {
                Some(commit) => Moves::of(self.root, *commit),
                None => Moves::uncommitted(self.root, &mut self.past),
            };
            self.moves.insert(*change, self.refusal.or_none(self.root, moves)?);
        }
        Ok(self.moves.get(change))
    }
}

/// On threads of their own, since a keystroke's checks must not wait behind git in the common pool.
fn moves_of(root: &Path, commits: &[ObjectId], refusal: &Refusal) -> Result<BTreeMap<Change, Moves>> {
    let of_one = |&commit: &ObjectId| Ok((Some(commit), refusal.or_none(root, Moves::of(root, commit))?));
    let of_each = |part: &[ObjectId]| part.iter().map(of_one).collect::<Result<Vec<_>>>();
    let shares = commits.chunks(commits.len().div_ceil(rayon::current_num_threads()).max(1));

    std::thread::scope(|scope| {
        let threads: Vec<_> = shares.map(|part| scope.spawn(move || of_each(part))).collect();

        let mut moves = BTreeMap::new();
        for thread in threads {
            moves.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Ok(moves)
    })
}

/// The change that took the path away, if it was there while the file named it.
fn removal(past: &mut Past, question: &Question) -> Result<Option<Change>> {
    let text = memchr::memmem::Finder::new(&*question.text);
    let names_it = |past: &mut Past, commit| Ok(text.find(past.bytes(commit, &question.file)?).is_some());
    let lacks_it = |past: &mut Past, commit| Ok(!past.has(commit, &question.path)?);

    // A path that has been typed since the last commit was never named before it went.
    let mut line = Line::starting_at(past.head);
    while let Some(first_named) = line.oldest(past, usize::MAX, names_it)? {
        // It may have been made after it was named, so every commit that the search came by is tried.
        let mut held = None;
        for (&distance, &commit) in line.commits.range(..=first_named) {
            if !lacks_it(past, commit)? {
                held = Some(distance);
                break;
            }
        }

        if let Some(held) = held {
            return Ok(Some(match line.oldest(past, held, lacks_it)? {
                Some(gone) => Some(author(past, line.commits[&gone], lacks_it)?),
                // The line ends with the path still there, so whatever came next lost it.
                None => line.merge,
            }));
        }

        // If a merge brought the words, the path may have come and gone on that branch.
        let Some(branch) = Line::merged_by(past, line.commits[&first_named])? else { break };
        line = branch;
    }
    Ok(None)
}

/// A merge only brought the change. The commit that made it says more, and its renames are easier to find.
fn author(
    past: &mut Past,
    mut commit: ObjectId,
    lacks_it: impl Fn(&mut Past, ObjectId) -> Result<bool> + Copy,
) -> Result<ObjectId> {
    while let Some(mut branch) = Line::merged_by(past, commit)? {
        match branch.oldest(past, usize::MAX, lacks_it)? {
            Some(distance) if branch.commit(past, distance + 1)?.is_some() => {
                commit = branch.commits[&distance]
            }
            _ => break,
        }
    }
    Ok(commit)
}
