//! Read access to the index that remembers what was read.

use std::cell::RefCell;
use std::collections::BTreeSet;

use smallvec::{SmallVec, smallvec};

use super::catalog::Catalog;
use super::document::{Document, LinkTarget};
use super::key::{Key, Subject, Topic};
use super::last::Last;
use super::postings::{Posting, SKILL_FILES};
use super::references::Remembered;
use super::standing::Standing;
use super::{FileId, Index};
use crate::disk::Presence;
use crate::disk::history::{Gone, Question};
use crate::disk::walk::within_reach;
use crate::facts::filing::{self, FilingRules};
use crate::facts::skill::Skill;
use crate::settings::Settings;
use syntax::text::WorkspacePath;

pub(super) const MAX_PROBE_DEPTH: usize = 64;

pub struct View<'a> {
    pub(super) index: &'a Index,
    reads: Option<RefCell<Vec<Key>>>,
    questions: RefCell<Vec<Question>>,
    pub(super) last_referrer: Remembered,
    pub(super) last_standing: Last<Standing>,
}

impl<'a> View<'a> {
    pub fn new(index: &'a Index) -> Self {
        View { reads: Some(RefCell::default()), ..View::untracked(index) }
    }

    /// For an answer that will not be kept up to date.
    pub fn untracked(index: &'a Index) -> Self {
        View {
            index,
            reads: None,
            questions: RefCell::default(),
            last_referrer: Remembered::default(),
            last_standing: Last::default(),
        }
    }

    /// What git has said of a missing path. Until it has been asked, that is nothing.
    pub fn ask(&self, question: &Question) -> Option<&'a Gone> {
        self.questions.borrow_mut().push(question.clone());
        self.index.history.get(question)?.as_ref()
    }

    pub fn take_questions(&self) -> BTreeSet<Question> {
        self.questions.take().into_iter().collect()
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
        // Where nothing is recorded, the shorter way will do for a path that is spelled as it is stored.
        if !self.is_recording()
            && let Some(id) = self.index.id(file)
        {
            return Some(id);
        }

        // Linux can hold two files whose names differ only in how an accent is encoded.
        self.subjects(Topic::Document, file).min_by_key(|&id| self.path(id) != file)
    }

    /// The skill in a folder, however its file is spelled.
    pub fn skill_in(&self, folder: &WorkspacePath) -> Option<FileId> {
        self.subjects(Topic::SkillFile, folder).min_by_key(|&id| {
            let file = self.path(id);
            (SKILL_FILES.iter().position(|name| *name == file.file_name()), file.parent() != folder)
        })
    }

    /// The innermost skill whose folder holds a file.
    pub fn skill_around(&self, file: &WorkspacePath) -> Option<FileId> {
        within_reach(file).ancestors().skip(1).find_map(|folder| self.skill_in(folder))
    }

    pub fn skills(&self) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::Skills, ())
    }

    /// Every file that is read. This is for answers that are not kept up to date.
    pub fn documents(&self) -> impl Iterator<Item = FileId> + use<'a> {
        self.index.documents().map(|(id, _)| id)
    }

    /// Every file that is listed in a folder or below it, however many there are.
    pub fn files_within(&self, folder: &WorkspacePath) -> Vec<&'a WorkspacePath> {
        self.read(Topic::Listing, folder);
        self.index.files_within(folder).map(|file| &**file).collect()
    }

    pub fn members(&self, catalog: &WorkspacePath) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::Member, catalog)
    }

    /// The skills of any catalog that answer to `name`.
    pub fn named(&self, name: &str) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::Name, name)
    }

    /// Whether another skill may have one of its names or triggers.
    pub fn is_contested(&self, skill: FileId) -> bool {
        self.read(Topic::Contested, skill);
        self.index.postings.is_contested(skill)
    }

    pub fn named_in(&self, catalog: &WorkspacePath, name: &str) -> impl Iterator<Item = FileId> {
        self.named(name).filter(move |&id| self.catalog_of(id) == catalog)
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
                (is_link(copy), self.routes().resolvers_of(self.catalog_of(copy)).is_empty())
            });
        }

        copies
    }

    pub fn probe(&self, file: &WorkspacePath) -> Presence {
        if self.index.is_listed(file) {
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
        let mut all = files.filter_map(|id| Some((id, self.document(id)?.facts.filing()?)));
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

    fn record(&self, key: Key) {
        if let Some(reads) = &self.reads {
            reads.borrow_mut().push(key);
        }
    }

    /// Whether what is read is noted, so that a change can start the check again.
    pub(super) fn is_recording(&self) -> bool {
        self.reads.is_some()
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
