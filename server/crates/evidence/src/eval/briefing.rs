//! The instructions and resolvers that a host's agent reads before it picks a skill, as far as they may be sent.

use std::path::Path;

use super::read;
use crate::calls::Caller;
use analysis::facts::resolver::Role;
use analysis::hosts::Host;
use analysis::index::FileId;
use analysis::workspace::Workspace;
use analysis::{listing, why};
use syntax::text::{WorkspacePath, WorkspacePathBuf, without_bom};

/// Each file with its text, for an agent that works where these skills are. `is_host_named` is whether the user
/// said which agent that is.
pub fn of(
    workspace: &Workspace,
    caller: &Caller,
    (host, is_host_named): (&'static Host, bool),
    skills: &[FileId],
) -> anyhow::Result<Vec<(WorkspacePathBuf, String)>> {
    let (view, root) = (workspace.view(), workspace.root());

    // The agent starts in the innermost project that has all the skills, and instructions of its own.
    let around = skills.first().map_or(WorkspacePath::ROOT, |&id| view.catalog_of(id).parent());
    let is_project = |folder: &&WorkspacePath| {
        !folder.split('/').any(|name| name.starts_with('.'))
            && skills.iter().all(|&id| view.path(id).is_within(folder))
    };
    let started_in = |folder: &WorkspacePath| {
        let machine = system::machine(workspace.disk().resolve(folder), false);
        (listing::of(host, &machine), machine)
    };
    let (listing, machine) = (around.ancestors().filter(is_project).map(started_in))
        .find(|(listing, machine)| listing.instructions.iter().any(|file| file.starts_with(&machine.folder)))
        .unwrap_or_else(|| started_in(WorkspacePath::ROOT));

    // As in `why`, a routed tree that belongs to no host may be written for an agent that is set up elsewhere.
    let hostless = skills.iter().filter(|&&id| !is_host_named && view.hosts().of(id).is_empty());
    let governing = hostless.flat_map(|&id| view.routes().resolvers_of(view.catalog_of(id)));
    let told = (governing.filter_map(|id| view.document(id)))
        .filter(|document| document.facts.resolver().is_some_and(|it| it.role != Role::Instructions))
        .map(|document| workspace.disk().resolve(&document.path));

    let sendable = |real: &Path| WorkspacePath::from_root(root, real).filter(|file| caller.may_send(file));
    let files = why::briefing(workspace, &machine, &listing, told.collect());
    let with_text = |file: WorkspacePathBuf| {
        let text = without_bom(&read(workspace, &file)?).replace("\r\n", "\n");
        Ok((file, text))
    };
    files.iter().filter_map(|real| sendable(real)).map(with_text).collect()
}
