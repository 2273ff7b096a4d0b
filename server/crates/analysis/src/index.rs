//! Joins the facts of all files by key.
//!
//! Each file contributes postings under keys, and every read goes through a [`View`] that records the
//! keys it touched. An update reports the keys whose postings changed, so exactly their readers need to
//! run again. A key that nothing is posted under is a key too: that is how a dead route learns of a new skill.
//!
//! A posting never holds a position, so moving text changes none. A check that reads only the first holders of a trigger
//! or a lane depends on the key's *head*, so a change further down a crowd leaves the crowd's other findings alone.
//!
//! Keys are interned, and compared exactly. To save memory, a 64-bit hash stands for a file's whole text, for a word of
//! a resolver's prose, and for a value that is only compared with its own earlier state.

pub mod agents;
pub mod catalog;
mod changed;
mod copies;
pub mod digest;
pub mod document;
pub mod entities;
pub mod firing;
mod goals;
mod groups;
pub mod hosting;
pub mod key;
pub mod lanes;
mod last;
pub mod link;
mod ownership;
mod parsed;
mod postings;
pub mod reach;
pub mod readers;
pub mod references;
mod reports;
pub mod script_calls;
mod script_mentions;
pub mod scripts;
pub mod shared_scripts;
pub mod similarity;
pub mod standing;
mod stored_names;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::disk::Disk;
use crate::disk::history::{Gone, Question};
use crate::facts::resolver::retyped::Earlier;
use crate::facts::task_files::Defined;
use crate::field_notes::FieldNotes;
use crate::settings::Settings;
use catalog::Catalog;
use changed::Changed;
use document::Document;
use key::{Key, Keys, Subject, Topic};
use link::Links;
use parsed::Parsed;
use postings::Postings;
use readers::Readers;
use syntax::parse::script::Script;
use syntax::text::{WorkspacePath, WorkspacePathBuf};
pub use view::View;

/// Below this many pieces of work, waking other threads costs more than it saves.
pub const PARALLEL_FROM: usize = 256;

const MAX_RELINKS: usize = 500;

/// Stands for a path, for as long as the index lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

pub struct Index {
    pub settings: Settings,
    pub disk: Disk,
    pub field_notes: FieldNotes,
    /// What git has answered so far.
    pub history: BTreeMap<Question, Option<Gone>>,
    pub lacks_history: bool,
    /// The open buffers by their real paths. A check may read a file that has no document, such as a Makefile.
    buffers: FxHashMap<WorkspacePathBuf, Arc<str>>,
    ids: FxHashMap<WorkspacePathBuf, FileId>,
    paths: Vec<WorkspacePathBuf>,
    /// Each path's catalog, shared with its neighbours, so that a pass over thousands touches no document.
    homes: Vec<WorkspacePathBuf>,
    documents: Vec<Option<Box<Document>>>,
    /// Every discovered file, whether or not it is one that we read.
    files: BTreeSet<WorkspacePathBuf>,
    /// For `scripts/x` and the like, the folders that hold such a file.
    bundles: FxHashMap<Key, BTreeSet<WorkspacePathBuf>>,
    keys: Keys,
    postings: Postings,
    similarity: similarity::Similarity,
    copies: FxHashMap<FileId, Arc<[FileId]>>,
    links: FxHashMap<FileId, Links>,
    link_readers: Readers,
    catalogs: FxHashMap<WorkspacePathBuf, Catalog>,
    parsed_scripts: Parsed<Script>,
    /// Filled only in a tree that is checked once.
    parsed_tasks: Parsed<Defined>,
    /// Since the last [`Index::update`].
    changed: Changed,
    edited: Vec<FileId>,
}

/// What an update reached.
pub struct Changes {
    pub keys: Changed,
    pub edited: Vec<FileId>,
}

impl Index {
    pub fn new(disk: Disk, settings: Settings) -> Index {
        Index {
            settings,
            disk,
            field_notes: FieldNotes::default(),
            history: BTreeMap::new(),
            lacks_history: false,
            buffers: FxHashMap::default(),
            ids: FxHashMap::default(),
            paths: Vec::new(),
            homes: Vec::new(),
            documents: Vec::new(),
            files: BTreeSet::new(),
            bundles: FxHashMap::default(),
            keys: Keys::default(),
            postings: Postings::default(),
            similarity: Default::default(),
            copies: FxHashMap::default(),
            links: FxHashMap::default(),
            link_readers: Readers::default(),
            catalogs: FxHashMap::default(),
            parsed_scripts: Parsed::default(),
            parsed_tasks: Parsed::default(),
            changed: Changed::Everything,
            edited: Vec::new(),
        }
    }

