//! Which copy of a skill a host loads, or what keeps it from loading any.

use std::collections::BTreeSet;

use super::FileId;
use super::groups::Hosts;
use crate::hosts::{self, Host, Skip};
use crate::listing::{self, Cause, Entry, Placement};
use syntax::text::WorkspacePath;

pub enum Hosting<'a> {
    Loads(FileId),
    Skips(FileId, Skip),
    /// The copy lies too far below this root.
    TooDeep(FileId, &'a WorkspacePath),
    /// The skill is only in other hosts' roots, such as this one.
    Elsewhere(&'a WorkspacePath),
    /// The host's root has its own version of the skill.
    Replaced,
}

impl<'a> Hosts<'a> {
    /// Those in the settings, in the table's order.
    pub fn in_settings(&self) -> impl Iterator<Item = &'static Host> {
        hosts::ALL.iter().filter(|host| self.settings().named_hosts().any(|named| named.id == host.id))
    }

    /// The hosts that a skill is held to: those in the settings, or else those that its place points to.
    pub fn of(&self, id: FileId) -> Vec<&'static Host> {
        if self.settings().hosts.is_some() { self.in_settings().collect() } else { self.evident(id) }
    }

    /// The hosts whose own root or plugin holds a copy of the skill.
    pub fn evident(&self, id: FileId) -> Vec<&'static Host> {
        let mut marks: Vec<&str> = Vec::new();
        for copy in self.copies(id) {
            let catalog = self.catalog_of(copy);
            let root = self.path(copy).ancestors().find(|folder| hosts::is_agents_root(folder));
            marks.extend(root.and_then(|root| root.below(root.parent().parent())));

            if !catalog.is_empty() {
                let manifests = self.manifests_of(catalog.parent()).map(|manifest| self.path(manifest));
                marks.extend(manifests.flat_map(|file| [file.file_name(), file.parent().file_name()]));
            }
        }

        hosts::ALL.iter().filter(|host| host.marks.iter().any(|mark| marks.contains(mark))).collect()
    }

    /// The agents that the workspace is written for, the likeliest first. There is always one.
    pub fn likely_agents(&self) -> Vec<&'static Host> {
        let mut agents: Vec<_> = self.settings().named_hosts().filter(|host| !host.is_validator()).collect();

        if agents.is_empty() {
            let live = self.skills().filter(|&id| !self.is_set_aside(id));
            let evident: BTreeSet<&str> = live.flat_map(|id| self.evident(id)).map(|host| host.id).collect();
            agents.extend(hosts::agents().filter(|host| evident.contains(host.id)));
        }

        if agents.is_empty() { vec![hosts::CLAUDE_CODE] } else { agents }
    }

    /// The same for every copy of a skill.
    pub fn hosting(&self, host: &Host, id: FileId) -> Hosting<'a> {
        let copies = self.copies(id);
        let is_rooted = |id: &FileId| host.root_of(self.path(*id)).is_some();
        let mut candidates: Vec<FileId> = copies.iter().copied().filter(is_rooted).collect();

        if host.roots.is_empty() {
            candidates.extend(&copies);
        } else if candidates.is_empty() {
            let names = copies.iter().filter_map(|&copy| self.document(copy)).flat_map(|copy| copy.names());
            if names.flat_map(|name| self.named(name)).any(|namesake| is_rooted(&namesake)) {
                return Hosting::Replaced;
            }
            candidates.extend(copies.iter().filter(|&&copy| self.agent_root(copy).is_none()));
        }

        let outcomes = candidates.into_iter().map(|copy| self.load(host, copy));
        let best = outcomes.min_by_key(|outcome| !matches!(outcome, Hosting::Loads(_)));
        best.unwrap_or_else(|| Hosting::Elsewhere(self.agent_root(copies[0]).unwrap_or_default()))
    }

    /// What the host's reader makes of this copy, if the host opens it.
    pub fn reading(&self, host: &Host, id: FileId) -> Option<&'a Entry> {
        let (document, skill) = self.skill(id)?;
        let kept =
            &document.readings.get_or_init(Box::default)[hosts::IDS.iter().position(|&id| id == host.id)?];
        Some(kept.get_or_init(|| {
            Box::new(listing::read(host, &document.path, &document.folder_name, document.encoding, skill))
        }))
    }

    /// Whether the skill has hosts, and each was seen to take this key as it is, or to do without it.
    pub fn accept(&self, id: FileId, key: &str) -> bool {
        let accepts = |host: &&Host| {
            host.is_observed
                && self.reading(host, id).is_some_and(|it| !it.obstacles().any(|it| it.concerns(key)))
        };
        let hosts = self.of(id);
        !hosts.is_empty() && hosts.iter().all(accepts)
    }

    /// Whether a key is the author's own note: no host of the skill reads it, and no resolver's tools do. Only a plugin
    /// shows that, since a project's own hooks may read any key.
    pub fn is_unread(&self, id: FileId, key: &str) -> bool {
        let catalog = self.catalog_of(id);
        !catalog.is_empty()
            && self.is_plugin(catalog.parent())
            && self.accept(id, key)
            && !self.of(id).iter().any(|host| host.reads(key))
            && !self.routes().has_whole_resolver(catalog)
    }

    /// The name and text by which a model picks this copy; `None` if the host does not list it.
    pub fn listed(&self, host: &Host, id: FileId) -> Option<(&'a str, String)> {
        let entry = self.reading(host, id)?;

        // A skill that waits for a matching file is listed in the end.
        let is_listed =
            entry.stop.as_ref().is_none_or(|stop| matches!(stop.cause, Cause::Chosen("paths" | "globs")));
        (is_listed && matches!(self.hosting(host, id), Hosting::Loads(copy) if copy == id))
            .then(|| (&*entry.name, entry.description.clone()))
    }

    /// The room that this copy takes in a host's listing; `None` if the host does not list it.
    pub fn characters(&self, host: &Host, id: FileId) -> Option<usize> {
        let ((name, text), listing) = self.listed(host, id).zip(host.listing)?;
        let path = if listing.has_paths { self.path(id).chars().count() } else { 0 };
        Some(listing.overhead + name.chars().count() + text.chars().count() + path)
    }

    /// The root around a skill that is some host's own, and so no source folder.
    fn agent_root(&self, id: FileId) -> Option<&'a WorkspacePath> {
        hosts::ALL.iter().filter_map(|host| host.root_of(self.path(id))).find(|root| root.contains('/'))
    }

    fn load(&self, host: &Host, id: FileId) -> Hosting<'a> {
        let Some((document, skill)) = self.skill(id) else { return Hosting::Loads(id) };
        let root = self.plain_root(host, id).or_else(|| self.plugin_root(host, id));
        let root = root.or((host.roots.is_empty() || host.takes_any_folder).then(|| self.catalog_of(id)));
        let (folders, top) = (|| document.folder().ancestors(), root.unwrap_or_default());

        let below_root = folders().take_while(|&folder| folder != top && folder.is_within(top));
        let placement = Placement {
            folders: root.map(|_| below_root.map(|folder| folder.file_name()).collect()),
            home: top.parent().file_name(),
            encoding: document.encoding,
            bytes: skill.portability.bytes,
            is_linked_file: &|| document.link.is_some() && self.is_link(&document.path),
            // A root that is itself behind a link takes its skills along.
            leaves_root: &|| {
                document.link.is_some()
                    && !document.real_path().starts_with(top)
                    && !top.ancestors().any(|above| self.is_link(above))
            },
            is_skill: &|up| folders().nth(up).is_some_and(|folder| self.skill_in(folder).is_some()),
        };

        match placement.bar(host) {
            None => Hosting::Loads(id),
            Some(Cause::Skip(skip)) => Hosting::Skips(id, skip),
            Some(_) => Hosting::TooDeep(id, top),
        }
    }

    /// The host's root around a skill, unless the skill belongs to a plugin that Claude Code finds in that root.
    pub fn plain_root(&self, host: &Host, id: FileId) -> Option<&'a WorkspacePath> {
        let (file, root) = (self.path(id), host.root_of(self.path(id))?);
        let top = file.parent().ancestors().skip(1).find(|folder| folder.parent() == root);
        let Some(plugin) = top.filter(|_| host.id == hosts::CLAUDE_CODE.id) else { return Some(root) };

        let manifest = self.document_at(&plugin.child(".claude-plugin/plugin.json"));
        let entries = manifest.and_then(|manifest| self.document(manifest)).map(|it| it.facts.plugins());
        let is_shipped =
            entries.into_iter().flatten().any(|entry| entry.list.is_some() || self.catalog_of(id) != root);
        (!is_shipped).then_some(root)
    }

    /// The `skills` folder of a plugin for this host, where no manifest says to look deeper.
    fn plugin_root(&self, host: &Host, id: FileId) -> Option<&'a WorkspacePath> {
        let catalog = Some(self.catalog_of(id)).filter(|catalog| catalog.file_name() == "skills")?;
        let nearest = self.path(id).ancestors().skip(1).find(|folder| self.is_plugin(folder));
        let plugin = nearest.filter(|&plugin| plugin == catalog.parent())?;

        let is_ours = |file: &FileId| host.marks.contains(&self.path(*file).parent().file_name());
        let manifests = self.manifests_of(plugin).filter(is_ours).filter_map(|file| self.document(file));
        let mut entries = manifests
            .flat_map(|manifest| manifest.facts.plugins())
            .filter(|it| *it.folder == *plugin)
            .peekable();
        (entries.peek().is_some() && entries.all(|entry| entry.list.is_none())).then_some(catalog)
    }

    fn is_link(&self, file: &WorkspacePath) -> bool {
        // The probe is what records the read.
        self.exists(file) && self.index.disk.is_link(file)
    }
}
