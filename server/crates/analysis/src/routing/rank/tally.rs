//! Which skills have the terms of some requests. One pass over the profiles serves any number of requests.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::profile::{FIELDS, Field, PerField, Profile};
use super::request::Request;
use super::terms::{Sieve, Term, each_term};

/// The weighted count at which a term earns half of what it can: BM25's `k1`.
const SATURATION: f32 = 10.0;
/// So many profiles are searched at once, which bounds the hits that wait to be filed.
const BATCH: usize = 1024;

/// One term in one skill.
#[derive(Clone, Copy)]
pub struct Hit {
    /// The skill's position among those ranked.
    pub skill: u32,
    /// From 0 to 1.
    pub strength: f32,
    /// For a single word, how much of the skill's name it is.
    pub share_of_name: f32,
    is_in: PerField<bool>,
}

/// The skills that have one term, in order.
#[derive(Default)]
pub struct Holders {
    pub hits: Vec<Hit>,
    /// A skill counts towards a term's commonness by its strength, so that passing mentions in many
    /// bodies do not cheapen the word that one skill is about.
    pub spread: f32,
    pub strongest: f32,
}

#[derive(Default)]
pub struct Tally {
    words: Sieve,
    places: FxHashMap<Term, usize>,
    holders: Vec<Holders>,
}

impl Hit {
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        FIELDS.into_iter().filter(|&field| self.is_in(field))
    }

    pub fn is_in(&self, field: Field) -> bool {
        self.is_in[field as usize]
    }

    /// A body often names what it hands to another skill, so only a listed field outweighs "not for".
    fn is_excluded(&self) -> bool {
        self.is_in(Field::Excluded) && !self.fields().any(Field::is_listed)
    }
}

impl Tally {
    pub fn new(intents: &[&str], profiles: &[&Profile]) -> Tally {
        let mut tally = Tally::default();
        for request in intents.iter().map(|intent| Request::read(intent)) {
            request.words.into_iter().for_each(|word| tally.words.insert(word));
            for asked in request.terms {
                let next = tally.places.len();
                tally.places.entry(asked.term).or_insert(next);
            }
        }

        let mean_lengths = FIELDS.map(|field| {
            let lengths = profiles.iter().map(|profile| profile.lengths[field as usize]);
            let having = lengths.clone().filter(|&length| length > 0.0).count();
            (lengths.sum::<f32>() / having.max(1) as f32).max(1.0)
        });

        tally.holders.resize_with(tally.places.len(), Holders::default);
        for start in (0..profiles.len()).step_by(BATCH) {
            let batch = (start..profiles.len().min(start + BATCH)).into_par_iter();
            let hits: Vec<_> = batch.map(|at| tally.hits(at as u32, profiles[at], &mean_lengths)).collect();

            for (place, hit) in hits.into_iter().flatten() {
                let holders = &mut tally.holders[place];
                holders.spread += hit.strength;
                holders.strongest = holders.strongest.max(hit.strength);
                holders.hits.push(hit);
            }
        }
        tally
    }

    /// The term must be of one of the requests.
    pub fn holders(&self, term: Term) -> &Holders {
        &self.holders[self.places[&term]]
    }

    /// Each with the place of its term.
    fn hits(&self, skill: u32, profile: &Profile, mean_lengths: &PerField<f32>) -> Vec<(usize, Hit)> {
        let mut found: FxHashMap<usize, (Term, PerField<u32>)> = FxHashMap::default();
        for (field, words) in profile.words.iter().enumerate() {
            // Most pairs have a word that no request has, and the sieve is much the quicker to ask.
            let count = |term, from: usize, to| {
                if (from == to || self.words.may_hold(words[from]))
                    && let Some(&place) = self.places.get(&term)
                {
                    found.entry(place).or_insert((term, PerField::default())).1[field] += 1;
                }
            };
            each_term(words, |word| self.words.may_hold(word), count);
        }

        let norms = FIELDS.map(|field| {
            let length = profile.lengths[field as usize] / mean_lengths[field as usize];
            1.0 + field.length_penalty() * (length - 1.0)
        });

        let hit = |(place, (term, counts)): (usize, (Term, PerField<u32>))| {
            let weigh = |field: Field| field.weigh(counts[field as usize] as f32) / norms[field as usize];
            let count: f32 = FIELDS.into_iter().map(weigh).sum();
            let in_name = if matches!(term, Term::Word(_)) { counts[Field::Name as usize] } else { 0 };
            let hit = Hit {
                skill,
                strength: count / (count + SATURATION),
                share_of_name: in_name as f32 / profile.name_length(),
                is_in: counts.map(|count| count > 0),
            };
            (place, hit)
        };

        found.into_iter().map(hit).filter(|(_, hit)| !hit.is_excluded()).collect()
    }
}
