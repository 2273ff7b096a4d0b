//! The last result of each of a skill's eval cases, which holds only while the skill stays the same.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Stored, hash_file};
use crate::bundle::folder::{Escapes, Reader};
use crate::bundle::withheld::Exceptions;
use analysis::index::FileId;
use analysis::suite::cases::Located;
use analysis::workspace::Workspace;
use syntax::text::WorkspacePath;
use xxhash_rust::xxh3::Xxh3;

const FILE: &str = "eval-results.json";
const VERSION: u32 = 1;

/// In the order in which they decide the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Skipped,
    Passed,
    Inconclusive,
    Failed,
    Error,
}

/// By the case's number.
pub type Statuses = BTreeMap<usize, Status>;

pub enum Last {
    Never,
    /// The skill has changed since.
    Stale,
    Current(Statuses),
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    subject: Subject,
    cases: Statuses,
}

/// The skill as a run was given it.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Subject {
    digest: String,
    /// What was passed to `--include`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    included: Vec<String>,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Skipped => "skipped",
            Status::Passed => "passed",
            Status::Inconclusive => "inconclusive",
            Status::Failed => "failed",
            Status::Error => "error",
        }
    }
}

pub fn last(workspace: &Workspace, id: FileId, cases: &[Located]) -> Last {
    match Stored::<Entry>::load(workspace.root(), FILE, VERSION).skills.remove(key(workspace, id)) {
        Some(entry) if entry.subject == subject(workspace, id, cases, &entry.subject.included) => {
            Last::Current(entry.cases)
        }
        Some(_) => Last::Stale,
        None => Last::Never,
    }
}

/// Each skill comes as it was before the run. Cases that did not run keep their result if it was the same then.
pub fn record(workspace: &Workspace, results: Vec<(FileId, Subject, Statuses)>) -> anyhow::Result<()> {
    let mut stored = Stored::<Entry>::load(workspace.root(), FILE, VERSION);
    for (id, subject, statuses) in results {
        let earlier = stored.skills.remove(key(workspace, id)).filter(|entry| entry.subject == subject);
        let mut cases = earlier.map(|entry| entry.cases).unwrap_or_default();
        cases.extend(statuses);
        stored.skills.insert(key(workspace, id).to_owned(), Entry { subject, cases });
    }
    stored.save(workspace.root(), FILE)
}

/// Digests the files that an agent could be given of the skill, with their modes. Also the shared scripts that it
/// runs, and its cases with their inputs.
pub fn subject(workspace: &Workspace, id: FileId, cases: &[Located], included: &[String]) -> Subject {
    let (view, disk) = (workspace.view(), workspace.disk());
    let folder = view.path(id).parent();

    let reader = Reader { disk, escapes: Escapes::LeaveOut, exceptions: &Exceptions::including(included) };
    let within = |folder: &WorkspacePath| {
        let is_output = |file: &WorkspacePath| {
            file.below(folder).is_some_and(|it| ["skillopt_runs", "evals/results"].contains(&it))
        };
        reader.files(folder, is_output, &mut BTreeSet::new()).unwrap_or_default()
    };

    let mut files = BTreeSet::from_iter(within(folder));
    files.insert(view.path(id).to_owned());
    files.extend(view.scripts().shared_by(id).into_iter().map(|script| view.path(script).to_owned()));

    for located in cases {
        // A plugin's case is a folder, which may lie outside the skill.
        let file = WorkspacePath::new(&located.file);
        if !file.is_within(folder) {
            files.extend(within(file.parent()));
        }
        files.insert(file.to_owned());
        files.extend(located.case.paths().filter_map(|(written, _)| folder.join(written)));
    }

    let mut hasher = Xxh3::new();
    for file in files {
        // By its name in the skill, so that an identical copy has the same digest.
        hash_file(&mut hasher, disk, &file, file.below(folder).unwrap_or(file.as_str()));
        hasher.update(&[u8::from(disk.lacks_execute_bit(&file))]);
    }
    Subject { digest: format!("{:032x}", hasher.digest128()), included: included.into() }
}

/// Copies of a skill are audited as one.
fn key(workspace: &Workspace, id: FileId) -> &WorkspacePath {
    let view = workspace.view();
    view.path(view.ranked_copies(id)[0]).parent()
}
