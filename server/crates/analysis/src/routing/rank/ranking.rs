//! The order of the skills for one request. All are scored, but only the first few are explained.

use std::cmp::{Ordering, Reverse};

use rustc_hash::FxHashMap;

use super::profile::{Field, Profile};
use super::request::{Asked, Request};
use super::tally::{Hit, Holders, Tally};
use super::terms::Term;
use super::{Evidence, Ranked, Ranker};

/// The gain for a request that has every word of a skill's name.
const NAME_BONUS: f32 = 0.25;
const MAX_EVIDENCE: usize = 5;

#[derive(Clone, Copy, PartialEq)]
pub enum Search {
    Exact,
    /// It passes over a skill that shares only words which hundreds of others have too.
    Rough,
}

pub struct Ranking<'a, K> {
    ranker: &'a Ranker<K>,
    request: Request,
    /// For each term of the request, who has it and what it is worth.
    holders: Vec<&'a Holders>,
    worth: Vec<f32>,
    /// The position and score of each skill that shares a word with the request, by position.
    scores: Vec<(u32, f32)>,
}

#[derive(Clone, Copy, Default)]
struct Sum {
    score: f32,
    share_of_name: f32,
    shares_a_word: bool,
}

impl Sum {
    fn add(&mut self, hit: &Hit, asked: &Asked, worth: f32) {
        self.score += hit.strength * worth;
        self.share_of_name += hit.share_of_name * asked.weight;
        self.shares_a_word |= !matches!(asked.term, Term::Run(..));
    }

    fn total(self) -> Option<f32> {
        self.shares_a_word.then_some(self.score * (1.0 + NAME_BONUS * self.share_of_name))
    }
}

impl<'a, K: Copy> Ranking<'a, K> {
    /// `intent` must be among the requests of the tally.
    pub fn new(ranker: &'a Ranker<K>, tally: &'a Tally, intent: &str) -> Self {
        let ranking = Ranking::unscored(ranker, tally, Request::read(intent));
        let Ranking { request, holders, worth, .. } = &ranking;
        let terms = || request.terms.iter().zip(holders);

        let mut sums = vec![Sum::default(); ranker.skills.len()];
        for ((asked, holders), worth) in terms().zip(worth) {
            holders.hits.iter().for_each(|hit| sums[hit.skill as usize].add(hit, asked, *worth));
        }

        let scores = (0..).zip(sums).filter_map(|(at, sum)| Some((at, sum.total()?))).collect();
        Ranking { scores, ..ranking }
    }

    /// It can explain any one skill, but lists none.
    pub(super) fn unscored(ranker: &'a Ranker<K>, tally: &'a Tally, request: Request) -> Self {
        let holders: Vec<&Holders> = request.terms.iter().map(|asked| tally.holders(asked.term)).collect();

        let rarity = |spread: f32| ((ranker.skills.len() as f32 + 1.0) / (spread + 0.5)).ln();
        let terms = request.terms.iter().zip(&holders);
        let worth = terms.map(|(asked, holders)| asked.weight * rarity(holders.spread)).collect();
        Ranking { ranker, request, holders, worth, scores: Vec::new() }
    }

    /// Scores only the skills that reach `floor`. The commonest terms together cannot lift a skill that far, so
    /// their many holders are never visited. `Search::Rough` also bounds the work whatever the tree's size.
    pub(super) fn score_from(&mut self, floor: f32, search: Search) {
        let (most_holders, most_scored) =
            if search == Search::Rough { (200, 24) } else { (usize::MAX, usize::MAX) };
        // With room for rounding.
        let may_reach = |sum: f32| sum * (1.0 + NAME_BONUS) * 1.001 >= floor;

        let mut places: Vec<usize> = (0..self.holders.len()).collect();
        places.sort_by_key(|&place| Reverse(self.holders[place].hits.len()));

        let (mut slack, mut partial) = (0.0, FxHashMap::<u32, f32>::default());
        for (holders, worth) in places.into_iter().map(|place| (self.holders[place], self.worth[place])) {
            if holders.hits.len() > most_holders || !may_reach(slack + holders.strongest * worth) {
                slack += holders.strongest * worth;
            } else {
                holders
                    .hits
                    .iter()
                    .for_each(|hit| *partial.entry(hit.skill).or_default() += hit.strength * worth);
            }
        }

        let mut hopeful: Vec<_> = partial.into_iter().filter(|(_, sum)| may_reach(sum + slack)).collect();
        if hopeful.len() > most_scored {
            hopeful.select_nth_unstable_by(most_scored, order);
            hopeful.truncate(most_scored);
        }

        let scores =
            hopeful.into_iter().filter_map(|(position, _)| Some((position, self.score_of(position)?)));
        let mut scores: Vec<_> = scores.filter(|&(_, score)| score >= floor).collect();
        scores.sort_unstable_by_key(|&(position, _)| position);
        self.scores = scores;
    }

