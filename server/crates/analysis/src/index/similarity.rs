//! Finds similar skills and repeated passages through shared hashes, never by comparing all pairs.
//!
//! This is MinHash. A skill is compared with the first twelve under each of its hashes, so in a crowd of near copies
//! each is reported against the first few. Two passages match if they share about 55% of their runs of four words.

mod buckets;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::digest::hash;
use super::document::Document;
use super::groups::Likeness;
use super::key::Topic;
use super::{FileId, Index, PARALLEL_FROM};
use crate::sorted::differences;

use crate::facts::passages::Passage;
use buckets::{Buckets, Changes, EVERYWHERE};
use syntax::text::WorkspacePath;

/// A guess at the hashes for each file: about twice this for a skill, and none for its script.
const FILINGS: usize = 32;

#[derive(Default)]
pub(super) struct Similarity {
    buckets: Buckets,

    /// For each file edited since the last update, what it was filed under then.
    before: FxHashMap<FileId, Vec<Filing>>,
}

/// A hash, and a digest of the scope and all that is compared under that hash.
type Filing = (u64, u64);

pub struct Twin<'a> {
    pub file: FileId,
    pub passage: &'a Passage,
}

impl Similarity {
    pub fn note_edit(&mut self, id: FileId, old: Option<&Document>) {
        self.before.entry(id).or_insert_with(|| {
            let mut filings = filings(old);
            filings.sort_unstable();
            filings
        });
    }

    /// Files the edited documents again. Returns those that may now meet other candidates.
    pub fn refile(&mut self, index: &Index) -> Vec<FileId> {
        let mut before: Vec<_> = std::mem::take(&mut self.before).into_iter().collect();
        before.sort_unstable_by_key(|(id, _)| *id);
        let is_parallel = before.len() >= PARALLEL_FROM;
        let changes_in = |files: &[(FileId, Vec<Filing>)]| {
            let mut changes = Changes::new(if is_parallel { files.len() * FILINGS } else { 0 });
            files
                .iter()
                .for_each(|(file, old)| compare(*file, old, filings(index.document(*file)), &mut changes));
            changes
        };

        let changes: Vec<Changes> = if is_parallel {
            before.par_chunks(before.len().div_ceil(8)).map(changes_in).collect()
        } else {
            vec![changes_in(&before)]
        };
        self.buckets.apply(&changes, index)
    }
}

/// `old` must be sorted.
fn compare(file: FileId, old: &[Filing], mut new: Vec<Filing>, changes: &mut Changes) {
    let mut note = |&(hash, _): &Filing, is_added| changes.push(hash, file, is_added);
    if old.is_empty() {
        return new.iter().for_each(|filing| note(filing, true));
    }

    new.sort_unstable();

    // Two passages of a file may share a hash, so any difference refiles the file under all that it has.
    let mut touched = Vec::new();
    differences(old, &new, |filing, is_new| {
        if !is_new {
            touched.push(filing.0);
        }
        note(filing, is_new);
    });
    new.iter().filter(|(hash, ..)| touched.binary_search(hash).is_ok()).for_each(|filing| note(filing, true));
}

fn filings(document: Option<&Document>) -> Vec<Filing> {
    let Some(document) = document.filter(|it| it.skill().is_some() || !it.facts.passages.is_empty()) else {
        return Vec::new();
    };

    let (scope, mut filings) = (scope_of(document), Vec::with_capacity(64));
    if let Some(skill) = document.skill() {
        let mark = hash((scope, &skill.gist));
        filings.extend(skill.gist.bands().map(|band| (band, mark)));
    }

    for passage in &document.facts.passages {
        let mark = hash((scope, &passage.sketch));
        filings.extend(hashes_of(passage).map(|hash| (hash, mark)));
    }
    filings
}

fn scope_of(document: &Document) -> u32 {
    document.skill().map_or(EVERYWHERE, |_| hash(document.catalog()) as u32 | 1)
}

fn hashes_of(passage: &Passage) -> impl Iterator<Item = u64> {
    passage.sketch.keys.iter().map(|&key| u64::from(key).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

impl<'a> Likeness<'a> {
    /// The skills of its catalog that read like this one, in order of path.
    pub fn alike(&self, id: FileId) -> Vec<FileId> {
        let Some((document, skill)) = self.skill(id) else { return Vec::new() };

        let alike = self.candidates(id, document, skill.gist.bands()).filter(|(_, other)| {
            other.skill().is_some_and(|other| {
                skill.gist.resembles(&other.gist) || skill.gist.has_the_name_of(&other.gist)
            })
        });

        let mut alike: Vec<FileId> = alike.map(|(other, _)| other).collect();
        alike.sort_by_key(|&other| self.path(other));
        alike
    }

    /// Where else a passage of a skill stands: in conventions files first, then in its catalog's skills.
    pub fn twins(&self, id: FileId, passage: &Passage) -> Vec<Twin<'a>> {
        let Some(document) = self.document(id) else { return Vec::new() };
        let candidates = self.candidates(id, document, hashes_of(passage));
        let twins = candidates.filter_map(|(file, other)| {
            let twin = other.facts.passages.iter().find(|twin| twin.sketch.resembles(&passage.sketch))?;
            let applies = other.skill().is_some() || document.path.is_within(home_of(&other.path));
            (applies && other.real_path() != document.real_path()).then_some(Twin { file, passage: twin })
        });

        let mut twins: Vec<Twin> = twins.collect();
        twins.sort_by_key(|twin| (self.skill(twin.file).is_some(), self.path(twin.file)));
        twins
    }

    /// A change to what is compared reaches all who share a hash, so a candidate's file is no dependency.
    fn candidates(
        &self,
        id: FileId,
        document: &Document,
        hashes: impl Iterator<Item = u64>,
    ) -> impl Iterator<Item = (FileId, &'a Document)> {
        self.read(Topic::Similarity, id);
        let scope = scope_of(document);
        let mut others = SmallVec::<[FileId; 64]>::new();
        hashes.for_each(|hash| self.index.similarity.buckets.visit(hash, scope, &mut others));
        others.retain(|&mut other| other != id);
        others.sort_unstable();

        others.dedup();
        others.into_iter().filter_map(|other| Some((other, self.index.document(other)?)))
    }
}

/// The folder whose skills a conventions file speaks to.
fn home_of(file: &WorkspacePath) -> &WorkspacePath {
    let is_holder = |name: &str| {
        ["conventions", "shared", "docs"].contains(&&*name.trim_start_matches('_').to_lowercase())
    };
    file.parent().ancestors().find(|folder| !is_holder(folder.file_name())).unwrap_or(WorkspacePath::ROOT)
}
