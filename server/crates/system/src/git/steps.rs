//! How `HEAD` came to be where it is, from git's log of it.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::command::Reader;

#[derive(Debug)]
pub struct Step {
    /// Where it led.
    pub commit: String,
    pub time: SystemTime,
    /// Such as `commit (amend): Move the tables`. Git never translates these.
    action: String,
}

impl Step {
    /// Of the commit that this step made from the work tree. `None` for a checkout, a merge, a rebase and the like.
    pub fn subject(&self) -> Option<&str> {
        let (kind, subject) = self.action.split_once(':')?;
        ["commit", "commit (amend)", "commit (initial)"].contains(&kind).then(|| subject.trim())
    }

    pub fn is_reset(&self) -> bool {
        self.action.starts_with("reset:")
    }
}

/// The latest, with the newest first. Empty where git keeps no such log.
pub fn steps(root: &Path) -> Vec<Step> {
    let log = [
        "log",
        "--walk-reflogs",
        "-z",
        "--max-count=200",
        "--date=unix",
        "--format=%H %gd %gs",
        "HEAD",
        "--",
    ];

    let step = |record: &String| {
        let (commit, rest) = record.split_once(" HEAD@{")?;
        let (seconds, action) = rest.split_once("} ")?;
        let time = SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(seconds.parse().ok()?))?;
        Some(Step { commit: commit.into(), time, action: action.into() })
    };
    Reader::of_objects(root).records(&log).unwrap_or_default().iter().filter_map(step).collect()
}
