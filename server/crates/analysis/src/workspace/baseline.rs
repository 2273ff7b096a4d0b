//! The file that records known findings, so that only new ones show.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fingerprint::Fingerprint;
use super::known::{Entry, Known};
use crate::disk::ReadError;
use crate::settings::Severity;
use syntax::text::without_bom;

/// The name that `init` gives it.
pub const FILE: &str = "skillsight-baseline.json";

const FORMAT: &str = "skillsight-baseline";
/// Version 2 has an entry for each fault, with its level. Version 1 has one for each finding.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    fingerprint: Fingerprint,
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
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
        Some(1..=VERSION) => {}
        Some(newer) if newer > VERSION => return Err(BaselineError::Newer(newer)),
        _ => return Err(BaselineError::NoVersion),
    }

    let entries = whole["entries"].as_array().ok_or(BaselineError::NoEntries)?;
    let counts = entries.iter().enumerate().map(|(index, entry)| match Stored::deserialize(entry) {
        Ok(Stored { fingerprint, severity, count }) => Ok((Entry { fingerprint, severity }, count)),
        Err(_) => Err(BaselineError::BadEntry(index + 1)),
    });
    Ok(Known::from_counts(counts.collect::<Result<Vec<_>, _>>()?))
}

pub fn render(known: &Known) -> String {
    let stored = |(entry, count): (&Entry, usize)| Stored {
        fingerprint: entry.fingerprint.clone(),
        severity: entry.severity,
        count,
    };
    let entries: Vec<Stored> = known.counts().map(stored).collect();
    format!("{:#}\n", json!({ "format": FORMAT, "version": VERSION, "entries": entries }))
}
