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

use crate::facts::gist::{BANDS, Silhouette};
use crate::facts::passages::{KEYS, Passage};
use buckets::{Buckets, Changes, EVERYWHERE};
use syntax::text::WorkspacePath;

#[derive(Default)]
pub(super) struct Similarity {
    buckets: Buckets,
    /// By file.
    silhouettes: Vec<Silhouette>,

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
    pub fn note_edit(&mut self, id: FileId, old: Option<&Document>, new: Option<&Document>) {
        if most_filings(old) + most_filings(new) == 0 {
            return;
        }

        let at = id.0 as usize;
        self.silhouettes.resize(self.silhouettes.len().max(at + 1), Silhouette::default());
        self.silhouettes[at] =
            new.and_then(Document::skill).map(|it| it.gist.silhouette()).unwrap_or_default();

        self.before.entry(id).or_insert_with(|| filings(old));
    }

    /// Files the edited documents again. Returns those that may now meet other candidates.
    /// Unless it `is_tracked`, nothing is kept for later edits.
    pub fn refile(&mut self, index: &Index, is_tracked: bool) -> Vec<FileId> {
        let mut before: Vec<_> = std::mem::take(&mut self.before).into_iter().collect();
        before.sort_unstable_by_key(|(id, _)| *id);
        let is_parallel = before.len() >= PARALLEL_FROM;
        let changes_in = |files: &[(FileId, Vec<Filing>)]| {
            let mut changes =
                Changes::new(files.iter().map(|(id, _)| most_filings(index.document(*id))).sum());
            files.iter().for_each(|(file, old)| compare(*file, old, index.document(*file), &mut changes));
            changes
        };

        let changes: Vec<Changes> = if is_parallel {
            before.par_chunks(before.len().div_ceil(8)).map(changes_in).collect()
        } else {
            vec![changes_in(&before)]
        };
        self.buckets.apply(&changes, index, is_tracked)
    }
}

/// `old` must be sorted.
fn compare(file: FileId, old: &[Filing], document: Option<&Document>, changes: &mut Changes) {
    if old.is_empty() {
        return document.into_iter().for_each(|it| each_hash(it, |hash, _| changes.push(hash, file, true)));
    }

    let mut note = |&(hash, _): &Filing, is_added| changes.push(hash, file, is_added);
    let new = filings(document);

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

fn most_filings(document: Option<&Document>) -> usize {
    document.map_or(0, |it| it.skill().map_or(0, |_| BANDS + 1) + it.facts.passages.len() * KEYS)
}

/// Sorted.
fn filings(document: Option<&Document>) -> Vec<Filing> {
    let mut filings = Vec::with_capacity(most_filings(document));
    let Some(document) = document else { return filings };

    let scope = scope_of(document);
    let of_gist = hash((scope, document.skill().map(|skill| &skill.gist)));
    each_hash(document, |filed, passage| {
        filings.push((filed, passage.map_or(of_gist, |passage| hash((scope, &passage.sketch)))))
    });

    filings.sort_unstable();
    filings
}

/// Each with its passage, unless it is of the skill's gist.
fn each_hash(document: &Document, mut visit: impl FnMut(u64, Option<&Passage>)) {
    document.skill().into_iter().for_each(|skill| skill.gist.bands().for_each(|band| visit(band, None)));

    for passage in &document.facts.passages {
        hashes_of(passage).for_each(|hash| visit(hash, Some(passage)));
    }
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

        let silhouette = |file: FileId| &self.index.similarity.silhouettes[file.0 as usize];
        let candidates = self.candidates(id, document, skill.gist.bands());

        let alike =
            candidates.filter(|&other| silhouette(id).may_be_like(silhouette(other))).filter(|&other| {
                self.index.document(other).and_then(Document::skill).is_some_and(|other| {
                    skill.gist.resembles(&other.gist) || skill.gist.has_the_name_of(&other.gist)
                })
            });

        let mut alike: Vec<FileId> = alike.collect();
        alike.sort_by_key(|&other| self.path(other));
        alike
    }

    /// Where else a passage of a skill stands: in conventions files first, then in its catalog's skills.
    pub fn twins(&self, id: FileId, passage: &Passage) -> Vec<Twin<'a>> {
        let Some(document) = self.document(id) else { return Vec::new() };
        let candidates = self.candidates(id, document, hashes_of(passage));
        let twins = candidates.filter_map(|file| {
            let other = self.index.document(file)?;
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
    ) -> impl Iterator<Item = FileId> {
        self.read(Topic::Similarity, id);
        let scope = scope_of(document);
        let mut others = SmallVec::<[FileId; 64]>::new();
        hashes.for_each(|hash| self.index.similarity.buckets.visit(hash, scope, &mut others));
        others.retain(|&mut other| other != id);
        others.sort_unstable();

        others.dedup();
        others.into_iter()
    }
}

/// The folder whose skills a conventions file speaks to.
fn home_of(file: &WorkspacePath) -> &WorkspacePath {
    let is_holder = |name: &str| {
        ["conventions", "shared", "docs"].contains(&&*name.trim_start_matches('_').to_lowercase())
    };
    file.parent().ancestors().find(|folder| !is_holder(folder.file_name())).unwrap_or(WorkspacePath::ROOT)
}
