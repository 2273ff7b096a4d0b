//! The multimap at the centre of the index, and what each document puts into it.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::FileId;
use super::changed::Changed;
use super::digest::hash;
use super::document::Document;
use super::key::{ByKey, Key, Keys, Topic};
use crate::facts::Kind;
use crate::facts::resolver::{Role, Word};
use crate::facts::triggers::Trigger;
use crate::sorted::differences;
use syntax::text::WorkspacePathBuf;

/// Of several in one folder, the first counts.
pub const SKILL_FILES: [&str; 3] = ["SKILL.md", "skill.md", "Skill.md"];

/// Holds no positions, so that text can move without disturbing any reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting {
    pub subject: FileId,
    pub source: FileId,
    pub mark: Mark,
}

/// Whatever else the readers of a key depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Plain,
    /// The phrase is a whole trigger.
    Trigger {
        /// It is only a hint to a model.
        is_loose: bool,
    },
    /// The phrase is only where a longer trigger starts.
    Opening,
    Word(Word),
    Member {
        is_nameless: bool,
        /// Of whatever else the catalog's counts depend on.
        digest: u64,
    },
    /// The source governs the catalog. A new route goes to the resolver that sorts first.
    Governs {
        role: Role,
        depth: u32,
        /// It is of a kind that is meant to list every skill.
        is_whole: bool,
        /// The resolver was not read to its end.
        is_cut_short: bool,
    },
    /// Nobody reads it, but it differs when something that they do read has changed.
    Digest(u64),
}

#[derive(Default)]
pub struct Postings {
    lists: ByKey<SmallVec<[Posting; 1]>>,
    /// The skills that have ever stood with another under a trigger or a name. Few have, and the rest need not look
    /// theirs up.
    contested: FxHashSet<FileId>,
    has_had_one_word: bool,
}

impl Postings {
    pub fn reserve(&mut self, keys: usize) {
        self.lists.reserve(keys);
    }

    /// In order of path, whatever the order of edits was.
    pub fn get(&self, key: Key) -> &[Posting] {
        self.lists.get(key).map_or(&[], |postings| postings)
    }

    pub fn is_contested(&self, skill: FileId) -> bool {
        self.contested.contains(&skill)
    }

    /// Whether anything has ever had a trigger of one word.
    pub fn has_had_one_word(&self) -> bool {
        self.has_had_one_word
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.lists.iter().map(|(key, _)| key)
    }

    /// The keys of a topic that have several postings.
    pub fn shared(&self, topic: Topic) -> impl Iterator<Item = Key> {
        self.lists
            .iter()
            .filter(move |(key, postings)| key.topic == topic && postings.len() > 1)
            .map(|(key, _)| key)
    }

    /// Swaps one source's sorted contributions, and notes the keys that differ.
    pub fn replace(
        &mut self,
        old: &[(Key, Posting)],
        new: &[(Key, Posting)],
        paths: &[WorkspacePathBuf],
        changed: &mut Changed,
    ) {
        let order = |posting: &Posting| {
            (&paths[posting.subject.0 as usize], &paths[posting.source.0 as usize], posting.mark)
        };
        differences(old, new, |&(key, posting), is_new| {
            let list = self.lists.or_default(key);

            // Where a list has several skills, all are contested already, so its first can stand for them.
            let rival = list.first().map(|first| first.subject).filter(|&first| first != posting.subject);
            if let Some(rival) =
                rival.filter(|_| is_new && matches!(key.topic, Topic::Phrase | Topic::OneWord | Topic::Name))
            {
                let news = [rival, posting.subject].into_iter().filter(|&skill| self.contested.insert(skill));
                news.for_each(|skill| changed.insert(Key::of_file(Topic::Contested, skill)));
            }

            self.has_had_one_word |= key.topic == Topic::OneWord;

            // A cold scan arrives in order.
            let is_last = list.last().is_none_or(|last| order(last) < order(&posting));
            let place =
                if is_last { Err(list.len()) } else { list.binary_search_by_key(&order(&posting), order) };
            changed.insert(key);
            if place.unwrap_or_else(|at| at) < Key::HEAD {
                changed.insert(key.head());
            }

            match (place, is_new) {
                (Err(at), true) => list.insert(at, posting),
                (Ok(at), false) => _ = list.remove(at),
                _ => {}
            }

            if list.is_empty() {
                self.lists.remove(key);
            }
        });
    }
}

