//! Ranks skills for a request, by BM25F over words and pairs of words. `docs/internals/ranking.md` says how well.
//!
//! Pairs of words up to three apart count half, and so do neighbours that include a function word, such as "set up".
//! In Chinese, Japanese and Thai, a single character counts a quarter of a pair. A term is worth more when few skills
//! have it, and a skill that has it only weakly does less to make it common. After a request's first sentence, one that
//! is no question counts half. A skill gains a quarter if the request has every word of its name.

mod contest;
mod profile;
mod profiles;
mod ranking;
mod request;
mod tally;
mod terms;

use std::sync::Arc;

use rayon::prelude::*;

use crate::index::{FileId, Index};
pub use contest::{Contest, Entry};
pub use profile::Field;
use profile::Profile;
pub use profiles::{Profiles, rows};
pub use ranking::{Ranking, Search};
use tally::Tally;

/// So many requests are ranked at once, which bounds the answers that wait to be taken.
const BATCH: usize = 512;

/// `K` is what tells the skills apart.
pub struct Ranker<K = FileId> {
    skills: Vec<(K, Arc<Profile>)>,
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

impl Ranker {
    pub fn new(index: &Index, skills: &[FileId], profiles: &Profiles) -> Ranker {
        Ranker { skills: profiles.of(index, skills) }
    }

    /// Ranks by names, triggers, rows and descriptions alone.
    pub fn without_bodies(index: &Index, skills: &[FileId]) -> Ranker {
        Ranker { skills: profiles::as_listed(index, skills) }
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
        Ranker { skills: own.chain(outsiders).collect() }
    }
}

impl<K: Copy + Sync> Ranker<K> {
    /// The first skills among those that share a word with the request.
    pub fn first(&self, count: usize, intent: &str) -> Vec<Ranked<K>> {
        Ranking::new(self, &self.tally(&[intent]), intent).first(count)
    }

    /// What `keep` takes from the ranking of each request, in order. It is told the request's position.
    pub fn rank_all<T: Send>(
        &self,
        intents: Vec<&str>,
        keep: impl Fn(usize, Ranking<K>) -> T + Sync,
    ) -> impl Iterator<Item = T> {
        let tally = self.tally(&intents);
        (0..intents.len()).step_by(BATCH).flat_map(move |start| {
            let batch = (start..intents.len().min(start + BATCH)).into_par_iter();
            batch.map(|at| keep(at, Ranking::new(self, &tally, intents[at]))).collect::<Vec<T>>()
        })
    }

    /// For each entry, the skills that come near its favourite. Far cheaper than ranking them all.
    pub fn contests(&self, entries: &[Entry]) -> Vec<Contest<K>>
    where
        K: Send,
    {
        let tally = self.tally(&Vec::from_iter(entries.iter().map(|entry| entry.intent)));
        entries.par_iter().map(|entry| Contest::new(self, &tally, entry)).collect()
    }

    fn tally(&self, intents: &[&str]) -> Tally {
        Tally::new(intents, &Vec::from_iter(self.skills.iter().map(|(_, profile)| &**profile)))
    }
}
