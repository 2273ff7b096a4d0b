//! The file that records known findings, so that only new ones show.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::known::{Fingerprint, Known};
use crate::disk::ReadError;
use syntax::text::without_bom;

const FORMAT: &str = "skillsight-baseline";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    fingerprint: Fingerprint,
    count: usize,
}

/// None of these quotes the file, which may be outside the root.
#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("not valid JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("not a skillsight baseline")]
    NotABaseline,
    #[error("it has version {0} and this release reads version {VERSION}; upgrade skillsight")]
    Newer(u64),
    #[error("`version` is missing or invalid")]
    NoVersion,
    #[error("`entries` is not a list")]
    NoEntries,
    #[error("entry {0} needs a `path`, `rule`, `text_hash` and whole `count`")]
    BadEntry(usize),
}

pub fn parse(text: &str) -> Result<Known, BaselineError> {
    let whole: Value = serde_json::from_str(without_bom(text)).map_err(BaselineError::NotJson)?;
    match whole["version"].as_u64() {
        _ if whole["format"] != FORMAT => return Err(BaselineError::NotABaseline),
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => return Err(BaselineError::Newer(newer)),
        _ => return Err(BaselineError::NoVersion),
    }

    let mut counts = BTreeMap::new();
    for (index, entry) in whole["entries"].as_array().ok_or(BaselineError::NoEntries)?.iter().enumerate() {
        let entry = Entry::deserialize(entry).map_err(|_| BaselineError::BadEntry(index + 1))?;

        // A merge can leave an entry twice, which must not let a second finding through.
        let count = counts.entry(entry.fingerprint).or_default();
        *count = entry.count.max(*count);
    }
    Ok(Known::from_counts(counts))
}

pub fn render(known: &Known) -> String {
    let entries =
        known.counts().map(|(fingerprint, count)| Entry { fingerprint: fingerprint.clone(), count });
    format!("{:#}\n", json!({ "format": FORMAT, "version": VERSION, "entries": entries.collect::<Vec<_>>() }))
}
