//! Who read which keys last time.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::FileId;
use super::key::Key;
use crate::sorted::differences;

#[derive(Default)]
pub struct Readers {
    reads: FxHashMap<FileId, Vec<Key>>,
    by_key: BTreeSet<(Key, FileId)>,
}

impl Readers {
    /// `keys` must be sorted.
    pub fn set(&mut self, reader: FileId, keys: Vec<Key>) {
        let old = self.reads.remove(&reader).unwrap_or_default();
        differences(&old, &keys, |&key, is_new| {
            _ = if is_new { self.by_key.insert((key, reader)) } else { self.by_key.remove(&(key, reader)) };
        });
        if !keys.is_empty() {
            self.reads.insert(reader, keys);
        }
    }

    pub fn add(&mut self, reader: FileId, keys: Vec<Key>) {
        let reads = self.reads.entry(reader).or_default();
        for key in keys {
            if let Err(at) = reads.binary_search(&key) {
                reads.insert(at, key);
                self.by_key.insert((key, reader));
            }
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.by_key.iter().map(|&(key, _)| key)
    }

    /// The readers of any of `keys`, perhaps more than once each.
    pub fn of(&self, keys: impl Iterator<Item = Key>) -> impl Iterator<Item = FileId> {
        let readers = keys.flat_map(|key| self.by_key.range((key, FileId(0))..=(key, FileId(u32::MAX))));
        readers.map(|&(_, reader)| reader)
    }
}
