//! Pairs of skills that compete: one wins, or nearly wins, the other's requests. `docs/internals/ranking.md` says
//! how well they are found.
//!
//! A request from the owner's own text is scored by single words, since the owner would always win on their order.
//! Embeddings would not do better, because they take "deploy" and "roll back" for nearly the same.

mod kin;
mod strength;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::answer::offered;
use super::rank::{Entry, Ranked, Ranker, Search};
use super::requests::{self, Request, Source};
use crate::index::{FileId, Index, View};

/// A rival is near from this share of the owner's score. The owner has a head start on its own words.
const NEAR_ON_TESTS: f32 = 0.8;
const NEAR_ON_OWN_TEXT: f32 = 0.5;
/// A rewording keeps less of a long sentence. It shows by being the runner-up, on so many words.
const NEAR_WHEN_REWORDED: f32 = 0.25;
const WORDS_WHEN_REWORDED: usize = 3;

const LEAST_STRENGTH: f32 = 0.15;
/// For two skills of which each is the other's strongest rival.
const LEAST_WHEN_CLOSEST: f32 = 0.08;
/// How many skills are asked for their requests, where only one skill's rivals are wanted.
const NEIGHBOURS: usize = 12;

pub struct Pair {
    /// In order of path.
    pub skills: [FileId; 2],
    /// From 0 to 1.
    pub strength: f32,
    /// The closest first.
    pub evidence: Vec<Challenge>,
}

/// A request of one skill that the other wins or nearly wins.
pub struct Challenge {
    pub request: Request,
    pub owner: FileId,
    pub rival: FileId,
    /// The rival's score as a share of the owner's, at most 2.
    pub share: f32,
    /// The request's words that earned the rival its score.
    pub words: Vec<String>,
}

pub struct Rivalries {
    /// How many requests were tried.
    pub known: usize,
    /// Strongest first.
    pub pairs: Vec<Pair>,
}

impl Pair {
    /// Such a pair is more often two neighbours than two rivals.
    pub fn is_weak(&self) -> bool {
        self.strength < 0.2
    }

    pub fn other_than(&self, id: FileId) -> FileId {
        self.skills[usize::from(self.skills[0] == id)]
    }
}

impl Challenge {
    /// A fixture that is lost outright is the best evidence there is.
    fn weight(&self) -> f32 {
        if self.request.source == Source::Fixture && self.share > 1.0 { 2.0 } else { self.share.min(1.0) }
    }

    pub fn verb(&self) -> &'static str {
        match self.share {
            share if share > 1.0 => "wins",
            NEAR_ON_OWN_TEXT.. => "nearly wins",
            _ => "comes second for",
        }
    }
}

pub fn among(index: &Index, skills: &[FileId]) -> Rivalries {
    let field = Field::new(index, skills);
    field.rivalries(&field.skills)
}

/// The pairs that one of `wanted` is in. This is quick enough for an editor, since only the skills with the nearest
/// descriptions are asked for their requests.
pub fn of_some(index: &Index, skills: &[FileId], wanted: &[FileId]) -> Vec<Pair> {
    let (field, view) = (Field::new(index, skills), View::untracked(index));
    let around = |&id: &FileId| {
        let (_, skill) = view.skill(id).filter(|_| field.positions.contains_key(&id))?;
        let nearest = field.ranker.first(NEIGHBOURS, &format!("{} {}", view.label(id), skill.description()));
        Some(nearest.into_iter().map(|ranked| ranked.skill).filter(move |&other| other != id).chain([id]))
    };

    let mut seen = FxHashSet::default();
    let owners = Vec::from_iter(wanted.iter().filter_map(around).flatten().filter(|&id| seen.insert(id)));

    let mut pairs = field.rivalries(&owners).pairs;
    pairs.retain(|pair| pair.skills.iter().any(|id| wanted.contains(id)));
    pairs
}

/// The skills that an agent chooses among.
struct Field<'a> {
    index: &'a Index,
    skills: Vec<FileId>,
    positions: FxHashMap<FileId, usize>,
    ranker: Ranker,
}

