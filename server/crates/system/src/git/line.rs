//! Searches a line of commits in a number of steps that hardly grows with its length.

use std::collections::BTreeMap;

use anyhow::Result;
use gix_hash::ObjectId;

use super::past::Past;

/// A commit and its first parents.
pub(super) struct Line {
    /// Those that the search has come by, by their distance from the first.
    pub commits: BTreeMap<usize, ObjectId>,
    /// The commit that merged this line, unless it is the main one.
    pub merge: Option<ObjectId>,
}

impl Line {
    pub fn starting_at(commit: ObjectId) -> Line {
        Line { commits: BTreeMap::from([(0, commit)]), merge: None }
    }

    pub fn merged_by(past: &mut Past, merge: ObjectId) -> Result<Option<Line>> {
        let start = past.commit(merge)?.merged;
        Ok(start.map(|start| Line { merge: Some(merge), ..Line::starting_at(start) }))
    }

    /// `None` before the first commit.
    pub fn commit(&mut self, past: &mut Past, distance: usize) -> Result<Option<ObjectId>> {
        let found = past.ancestor(self.commits[&0], distance)?;
        self.commits.extend(found.map(|commit| (distance, commit)));
        Ok(found)
    }

    /// How far back something has held, if it holds at the start. It is known not to hold at `limit`.
    pub fn oldest(
        &mut self,
        past: &mut Past,
        mut limit: usize,
        holds: impl Fn(&mut Past, ObjectId) -> Result<bool>,
    ) -> Result<Option<usize>> {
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
