//! The links before a plugin's skill can be found: its marketplace and its manifest.

use super::finding::entry_named;
use super::{Chain, Subject, entry_of};
use crate::facts::references::manifests::{CLAUDE_FOLDER, GEMINI_FILE, Plugin};
use crate::hosts::Host;
use crate::index::FileId;
use crate::listing::{Obstacle, Origin, Shipped, Spot};
use crate::workspace::Workspace;
use syntax::text::WorkspacePath;

/// The plugins of the workspace that a host could install. One whose manifest is too broken to say has no name.
pub fn shipped(workspace: &Workspace, host: &Host) -> Vec<Shipped> {
    let (manifests, marketplaces): (&[&str], &[&str]) = match host.id {
        "claude-code" => (&[".claude-plugin/plugin.json"], &[CLAUDE_FOLDER]),
        "codex" => (
            &[".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"],
            &["plugins", CLAUDE_FOLDER],
        ),
        "gemini" => (&[GEMINI_FILE], &[]),
        _ => return Vec::new(),
    };

    let view = workspace.view();
    let real = |file: &WorkspacePath| workspace.root().join(file).components().collect();
    let files = || workspace.index().files_within(WorkspacePath::ROOT);
    let facts = |file: &WorkspacePath| view.document(view.document_at(file)?)?.facts.manifest();
    let manifest_in = |folder: &WorkspacePath| {
        manifests.iter().map(|name| folder.child(name)).find(|file| view.exists(file))
    };

    // Codex reads Claude Code's files too, but Claude Code's demands on them are not its own.
    let judged = |file: &WorkspacePath| {
        (host.id != "codex" || file.parent().file_name() != CLAUDE_FOLDER).then(|| real(file))
    };

    let is_marketplace = |file: &WorkspacePath| {
        file.file_name() == "marketplace.json" && marketplaces.contains(&file.parent().file_name())
    };
    let mut offers: Vec<(&WorkspacePath, &Plugin)> = Vec::new();
    for file in files().filter(|file| is_marketplace(file)) {
        offers.extend(facts(file).into_iter().flat_map(|it| &it.plugins).map(|offer| (&**file, offer)));
    }

    let offered =
        offers.iter().filter(|(_, offer)| view.exists(&offer.folder)).map(|(file, offer)| Shipped {
            name: offer.name.to_string(),
            folder: real(&offer.folder),
            manifest: manifest_in(&offer.folder).and_then(|file| judged(&file)),
            marketplace: judged(file),
        });
    let mut all: Vec<Shipped> = offered.collect();

    for file in files().filter(|file| manifests.iter().any(|name| file.ends_with(name))) {
        let folder = if file.file_name() == GEMINI_FILE { file.parent() } else { file.parent().parent() };
        let name =
            facts(file).and_then(|it| it.extension.as_deref().or(it.plugins.first().map(|own| &*own.name)));
        let name = name.unwrap_or("");

        // A marketplace that cannot be read, or that has lost the plugin's folder, still stands in its way.
        let lost = offers.iter().find(|(_, offer)| *offer.name == *name).map(|(file, _)| judged(file));
        let above = folder.ancestors().map(|above| above.child(CLAUDE_FOLDER).child("marketplace.json"));
        let mut broken = above.filter(|it| is_marketplace(it) && view.exists(it) && facts(it).is_none());

        if manifest_in(folder).is_some_and(|first| first == *file) {
            let marketplace = lost.unwrap_or_else(|| judged(&broken.next()?));
            all.push(Shipped {
                name: name.into(),
                folder: real(folder),
                manifest: judged(file),
                marketplace,
            });
        }
    }
    all
}

impl Chain<'_> {
    pub(super) fn install(&mut self, subject: Subject, own: Option<FileId>) -> Result<(), Obstacle> {
        let Some(plugin) = self.plugin_of(subject, own) else { return Ok(()) };

        for (stage, file, refusal) in plugin.links(self.machine) {
            refusal.map_or(Ok(()), Err)?;
            self.hold(
                stage,
                format!("Nothing in {} stops its plugin.", self.show(file)),
                Some(Spot::start_of(file)),
            );
        }
        Ok(())
    }

    /// The plugin of this workspace that is the skill's only way to the host.
    fn plugin_of(&self, subject: Subject, own: Option<FileId>) -> Option<Shipped> {
        let trial = self.machine.trial.clone();
        let Some(id) = own else {
            let Subject::Named(name) = subject else { return None };
            let called = entry_named(self.listing, name).map_or(name, |entry| &entry.name);
            return trial
                .filter(|trial| called.strip_prefix(&trial.name).is_some_and(|rest| rest.starts_with(':')));
        };

        let file = self.workspace.root().join(self.view.path(id));
        let has_another_way = match entry_of(self.workspace, self.listing, id) {
            Some(entry) => entry.origin != Origin::Plugin,
            None => {
                self.is_routed(id)
                    || self.listing.entries.iter().any(|entry| {
                        entry.origin != Origin::Plugin && entry.folder_name() == Some(self.view.label(id))
                    })
            }
        };

        let mut around = Vec::from_iter(trial);
        around.extend(shipped(self.workspace, self.listing.host));
        around.retain(|plugin| !has_another_way && file.starts_with(&plugin.folder));
        around.into_iter().min_by_key(|plugin| std::cmp::Reverse(plugin.folder.iter().count()))
    }
}
