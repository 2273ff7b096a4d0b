//! Ranks skills for a request, by BM25F over words and pairs of words. `docs/internals/ranking.md` has the method.

mod profile;
mod request;
mod terms;

use std::cell::RefCell;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::facts::triggers::Origin;
use crate::index::digest::hash;
use crate::index::{FileId, Index, View};
pub use profile::Field;
use profile::{FIELDS, PerField, Profile};
use request::Request;
use terms::{Term, each_term};

/// The weighted count at which a term earns half of what it can: BM25's `k1`.
const SATURATION: f32 = 10.0;
/// The gain for a request that has every word of a skill's name.
const NAME_BONUS: f32 = 0.25;
const MAX_EVIDENCE: usize = 5;

/// Each skill's profile, with a hash of what it was read from. Only a request fills or renews these, so
/// an edit costs nothing here.
#[derive(Default)]
pub struct Profiles(RefCell<FxHashMap<FileId, (u64, Arc<Profile>)>>);

/// `K` is what tells the skills apart.
pub struct Ranker<K = FileId> {
    skills: Vec<(K, Arc<Profile>)>,
    mean_lengths: PerField<f32>,
}

/// A skill of the workspace, or one from elsewhere by its place among those.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contender {
    Own(FileId),
    Outsider(usize),
}

pub struct Ranked<K = FileId> {
    pub skill: K,
    pub score: f32,
    /// Whether enough of the request is in what an agent sees of the skill before picking it.
    pub fits: bool,
    /// The largest shares of the score, in order.
    pub evidence: Vec<Evidence>,
}

pub struct Evidence {
    pub words: String,
    pub fields: Vec<Field>,
    pub score: f32,
}

/// One term of the request in one skill.
struct Hit {
    place: usize,
    counts: PerField<u32>,
    /// From 0 to 1.
    strength: f32,
}

impl Hit {
    fn fields(&self) -> impl Iterator<Item = Field> {
        FIELDS.into_iter().filter(|&field| self.counts[field as usize] > 0)
    }

    /// A body often names what it hands to another skill, so only a listed field outweighs "not for".
    fn is_excluded(&self) -> bool {
        self.counts[Field::Excluded as usize] > 0 && !self.fields().any(Field::is_listed)
    }
}

impl Ranker {
    pub fn new(index: &Index, skills: &[FileId], profiles: &Profiles) -> Ranker {
        let (view, mut kept) = (View::untracked(index), profiles.0.borrow_mut());
        kept.retain(|&id, _| index.document(id).is_some());
        let stale = skills.iter().filter_map(|&id| {
            let (document, rows) = (index.document(id)?, rows(&view, id));
            let stamp = hash((document.copy_hash, &rows));
            kept.get(&id).is_none_or(|(old, _)| *old != stamp).then_some((id, stamp, document, rows))
        });

        let (stale, disk): (Vec<_>, _) = (stale.collect(), &index.disk);
        kept.par_extend(stale.into_par_iter().map(|(id, stamp, document, rows)| {
            (id, (stamp, Arc::new(Profile::read(document, &rows, disk))))
        }));

        Ranker::of(skills.iter().filter_map(|id| Some((*id, kept.get(id)?.1.clone()))).collect())
    }

    /// Adds skills of which only a name and a description are known.
    pub fn with_outsiders<'a>(
        self,
        outsiders: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Ranker<Contender> {
        let own = self.skills.into_iter().map(|(id, profile)| (Contender::Own(id), profile));
        let outsiders = outsiders.enumerate().map(|(place, (name, description))| {
            (Contender::Outsider(place), Arc::new(Profile::described(name, description)))
        });
        Ranker::of(own.chain(outsiders).collect())
    }
}

impl<K: Copy + Sync> Ranker<K> {
    fn of(skills: Vec<(K, Arc<Profile>)>) -> Ranker<K> {
        let mean_lengths = FIELDS.map(|field| {
            let lengths = skills.iter().map(|(_, profile)| profile.lengths[field as usize]);
            let having = lengths.clone().filter(|&length| length > 0.0).count();
            (lengths.sum::<f32>() / having.max(1) as f32).max(1.0)
        });
        Ranker { skills, mean_lengths }
    }

