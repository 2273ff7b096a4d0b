//! A skill's scripts and tests: finding them, running them, and remembering the result.

pub mod disk;
pub mod existing;
pub mod naming;
mod plan;
pub mod results;
pub mod run;
pub mod runner;
pub mod scripts;
#[cfg(test)]
mod tests;
mod tool;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::facts::fixtures::FILE as ROUTING_FILE;
use crate::index::FileId;
use crate::settings::testing::Pattern;
use crate::text::path::{self, child};
use crate::workspace::Workspace;
use disk::Disk;
use existing::ExistingTests;

pub use crate::facts::scripts::STUB_MARKER;
/// Where in a skill's folder its routing fixtures may be.
pub const ROUTING_PLACES: [&str; 4] = ["", "tests", "test", "evals"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Routing,
    Unit,
    Integration,
    EndToEnd,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Routing, Kind::Unit, Kind::Integration, Kind::EndToEnd];

    pub fn name(self) -> &'static str {
        ["routing", "unit", "integration", "e2e"][self as usize]
    }
}

/// Paths are relative to the root.
#[derive(Debug, Default)]
pub struct Suite {
    pub scripts: Vec<String>,
    pub tests: Vec<TestFile>,
}

#[derive(Debug)]
pub struct TestFile {
    pub path: String,
    pub kind: Kind,
    pub is_stub: bool,
}

/// Empty for a skill whose real path is outside the root.
pub fn find(workspace: &Workspace, id: FileId) -> Suite {
    let (Some(disk), Some(folder)) = (Disk::new(workspace.root()), folder(workspace, id)) else {
        return Suite::default();
    };
    let view = workspace.view();
    let (name, settings) = (view.label(id), &view.settings().tests);
    let found = ExistingTests::find(&disk, folder, name).of_skill(folder, &scripts::find(&disk, folder));
    let mut kinds: BTreeMap<String, Kind> = found.into_iter().collect();
    for (kind, patterns) in [
        (Kind::Unit, &settings.unit),
        (Kind::Integration, &settings.integration),
        (Kind::EndToEnd, &settings.end_to_end),
    ] {
        for file in patterns.iter().flat_map(|pattern| matching(&disk, pattern, name, folder)) {
            kinds.insert(file, kind);
        }
    }
    kinds.extend(ROUTING_PLACES.map(|place| (child(folder, &child(place, ROUTING_FILE)), Kind::Routing)));
    kinds.retain(|file, _| disk.has_file(file));

    let scripts = scripts::paths(&disk, folder).into_iter().map(|script| child(folder, &script));
    let scripts = scripts.filter(|script| !kinds.contains_key(script)).collect();
    let test = |(path, kind): (String, Kind)| {
        let is_stub = disk.read(&path).is_some_and(|text| is_stub(&text));
        TestFile { path, kind, is_stub }
    };
    Suite { scripts, tests: kinds.into_iter().map(test).collect() }
}

/// Where the skill really is, if that is inside the root.
pub fn folder(workspace: &Workspace, id: FileId) -> Option<&str> {
    let document = workspace.index().document(id).filter(|document| !document.is_outside())?;
    Some(if document.link.is_some() {
        path::parent(document.real_path().to_str()?)
    } else {
        document.folder()
    })
}

/// Whether a comment opens with the marker.
pub fn is_stub(text: &str) -> bool {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?m)(^|\s)(#+|//+|/\*+|\*|<!--|--)[ \t]*{STUB_MARKER}"))
            .expect("a valid pattern")
    });
    COMMENT.is_match(text)
}

fn matching(disk: &Disk, pattern: &Pattern, name: &str, folder: &str) -> Vec<String> {
    let Ok(glob) = pattern.glob(name, folder).map(|glob| glob.compile_matcher()) else { return Vec::new() };
    let below = |base: String| disk.walk(&base, |_| true).into_iter().map(move |file| child(&base, &file));
    pattern.bases(name, folder).into_iter().flat_map(below).filter(|file| glob.is_match(file)).collect()
}
