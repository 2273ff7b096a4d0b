//! A number for each distinct run of bytes.
//!
//! Most are *settled*, in a table that threads read without a lock. A lock's own memory would pass from core to core
//! with each look. Those that threads add wait in a second table until somebody has all of this to themselves.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, Ordering};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::shared_map::{SharedMap, shared_map};
use syntax::text::places::padded;

const USUAL_RECORD: usize = 48;

pub(super) struct Numbers {
    /// Where each record starts. A small table stays in the processor's cache.
    settled: HashTable<u32>,
    records: Records,
    waiting: SharedMap<Box<[u8]>, u32>,
    next: AtomicU32,
    /// The numbers from this one on are waiting.
    first_waiting: u32,
}

/// End to end, each with its number and its length before its bytes.
#[derive(Default)]
struct Records(Vec<u8>);

impl Records {
    fn push(&mut self, bytes: &[u8], number: u32) -> u32 {
        let start = self.0.len() as u32;
        for part in [&number.to_ne_bytes(), &(bytes.len() as u32).to_ne_bytes(), bytes] {
            self.0.extend_from_slice(part);
        }
        start
    }

    fn number(&self, start: u32) -> u32 {
        u32::from_ne_bytes(padded(&self.0[start as usize..]))
    }

    fn bytes(&self, start: u32) -> &[u8] {
        &self.0[start as usize + 8..][..self.number(start + 4) as usize]
    }
}

impl Default for Numbers {
    fn default() -> Self {
        Numbers {
            settled: HashTable::new(),
            records: Records::default(),
            waiting: shared_map(),
            next: AtomicU32::new(0),
            first_waiting: 0,
        }
    }
}

impl Numbers {
    pub fn reserve(&mut self, more: usize) {
        self.settled.reserve(more, |&start| hash(self.records.bytes(start)));
        self.records.0.reserve(more * USUAL_RECORD);
    }

    /// Of those that are settled.
    pub fn count(&self) -> usize {
        self.settled.len()
    }

    pub fn find(&self, bytes: &[u8]) -> Option<u32> {
        Some(
            self.records
                .number(*self.settled.find(hash(bytes), |&start| self.records.bytes(start) == bytes)?),
        )
    }

    pub fn of(&self, bytes: &[u8]) -> u32 {
        let known = self.find(bytes).or_else(|| self.waiting.get(bytes).map(|number| *number));
        let fresh = || self.next.fetch_add(1, Ordering::Relaxed);
        known.unwrap_or_else(|| *self.waiting.entry(bytes.into()).or_insert_with(fresh))
    }

    pub fn settled(&mut self, bytes: &[u8]) -> u32 {
        self.settle();

        self.find(bytes).unwrap_or_else(|| {
            let number = self.first_waiting;
            self.insert(bytes, number);
            self.first_waiting += 1;
            *self.next.get_mut() = self.first_waiting;
            number
        })
    }

    pub fn settle(&mut self) {
        if *self.next.get_mut() == self.first_waiting {
            return;
        }

        self.first_waiting = *self.next.get_mut();
        for (bytes, number) in std::mem::replace(&mut self.waiting, shared_map()) {
            self.insert(&bytes, number);
        }
    }

    /// Drops those that are settled and not wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(u32) -> bool) {
        let (starts, records) = (std::mem::take(&mut self.settled), std::mem::take(&mut self.records));

        for start in starts.into_iter().filter(|&start| is_wanted(records.number(start))) {
            self.insert(records.bytes(start), records.number(start));
        }
    }

    fn insert(&mut self, bytes: &[u8], number: u32) {
        let start = self.records.push(bytes, number);
        self.settled.insert_unique(hash(bytes), start, |&start| hash(self.records.bytes(start)));
    }
}

fn hash(bytes: &[u8]) -> u64 {
    FxBuildHasher.hash_one(bytes)
}
