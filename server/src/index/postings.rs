//! The multimap at the centre of the index, and what each document puts into it.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::FileId;
use super::changed::Changed;
use super::document::Document;
use super::key::{Key, Topic, hash};
use super::readers::differences;
use crate::facts::Kind;
use crate::facts::triggers::Trigger;

/// Holds no positions, so that text can move without disturbing any reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting {
    pub subject: FileId,
    pub source: FileId,
    /// A digest of whatever else readers of the key depend on.
    pub mark: u64,
}

#[derive(Default)]
pub struct Postings(FxHashMap<Key, SmallVec<[Posting; 1]>>);

impl Postings {
    pub fn reserve(&mut self, keys: usize) {
        self.0.reserve(keys);
    }

    /// In order of path, whatever the order of edits was.
    pub fn get(&self, key: Key) -> &[Posting] {
        self.0.get(&key).map_or(&[], |postings| postings)
    }

    /// The keys of a topic that have several postings.
    pub fn shared(&self, topic: Topic) -> impl Iterator<Item = Key> {
        self.0.iter().filter(move |(key, postings)| key.is(topic) && postings.len() > 1).map(|(&key, _)| key)
    }

    /// Swaps one source's sorted contributions, and notes the keys that differ.
    pub fn replace(
        &mut self,
        old: &[(Key, Posting)],
        new: &[(Key, Posting)],
        paths: &[Arc<str>],
        changed: &mut Changed,
    ) {
        let order = |posting: &Posting| {
            (&paths[posting.subject.0 as usize], &paths[posting.source.0 as usize], posting.mark)
        };
        differences(old, new, |&(key, posting), is_new| {
            let list = self.0.entry(key).or_default();
            // A cold scan arrives in order.
            let is_last = list.last().is_none_or(|last| order(last) < order(&posting));
            let place =
                if is_last { Err(list.len()) } else { list.binary_search_by_key(&order(&posting), order) };
            changed.insert(key);
            match (place, is_new) {
                (Err(at), true) => list.insert(at, posting),
                (Ok(at), false) => _ = list.remove(at),
                _ => {}
            }
            if list.is_empty() {
                self.0.remove(&key);
            }
        });
    }
}

/// The marks under [`Topic::Phrase`].
pub const FIRM: u64 = 0;
pub const LOOSE: u64 = 1;
/// The phrase is only where a longer trigger starts.
pub const OPENING: u64 = 2;

/// The lowest bit of a mark under [`Topic::Governor`]: the resolver was not read to its end. Its rank is above.
pub const CUT_SHORT: u64 = 1;

pub fn of_trigger(catalog: &str, trigger: &Trigger, mut post: impl FnMut(Key, u64)) {
    let key = |phrase: &str| Key::new(Topic::Phrase, (catalog, phrase));
    post(key(&trigger.normal), if trigger.origin.is_loose() { LOOSE } else { FIRM });
    trigger.openings().iter().for_each(|opening| post(key(opening), OPENING));
}

pub fn of_document(id: FileId, document: Option<&Document>) -> Vec<(Key, Posting)> {
    let Some(document) = document else { return Vec::new() };
    let mut postings = Vec::with_capacity(16);
    let mut post = |key: Key, mark: u64| postings.push((key, Posting { subject: id, source: id, mark }));
    post(Key::new(Topic::Document, &*document.path), hash(&document.link));
    post(document.content_key(), hash(&document.link));
    if document.kind == Kind::Schedule {
        post(Key::new(Topic::Schedules, ()), 0);
    }
    if let Some(skill) = document.skill() {
        let catalog = document.catalog();
        post(Key::new(Topic::Skills, ()), 0);
        let routed_by: Vec<&str> = skill.frontmatter.listed("routed-by").map(|(name, _)| name).collect();
        post(
            Key::new(Topic::Member, catalog),
            hash((skill.name(), skill.omits("name"), skill.is_unlisted(), routed_by)),
        );
        for name in document.names() {
            post(Key::new(Topic::Name, name), 0);
        }
        for trigger in &skill.triggers {
            of_trigger(catalog, trigger, &mut post);
        }
        for lane in skill.lanes.iter().chain(skill.matrix.iter().map(|row| &row.lane)) {
            post(Key::new(Topic::Lane, (catalog, &*lane.normal)), 0);
        }
        for name in skill.matrix.iter().filter_map(|row| row.skill.as_deref()) {
            post(Key::new(Topic::Matrix, (catalog, name)), 0);
        }
    }
    postings.sort_unstable();
    postings.dedup();
    postings
}
