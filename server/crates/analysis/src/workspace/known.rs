//! What makes a finding the same one after an edit. Baselines, SARIF, and each command that tries a
//! change out before it makes it, all tell old findings from new ones this way.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Workspace;
use crate::rules::Finding;
use crate::settings::Severity;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// Users keep these in their repositories, so working one out differently needs a new baseline version.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fingerprint {
    pub path: WorkspacePathBuf,
    pub rule: String,
    skill: Option<String>,
    /// Of the underlined words, whatever the space between them.
    text_hash: String,
}

impl Fingerprint {
    pub fn of(workspace: &Workspace, finding: &Finding) -> Fingerprint {
        let view = workspace.view();
        let path = view.path(finding.file);

        // Of a file outside the root, even a hash would give a short secret away.
        let may_quote = view.document(finding.file).is_some_and(|document| !document.is_outside());
        let source = workspace.source(path).filter(|_| may_quote);
        let text = source.as_ref().map_or("", |source| finding.span.slice(&source.text));

        Fingerprint {
            path: path.to_owned(),
            rule: finding.rule.id.to_string(),
            skill: finding.skill.map(|skill| view.label(skill).to_owned()),
            text_hash: hash(&text.split_whitespace().collect::<Vec<_>>().join(" ")),
        }
    }

    pub fn digest(&self) -> String {
        hash(
            &[self.path.as_str(), &self.rule, self.skill.as_deref().unwrap_or(""), &self.text_hash]
                .join("\0"),
        )
    }
}

fn hash(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

/// Findings that have been seen before.
#[derive(Clone, Default)]
pub struct Known(BTreeMap<Fingerprint, Seen>);

#[derive(Clone, Copy)]
struct Seen {
    count: usize,
    /// A finding that has become graver than this is new.
    worst: Severity,
}

impl Known {
    /// All that a workspace has now.
    pub fn of(workspace: &Workspace) -> Known {
        Known::among(workspace, &workspace.findings())
    }

    pub fn among(workspace: &Workspace, findings: &[&Finding]) -> Known {
        let mut known = BTreeMap::new();
        for finding in findings {
            let fingerprint = Fingerprint::of(workspace, finding);
            let seen = known.entry(fingerprint).or_insert(Seen { count: 0, worst: finding.severity });
            *seen = Seen { count: seen.count + 1, worst: seen.worst.max(finding.severity) };
        }
        Known(known)
    }

    /// So many of each, at any level.
    pub fn from_counts(counts: impl IntoIterator<Item = (Fingerprint, usize)>) -> Known {
        let seen = |(fingerprint, count)| (fingerprint, Seen { count, worst: Severity::Error });
        Known(counts.into_iter().map(seen).collect())
    }

    /// How many of each are known, and have not been met by [`Known::take`].
    pub fn counts(&self) -> impl Iterator<Item = (&Fingerprint, usize)> {
        self.0.iter().map(|(fingerprint, seen)| (fingerprint, seen.count))
    }

    /// Ticks a finding off, and returns whether it was known. Of equal ones, those past the count are new.
    pub fn take(&mut self, workspace: &Workspace, finding: &Finding) -> bool {
        let seen = self.0.get_mut(&Fingerprint::of(workspace, finding));
        seen.filter(|seen| seen.count > 0 && finding.severity <= seen.worst)
            .map(|seen| seen.count -= 1)
            .is_some()
    }

    /// Those about one file.
    pub fn about(&self, file: &WorkspacePath) -> Known {
        let first =
            Fingerprint { path: file.into(), rule: String::new(), skill: None, text_hash: String::new() };
        let own = self.0.range(first..).take_while(|(fingerprint, _)| *fingerprint.path == *file);
        Known(own.map(|(fingerprint, seen)| (fingerprint.clone(), *seen)).collect())
    }

    /// The findings of a workspace that were not known.
    pub fn new_in(mut self, workspace: &Workspace) -> Vec<&Finding> {
        let mut findings = workspace.findings();
        findings.retain(|finding| !self.take(workspace, finding));
        findings
    }
}
