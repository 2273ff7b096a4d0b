//! The keys whose postings have changed since the last update.

use rustc_hash::FxHashSet;

use super::key::{Key, Topic};

pub enum Changed {
    /// Before the first update nobody has read anything, so no key is worth noting.
    Everything,
    Keys(FxHashSet<Key>),
}

impl Changed {
    pub fn insert(&mut self, key: Key) {
        self.extend([key]);
    }

    pub fn extend(&mut self, more: impl IntoIterator<Item = Key>) {
        if let Changed::Keys(keys) = self {
            keys.extend(more);
        }
    }

    pub fn has_any(&self, topics: &[Topic]) -> bool {
        matches!(self, Changed::Everything) || self.noted().any(|key| topics.contains(&key.topic))
    }

    pub fn noted(&self) -> impl Iterator<Item = Key> {
        let keys = if let Changed::Keys(keys) = self { Some(keys) } else { None };
        keys.into_iter().flatten().copied()
    }
}
