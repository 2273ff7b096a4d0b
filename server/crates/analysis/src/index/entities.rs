//! Subagents and slash commands: the files that a host would find, and what it calls each.

use std::sync::{Arc, LazyLock};

use super::FileId;
use super::document::Document;
use super::groups::Entities;
use super::key::Topic;
use crate::facts::portability::Portability;
use crate::facts::references::sources;
pub use crate::hosts::entities::EntityKind;
use crate::hosts::entities::{self, Home, Naming};
use crate::hosts::{self, Host};
use crate::listing::{self, Entry, SkillFile};
use syntax::parse::frontmatter::{FaultKind, Frontmatter};
use syntax::parse::yaml::Node;
use syntax::text::{Span, WorkspacePath};

#[derive(Debug)]
pub struct Entity<'a> {
    pub id: FileId,
    pub kind: EntityKind,
    /// With its subfolders where the host counts them, and without the plugin's prefix.
    pub name: String,
    pub plugin: Option<&'a str>,
    pub host: &'static Host,
    /// `None` if the file's name gives the name.
    pub name_span: Option<Span>,
    pub frontmatter: &'a Frontmatter,
    /// The folder of the project or plugin that it belongs to.
    pub owner: &'a WorkspacePath,
}

impl Entity<'_> {
    /// As the host calls it: `deck:folder:name`.
    pub fn called(&self) -> String {
        self.plugin.map_or_else(|| self.name.clone(), |plugin| format!("{plugin}:{}", self.name))
    }
}

/// Where a host meets a file.
struct Place<'a> {
    home: &'static Home,
    owner: &'a WorkspacePath,
    plugin: Option<&'a str>,
    /// The path from the folder that the host searches.
    below: &'a str,
}

/// The names that a file may be called by, going by the file alone.
pub(super) fn names_in(document: &Document) -> impl Iterator<Item = &str> {
    let head = document.facts.page();
    let by_file = head.filter(|_| sources::is_prompt(&document.path)).map(|_| stem(&document.path));
    head.and_then(|head| head.text("name")).into_iter().chain(by_file).map(last_part)
}

fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}

fn last_part(name: &str) -> &str {
    name.bytes().rposition(|byte| matches!(byte, b':' | b'/')).map_or(name, |at| &name[at + 1..])
}

impl<'a> Entities<'a> {
    pub fn of(&self, id: FileId) -> Option<Entity<'a>> {
        static NONE: LazyLock<Frontmatter> = LazyLock::new(Frontmatter::default);

        let file = self.path(id);
        if !sources::is_prompt(file) {
            return None;
        }

        let Place { home, owner, plugin, below } = self.place_of(file)?;
        let facts = &self.document(id).filter(|document| document.skill().is_none())?.facts;
        let frontmatter = facts.page().unwrap_or(&NONE);

        // A plugin's subagent goes by its file's name if its frontmatter is past repair.
        let is_read = frontmatter.absence.is_none()
            && !frontmatter
                .faults
                .iter()
                .any(|it| matches!(it.kind, FaultKind::Syntax(_) | FaultKind::NotAMap));
        let declared = frontmatter.text("name").filter(|_| match home.naming {
            Naming::Path => false,
            Naming::FoldersAndKey => is_read,
            Naming::Key | Naming::KeyOrPath => true,
        });

