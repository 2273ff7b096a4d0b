//! Finds a skill's scripts and tests, and the runner that the repository uses for them.

pub mod cases;
pub mod existing;
mod plugin_evals;
pub mod runner;
pub mod scripts;

use std::collections::BTreeMap;

use crate::disk::Disk;
use crate::facts::fixtures::FILE as ROUTING_FILE;
use crate::facts::scripts::is_stub;
use crate::index::FileId;
use crate::settings::testing::Pattern;
use crate::workspace::Workspace;
use existing::ExistingTests;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

pub use crate::facts::test_files::Kind;
/// Where in a skill's folder its routing fixtures may be.
pub const ROUTING_PLACES: [&str; 4] = ["", "tests", "test", "evals"];

/// Paths are relative to the root.
#[derive(Debug, Default)]
pub struct Suite {
    /// Its own, and the shared ones that it runs.
    pub scripts: Vec<WorkspacePathBuf>,
    pub tests: Vec<TestFile>,
}

#[derive(Debug)]
pub struct TestFile {
    pub path: WorkspacePathBuf,
    pub kind: Kind,
    pub is_stub: bool,
    /// It tests only a script that the skills share.
    pub is_shared: bool,
}

/// Empty for a skill whose real path is outside the root.
pub fn find(workspace: &Workspace, id: FileId) -> Suite {
    let disk = workspace.disk();
    let Some(folder) = folder(workspace, id) else {
        return Suite::default();
    };
    let view = workspace.view();
    let (name, settings) = (view.label(id), &view.settings().tests);
    let existing = ExistingTests::find(disk, folder, name);
    let found = existing.of_skill(folder, &scripts::find(disk, folder));
    let mut kinds: BTreeMap<WorkspacePathBuf, Kind> = found.into_iter().collect();
    for (kind, patterns) in [
        (Kind::Unit, &settings.unit),
        (Kind::Integration, &settings.integration),
        (Kind::EndToEnd, &settings.end_to_end),
    ] {
        for file in patterns.iter().flat_map(|pattern| matching(disk, pattern, name, folder)) {
            kinds.insert(file, kind);
        }
    }
    kinds
        .extend(ROUTING_PLACES.map(|place| (folder.child(&path::child(place, ROUTING_FILE)), Kind::Routing)));
    kinds.retain(|file, _| disk.has_file(file));

    let shared_scripts =
        Vec::from_iter(view.scripts().shared_by(id).into_iter().map(|script| view.path(script)));
    let mut shared_tests: BTreeMap<_, _> =
        shared_scripts.iter().flat_map(|script| existing.of_shared(script)).collect();
    shared_tests.retain(|file, _| !kinds.contains_key(file));

    let scripts = scripts::paths(disk, folder).into_iter().map(|script| folder.child(&script));
    let scripts = scripts.chain(shared_scripts.into_iter().map(WorkspacePath::to_owned));
    let scripts = scripts.filter(|script| !kinds.contains_key(script)).collect();

    let test = |(path, kind): (WorkspacePathBuf, Kind), is_shared: bool| {
        let is_stub = disk.text_inside(&path).is_some_and(|text| is_stub(&text));
        TestFile { path, kind, is_stub, is_shared }
    };
    let own = kinds.into_iter().map(|found| test(found, false));
    Suite { scripts, tests: own.chain(shared_tests.into_iter().map(|found| test(found, true))).collect() }
}

/// Where the skill really is, if that is inside the root.
pub fn folder(workspace: &Workspace, id: FileId) -> Option<&WorkspacePath> {
    let document = workspace.index().document(id)?;
    Some(document.real_inside()?.parent())
}

fn matching(disk: &Disk, pattern: &Pattern, name: &str, folder: &WorkspacePath) -> Vec<WorkspacePathBuf> {
    let Ok(glob) = pattern.glob(name, folder).map(|glob| glob.compile_matcher()) else { return Vec::new() };
    let below =
        |base: WorkspacePathBuf| disk.walk(&base, |_| true).into_iter().map(move |file| base.child(&file));
    pattern.bases(name, folder).into_iter().flat_map(below).filter(|file| glob.is_match(file)).collect()
}