    /// Whether it has yet to be updated for the first time.
    pub fn is_new(&self) -> bool {
        matches!(self.changed, Changed::Everything)
    }

    pub fn id(&self, file: &WorkspacePath) -> Option<FileId> {
        self.ids.get(file).copied().filter(|&id| self.document(id).is_some())
    }

    pub fn path(&self, id: FileId) -> &WorkspacePath {
        &self.paths[id.0 as usize]
    }

    pub fn document(&self, id: FileId) -> Option<&Document> {
        self.documents.get(id.0 as usize)?.as_deref()
    }

    pub fn documents(&self) -> impl Iterator<Item = (FileId, &Document)> {
        let slots = self.documents.iter().enumerate();
        slots.filter_map(|(id, document)| Some((FileId(id as u32), document.as_deref()?)))
    }

    /// Whether a file was discovered. The first two tests spare most searches.
    fn is_listed(&self, file: &WorkspacePath) -> bool {
        self.id(file).is_some() || (!self.is_known_absent(file) && self.files.contains(file))
    }

    /// Whether the folders' listings show that nothing is at a path, and no buffer could be. Only a tree that will not
    /// change keeps its listings, so a check has nothing here to depend on.
    fn is_known_absent(&self, file: &WorkspacePath) -> bool {
        self.buffers.is_empty() && self.disk.is_known_absent(file)
    }