        let name = home.name(below, declared);
        let name_span = declared.and(frontmatter.get("name")).map(Node::inner);
        let host = hosts::with_id(home.host)?;
        Some(Entity { id, kind: home.kind, name, plugin, host, name_span, frontmatter, owner })
    }

    /// What its host makes of it.
    pub fn reading(&self, entity: &Entity) -> Option<Entry> {
        let document = self.document(entity.id)?;
        let place = self.place_of(&document.path)?;
        let text =
            document.facts.head_of_page().map(Arc::from).or_else(|| document.text(&self.index.disk))?;

        let (portability, path): (_, &WorkspacePath) = (Portability::default(), &document.path);
        let file =
            SkillFile::of_page(path.as_ref(), document.encoding, &text, entity.frontmatter, &portability);
        Some(listing::read_entity(entity.host, place.home, place.below, place.plugin, &file))
    }

    /// By the name without a plugin's prefix, with or without its subfolders.
    pub fn named(&self, name: &str) -> impl Iterator<Item = FileId> {
        self.subjects(Topic::Entity, last_part(name)).filter(move |&id| {
            self.of(id).is_some_and(|entity| entity.name == name || last_part(&entity.name) == name)
        })
    }

    /// The last part of its name, which is what a reference spells and a rename changes.
    pub fn word(&self, id: FileId) -> &'a str {
        self.of(id).map_or_else(|| last_part(stem(self.path(id))), |entity| self.word_of(&entity))
    }

    pub fn word_of(&self, entity: &Entity<'a>) -> &'a str {
        let declared = entity.name_span.and(entity.frontmatter.text("name"));
        last_part(declared.unwrap_or_else(|| stem(self.path(entity.id))))
    }

    /// Itself, the links to it, and what its project has under the same name for other hosts.
    pub fn twins(&self, id: FileId) -> Vec<FileId> {
        let Some(entity) = self.of(id) else { return Vec::new() };
        let real = |id: FileId| self.document(id).and_then(Document::real_inside);

        let is_twin = |other: &Entity| {
            let is_a_port = other.owner == entity.owner
                && other.host.id != entity.host.id
                && (other.kind, other.name.replace('/', ":")) == (entity.kind, entity.name.replace('/', ":"));
            other.id == id || is_a_port || real(id).is_some_and(|file| real(other.id) == Some(file))
        };
        self.named(self.word(id)).filter(|&other| self.of(other).is_some_and(|it| is_twin(&it))).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = FileId> {
        self.subjects(Topic::Entities, ()).filter(|&id| self.of(id).is_some())
    }

    /// Each word that one of them may be called by, and some more. This is far cheaper than [`Self::each`].
    pub fn possible_words(&self) -> impl Iterator<Item = &'a str> {
        let documents = self.subjects(Topic::Entities, ()).filter_map(|id| self.document(id));
        let declared = |document: &'a Document| document.facts.page()?.text("name");
        documents.flat_map(move |it| declared(it).into_iter().chain([stem(&it.path)])).map(last_part)
    }

    /// All of them, each with what it is.
    pub fn each(&self) -> impl Iterator<Item = Entity<'a>> {
        self.subjects(Topic::Entities, ()).filter_map(|id| self.of(id))
    }

    /// Whether a file has this name that is, or could be installed as, a subagent, a command, a workflow or a
    /// flat-file skill. No host need find it where it lies.
    pub fn may_have(&self, name: &str) -> bool {
        !self.postings(Topic::Entity, name).is_empty() || self.has_prompt_file(name)
    }

    fn place_of(&self, file: &'a WorkspacePath) -> Option<Place<'a>> {
        file.parent().ancestors().find_map(|folder| {
            let first = file.below(folder)?.bytes().next();
            let mut homes = entities::IN_PROJECTS.iter().filter(|home| home.folder.bytes().next() == first);
            homes.find_map(|home| in_home(home, folder, file)).or_else(|| self.in_plugin(folder, file))
        })
    }

    fn in_plugin(&self, folder: &'a WorkspacePath, file: &'a WorkspacePath) -> Option<Place<'a>> {
        let manifests = self.manifests_of(folder).filter(|&id| self.path(id).contains(".claude-plugin/"));
        let plugins = manifests.filter_map(|id| self.document(id)).flat_map(|it| it.facts.plugins());
        let plugins: Vec<_> = plugins.filter(|plugin| plugin.folder == *folder).collect();

        // The plugin's own manifest sorts after a marketplace beside it, and has the last word.
        let name = plugins.iter().rev().map(|plugin| &*plugin.name).find(|name| !name.is_empty());
        let shipped = entities::IN_PLUGINS.iter().filter(|_| !plugins.is_empty()).find_map(|home| {
            let parts = plugins.iter().flat_map(|plugin| &plugin.parts);
            let mut listed = parts.filter(|(kind, _)| *kind == home.kind).map(|(_, path)| path).peekable();
            if listed.peek().is_none() {
                return in_home(home, folder, file);
            }

            // What a manifest lists takes the place of the usual folder.
            let below =
                listed.find_map(|it| if *it == *file { Some(file.file_name()) } else { file.below(it) })?;
            home.takes(below).then_some(Place { home, owner: folder, plugin: None, below })
        });

        shipped.map(|place| Place { plugin: name.or(Some(folder.file_name())), ..place }).or_else(|| {
            let place = entities::IN_EXTENSIONS.iter().find_map(|home| in_home(home, folder, file))?;
            self.exists(&folder.child("gemini-extension.json")).then_some(place)
        })
    }
}

fn in_home<'a>(home: &'static Home, owner: &'a WorkspacePath, file: &'a WorkspacePath) -> Option<Place<'a>> {
    let below = file.below(owner)?.strip_prefix(home.folder)?.strip_prefix('/')?;
    home.takes(below).then_some(Place { home, owner, plugin: None, below })
}
