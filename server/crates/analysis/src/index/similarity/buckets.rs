//! Which files share each hash. These outnumber all other postings five to one, and nearly all are held by
//! one file, so they have a store of their own: small shards, filled in parallel, with the lone ones apart.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::index::{FileId, Index};

/// How many of the files under one hash are compared. In a crowd, each resembles the first few.
const VISITED: usize = 12;
const SHARDS: usize = 256;
const FILE_BITS: u32 = 26;
/// The scope of conventions files, which skills of any catalog look at.
pub const EVERYWHERE: u32 = 0;

/// From the top: part of a hash, whether the file is added, and the file. So removals sort first.
/// Hashes that agree by chance only make candidates, which are then compared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    fn new(label: u64, file: FileId, is_added: bool) -> Entry {
        Entry((label << 1 | u64::from(is_added)) << FILE_BITS | u64::from(file.0))
    }

    fn label(self) -> u64 {
        label_of(self.0)
    }

    fn is_added(self) -> bool {
        self.0 >> FILE_BITS & 1 == 1
    }

    fn file(self) -> FileId {
        FileId(self.0 as u32 & ((1 << FILE_BITS) - 1))
    }
}

fn label_of(hash: u64) -> u64 {
    hash >> (FILE_BITS + 1)
}

/// By the bits just below the label's.
fn shard_of(hash: u64) -> usize {
    (hash >> (FILE_BITS + 1 - SHARDS.ilog2())) as usize % SHARDS
}

/// By shard.
pub struct Changes(Vec<Vec<Entry>>);

impl Changes {
    pub fn new(expected: usize) -> Changes {
        // With room for chance, so that few shards have to grow.
        let each = expected / SHARDS;
        Changes((0..SHARDS).map(|_| Vec::with_capacity(each + 2 * each.isqrt())).collect())
    }

    pub fn push(&mut self, hash: u64, file: FileId, is_added: bool) {
        self.0[shard_of(hash)].push(Entry::new(label_of(hash), file, is_added));
    }
}

#[derive(Default)]
pub struct Buckets(Vec<Shard>);

#[derive(Default)]
struct Shard {
    /// Sorted. A map would take several times the memory.
    lone: Vec<Entry>,
    /// For a label, its files by scope, then path.
    shared: FxHashMap<u64, SmallVec<[Member; 2]>>,
}

#[derive(Clone, Copy)]
struct Member {
    scope: u32,
    file: FileId,
}

impl Buckets {
    /// The first few of the conventions files and of the scope's own, unless one file alone has the hash.
    pub fn visit(&self, hash: u64, scope: u32, found: &mut impl Extend<FileId>) {
        let Some(members) = self.0.get(shard_of(hash)).and_then(|shard| shard.shared.get(&label_of(hash)))
        else {
            return;
        };
        for scope in [EVERYWHERE, scope] {
            let own = &members[members.partition_point(|member| member.scope < scope)..];
            let visited = own.iter().take_while(|member| member.scope == scope).take(VISITED);
            found.extend(visited.map(|member| member.file));
        }
    }

    /// Returns the files that may now visit something else.
    pub fn apply(&mut self, changes: &[Changes], index: &Index, is_tracked: bool) -> Vec<FileId> {
        self.0.resize_with(SHARDS, Shard::default);
        let apply = |(at, shard): (usize, &mut Shard)| {
            let parts: SmallVec<[&[Entry]; 8]> = changes.iter().map(|part| &*part.0[at]).collect();
            let affected = shard.apply(parts.concat(), index);

            // Only a later edit could bring them company.
            if !is_tracked {
                shard.lone = Vec::new();
            }
            affected
        };

        if changes.len() > 1 {
            self.0.par_iter_mut().enumerate().flat_map_iter(apply).collect()
        } else {
            self.0.iter_mut().enumerate().flat_map(apply).collect()
        }
    }
}

impl Shard {
    fn apply(&mut self, mut changes: Vec<Entry>, index: &Index) -> Vec<FileId> {
        let mut affected = Vec::new();
        if changes.is_empty() {
            return affected;
        }

        changes.sort_unstable();
        let member = |file| Member { scope: index.document(file).map_or(EVERYWHERE, super::scope_of), file };
        let mut lone = Vec::with_capacity(self.lone.len() + changes.len());
        let mut earlier = self.lone.iter().copied().peekable();

        for changes in changes.chunk_by(|a, b| a.label() == b.label()) {
            let label = changes[0].label();
            while let Some(before) = earlier.next_if(|entry| entry.label() < label) {
                lone.push(before);
            }

            let mut members = match earlier.next_if(|entry| entry.label() == label) {
                Some(only) => smallvec![member(only.file())],
                None => self.shared.remove(&label).unwrap_or_default(),
            };

            let (removed, added) = changes.split_at(changes.partition_point(|change| !change.is_added()));
            if let ([], [only]) = (&members[..], added) {
                lone.push(*only);
                continue;
            }

            let was_seen = is_any_visited(&members, removed);
            members.retain(|member| !is_among(member, removed));
            let order = |member: &Member| (member.scope, index.path(member.file));

            for new in added.iter().map(|change| member(change.file())) {
                if let Err(at) = members.binary_search_by_key(&order(&new), order) {
                    members.insert(at, new);
                }
            }

            if was_seen || is_any_visited(&members, added) {
                affected.extend(members.iter().map(|member| member.file));
            }

            match members[..] {
                [] => {}
                [only] => lone.push(Entry::new(label, only.file, true)),
                _ => _ = self.shared.insert(label, members),
            }
        }

        lone.extend(earlier);
        self.lone = lone;
        affected
    }
}

fn is_among(member: &Member, changes: &[Entry]) -> bool {
    changes.binary_search_by_key(&member.file, |change| change.file()).is_ok()
}

fn is_any_visited(members: &[Member], changes: &[Entry]) -> bool {
    let mut visited =
        members.chunk_by(|a, b| a.scope == b.scope).flat_map(|scope| scope.iter().take(VISITED));
    visited.any(|member| is_among(member, changes))
}