    /// The discovered files at or below a path, in order.
    pub fn files_within<'a, 'f>(
        &'a self,
        folder: &'f WorkspacePath,
    ) -> impl Iterator<Item = &'a WorkspacePathBuf> + use<'a, 'f> {
        let from = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let below = self.files.range::<WorkspacePath, _>((
            std::ops::Bound::Included(WorkspacePath::new(&from)),
            std::ops::Bound::Unbounded,
        ));
        self.files.get(folder).into_iter().chain(below.take_while(move |file| file.is_within(folder)))
    }

    /// Makes room for a scan, so that no table is copied again and again as it grows.
    pub fn reserve(&mut self, skills: usize) {
        let more = skills.saturating_sub(self.paths.len());
        self.ids.reserve(more * 2);
        self.postings.reserve(more * 20);
        self.keys.reserve(more * 14);
    }

    /// Records that a file exists, or no longer does.
    pub fn set_listed(&mut self, file: &WorkspacePathBuf, is_listed: bool) {
        let is_news = if is_listed { self.files.insert(file.clone()) } else { self.files.remove(file) };
        if !is_news {
            return;
        }

        self.touch(file);
        file.parent().ancestors().for_each(|folder| self.note_change(Topic::Listing, folder));
        for (owner, bundled) in document::bundlings(file) {
            let key = self.keys.settled(Topic::Bundled, bundled);
            let owners = self.bundles.entry(key).or_default();
            _ = if is_listed { owners.insert(owner.into()) } else { owners.remove(owner) };
            self.changed.insert(key);
        }

        if !is_listed {
            self.set_document(file, None);
        }
    }

    /// Sets or, with `None`, closes the buffer of the file at a real path.
    pub fn set_buffer(&mut self, real: WorkspacePathBuf, text: Option<Arc<str>>) {
        if self.id(&real).is_none() {
            self.touch(&real);
        }

        _ = match text {
            Some(text) => self.buffers.insert(real, text),
            None => self.buffers.remove(&real),
        };
    }

    /// Notes that something happened at a path on disk, so that whoever probed it looks again.
    pub fn touch(&mut self, file: &WorkspacePath) {
        self.parsed_scripts.forget_within(file);
        self.note_change(Topic::Path, file);
    }

    fn note_change(&mut self, topic: Topic, subject: impl Subject) {
        if !self.is_new() {
            self.changed.insert(self.keys.key(topic, subject));
        }
    }

    /// Forgets the keys that neither the index nor any of these readers still uses.
    pub fn sweep_keys(&mut self, readers: &Readers) {
        let Index { keys, postings, bundles, link_readers, .. } = self;
        keys.sweep(|| {
            postings.keys().chain(bundles.keys().copied()).chain(link_readers.keys()).chain(readers.keys())
        });
    }

    pub fn set_document(&mut self, file: &WorkspacePathBuf, document: Option<Box<Document>>) {
        if document.is_none() && self.id(file).is_none() {
            return;
        }

        let id = self.ids.get(file).copied().unwrap_or_else(|| {
            let id = FileId(self.paths.len() as u32);
            self.ids.insert(file.clone(), id);
            self.paths.push(file.clone());

            let home = document.as_deref().map_or(WorkspacePath::ROOT, Document::catalog);
            let shared = self.homes.last().filter(|last| ***last == *home).cloned();
            self.homes.push(shared.unwrap_or_else(|| home.into()));
            self.documents.push(None);
            id
        });

        self.parsed_scripts.forget_within(file);
        let old = std::mem::replace(&mut self.documents[id.0 as usize], document);
        self.similarity.note_edit(id, old.as_deref(), self.documents[id.0 as usize].as_deref());
        let [old, new] = [old.as_deref(), self.documents[id.0 as usize].as_deref()]
            .map(|document| postings::of_document(&mut self.keys, id, document));
        self.postings.replace(&old, &new, &self.paths, &mut self.changed);
        self.changed.insert(Key::of_file(Topic::File, id));
        self.edited.push(id);
    }

    pub fn take_earlier(&mut self, id: FileId) -> Option<Box<Earlier>> {
        self.documents[id.0 as usize].as_mut()?.take_earlier()
    }

    /// Every resolver and every rule reads the settings.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
        self.links.values_mut().for_each(Links::forget_outcomes);
        self.note_change(Topic::Path, WorkspacePath::ROOT);
        self.edited = self.documents().map(|(id, _)| id).collect();
    }

    /// Brings what is derived from the documents up to date: copies, then routes, then catalogs.
    /// Unless it `is_tracked`, no later change will link a resolver again.
    pub fn update(&mut self, is_tracked: bool) -> Changes {
        self.regroup_copies();
        let mut similarity = std::mem::take(&mut self.similarity);
        let stale = self.take_stale_links();

        // After a first scan, the other threads are still awake.
        let is_shared = self.is_new() || self.edited.len() >= PARALLEL_FROM;
        let mut refile = || similarity.refile(self, is_tracked);
        let relink = |(id, old)| {
            let view = if is_tracked { View::new(self) } else { View::untracked(self) };
            (id, link::link(&view, id, old), view.into_reads())
        };

        let (linked, alike): (Vec<_>, _) = if is_shared {
            rayon::join(|| stale.into_par_iter().map(relink).collect(), refile)
        } else {
            (stale.into_iter().map(relink).collect(), refile())
        };

        self.keys.settle();
        self.similarity = similarity;
        self.changed.extend(alike.into_iter().map(|id| Key::of_file(Topic::Similarity, id)));
        for (id, (links, posted), reads) in linked {
            self.postings.replace(&posted.old, &posted.new, &self.paths, &mut self.changed);
            self.set_links(id, links, reads);
        }

        self.recount_catalogs();
        let keys = std::mem::replace(&mut self.changed, Changed::Keys(FxHashSet::default()));
        Changes { keys, edited: std::mem::take(&mut self.edited) }
    }

    /// The resolvers to link again, each with what may be kept of its old links.
    fn take_stale_links(&mut self) -> Vec<(FileId, Links)> {
        let edited = self.edited.iter().copied().filter(|&id| {
            self.links.contains_key(&id)
                || self.document(id).is_some_and(|document| document.facts.resolver().is_some())
        });

        let outdated: FxHashSet<FileId> = self.link_readers.of(self.changed.noted()).collect();
        let stale: BTreeSet<FileId> = edited.chain(outdated.iter().copied()).collect();
        let take = |id| {
            let mut old = self.links.remove(&id).unwrap_or_default();
            // What a kept outcome read is kept too, so half-typed targets pile up until all is linked afresh.
            if outdated.contains(&id) || old.age > MAX_RELINKS {
                old.forget_outcomes();
            }
            (id, old)
        };
        stale.into_iter().map(take).collect()
    }

    fn set_links(&mut self, id: FileId, links: Option<Links>, reads: Vec<Key>) {
        match links.as_ref().is_some_and(|links| links.age > 0) {
            true => self.link_readers.add(id, reads),
            false => self.link_readers.set(id, reads),
        }
        self.changed.insert(Key::of_file(Topic::Links, id));
        self.links.extend(links.map(|links| (id, links)));
    }
}