impl<'a> Field<'a> {
    fn new(index: &'a Index, skills: &[FileId]) -> Field<'a> {
        let view = View::untracked(index);
        let mut skills = offered(&view, skills, None);
        skills.retain(|&id| !view.is_set_aside(id));
        skills.sort_by_key(|&id| view.path(id));

        let positions = skills.iter().copied().zip(0..).collect();
        Field { index, ranker: Ranker::without_bodies(index, &skills), skills, positions }
    }

    /// By the requests of `owners`.
    fn rivalries(&self, owners: &[FileId]) -> Rivalries {
        let view = View::untracked(self.index);
        let mut requests = requests::of(self.index, owners);
        requests.retain(|request| request.skill.is_some());

        let mut counts: FxHashMap<FileId, usize> = FxHashMap::default();
        requests
            .iter()
            .filter_map(|request| request.skill)
            .for_each(|id| *counts.entry(id).or_default() += 1);

        let mut by_pair: BTreeMap<[usize; 2], Vec<Challenge>> = BTreeMap::new();
        for challenge in self.challenges(&requests) {
            let mut key = [challenge.owner, challenge.rival].map(|id| self.positions[&id]);
            key.sort_unstable();
            by_pair.entry(key).or_default().push(challenge);
        }

        let pairs = by_pair.into_iter().map(|(key, mut evidence)| {
            evidence.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
            let skills = key.map(|at| self.skills[at]);
            Pair { skills, strength: strength::of(&view, skills, &evidence, &counts), evidence }
        });

        let mut pairs: Vec<Pair> = pairs.filter(|pair| pair.strength >= LEAST_WHEN_CLOSEST).collect();
        pairs.sort_by(|a, b| b.strength.total_cmp(&a.strength));

        let mut met = FxHashSet::default();
        pairs.retain(|pair| {
            let are_closest = pair.skills.map(|id| met.insert(id)) == [true; 2];
            (are_closest || pair.strength >= LEAST_STRENGTH) && !kin::are_kin(&view, pair.skills)
        });

        // Copies for other agents, with descriptions of their own, make the same pair again.
        let mut seen = FxHashSet::default();
        pairs.retain(|pair| {
            let mut names = pair.skills.map(|id| view.label(id));
            names.sort_unstable();
            seen.insert(names)
        });
        Rivalries { known: requests.len(), pairs }
    }

    fn challenges(&self, requests: &[Request]) -> Vec<Challenge> {
        let view = View::untracked(self.index);
        let entries = Vec::from_iter(requests.iter().map(|request| Entry {
            intent: &request.intent,
            favourite: request.skill.map(|id| self.positions[&id]),
            near: if request.source.is_own_text() { NEAR_WHEN_REWORDED } else { NEAR_ON_TESTS },
            is_in_any_order: request.source.is_own_text(),
            search: Search::Rough,
        }));

        let mut challenges = Vec::new();
        for (request, contest) in requests.iter().zip(self.ranker.contests(&entries)) {
            let Some(owner) = request.skill else { continue };
            let may_take = |id| view.document(id).is_some_and(|document| document.is_among(&request.allowed));
            let others = contest
                .leaders
                .iter()
                .filter(|ranked| view.label(ranked.skill) != view.label(owner) && !may_take(ranked.skill));

            let best = contest.leaders.first().map_or(0.0, |first| first.score);
            let is_serious = |&(place, ranked): &(usize, &Ranked)| {
                // One word in common is chance. So is a lead over an owner that is itself far behind.
                let is_near = ranked.evidence.len() > 1 && ranked.score >= best * NEAR_ON_OWN_TEXT;
                ranked.fits && (is_near || (place == 0 && ranked.evidence.len() >= WORDS_WHEN_REWORDED))
            };

            challenges.extend(others.enumerate().filter(is_serious).map(|(_, ranked)| Challenge {
                request: request.clone(),
                owner,
                rival: ranked.skill,
                share: (ranked.score / contest.favourite_score).min(2.0),
                words: ranked.evidence.iter().map(|evidence| evidence.words.clone()).collect(),
            }));
        }
        challenges
    }
}