    /// The skills that share a word with the request, best first. Ties keep the order given.
    pub fn rank(&self, intent: &str) -> Vec<Ranked<K>> {
        let request = Request::read(intent);
        let hits: Vec<Vec<Hit>> =
            self.skills.par_iter().map(|(_, profile)| self.hits(&request, profile)).collect();

        // A skill counts towards a term's commonness by its strength, so that passing mentions in many
        // bodies do not cheapen the word that one skill is about.
        let mut spread = vec![0.0; request.terms.len()];
        hits.iter().flatten().for_each(|hit| spread[hit.place] += hit.strength);

        let rarity = |spread: f32| ((self.skills.len() as f32 + 1.0) / (spread + 0.5)).ln();
        let worth: Vec<f32> =
            request.terms.iter().zip(spread).map(|(asked, spread)| asked.weight * rarity(spread)).collect();
        let scored = self.skills.iter().zip(&hits);
        let mut ranked: Vec<Ranked<K>> =
            scored.filter_map(|((id, profile), hits)| score(*id, profile, hits, &request, &worth)).collect();

        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        ranked
    }

    fn hits(&self, request: &Request, profile: &Profile) -> Vec<Hit> {
        let mut found: FxHashMap<usize, PerField<u32>> = FxHashMap::default();
        for (field, words) in profile.words.iter().enumerate() {
            let count = |term, _, _| {
                if let Some(&place) = request.places.get(&term) {
                    found.entry(place).or_default()[field] += 1;
                }
            };
            each_term(words, |word| request.words.contains(&word), count);
        }

        let norms = FIELDS.map(|field| {
            let length = profile.lengths[field as usize] / self.mean_lengths[field as usize];
            1.0 + field.length_penalty() * (length - 1.0)
        });

        let hit = |(place, counts): (usize, PerField<u32>)| {
            let weigh = |field: Field| field.weigh(counts[field as usize] as f32) / norms[field as usize];
            let count: f32 = FIELDS.into_iter().map(weigh).sum();
            Hit { place, counts, strength: count / (count + SATURATION) }
        };

        let mut hits: Vec<Hit> = found.into_iter().map(hit).filter(|hit| !hit.is_excluded()).collect();
        hits.sort_by_key(|hit| hit.place);
        hits
    }
}

fn rows<'a>(view: &View<'a>, id: FileId) -> Vec<&'a str> {
    let triggers = view.distinct_routes_to(id).into_iter().flat_map(|to| &to.route.triggers);
    let mut rows: Vec<&str> = triggers
        .filter(|trigger| trigger.origin != Origin::Description)
        .map(|trigger| &*trigger.text)
        .collect();

    rows.sort_unstable();
    rows.dedup();
    rows
}

fn score<K>(
    skill: K,
    profile: &Profile,
    hits: &[Hit],
    request: &Request,
    worth: &[f32],
) -> Option<Ranked<K>> {
    let term = |hit: &Hit| request.terms[hit.place].term;
    if hits.iter().all(|hit| matches!(term(hit), Term::Run(..))) {
        return None;
    }
    let name = profile.words[Field::Name as usize].iter().map(|&word| request.weight_of(word));
    let bonus = 1.0 + NAME_BONUS * name.sum::<f32>() / profile.lengths[Field::Name as usize].max(1.0);
    let mut evidence: Vec<Evidence> = Vec::new();
    for hit in hits {
        let (words, score) = (&request.terms[hit.place].label, hit.strength * worth[hit.place] * bonus);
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

    // A lone character of an unspaced script says too little; a bigram stands for a word.
    let is_word = |term: Term| match term {
        Term::Word(word) => !word.is_character(),
        Term::Pair(first, second) => first.is_character() && second.is_character(),
        Term::Near(..) | Term::Run(..) => false,
    };
    let asked = request.terms.iter().filter(|asked| is_word(asked.term)).count();
    let listed = hits.iter().filter(|hit| is_word(term(hit)) && hit.fields().any(Field::is_listed)).count();
    let is_named = hits.iter().any(|hit| is_word(term(hit)) && hit.counts[Field::Name as usize] > 0);
    Some(Ranked { skill, score, fits: is_named || listed > 1 || listed * 2 >= asked.max(1), evidence })
}
