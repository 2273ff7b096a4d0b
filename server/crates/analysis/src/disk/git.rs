//! What the analysis needs to know of git. The real disk answers, since nothing here starts a process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::history::{Answers, Question};
use syntax::text::path;

pub trait Git: Send + Sync {
    /// Whether a folder is the top of a work tree: of a clone, a linked worktree or a submodule.
    fn is_top(&self, folder: &Path) -> bool;

    /// For a linked worktree, the top of the checkout that it was made from. A bare repository has none.
    fn main_checkout(&self, top: &Path) -> Option<PathBuf>;

    fn settings(&self, top: &Path) -> Settings;

    /// Empty where git cannot say. This reads the whole index, so ask only when the answer matters.
    fn tracked(&self, top: &Path) -> Arc<Tracked>;

    /// For paths below `root`. It may take a while, so it starts on the first before the rest have come.
    fn history(&self, root: &Path, questions: &mut dyn Iterator<Item = Question>) -> Answers;
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Settings {
    /// The global ignore file and `info/exclude`. The later outranks the earlier.
    pub ignore_files: Vec<PathBuf>,
    pub ignores_case: bool,
}

/// What the index holds, by paths from the top.
#[derive(Clone, Debug, Default, Hash)]
pub struct Tracked {
    sorted: Vec<String>,
    pub submodules: Vec<String>,
    /// The files whose changes git is told to overlook, each with the flag of `update-index` that did so.
    pub overlooked: BTreeMap<String, &'static str>,
}

impl Tracked {
    pub fn add(&mut self, paths: impl IntoIterator<Item = String>) {
        self.sorted.extend(paths);
        self.sorted.sort();
    }

    /// A folder counts if something in it is tracked.
    pub fn holds(&self, path: &str) -> bool {
        let first_from = |start: &str| self.sorted.get(self.sorted.partition_point(|it| it.as_str() < start));
        let candidates = [first_from(path), first_from(&format!("{path}/"))];
        candidates.into_iter().flatten().any(|found| path::is_within(found, path))
    }
}
