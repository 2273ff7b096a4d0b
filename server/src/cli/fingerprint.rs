//! What makes a finding the same one after an edit, for baselines and SARIF.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::report::Report;
use crate::rules::Finding;

/// Users keep these in their repositories, so working one out differently needs a new baseline version.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    pub path: String,
    rule: String,
    skill: Option<String>,
    /// Of the underlined words, whatever the space between them.
    text_hash: String,
}

impl Fingerprint {
    pub fn of(report: &Report, finding: &Finding) -> Fingerprint {
        let at = report.locate(finding.file, finding.span);
        // A file outside the root has no source here: even a hash would give a short secret away.
        let text = at.source.as_ref().map_or("", |source| finding.span.slice(&source.text));
        Fingerprint {
            path: at.path.to_owned(),
            rule: finding.rule.id.to_owned(),
            skill: finding.skill.map(|skill| report.workspace.view().label(skill).to_owned()),
            text_hash: hash(&text.split_whitespace().collect::<Vec<_>>().join(" ")),
        }
    }

    pub fn digest(&self) -> String {
        hash(&[&self.path, &self.rule, self.skill.as_deref().unwrap_or(""), &self.text_hash].join("\0"))
    }
}

fn hash(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}
