//! Read access to the index that remembers what was read.

use std::cell::RefCell;

use smallvec::{SmallVec, smallvec};

use super::catalog::Catalog;
use super::document::{Document, LinkTarget};
use super::key::{Key, Subject, Topic};
use super::link::Links;
use super::postings::{Mark, Posting};
use super::{FileId, Index};
use crate::disk::Presence;
use crate::facts::filing::{self, FilingRules};
use crate::facts::resolver::{Group, Route};
use crate::facts::skill::Skill;
use crate::facts::triggers::Trigger;
use crate::settings::Settings;
use syntax::text::WorkspacePath;

pub(super) const MAX_PROBE_DEPTH: usize = 64;

pub struct View<'a> {
    pub(super) index: &'a Index,
    reads: Option<RefCell<Vec<Key>>>,
}

pub struct RouteTo<'a> {
    pub resolver: FileId,
    pub route: &'a Route,
    /// Among the resolver's routes.
    pub position: usize,
    pub group: &'a Group,
}

impl<'a> View<'a> {
    pub fn new(index: &'a Index) -> Self {
        View { index, reads: Some(RefCell::default()) }
    }

    /// For an answer that will not be kept up to date.
    pub fn untracked(index: &'a Index) -> Self {
        View { index, reads: None }
    }

    pub fn into_reads(self) -> Vec<Key> {
        let mut reads = self.reads.unwrap_or_default().into_inner();
        reads.sort_unstable();
        reads.dedup();
        reads
    }

