//! What a resolver puts into the index, kept by skill so that an edit redoes only the skills that it touches.

use super::Links;
use crate::facts::resolver::{Dialect, Resolver, Role, Word};
use crate::index::key::{Key, Topic};
use crate::index::postings::{self, Mark, Posting};
use crate::index::{FileId, View};
use crate::sorted::differences;

type Postings = Vec<(Key, Posting)>;

#[derive(Debug, Default)]
pub struct Posted {
    /// Sorted.
    words: Vec<Word>,
    /// The catalogs that it governs, and the places that it leads to. Sorted.
    general: Postings,
    /// Sorted by skill, each with a digest of its routes.
    by_skill: Vec<(FileId, u64, Postings)>,
}

/// The postings that an edit may have changed, before and after. Each sorted.
pub struct Difference {
    pub old: Postings,
    pub new: Postings,
}

impl Posted {
    /// `named` are the skills that the resolver leads to in any way.
    pub fn update(
        &mut self,
        view: &View,
        id: FileId,
        resolver: &Resolver,
        links: &Links,
        mut named: Vec<FileId>,
    ) -> Difference {
        let keys = &view.index.keys;
        let own = |key: Key, mark: Mark| (key, Posting { subject: id, source: id, mark });
        let is_cut_short = view.index.document(id).is_some_and(|document| document.facts.limit.is_some());
        let is_hints = resolver.groups.iter().any(|group| group.dialect == Dialect::SkillRules);
        // That block is the whole listing for an agent that finds no skills by itself.
        let is_listing = resolver.groups.iter().any(|group| group.dialect == Dialect::AvailableSkills);
        let is_whole = (resolver.role == Role::Dedicated && !is_hints) || is_listing;
        let governed = links.governs.iter().map(|catalog| {
            let depth = view.path(id).relative_to(catalog).matches('/').count() as u32;
            own(
                keys.key(Topic::Resolvers, &**catalog),
                Mark::Governs { role: resolver.role, depth, is_whole, is_cut_short },
            )
        });

        let led_to = links.leads_to.iter().map(|place| own(keys.key(Topic::LedTo, &**place), Mark::Plain));
        let general = sorted(governed.chain(led_to).collect());
        let (mut old, mut new) = (std::mem::replace(&mut self.general, general), self.general.clone());
        let words: Vec<Word> = resolver.words.chunk_by(Word::eq).map(|repeats| repeats[0]).collect();
        differences(&self.words, &words, |&word, is_new| {
            if is_new { &mut new } else { &mut old }.push(of_word(view, id, word));
        });
        self.words = words;

        let marks = resolver.routes.iter().zip(&links.outcomes).map(|(route, outcomes)| {
            // Sharing a route excuses an overlap, so the companions count too.
            let companions = outcomes.iter().flat_map(|outcome| outcome.skills());
            let start = mix(route.digest, resolver.groups[route.group].always_on.into());
            companions.fold(start, |mark, companion| mix(mark, companion.0.into()))
        });

        let marks: Vec<u64> = marks.collect();
        named.sort();
        named.dedup();

        let mut earlier = std::mem::take(&mut self.by_skill).into_iter().peekable();
        let mut routed = links.routed().peekable();
        self.by_skill.reserve(named.len());

        for skill in named {
            let routes = std::iter::from_fn(|| routed.next_if(|&(routed, _)| routed == skill));
            let mark = routes.fold(0, |mark, (_, position)| mix(mark, marks[position]));
            while let Some((.., gone)) = earlier.next_if(|it| it.0 < skill || (it.0 == skill && it.1 != mark))
            {
                old.extend(gone);
            }

            self.by_skill.push(earlier.next_if(|it| it.0 == skill).unwrap_or_else(|| {
                let mut posted = Vec::new();
                let mut post = |key, mark| posted.push((key, Posting { subject: skill, source: id, mark }));
                for trigger in links.routes_to(skill).flat_map(|position| &resolver.routes[position].triggers)
                {
                    postings::of_trigger(trigger, |phrase, mark| {
                        post(keys.key(Topic::of_trigger(phrase), (view.catalog_of(skill), phrase)), mark)
                    });
                }

                post(Key::of_file(Topic::Routes, skill), Mark::Digest(mark));
                new.extend(&posted);
                (skill, mark, posted)
            }));
        }

        old.extend(earlier.flat_map(|(.., gone)| gone));
        Difference { old: sorted(old), new: sorted(new) }
    }

    pub fn withdraw(self, view: &View, id: FileId) -> Difference {
        let words = self.words.into_iter().map(|word| of_word(view, id, word));
        let by_skill = self.by_skill.into_iter().flat_map(|(.., posted)| posted);
        Difference { old: sorted(by_skill.chain(self.general).chain(words).collect()), new: Vec::new() }
    }
}

fn of_word(view: &View, id: FileId, word: Word) -> (Key, Posting) {
    (view.index.keys.key(Topic::Word, word), Posting { subject: id, source: id, mark: Mark::Word(word) })
}

fn mix(mark: u64, more: u64) -> u64 {
    (mark.rotate_left(29) ^ more ^ 1 << 63).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn sorted(mut postings: Postings) -> Postings {
    postings.sort_unstable();
    postings.dedup();
    postings
}