/// What to post under [`Topic::of_trigger`].
pub fn of_trigger(trigger: &Trigger, mut post: impl FnMut(&str, Mark)) {
    post(&trigger.normal, Mark::Trigger { is_loose: trigger.origin.is_loose() });
    trigger.each_opening(|opening| post(opening, Mark::Opening));
}

pub fn of_document(keys: &mut Keys, id: FileId, document: Option<&Document>) -> Vec<(Key, Posting)> {
    let Some(document) = document else { return Vec::new() };
    let mut postings = Vec::with_capacity(16);
    let mut post = |key: Key, mark: Mark| postings.push((key, Posting { subject: id, source: id, mark }));
    post(keys.settled(Topic::Document, &*document.path), Mark::Digest(hash(&document.link)));
    if let Some(identity) = document.identity() {
        post(keys.settled(Topic::Content, &identity[..]), Mark::Digest(hash(&document.link)));
    }

    if SKILL_FILES.contains(&document.path.file_name()) {
        post(keys.settled(Topic::SkillFile, document.folder()), Mark::Digest(hash(&document.link)));
    }
    if document.kind == Kind::Schedule {
        post(keys.settled(Topic::Schedules, ()), Mark::Plain);
    }

    let facts = &document.facts;
    for name in facts.references.skill_names() {
        post(keys.settled(Topic::Referrers, name), Mark::Plain);
    }
    for name in super::entities::names_in(document) {
        post(keys.settled(Topic::Entity, name), Mark::Plain);
        post(keys.settled(Topic::Entities, ()), Mark::Plain);
    }
    if let Some(name) = super::agents::name_in(document) {
        post(keys.settled(Topic::Agents, ()), Mark::Digest(hash(name)));
    }
    for stem in &facts.script_stems {
        post(keys.settled(Topic::ScriptMentions, &**stem), Mark::Plain);
    }
    for plugin in facts.plugins() {
        post(keys.settled(Topic::Plugin, &*plugin.name), Mark::Plain);
        post(keys.settled(Topic::PluginFolder, &*plugin.folder), Mark::Plain);
    }
    for name in
        facts.resolver().into_iter().filter(|_| document.kind == Kind::LockFile).flat_map(|lock| &lock.words)
    {
        post(keys.settled(Topic::Locked, &name.to_bytes()[..]), Mark::Plain);
    }

    if let Some(skill) = document.skill() {
        let catalog = document.catalog();
        post(keys.settled(Topic::Skills, ()), Mark::Plain);
        let routed_by: Vec<&str> = skill.frontmatter.listed("routed-by").map(|(name, _)| name).collect();
        let digest = hash((skill.name(), skill.is_unlisted(), routed_by));
        post(keys.settled(Topic::Member, catalog), Mark::Member { is_nameless: skill.omits("name"), digest });

        for name in document.names() {
            post(keys.settled(Topic::Name, name), Mark::Plain);
        }

        for trigger in &skill.triggers {
            of_trigger(trigger, |phrase, mark| {
                post(keys.settled(Topic::of_trigger(phrase), (catalog, phrase)), mark)
            });
        }

        for lane in skill.lanes.iter().chain(skill.matrix.iter().map(|row| &row.lane)) {
            post(keys.settled(Topic::Lane, (catalog, &*lane.normal)), Mark::Plain);
            for likeness in lane.likenesses() {
                post(keys.settled(Topic::LaneLikeness, (catalog, &*likeness)), Mark::Plain);
            }
        }

        for name in skill.matrix.iter().filter_map(|row| row.skill.as_deref()) {
            post(keys.settled(Topic::Matrix, (catalog, name)), Mark::Plain);
        }
    }

    postings.sort_unstable();
    postings.dedup();
    postings
}
