//! The ignore rules that are in force in one folder.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::Rule;
use super::list::List;
use crate::disk::git::Tracked;
use crate::disk::{EntryKind, FileSystem};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// The paths that its methods take are from the root, and name something directly in the folder.
#[derive(Clone)]
pub(in crate::disk) struct Rules {
    repository: Arc<Repository>,
    /// The later outranks the earlier.
    lists: Vec<Arc<List>>,
    /// Nothing brings back what is in an ignored folder.
    inherited: Option<Rule>,
    /// The root from the top, if the top is above it.
    prefix: WorkspacePathBuf,
    /// The top from the root, if the top is below it.
    nested_at: WorkspacePathBuf,
}

struct Repository {
    top: PathBuf,
    is_valid: bool,
    ignores_case: bool,
    tracked: OnceLock<Arc<Tracked>>,
}

impl Rules {
    /// Those that reach the root from outside it.
    pub fn above(files: &dyn FileSystem, root: &Path) -> Rules {
        let valid = root.ancestors().find(|folder| is_top(files, folder));
        let marked = || root.ancestors().find(|folder| files.kind_at(&folder.join(".git")).is_some());
        let top = valid.or_else(marked).unwrap_or(root);
        let Some(prefix) = WorkspacePath::from_root(top, root) else { return Rules::at_top(files, root) };

        let mut rules = Rules::at_top(files, top);
        let way: Vec<&WorkspacePath> = prefix.ancestors().collect();
        for [inner, folder] in way.array_windows().rev() {
            rules.add_gitignore(files, folder, &top.join(folder));
            rules.inherited = rules.rule(inner, true);
        }
        Rules { prefix, ..rules }
    }

    fn at_top(files: &dyn FileSystem, top: &Path) -> Rules {
        let git = files.git().filter(|git| git.is_top(top));
        let settings = git.map(|git| git.settings(top)).unwrap_or_default();
        let (is_valid, ignores_case) = (git.is_some(), settings.ignores_case);

        let lists = settings.ignore_files.iter().filter_map(|file| List::read(files, file, "", ignores_case));
        Rules {
            repository: Repository { top: top.into(), is_valid, ignores_case, tracked: OnceLock::new() }
                .into(),
            lists: lists.map(Arc::new).collect(),
            inherited: None,
            prefix: WorkspacePathBuf::default(),
            nested_at: WorkspacePathBuf::default(),
        }
    }

    /// Those that reach into a subfolder, given the rule that ignores it.
    pub fn passed_down(self: &Arc<Rules>, rule: Option<Rule>) -> Arc<Rules> {
        match rule {
            Some(_) if self.inherited.is_none() => Arc::new(Rules { inherited: rule, ..(**self).clone() }),
            _ => self.clone(),
        }
    }

    /// Adds what a folder itself brings to those that reach it. `may_hold` saves looking for a name.
    pub fn enter(
        self: &mut Arc<Rules>,
        files: &dyn FileSystem,
        folder: &WorkspacePath,
        real: &Path,
        may_hold: impl Fn(&str) -> bool,
    ) {
        if !folder.is_empty() && may_hold(".git") && is_top(files, real) {
            let inherited = self.inherited.clone().filter(|_| !self.is_tracked(files, folder));
            *self = Arc::new(Rules { inherited, nested_at: folder.to_owned(), ..Rules::at_top(files, real) });
        }

        if may_hold(".gitignore") {
            Arc::make_mut(self).add_gitignore(files, folder, real);
        }
    }

    fn add_gitignore(&mut self, files: &dyn FileSystem, folder: &WorkspacePath, real: &Path) {
        // Git does not follow a `.gitignore` that is a link.
        let file = real.join(".gitignore");
        if files.kind_at(&file) == Some(EntryKind::File) {
            let list = List::read(files, &file, &self.seen_from_top(folder), self.repository.ignores_case);
            self.lists.extend(list.map(Arc::new));
        }
    }

    /// Whether the rules that reach a folder ignore it as a whole, as `out/` and `out/*` do.
    pub fn shut_out(&self, folder: &WorkspacePath) -> bool {
        !self.seen_from_top(folder).is_empty() && self.rule(&folder.child("SKILL.md"), false).is_some()
    }

    /// Drops the patterns that [`Rules::shut_out`] a folder. The others still apply in it.
    pub fn spare(&mut self, folder: &WorkspacePath) {
        let main = self.seen_from_top(&folder.child("SKILL.md")).into_owned();
        self.inherited = None;

        for list in self.lists.iter_mut().map(Arc::make_mut) {
            WorkspacePath::new(&main).ancestors().for_each(|part| list.spare(part, part.len() < main.len()));
        }
    }

    pub fn rule(&self, path: &WorkspacePath, is_folder: bool) -> Option<Rule> {
        if self.inherited.is_some() || self.lists.is_empty() {
            return self.inherited.clone();
        }

        let (path, top) = (self.seen_from_top(path), &self.repository.top);
        let (list, line) =
            self.lists.iter().rev().find_map(|list| Some((list, list.opinion(&path, is_folder)?)))?;
        (!line.pattern.is_negative()).then(|| Rule {
            file: list.file.clone(),
            line: line.number,
            pattern: line.written.clone(),
            base: top.join(&list.base),
            matched: top.join(&*path),
        })
    }

    pub fn is_tracked(&self, files: &dyn FileSystem, path: &WorkspacePath) -> bool {
        self.tracked(files).holds(&self.seen_from_top(path))
    }

    pub fn overlooked_by(&self, files: &dyn FileSystem, file: &WorkspacePath) -> Option<&'static str> {
        self.tracked(files).overlooked.get(&*self.seen_from_top(file)).copied()
    }

    /// The submodules in the index that are at or below the root.
    pub fn submodules(&self, files: &dyn FileSystem) -> Vec<WorkspacePathBuf> {
        self.tracked(files).submodules.iter().filter_map(|it| self.seen_from_root(it)).collect()
    }

    pub fn top(&self) -> &Path {
        &self.repository.top
    }

    pub fn seen_from_root(&self, from_top: &str) -> Option<WorkspacePathBuf> {
        Some(self.nested_at.child(path::below(from_top, &self.prefix)?))
    }

    fn seen_from_top<'a>(&self, path: &'a WorkspacePath) -> Cow<'a, str> {
        match self.prefix.is_empty() {
            true => path.below(&self.nested_at).unwrap_or(path).into(),
            false => path::child(&self.prefix, path).into(),
        }
    }

    fn tracked(&self, files: &dyn FileSystem) -> &Tracked {
        let Repository { top, is_valid, tracked, .. } = &*self.repository;
        tracked
            .get_or_init(|| files.git().filter(|_| *is_valid).map(|git| git.tracked(top)).unwrap_or_default())
    }
}

fn is_top(files: &dyn FileSystem, folder: &Path) -> bool {
    files.git().is_some_and(|git| git.is_top(folder))
}
