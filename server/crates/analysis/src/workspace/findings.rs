//! The findings of each check, and which checks an update makes stale.
//!
//! A check belongs to one file, but may report in any other. A skill reports its own overlap at a resolver's row, so
//! typing in a skill never checks the whole resolver.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sharing::{batch_size, share};
use crate::disk::history::Question;
use crate::index::readers::Readers;
use crate::index::{Changes, FileId, Index, PARALLEL_FROM, View};
use crate::rules::{self, Finding};

/// A keystroke seldom makes more checks stale, and is spared waking the other threads.
const CHECKED_ALONE: usize = 12;

/// Is given the checks' questions for git as they come. The checks go on while it waits for the next.
pub type Listener<'a> = &'a mut dyn FnMut(&mut dyn Iterator<Item = Question>);

#[derive(Default)]
pub struct Findings {
    /// By the file whose check made them. A skill's check may report in a resolver's row.
    by_check: FxHashMap<FileId, Vec<Finding>>,
    /// For each file, the checks that report in it.
    reporters: FxHashMap<FileId, BTreeSet<FileId>>,
    pub readers: Readers,
    /// What each check wants to know from git.
    questions: FxHashMap<FileId, BTreeSet<Question>>,
    /// The checks that are stale, and have yet to run.
    due: Vec<FileId>,
    /// The files that checks have reported in, before or now, since the last update.
    touched: FxHashSet<FileId>,
}

impl Findings {
    pub fn note(&mut self, changes: &Changes) {
        self.due.extend(changes.edited.iter().copied().chain(self.readers.of(changes.keys.noted())));
        self.due.sort_unstable();
        self.due.dedup();
    }

    pub fn questions(&self) -> impl Iterator<Item = &Question> {
        self.questions.values().flatten()
    }

    pub fn note_answers(&mut self, changed: &BTreeSet<Question>) {
        self.due.extend(
            self.questions.iter().filter(|(_, asked)| !asked.is_disjoint(changed)).map(|(id, _)| *id),
        );
    }

    /// Returns the files that the stale checks reported in, before or now.
    pub fn update(&mut self, index: &Index, is_tracked: bool, listen: Listener) -> FxHashSet<FileId> {
        let stale = std::mem::take(&mut self.due);
        self.run(index, &stale, is_tracked, listen);
        std::mem::take(&mut self.touched)
    }

    /// Where very many checks are stale, runs those of one file and those that report in it. Returns whether it did.
    pub fn update_ahead(&mut self, index: &Index, file: FileId) -> bool {
        if self.due.len() < PARALLEL_FROM {
            return false;
        }

        let mut checks = self.reporters.get(&file).cloned().unwrap_or_default();
        checks.insert(file);
        let is_few = checks.len() < PARALLEL_FROM;
        if is_few {
            self.run(index, &Vec::from_iter(checks), true, &mut |_| ());
        }
        is_few
    }

    fn run(&mut self, index: &Index, stale: &[FileId], is_tracked: bool, listen: Listener) {
        let check = |&id: &FileId| {
            let view = if is_tracked { View::new(index) } else { View::untracked(index) };
            (id, rules::check(&view, id), view.take_questions(), view.into_reads())
        };

        let mut checked = Vec::with_capacity(stale.len());
        share(&scattered(stale), CHECKED_ALONE, check, |batches| {
            let mut questions = batches.flat_map(|(_, batch)| batch).flat_map(|check| {
                let questions = check.2.clone();
                checked.push(check);
                questions
            });

            listen(&mut questions);
            questions.for_each(drop);
        });

        checked.sort_unstable_by_key(|(id, ..)| *id);
        for (id, findings, questions, reads) in checked {
            _ = if questions.is_empty() {
                self.questions.remove(&id)
            } else {
                self.questions.insert(id, questions)
            };
            self.readers.set(id, reads);
            for old in self.by_check.remove(&id).unwrap_or_default() {
                self.reporters.entry(old.file).or_default().remove(&id);
                self.touched.insert(old.file);
            }

            for new in &findings {
                self.reporters.entry(new.file).or_default().insert(id);
                self.touched.insert(new.file);
            }

            if !findings.is_empty() {
                self.by_check.insert(id, findings);
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Finding> {
        self.by_check.values().flatten()
    }

    pub fn in_file(&self, file: FileId) -> impl Iterator<Item = &Finding> {
        let checks = self.reporters.get(&file).into_iter().flatten();
        checks.flat_map(|check| &self.by_check[check]).filter(move |finding| finding.file == file)
    }
}

/// Neighbours call the same scripts, so two threads that took them in order would wait for each other's parsing.
fn scattered(checks: &[FileId]) -> Vec<FileId> {
    let mut runs = Vec::from_iter(checks.chunks(batch_size(checks.len())).zip(0u32..));
    runs.sort_unstable_by_key(|(_, at)| at.reverse_bits());
    runs.into_iter().flat_map(|(run, _)| run).copied().collect()
}
