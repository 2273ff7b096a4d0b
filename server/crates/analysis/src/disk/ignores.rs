//! What git ignores. Every such decision is made here, and a property test holds it to `git check-ignore`.
//!
//! The patterns are matched here, so this works without git. Git is started only if its settings mention ignoring or
//! include another file.

mod list;
mod rules;

use std::path::PathBuf;
use std::sync::Arc;

use super::FileSystem;
use crate::shared_map::{SharedMap, shared_map};
pub use list::matches;
pub(super) use rules::Rules;
use syntax::text::{WorkspacePath, WorkspacePathBuf, pattern};

/// The line that makes git ignore a path. All paths in it are absolute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// A `.gitignore`, which may be above the root, or `info/exclude`, or the user's global file.
    pub file: PathBuf,
    /// From 1.
    pub line: usize,
    pub pattern: String,
    /// The folder that the pattern starts from.
    pub base: PathBuf,
    /// The path itself, or the ignored folder that it is in.
    pub matched: PathBuf,
}

/// Answers for paths below one root, which need not exist. Each ignore file is read once.
///
/// A root that is ignored as a whole from above, with nothing tracked in it, is not ignored: the user chose it.
pub struct Ignores {
    files: Arc<dyn FileSystem>,
    root: PathBuf,
    asked_for: WorkspacePathBuf,
    folders: SharedMap<WorkspacePathBuf, Arc<Rules>>,
}

impl Ignores {
    /// `root` must be canonical.
    pub fn new(files: Arc<dyn FileSystem>, root: PathBuf) -> Ignores {
        Ignores { files, root, asked_for: WorkspacePathBuf::default(), folders: shared_map() }
    }

    /// Treats a skill's folder like the root. An agent's own skills are often ignored as a whole, which says
    /// nothing about the files in them.
    pub fn asking_for(&self, skill: &WorkspacePath) -> Ignores {
        Ignores { asked_for: skill.to_owned(), ..Ignores::new(self.files.clone(), self.root.clone()) }
    }

    /// Git's answer: a rule matches the path, and it is not tracked.
    pub fn is_ignored(&self, path: &WorkspacePath, is_folder: bool) -> bool {
        self.rule(path, is_folder).is_some() && !self.is_tracked(path)
    }

    /// The rule that ignores a path, or would if it were not tracked.
    pub fn rule(&self, path: &WorkspacePath, is_folder: bool) -> Option<Rule> {
        if path.is_empty() || *path == *self.asked_for {
            return None;
        }
        self.within(path.parent()).rule(path, is_folder)
    }

    /// A folder counts if something in it is tracked.
    pub fn is_tracked(&self, path: &WorkspacePath) -> bool {
        self.within(path.parent()).is_tracked(&*self.files, path)
    }

    /// The flag of `git update-index` that hides a tracked file's changes.
    pub fn overlooked_by(&self, file: &WorkspacePath) -> Option<&'static str> {
        self.within(file.parent()).overlooked_by(&*self.files, file)
    }

    /// The submodules that a folder is or holds, by the index or by `.gitmodules`, checked out or not.
    pub fn submodules_within(&self, folder: &WorkspacePath) -> Vec<WorkspacePathBuf> {
        let mut found = self.within(folder.parent()).submodules(&*self.files);
        found.extend(self.declared_submodules(folder.parent()));

        found.retain(|submodule| submodule.is_within(folder));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Those in the `.gitmodules` of the repository that a folder is in. This does not read the index.
    pub(super) fn declared_submodules(&self, folder: &WorkspacePath) -> Vec<WorkspacePathBuf> {
        let rules = self.within(folder);
        let Ok((text, _)) = self.files.read_text(&rules.top().join(".gitmodules")) else { return Vec::new() };

        let paths = pattern!(r#"(?mR)^\s*path\s*=\s*"?(.+?)/?"?\s*$"#).captures_iter(&text);
        paths.filter_map(|found| rules.seen_from_root(&found[1])).collect()
    }

    fn within(&self, folder: &WorkspacePath) -> Arc<Rules> {
        if let Some(known) = self.folders.get(folder) {
            return known.clone();
        }

        let files = &*self.files;
        let mut rules = if folder.is_empty() {
            Arc::new(Rules::above(files, &self.root))
        } else {
            let above = self.within(folder.parent());
            above.passed_down(above.rule(folder, true))
        };

        let is_chosen = folder.is_empty() || *folder == *self.asked_for;
        if is_chosen && rules.shut_out(folder) && !rules.is_tracked(files, folder) {
            Arc::make_mut(&mut rules).spare(folder);
        }

        rules.enter(files, folder, &self.root.join(folder), |_| true);
        self.folders.insert(folder.to_owned(), rules.clone());
        rules
    }
}