    pub fn settings(&self) -> &'a Settings {
        &self.index.settings
    }

    pub fn path(&self, id: FileId) -> &'a WorkspacePath {
        self.index.path(id)
    }

    pub fn document(&self, id: FileId) -> Option<&'a Document> {
        self.read(Topic::File, id);
        self.index.document(id)
    }

    pub fn skill(&self, id: FileId) -> Option<(&'a Document, &'a Skill)> {
        self.document(id).and_then(|document| Some((document, document.skill()?)))
    }

    /// What follows from a skill's path alone, and so costs no dependency on its text.
    pub fn catalog_of(&self, id: FileId) -> &'a WorkspacePath {
        &self.index.homes[id.0 as usize]
    }

    /// Where the file really is, if a link leads to it. This too costs no dependency on its text.
    pub fn link_of(&self, id: FileId) -> Option<&'a LinkTarget> {
        self.read(Topic::Document, self.path(id));
        self.index.document(id)?.link.as_ref()
    }

    /// A skill's name, which is its folder's.
    pub fn label(&self, id: FileId) -> &'a str {
        self.index.document(id).map_or("", |document| &document.folder_name)
    }

    /// What people are shown for a skill: its name, or its folder's path if a different skill has that name too.
    pub fn title(&self, id: FileId) -> &'a str {
        let (label, copies) = (self.label(id), self.copies(id));
        if !self.named(label).any(|other| self.label(other) == label && !copies.contains(&other)) {
            return label;
        }

        // Copies share one title, so that a fault in all of them is still one finding.
        let first = copies.into_iter().find(|&copy| self.label(copy) == label).unwrap_or(id);
        Some(self.path(first).parent().as_str()).filter(|folder| !folder.is_empty()).unwrap_or(label)
    }

    pub fn document_at(&self, file: &WorkspacePath) -> Option<FileId> {
        // Linux can hold two files whose names differ only in how an accent is encoded.
        self.subjects(Topic::Document, file).min_by_key(|&id| self.path(id) != file)
    }

    /// The skill in a folder, however its file is spelled.
    pub fn skill_in(&self, folder: &WorkspacePath) -> Option<FileId> {
        ["SKILL.md", "skill.md", "Skill.md"].iter().find_map(|name| self.document_at(&folder.child(name)))
    }

    /// The innermost skill whose folder holds a file.
    pub fn skill_around(&self, file: &WorkspacePath) -> Option<FileId> {
        file.ancestors().skip(1).find_map(|folder| self.skill_in(folder))
    }

    pub fn skills(&self) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::Skills, ())
    }

    pub fn members(&self, catalog: &WorkspacePath) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::Member, catalog)
    }

    /// The skills of any catalog that answer to `name`.
    pub fn named(&self, name: &str) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::Name, name)
    }

    pub fn named_in(&self, catalog: &WorkspacePath, name: &str) -> impl Iterator<Item = FileId> {
        self.named(name).filter(move |&id| self.catalog_of(id) == catalog)
    }

    /// The skills with a normalized trigger, once for each file that gives it to them, and whether loosely.
    pub fn with_trigger(
        &self,
        catalog: &WorkspacePath,
        phrase: &str,
    ) -> impl Iterator<Item = (FileId, bool)> + use<'_, 'a> {
        self.postings_as_needed(Topic::Phrase, (catalog, phrase)).filter_map(|posting| match posting.mark {
            Mark::Trigger { is_loose } => Some((posting.subject, is_loose)),
            _ => None,
        })
    }

    /// The skill's triggers with the file that each stands in: its own first, then the resolvers'.
    pub fn triggers(&self, id: FileId) -> Vec<(FileId, &'a Trigger)> {
        let own =
            self.skill(id).into_iter().flat_map(|(_, skill)| &skill.triggers).map(|trigger| (id, trigger));
        let routes = self.routes_to(id).into_iter();
        own.chain(routes.flat_map(|to| to.route.triggers.iter().map(move |trigger| (to.resolver, trigger))))
            .collect()
    }

    /// Whether any copy of the skill has a trigger that is more than a hint to a model.
    pub fn has_firm_trigger(&self, id: FileId) -> bool {
        self.copies(id)
            .into_iter()
            .flat_map(|copy| self.triggers(copy))
            .any(|(_, trigger)| !trigger.origin.is_loose())
    }

    /// The routes that lead to this very copy. To use a position in one, read its resolver's document too.
    pub fn routes_to(&self, id: FileId) -> Vec<RouteTo<'a>> {
        let mut found = Vec::new();
        for resolver in self.postings(Topic::Routes, id).iter().map(|posting| posting.source) {
            let facts = self.index.document(resolver).and_then(|document| document.facts.resolver.as_deref());
            let (Some(facts), Some(links)) = (facts, self.index.links.get(&resolver)) else { continue };
            let routes = links.routes_to(id).map(|position| (position, &facts.routes[position]));
            found.extend(routes.map(|(position, route)| RouteTo {
                resolver,
                route,
                position,
                group: &facts.groups[route.group],
            }));
        }

        found
    }

    /// The routes to any copy of a skill, each once.
    pub fn distinct_routes_to(&self, id: FileId) -> Vec<RouteTo<'a>> {
        let mut routes: Vec<RouteTo> =
            self.copies(id).into_iter().flat_map(|copy| self.routes_to(copy)).collect();
        routes.sort_by_key(|to| (self.path(to.resolver), to.route.span));
        routes.dedup_by_key(|to| (to.resolver, to.route.span));
        routes
    }

    pub fn links(&self, resolver: FileId) -> Option<&'a Links> {
        self.read(Topic::Links, resolver);
        self.index.links.get(&resolver)
    }

    /// The resolvers that govern a catalog, the likeliest home for a new route first.
    pub fn resolvers_of(&self, catalog: &WorkspacePath) -> Vec<FileId> {
        let mut postings = self.postings(Topic::Resolvers, catalog).to_vec();
        postings.sort_by_key(|posting| match posting.mark {
            Mark::Governs { role, depth, .. } => Some((role, depth)),
            _ => None,
        });
        postings.into_iter().map(|posting| posting.source).collect()
    }

    /// Whether some resolver governs a catalog, and each that does was read to its end. While one cannot be
    /// read, nobody knows what it routes.
    pub fn has_known_routes(&self, catalog: &WorkspacePath) -> bool {
        let resolvers = self.postings(Topic::Resolvers, catalog);
        !resolvers.is_empty()
            && resolvers
                .iter()
                .all(|posting| matches!(posting.mark, Mark::Governs { is_cut_short: false, .. }))
    }

    /// Whether a resolver of a kind that is meant to list every skill governs a catalog.
    pub fn has_whole_resolver(&self, catalog: &WorkspacePath) -> bool {
        self.postings(Topic::Resolvers, catalog)
            .iter()
            .any(|posting| matches!(posting.mark, Mark::Governs { is_whole: true, .. }))
    }

    pub fn catalog(&self, catalog: &WorkspacePath) -> Catalog {
        self.read(Topic::Catalog, catalog);
        self.index.catalogs.get(catalog).copied().unwrap_or_default()
    }

    /// All the copies of a skill, itself included, those that are no links first.
    pub fn copies(&self, id: FileId) -> SmallVec<[FileId; 2]> {
        self.read(Topic::Copies, id);
        self.index.copies.get(&id).map_or(smallvec![id], |copies| copies.iter().copied().collect())
    }

    /// The copies in the order in which they answer for each other: no link, then governed, then the shortest path.
    pub fn ranked_copies(&self, id: FileId) -> SmallVec<[FileId; 2]> {
        let mut copies = self.copies(id);
        if copies.len() > 1 {
            let is_link = |copy| self.document(copy).is_some_and(|document| document.link.is_some());
            copies.sort_by_cached_key(|&copy| {
                (is_link(copy), self.resolvers_of(self.catalog_of(copy)).is_empty())
            });
        }

        copies
    }

    pub fn probe(&self, file: &WorkspacePath) -> Presence {
        if self.index.files.contains(file) {
            self.read(Topic::Path, file);
            return Presence::File;
        }

        // Each level costs a look at all above it.
        if file.matches('/').count() > MAX_PROBE_DEPTH {
            return Presence::Unknowable;
        }

        // A folder that moves is one event, with none for the files in it.
        file.ancestors().for_each(|above| self.read(Topic::Path, above));
        let file = self.as_stored(file);
        match self.index.disk.probe(&file) {
            Presence::File | Presence::Folder if self.is_in_other_case(&file) => Presence::Absent,
            presence => presence,
        }
    }

    pub fn exists(&self, file: &WorkspacePath) -> bool {
        matches!(self.probe(file), Presence::File | Presence::Folder)
    }

    /// A skill of the catalog that has `references/x` or `scripts/x`.
    pub fn bundler_of(&self, catalog: &WorkspacePath, bundled: &str) -> Option<FileId> {
        let owners = self.index.bundles.get(&self.key_read(Topic::Bundled, bundled)?)?;
        owners.iter().filter_map(|owner| self.skill_in(owner)).find(|&id| self.catalog_of(id) == catalog)
    }

    /// Whether a command, subagent, workflow or flat-file skill has this name.
    pub fn has_prompt_file(&self, name: &str) -> bool {
        let key = self.key_read(Topic::Bundled, &*format!("{name}.md"));
        key.and_then(|key| self.index.bundles.get(&key)).is_some_and(|owners| !owners.is_empty())
    }

    /// The filing rules of a catalog; `None` if it has none, or they are broken or name no folder.
    pub fn filing_rules(&self, catalog: &WorkspacePath) -> Option<(FileId, &'a FilingRules)> {
        let own = [filing::JSON_RULES, filing::MARKDOWN_RULES].map(|name| catalog.child(name));
        let shared = catalog.ancestors().map(|above| above.child(filing::BRAIN_RESOLVER));
        let files = own.into_iter().chain(shared).filter_map(|file| self.document_at(&file));
        let mut all = files.filter_map(|id| Some((id, self.document(id)?.facts.filing.as_ref()?)));
        let decisive = all.find(|(id, rules)| !rules.folders.is_empty() || self.path(*id).ends_with(".json"));
        decisive.filter(|(_, rules)| !rules.folders.is_empty())
    }

    pub(super) fn subjects<S: Subject>(&self, topic: Topic, subject: S) -> Subjects<'a> {
        self.postings(topic, subject).iter().map(|posting| posting.subject)
    }

    pub(super) fn postings(&self, topic: Topic, subject: impl Subject) -> &'a [Posting] {
        self.key_read(topic, subject).map_or(&[], |key| self.index.postings.get(key))
    }

    /// A reader that stops within the key's head depends on that alone. So one of thousands of skills can
    /// leave a trigger without a new check of the others, whose findings name only the first few.
    pub(super) fn postings_as_needed(
        &self,
        topic: Topic,
        subject: (&WorkspacePath, &str),
    ) -> impl Iterator<Item = &'a Posting> + use<'_, 'a> {
        let keys = &self.index.keys;
        let key =
            if self.reads.is_some() { Some(keys.key(topic, subject)) } else { keys.find(topic, subject) };

        key.into_iter().flat_map(move |key| {
            self.record(key.head());
            let postings = self.index.postings.get(key);
            (0..).map_while(move |at| {
                if at == Key::HEAD {
                    self.record(key);
                }
                postings.get(at)
            })
        })
    }

    pub(super) fn postings_under(&self, key: Key) -> &'a [Posting] {
        self.record(key);
        self.index.postings.get(key)
    }

    fn record(&self, key: Key) {
        if let Some(reads) = &self.reads {
            reads.borrow_mut().push(key);
        }
    }

    pub(super) fn read(&self, topic: Topic, subject: impl Subject) {
        if self.reads.is_some() {
            self.key_read(topic, subject);
        }
    }

    /// Records the read. Only a recorded one needs a key for a subject that nobody has posted.
    fn key_read(&self, topic: Topic, subject: impl Subject) -> Option<Key> {
        let Some(reads) = &self.reads else { return self.index.keys.find(topic, subject) };

        let (key, mut reads) = (self.index.keys.key(topic, subject), reads.borrow_mut());
        if reads.last() != Some(&key) {
            reads.push(key);
        }
        Some(key)
    }
}

type Subjects<'a> = std::iter::Map<std::slice::Iter<'a, Posting>, fn(&Posting) -> FileId>;
