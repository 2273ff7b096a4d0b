//! What would hide a new or renamed skill, and what it would hide, in the listing of each likely host.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::edit::{NewFile, Operation, edited};
use analysis::disk::planned::WithFile;
use analysis::hosts::Host;
use analysis::index::FileId;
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

/// Those that a skill will have once `operations` have moved its folder.
pub fn after_rename(
    workspace: &Workspace,
    machine: Machine,
    id: FileId,
    operations: &[Operation],
) -> Vec<Namesake> {
    let old = workspace.index().path(id);
    let folder = operations.iter().find_map(|operation| match operation {
        Operation::Move { file, to } if **file == *old.parent() => Some(to),
        _ => None,
    });
    let Some((folder, source)) = folder.zip(workspace.source(old)) else { return Vec::new() };

    let bytes = edited(old, &source.text, operations).into_bytes();
    let skill = NewFile { path: folder.child("SKILL.md"), bytes, is_executable: false };
    of(workspace, machine, &skill, "the renamed skill")
}

/// `called` is how the messages speak of the skill.
pub(super) fn of(
    workspace: &Workspace,
    mut machine: Machine,
    skill: &NewFile,
    called: &str,
) -> Vec<Namesake> {
    let mut found = Vec::new();

    for host in workspace.view().hosts().likely_agents() {
        let file = workspace.disk().resolve(&skill.path);
        let plugins = why::shipped(workspace, host).into_iter().filter(|it| file.starts_with(&it.folder));
        machine.trial = plugins.max_by_key(|plugin| plugin.folder.iter().count());

        let mut meet_at = |file: PathBuf, setting: String| {
            let below = workspace.disk().files().clone();
            machine.files = Arc::new(WithFile { below, file: file.clone(), bytes: skill.bytes.clone() });
            meet(host, &machine, &file, &setting, called)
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
fn meet(
    host: &'static Host,
    machine: &Machine,
    file: &Path,
    setting: &str,
    called: &str,
) -> Option<Vec<Namesake>> {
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
            (State::Shadowed, State::Listed) => format!("{it} would hide {called}"),
            (State::Listed, State::Shadowed) => format!("{called} would hide {it}"),
            _ => format!("{called} would share its name with {it}"),
        };
        Namesake { host: host.id, path, message: format!("{setting}, {outcome}.") }
    };
    Some(listing.all().filter(is_namesake).map(describe).collect())
}
