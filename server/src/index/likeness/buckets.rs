//! Which files share each hash. These outnumber all other postings five to one, and nearly all are held by
//! one file, so they have a store of their own: small shards, filled in parallel, with the lone ones apart.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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

/// The hash's last bit says whether the member is added, which sorts removals first.
type Change = (u64, Member);

/// By shard.
pub struct Changes(Vec<Vec<Change>>);

impl Changes {
    pub fn new(expected: usize) -> Changes {
        Changes((0..SHARDS).map(|_| Vec::with_capacity(expected / SHARDS)).collect())
    }

    pub fn push(&mut self, hash: u64, member: Member, is_added: bool) {
        self.0[shard_of(hash)].push((hash & !1 | u64::from(is_added), member));
    }
}

#[derive(Default)]
pub struct Buckets(Vec<Shard>);

#[derive(Default)]
struct Shard {
    /// By hash. A map would take twice the memory.
    lone: Vec<(u64, Member)>,
    /// By scope, then path.
    shared: FxHashMap<u64, Vec<Member>>,
}

impl Buckets {
    /// The first few of the conventions files and of the scope's own, unless one file alone has the hash.
    pub fn visited(&self, hash: u64, scope: u32) -> impl Iterator<Item = FileId> {
        let members = self
            .0
            .get(shard_of(hash))
            .and_then(|shard| shard.shared.get(&(hash | 1)))
            .map_or(&[][..], |members| members);
        [EVERYWHERE, scope].into_iter().flat_map(move |scope| {
            let own = &members[members.partition_point(|member| member.scope < scope)..];
            own.iter().take_while(move |member| member.scope == scope).take(VISITED).map(|member| member.file)
        })
    }

    /// Returns the files that may now visit something else.
    pub fn apply(&mut self, changes: &[Changes], paths: &[Arc<str>]) -> Vec<FileId> {
        self.0.resize_with(SHARDS, Shard::default);
        let apply = |(at, shard): (usize, &mut Shard)| {
            let parts: SmallVec<[&[Change]; 8]> = changes.iter().map(|part| &*part.0[at]).collect();
            shard.apply(parts.concat(), paths)
        };
        if changes.len() > 1 {
            self.0.par_iter_mut().enumerate().flat_map_iter(apply).collect()
        } else {
            self.0.iter_mut().enumerate().flat_map(apply).collect()
        }
    }
}

fn shard_of(hash: u64) -> usize {
    (hash >> 24) as usize % SHARDS
}

impl Shard {
    fn apply(&mut self, mut changes: Vec<Change>, paths: &[Arc<str>]) -> Vec<FileId> {
        let order = |member: &Member| (member.scope, &paths[member.file.0 as usize]);
        changes.sort_unstable_by_key(|&(hash, _)| hash);
        let (mut affected, mut members) = (Vec::new(), Vec::new());
        if changes.is_empty() {
            return affected;
        }
        let mut earlier = &self.lone[..];
        let mut lone = Vec::with_capacity(earlier.len() + changes.len());
        for changes in changes.chunk_by(|a, b| a.0 | 1 == b.0 | 1) {
            let (hash, only_adds) = (changes[0].0 | 1, changes[0].0 & 1 == 1);
            members.clear();
            while let [before, rest @ ..] = earlier
                && before.0 < hash
            {
                lone.push(*before);
                earlier = rest;
            }
            match earlier {
                [(other, member), after @ ..] if *other == hash => {
                    members.push(*member);
                    earlier = after;
                }
                _ if only_adds && changes.len() == 1 && !self.shared.contains_key(&hash) => {
                    lone.push(changes[0]);
                    continue;
                }
                _ => members.append(&mut self.shared.remove(&hash).unwrap_or_default()),
            }
            let mut is_seen = false;
            for (change, member) in changes {
                let place = members.binary_search_by_key(&order(member), order);
                let first_in_scope = members.partition_point(|other| other.scope < member.scope);
                is_seen |= place.unwrap_or_else(|at| at) < first_in_scope + VISITED;
                match (place, change & 1 == 1) {
                    (Err(at), true) => members.insert(at, *member),
                    (Ok(at), false) => _ = members.remove(at),
                    _ => {}
                }
            }
            let is_news = is_seen && (members.len() > 1 || !only_adds);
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
