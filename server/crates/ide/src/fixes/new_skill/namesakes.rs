//! What would hide a planned skill, and what it would hide, in the listing of each likely host.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::fixes::edit::NewFile;
use analysis::disk::planned::WithFile;
use analysis::hosts::Host;
use analysis::index::entities::EntityKind;
use analysis::listing::{self, Entry, Machine, State};
use analysis::why;
use analysis::workspace::Workspace;
use syntax::text::WorkspacePath;

/// A skill or a command that a host knows by the new skill's name.
#[derive(Serialize)]
pub struct Namesake {
    pub host: &'static str,
    /// A bundled skill has none.
    pub path: Option<String>,
    pub message: String,
}

pub(super) fn of(workspace: &Workspace, mut machine: Machine, skill: &NewFile) -> Vec<Namesake> {
    let mut found = Vec::new();

    for host in workspace.view().hosts().likely_agents() {
        let file = workspace.disk().resolve(&skill.path);
        let plugins = why::shipped(workspace, host).into_iter().filter(|it| file.starts_with(&it.folder));
        machine.trial = plugins.max_by_key(|plugin| plugin.folder.iter().count());

        let mut meet_at = |file: PathBuf, setting: String| {
            let below = workspace.disk().files().clone();
            machine.files = Arc::new(WithFile { below, file: file.clone(), bytes: skill.bytes.clone() });
            meet(host, &machine, &file, &setting)
        };

        // A catalog that the host does not read is there to be installed.
        let namesakes = meet_at(file, format!("In {}", host.name)).or_else(|| {
            let root = WorkspacePath::new(host.roots.first()?);
            let installed = root.child(skill.path.parent().file_name()).child("SKILL.md");
            meet_at(
                workspace.disk().resolve(&installed),
                format!("Once installed in `{root}` for {}", host.name),
            )
        });
        found.extend(namesakes.into_iter().flatten());
    }
    found
}

/// `None` if the host does not come across the file.
fn meet(host: &'static Host, machine: &Machine, file: &Path, setting: &str) -> Option<Vec<Namesake>> {
    let listing = listing::of(host, machine);
    let new = listing.entry_for(&[file])?;

    let is_namesake = |other: &&Entry| {
        other.name == new.name
            && other.real_file != new.real_file
            && other.kind != Some(EntityKind::Subagent)
            && other.state() != State::Skipped
    };

    let describe = |other: &Entry| {
        let path = other.file.as_deref().map(|file| machine.show(file));
        let place = path.as_ref().map_or_else(|| format!("`{}`", other.name), |path| format!("at `{path}`"));
        let it = format!("the {} {} {place}", other.origin.name(), other.noun());

        let outcome = match (new.state(), other.state()) {
            (State::Shadowed, State::Listed) => format!("{it} would hide the new skill"),
            (State::Listed, State::Shadowed) => format!("the new skill would hide {it}"),
            _ => format!("the new skill would share its name with {it}"),
        };
        Namesake { host: host.id, path, message: format!("{setting}, {outcome}.") }
    };
    Some(listing.all().filter(is_namesake).map(describe).collect())
}
