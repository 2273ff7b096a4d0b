//! The findings of each check, and which checks an update makes stale.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::readers::Readers;
use crate::index::{Changes, FileId, Index, PARALLEL_FROM, View};
use crate::rules::{self, Finding};

#[derive(Default)]
pub struct Findings {
    /// By the file whose check made them. A skill's check may report in a resolver's row.
    by_check: FxHashMap<FileId, Vec<Finding>>,
    /// For each file, the checks that report in it.
    reporters: FxHashMap<FileId, BTreeSet<FileId>>,
    pub readers: Readers,
}

impl Findings {
    /// Returns the files that the stale checks reported in, before or now.
    pub fn update(&mut self, index: &Index, changes: Changes, is_tracked: bool) -> FxHashSet<FileId> {
        let mut stale = changes.edited;
        if is_tracked {
            stale.extend(self.readers.of(changes.keys.noted()));
        }

        stale.sort_unstable();
        stale.dedup();
        let check = |&id: &FileId| {
            let view = if is_tracked { View::new(index) } else { View::untracked(index) };
            (id, rules::check(&view, id), view.into_reads())
        };

        let checked: Vec<_> = if stale.len() < PARALLEL_FROM {
            stale.iter().map(check).collect()
        } else {
            stale.par_iter().map(check).collect()
        };

        let mut touched = FxHashSet::default();
        for (id, findings, reads) in checked {
            self.readers.set(id, reads);
            for old in self.by_check.remove(&id).unwrap_or_default() {
                self.reporters.entry(old.file).or_default().remove(&id);
                touched.insert(old.file);
            }

            for new in &findings {
                self.reporters.entry(new.file).or_default().insert(id);
                touched.insert(new.file);
            }

            if !findings.is_empty() {
                self.by_check.insert(id, findings);
            }
        }

        touched
    }

    pub fn all(&self) -> impl Iterator<Item = &Finding> {
        self.by_check.values().flatten()
    }

    pub fn in_file(&self, file: FileId) -> impl Iterator<Item = &Finding> {
        let checks = self.reporters.get(&file).into_iter().flatten();
        checks.flat_map(|check| &self.by_check[check]).filter(move |finding| finding.file == file)
    }
}
