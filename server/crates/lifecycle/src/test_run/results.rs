//! The last result of each skill's tests, which holds only while their files stay the same.

pub mod evals;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use analysis::disk::{Disk, MAX_FILE_BYTES};
use analysis::index::FileId;
use analysis::suite::{self, Kind, Suite};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf};
use system::store::{self, FOLDER};

const FILE: &str = "test-results.json";
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Last {
    Passed,
    Failed,
    /// The runner found no test to run.
    Unwritten,
    NotRun,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    version: u32,
    /// By the path of the skill's folder.
    skills: BTreeMap<WorkspacePathBuf, T>,
}

type ByKind = BTreeMap<String, Entry>;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub passed: bool,
    pub unwritten: bool,
    pub digest: String,
}

pub fn last(workspace: &Workspace, id: FileId, kind: Kind) -> Last {
    let stored = Stored::<ByKind>::load(workspace.root(), FILE, VERSION);
    let entry = suite::folder(workspace, id).and_then(|folder| stored.skills.get(folder)?.get(kind.name()));
    match entry.filter(|entry| entry.digest == digest(workspace, id, &suite::find(workspace, id), kind)) {
        Some(Entry { passed: true, .. }) => Last::Passed,
        Some(Entry { unwritten: true, .. }) => Last::Unwritten,
        Some(_) => Last::Failed,
        None => Last::NotRun,
    }
}

/// Of the skill's files, its tests of this kind and the test settings; for routing, of its resolvers too.
pub fn digest(workspace: &Workspace, id: FileId, suite: &Suite, kind: Kind) -> String {
    let disk = workspace.disk();
    let Some(folder) = suite::folder(workspace, id) else {
        return String::new();
    };

    let view = workspace.view();
    let mut files = BTreeSet::from([view.path(id).to_owned()]);

    // A skill at the root shares its folder with the rest of the repository.
    if !folder.is_empty() {
        files.extend(disk.walk(folder, |_| true).iter().map(|file| folder.child(file)));
    }

    files.extend(suite.scripts.iter().cloned());
    for test in &suite.tests {
        _ = if test.kind == kind { files.insert(test.path.clone()) } else { files.remove(&test.path) };
    }

    if kind == Kind::Routing {
        files.extend(
            view.routes().resolvers_of(view.catalog_of(id)).into_iter().map(|id| view.path(id).to_owned()),
        );
    }

    let mut hasher = Xxh3::new();
    hasher.update(view.settings().tests.command.join("\0").as_bytes());
    for file in files {
        hash_file(&mut hasher, disk, &file, file.as_str());
    }
    format!("{:032x}", hasher.digest128())
}

/// Replaces the result of each folder and kind; `None` forgets it.
pub fn record(root: &Path, results: Vec<(&WorkspacePath, Kind, Option<Entry>)>) -> anyhow::Result<()> {
    let mut stored = Stored::<ByKind>::load(root, FILE, VERSION);
    for (folder, kind, entry) in results {
        let kinds = stored.skills.entry(folder.to_owned()).or_default();
        kinds.remove(kind.name());
        kinds.extend(entry.map(|entry| (kind.name().to_owned(), entry)));
    }

    stored.skills.retain(|_, kinds| !kinds.is_empty());
    stored.save(root, FILE)
}

fn hash_file(hasher: &mut Xxh3, disk: &Disk, file: &WorkspacePath, name: &str) {
    let bytes = disk.bytes_inside(file, MAX_FILE_BYTES).unwrap_or_default();
    hasher.update(format!("\0{name}\0{}\0", bytes.len()).as_bytes());
    hasher.update(&bytes);
}

impl<T: Serialize + DeserializeOwned> Stored<T> {
    /// A file that is broken or of another version holds no results: they can be had again.
    fn load(root: &Path, file: &str, version: u32) -> Self {
        let stored: Option<Self> = store::load(root, file, version.into()).unwrap_or_default();
        stored.unwrap_or(Stored { version, skills: BTreeMap::new() })
    }

    fn save(&self, root: &Path, file: &str) -> anyhow::Result<()> {
        if self.skills.is_empty() && !root.join(FOLDER).join(file).exists() {
            return Ok(());
        }
        store::save_private(root, file, &(serde_json::to_string_pretty(self)? + "\n"))
    }
}