    /// `None` if the skill shares no word with the request.
    pub(super) fn score_of(&self, position: u32) -> Option<f32> {
        let mut sum = Sum::default();
        self.hits_of(position)
            .for_each(|(place, hit)| sum.add(&hit, &self.request.terms[place], self.worth[place]));
        sum.total()
    }

    /// Each with the place of its term.
    fn hits_of(&self, position: u32) -> impl Iterator<Item = (usize, Hit)> {
        self.holders.iter().enumerate().filter_map(move |(place, holders)| {
            Some((place, holders.hits[holders.hits.binary_search_by_key(&position, |hit| hit.skill).ok()?]))
        })
    }

    /// Best first. Ties keep the order given.
    pub fn first(&self, count: usize) -> Vec<Ranked<K>> {
        let mut best: Vec<(u32, f32)> = Vec::new();
        for entry in &self.scores {
            if best.len() < count || best.last().is_some_and(|last| entry.1 > last.1) {
                best.insert(best.partition_point(|kept| order(kept, entry).is_lt()), *entry);
                best.truncate(count);
            }
        }

        best.into_iter().map(|(position, _)| self.explained(position)).collect()
    }

    /// From 1, for the skill at a position among those ranked.
    pub fn place_of(&self, position: usize) -> Option<usize> {
        let own = self.scores.binary_search_by_key(&(position as u32), |&(position, _)| position).ok()?;
        Some(1 + self.scores.iter().filter(|other| order(other, &self.scores[own]).is_lt()).count())
    }

    pub(super) fn explained(&self, position: u32) -> Ranked<K> {
        let hits: Vec<(usize, Hit)> = self.hits_of(position).collect();
        let (skill, profile) = &self.ranker.skills[position as usize];
        explain(*skill, profile, &hits, &self.request, &self.worth)
    }
}

fn order(a: &(u32, f32), b: &(u32, f32)) -> Ordering {
    b.1.total_cmp(&a.1).then(a.0.cmp(&b.0))
}

/// Each hit comes with the place of its term in the request.
fn explain<K>(
    skill: K,
    profile: &Profile,
    hits: &[(usize, Hit)],
    request: &Request,
    worth: &[f32],
) -> Ranked<K> {
    let name = profile.words[Field::Name as usize].iter().map(|&word| request.weight_of(word));
    let bonus = 1.0 + NAME_BONUS * name.sum::<f32>() / profile.name_length();
    let mut evidence: Vec<Evidence> = Vec::new();
    for &(place, hit) in hits {
        let (words, score) = (&request.terms[place].label, hit.strength * worth[place] * bonus);
        let fields = hit.fields().filter(|&field| field != Field::Excluded);

        // The terms with one label all end at one word of the request, and so lie close together.
        match evidence.iter_mut().rev().take(MAX_EVIDENCE).find(|known| known.words == *words) {
            Some(known) => {
                known.score += score;
                known.fields.extend(fields);
                known.fields.sort();
                known.fields.dedup();
            }
            None => evidence.push(Evidence { words: words.clone(), fields: fields.collect(), score }),
        }
    }
    let score = evidence.iter().map(|evidence| evidence.score).sum();
    evidence.sort_by(|a, b| b.score.total_cmp(&a.score));
    evidence.truncate(MAX_EVIDENCE);

    let asked = request.terms.iter().filter(|asked| asked.term.is_a_word()).count();
    let words =
        || hits.iter().filter(|(place, _)| request.terms[*place].term.is_a_word()).map(|(_, hit)| hit);
    let listed = words().filter(|hit| hit.fields().any(Field::is_listed)).count();
    let is_named = words().any(|hit| hit.is_in(Field::Name));
    Ranked { skill, score, fits: is_named || listed > 1 || listed * 2 >= asked.max(1), evidence }
}
