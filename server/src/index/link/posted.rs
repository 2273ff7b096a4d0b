//! What a resolver puts into the index, kept by skill so that an edit redoes only the skills that it touches.

use std::sync::Arc;

use super::Links;
use crate::facts::resolver::{Resolver, Route};
use crate::index::key::{Key, Topic, hash};
use crate::index::postings::{self, Posting};
use crate::index::{FileId, View};
use crate::text::path;

type Shared = Arc<[(Key, Posting)]>;
type Postings = Vec<(Key, Posting)>;

#[derive(Debug, Default)]
pub struct Posted {
    /// Its words, and the catalogs that it governs. Sorted.
    general: Postings,
    /// Sorted by skill, each with a digest of its routes.
    by_skill: Vec<(FileId, u64, Shared)>,
}

impl Posted {
    /// `named` are the skills that the resolver leads to in any way.
    pub fn new(
        view: &View,
        id: FileId,
        resolver: &Resolver,
        links: &Links,
        mut named: Vec<FileId>,
        old: &Posted,
    ) -> Posted {
        let own = |key: Key, mark: u64| (key, Posting { subject: id, source: id, mark });
        let words = resolver.words.iter().map(|word| own(Key::new(Topic::Word, &**word), 0));
        let governed = links.governs.iter().map(|catalog| {
            let depth = path::relative(view.path(id), catalog).matches('/').count() as u64;
            own(Key::new(Topic::Governor, &**catalog), resolver.role as u64 * 1000 + depth)
        });
        named.sort_unstable();
        named.dedup();
        let mut earlier = old.by_skill.iter().peekable();
        let by_skill = named.into_iter().map(|skill| {
            let mark = links.routes_to(skill).fold(0, |mark, position| {
                let route = &resolver.routes[position];
                // Sharing a route excuses an overlap, so the companions count too.
                let companions = links.outcomes[position].iter().flat_map(|outcome| outcome.skills());
                let start = mix(mix(mark, digest(route)), resolver.groups[route.group].always_on.into());
                companions.fold(start, |mark, companion| mix(mark, companion.0.into()))
            });
            while earlier.next_if(|(earlier, ..)| *earlier < skill).is_some() {}
            if let Some(same) = earlier.next_if(|(earlier, digest, _)| (*earlier, *digest) == (skill, mark)) {
                return same.clone();
            }
            let mut posted = Vec::new();
            let mut post = |key, mark| posted.push((key, Posting { subject: skill, source: id, mark }));
            for trigger in links.routes_to(skill).flat_map(|position| &resolver.routes[position].triggers) {
                postings::of_trigger(view.catalog_of(skill), trigger, &mut post);
            }
            post(Key::new(Topic::Routes, skill), mark);
            (skill, mark, sorted(posted).into())
        });
        Posted { by_skill: by_skill.collect(), general: sorted(words.chain(governed).collect()) }
    }

    /// The old postings and the new, each sorted, less the skills that are the same in both.
    pub fn since(&self, old: &Posted) -> (Postings, Postings) {
        let only = |ours: &Posted, theirs: &Posted| {
            let mut theirs = theirs.by_skill.iter().peekable();
            let different = ours.by_skill.iter().filter(|(skill, mark, _)| {
                while theirs.next_if(|(other, ..)| other < skill).is_some() {}
                theirs.peek().is_none_or(|(other, digest, _)| (other, digest) != (skill, mark))
            });
            sorted(different.flat_map(|(.., posted)| posted.iter()).chain(&ours.general).copied().collect())
        };
        (only(old, self), only(self, old))
    }
}

fn digest(route: &Route) -> u64 {
    route.digest.unwrap_or_else(|| {
        route.triggers.iter().fold(0, |digest, trigger| hash((digest, &trigger.text, trigger.origin)))
    })
}

fn mix(mark: u64, more: u64) -> u64 {
    (mark.rotate_left(29) ^ more ^ 1 << 63).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn sorted(mut postings: Postings) -> Postings {
    postings.sort_unstable();
    postings.dedup();
    postings
}
