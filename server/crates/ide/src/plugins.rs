//! Each plugin of the tree with what it ships, for a tree view.

use std::collections::BTreeMap;

use super::entities;
use super::overview::Part;
use crate::Place;
use analysis::facts::references::manifests::Plugin;
use analysis::index::FileId;
use analysis::index::document::Document;
use analysis::index::entities::EntityKind;
use analysis::workspace::Workspace;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf, excerpt};

#[derive(Default)]
pub struct Shipment {
    /// A plugin's own manifests come before a marketplace that lists it.
    pub manifests: Vec<FileId>,
    pub skills: Vec<FileId>,
    pub subagents: Vec<Part>,
    pub commands: Vec<Part>,
    pub hooks: Vec<Part>,
}

/// By name and folder.
pub fn all(workspace: &Workspace) -> BTreeMap<(&str, &WorkspacePath), Shipment> {
    let view = workspace.view();
    let mut all: BTreeMap<(&str, &WorkspacePath), Shipment> = BTreeMap::new();

    for (id, manifest) in workspace.index().documents().filter(|(_, it)| !it.facts.plugins().is_empty()) {
        for plugin in
            manifest.facts.plugins().iter().filter(|it| !manifest.is_outside() && view.exists(&it.folder))
        {
            let name = if plugin.name.is_empty() { plugin.folder.file_name() } else { &plugin.name };
            let shipment = all.entry((name, &plugin.folder)).or_default();
            shipment.manifests.push(id);
            shipment.skills.extend(skills(workspace, manifest, plugin));
        }
    }

    let entities = if all.is_empty() { Vec::new() } else { view.entities().all().collect() };
    for entity in entities.into_iter().filter_map(|id| view.entities().of(id)) {
        let Some(shipment) = entity.plugin.and_then(|name| all.get_mut(&(name, entity.owner))) else {
            continue;
        };
        let parts = match entity.kind {
            EntityKind::Subagent => &mut shipment.subagents,
            EntityKind::Command => &mut shipment.commands,
        };
        parts.push(Part {
            label: excerpt(&entities::title(&entity)),
            detail: excerpt(&entities::description(&view, &entity)),
            place: Place::new(view.path(entity.id), entities::anchor(&entity)),
        });
    }

    for ((_, folder), shipment) in &mut all {
        shipment.manifests.sort_by_key(|&id| (view.path(id).ends_with("marketplace.json"), view.path(id)));
        shipment.skills.sort_by_key(|&id| view.path(id));
        shipment.skills.dedup();
        shipment.subagents.sort_by(|a, b| a.label.cmp(&b.label));
        shipment.commands.sort_by(|a, b| a.label.cmp(&b.label));

        let hooks = view.document_at(&folder.child("hooks/hooks.json")).map(|id| view.path(id));
        shipment.hooks.extend(hooks.map(|file| Part {
            label: file.relative_to(folder),
            detail: String::new(),
            place: Place::new(file, Span::at(0)),
        }));
    }
    all
}

/// The skills that it lists, and those in its usual folder unless the list takes that one's place.
fn skills(workspace: &Workspace, manifest: &Document, plugin: &Plugin) -> Vec<FileId> {
    let view = workspace.view();
    let entries = manifest.facts.references.paths();
    let listed = entries.filter(|entry| plugin.list.is_some_and(|list| list.contains(entry.span.start())));

    let mut folders: Vec<WorkspacePathBuf> =
        listed.filter_map(|entry| plugin.folder.join(&entry.text)).collect();
    if folders.is_empty() || !plugin.ships_only_its_list {
        folders.push(plugin.folder.child("skills"));
    }

    let in_folder = |folder: &WorkspacePathBuf| match view.skill_in(folder) {
        Some(skill) => vec![skill],
        None => {
            let files =
                workspace.index().files_within(folder).filter(|file| file.parent().parent() == &**folder);
            files.filter_map(|file| view.document_at(file)).filter(|&id| view.skill(id).is_some()).collect()
        }
    };
    folders.iter().flat_map(in_folder).collect()
}
