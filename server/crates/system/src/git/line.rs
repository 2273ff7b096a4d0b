//! Searches a line of commits in a number of steps that hardly grows with its length.

use std::collections::BTreeMap;
use std::io;

use super::past::Past;

/// A commit and its first parents.
pub(super) struct Line {
    /// Those that are known so far, by their distance from the first.
    pub commits: BTreeMap<usize, String>,
    /// The commit that merged this line, unless it is the main one.
    pub merge: Option<String>,
}

impl Line {
    pub fn starting_at(commit: String) -> Line {
        Line { commits: BTreeMap::from([(0, commit)]), merge: None }
    }

    pub fn merged_by(past: &mut Past, merge: &str) -> io::Result<Option<Line>> {
        let start = past.id(format!("{merge}^2"))?;
        Ok(start.map(|start| Line { merge: Some(merge.into()), ..Line::starting_at(start) }))
    }

    /// `None` before the first commit.
    pub fn commit(&mut self, past: &mut Past, distance: usize) -> io::Result<Option<&str>> {
        let Some((&known, hash)) = self.commits.range(..=distance).next_back() else { return Ok(None) };
        if known < distance {
            let found = past.id(format!("{hash}~{}", distance - known))?;
            self.commits.extend(found.map(|hash| (distance, hash)));
        }
        Ok(self.commits.get(&distance).map(String::as_str))
    }

    /// How far back something has held, if it holds at the start. It is known not to hold at `limit`.
    pub fn oldest(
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
