//! Tells how like a skill is to each of a resolver's groups, by the words that they share.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use analysis::index::{FileId, View};
use syntax::text::phrase::normalize;

/// What a group's nearest members count for, the nearest first.
const SHARES: [f64; 3] = [1.0, 0.5, 0.25];
const FILLERS: [&str; 10] = ["the", "and", "for", "use", "when", "with", "that", "this", "from", "you"];

/// A word's first five characters, which is stemming enough to choose a section. Zeros fill up a shorter one.
type Stem = [char; 5];

/// The members of all groups are numbered from zero.
#[derive(Default)]
pub struct Vocabulary {
    members: usize,
    /// The members that have each word.
    holders: FxHashMap<Stem, Vec<usize>>,
    /// The words of each group's heading, and its members.
    groups: Vec<(Vec<Stem>, Vec<usize>)>,
}

impl Vocabulary {
    /// From each group's heading and skills.
    pub fn new<'g>(view: &View, groups: impl Iterator<Item = (&'g str, &'g [FileId])>) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        let mut numbers: FxHashMap<FileId, usize> = FxHashMap::default();

        for (heading, skills) in groups {
            let number =
                |&skill: &FileId| *numbers.entry(skill).or_insert_with(|| vocabulary.add(view, skill));
            let members: BTreeSet<usize> = skills.iter().map(number).collect();
            vocabulary.groups.push((words(heading), Vec::from_iter(members)));
        }
        vocabulary
    }

    fn add(&mut self, view: &View, skill: FileId) -> usize {
        for word in words_of(view, skill) {
            self.holders.entry(word).or_default().push(self.members);
        }

        self.members += 1;
        self.members - 1
    }

    /// For each group: the rare words that the skill shares with its heading and its three nearest members.
    pub fn similarity(&self, view: &View, skill: FileId) -> Vec<f64> {
        let own = words_of(view, skill);
        let holders = |word: &Stem| self.holders.get(word).map_or(&[][..], Vec::as_slice);
        let weight =
            |word: &Stem| ((self.members + 1) as f64 / holders(word).len().max(1) as f64).ln().powi(2);

        let mut shared = vec![0.0; self.members];
        for word in &own {
            let weight = weight(word);
            holders(word).iter().for_each(|&member| shared[member] += weight);
        }

        let score = |(heading, members): &(Vec<Stem>, Vec<usize>)| {
            let mut nearest = [0.0; SHARES.len()];
            for &member in members {
                if let Some(place) = nearest.iter().position(|&score| score < shared[member]) {
                    nearest[place..].rotate_right(1);
                    nearest[place] = shared[member];
                }
            }

            let heading: f64 = heading.iter().filter(|word| own.contains(word)).map(weight).sum();
            heading + nearest.iter().zip(SHARES).map(|(score, share)| score * share).sum::<f64>()
        };
        self.groups.iter().map(score).collect()
    }
}

/// Sorted, each once.
fn words_of(view: &View, id: FileId) -> Vec<Stem> {
    let Some((document, skill)) = view.skill(id) else { return Vec::new() };
    let folders = document.folder().below(document.catalog()).unwrap_or("");
    let triggers = skill.triggers.iter().map(|trigger| &*trigger.normal);

    let mut stems =
        Vec::from_iter([folders, skill.description()].into_iter().chain(triggers).flat_map(words));
    stems.sort_unstable();
    stems.dedup();
    stems
}

fn words(text: &str) -> Vec<Stem> {
    let is_filler = |word: &&str| word.is_ascii() && (word.len() < 3 || FILLERS.contains(word));
    let stem = |word: &str| {
        let mut letters = word.trim_end_matches('s').chars();
        std::array::from_fn(|_| letters.next().unwrap_or('\0'))
    };
    normalize(text).split(' ').filter(|word| !is_filler(word)).map(stem).collect()
}
