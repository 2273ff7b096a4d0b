//! Which files share each hash. These outnumber all other postings five to one, and nearly all are held by
//! one file, so they have a store of their own: small shards, filled in parallel, with the lone ones apart.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::index::FileId;

/// How many of the files under one hash are compared. In a crowd, each resembles the first few.
const VISITED: usize = 12;
const SHARDS: usize = 256;
/// The scope of conventions files, which skills of any catalog look at.
pub const EVERYWHERE: u32 = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub scope: u32,
    pub file: FileId,
}

pub struct Change {
    pub hash: u64,
    pub member: Member,
    pub is_added: bool,
}

pub struct Buckets(Vec<Shard>);

#[derive(Default)]
struct Shard {
    /// By hash. A map would take twice the memory.
    lone: Vec<(u64, Member)>,
    /// By scope, then path.
    shared: FxHashMap<u64, Vec<Member>>,
}

impl Default for Buckets {
    fn default() -> Self {
        Buckets((0..SHARDS).map(|_| Shard::default()).collect())
    }
}

impl Buckets {
    /// The first few of the conventions files and of the scope's own, unless one file alone has the hash.
    pub fn visited(&self, hash: u64, scope: u32) -> impl Iterator<Item = FileId> {
        let members = self.0[shard_of(hash)].shared.get(&hash).map_or(&[][..], |members| members);
        [EVERYWHERE, scope].into_iter().flat_map(move |scope| {
            let own = &members[members.partition_point(|member| member.scope < scope)..];
            own.iter().take_while(move |member| member.scope == scope).take(VISITED).map(|member| member.file)
        })
    }

    /// Returns the files that may now visit something else.
    pub fn apply(
        &mut self,
        changes: impl Iterator<Item = Change>,
        paths: &[Arc<str>],
        is_parallel: bool,
    ) -> Vec<FileId> {
        let mut by_shard: Vec<Vec<Change>> =
            (0..SHARDS).map(|_| Vec::with_capacity(if is_parallel { 256 } else { 0 })).collect();
        changes.for_each(|change| by_shard[shard_of(change.hash)].push(change));
        let apply = |(shard, changes): (&mut Shard, Vec<Change>)| shard.apply(changes, paths);
        if is_parallel {
            self.0.par_iter_mut().zip(by_shard).flat_map_iter(apply).collect()
        } else {
            self.0.iter_mut().zip(by_shard).flat_map(apply).collect()
        }
    }
}

fn shard_of(hash: u64) -> usize {
    (hash >> 24) as usize % SHARDS
}

impl Shard {
    fn apply(&mut self, mut changes: Vec<Change>, paths: &[Arc<str>]) -> Vec<FileId> {
        let order = |member: &Member| (member.scope, &paths[member.file.0 as usize]);
        changes.sort_unstable_by_key(|change| (change.hash, change.is_added));
        let (mut affected, mut members) = (Vec::new(), Vec::new());
        if changes.is_empty() {
            return affected;
        }
        let mut earlier = &self.lone[..];
        let mut lone = Vec::with_capacity(earlier.len() + changes.len());
        for changes in changes.chunk_by(|a, b| a.hash == b.hash) {
            let hash = changes[0].hash;
            members.clear();
            let (before, rest) = earlier
                .split_at(earlier.iter().position(|&(other, _)| other >= hash).unwrap_or(earlier.len()));
            lone.extend_from_slice(before);
            earlier = rest;
            match rest {
                [(other, member), after @ ..] if *other == hash => {
                    members.push(*member);
                    earlier = after;
                }
                _ => members.append(&mut self.shared.remove(&hash).unwrap_or_default()),
            }
            let mut is_seen = false;
            for Change { member, is_added, .. } in changes {
                let place = members.binary_search_by_key(&order(member), order);
                let first_in_scope = members.partition_point(|other| other.scope < member.scope);
                is_seen |= place.unwrap_or_else(|at| at) < first_in_scope + VISITED;
                match (place, is_added) {
                    (Err(at), true) => members.insert(at, *member),
                    (Ok(at), false) => _ = members.remove(at),
                    _ => {}
                }
            }
            let is_news = is_seen && (members.len() > 1 || !changes[0].is_added);
            affected.extend(members.iter().filter(|_| is_news).map(|member| member.file));
            match members[..] {
                [] => {}
                [only] => lone.push((hash, only)),
                _ => _ = self.shared.insert(hash, members.clone()),
            }
        }
        lone.extend_from_slice(earlier);
        self.lone = lone;
        affected
    }
}
