//! Discovery: a parallel walk that passes over what git ignores, and follows links.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::folders::{HOME, is_agents_own, is_for_tests, is_skipped, is_version_control, leads_to_tasks};
use super::ignores::Rules;
use super::names::Names;
use super::{EntryKind, FileSystem};
use crate::facts::tasks::is_task_file;
use crate::settings::Scope;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// Links within links multiply the paths to each file.
const MAX_LINKS_DEEP: usize = 4;
pub(crate) const MAX_FOLDERS_DEEP: usize = 128;
/// So that no thread is left with thousands while the others wait.
const MAX_FOLDERS_AT_ONCE: usize = 128;

/// A path, cut off where no walk can have listed it. To look up each ancestor of an endless path would take the
/// square of its length.
pub(crate) fn within_reach(path: &WorkspacePath) -> &WorkspacePath {
    // Most paths are too short to hold so many folders.
    if path.len() <= 2 * MAX_FOLDERS_DEEP {
        return path;
    }

    let end = path.match_indices('/').nth(MAX_FOLDERS_DEEP);
    end.map_or(path, |(end, _)| WorkspacePath::new(&path[..end]))
}

#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<Found>,
    pub test_folders: Vec<WorkspacePathBuf>,
    /// In a watched tree, the folders entered, and those that would be if they gained a `SKILL.md`.
    pub to_watch: Vec<WorkspacePathBuf>,
    /// What the folders hold that were listed whole, and that no link leads to. A watched tree has none, since it would
    /// trust them until the news of a change had come.
    pub names: Vec<(WorkspacePathBuf, Names)>,
    /// Each followed or dangling link, with its canonical target.
    pub links: Vec<(WorkspacePathBuf, PathBuf)>,
    pub unreadable: Vec<(WorkspacePathBuf, String)>,
}

#[derive(Debug)]
pub struct Found {
    pub path: WorkspacePathBuf,
    /// Seen to be a regular file, and no link.
    pub is_regular: bool,
    /// The canonical path, if a link leads there.
    pub real: Option<PathBuf>,
}

pub struct Walk<'a> {
    pub files: &'a dyn FileSystem,
    pub root: &'a Path,
    pub scope: &'a Scope,
    /// The one file or folder to list; `""` for all.
    pub only: &'a WorkspacePath,
    /// List `only` as a file even though it is not on disk, as an unsaved buffer is not.
    pub assume_file: bool,
    pub is_watched: bool,
}

/// A folder being listed, with the chain of those above it.
struct Folder<'a> {
    path: WorkspacePathBuf,
    real: PathBuf,
    links_deep: usize,
    rules: Arc<Rules>,
    /// Left out by default, and entered only because something below it is wanted.
    is_left_out: bool,
    above: Option<&'a Folder<'a>>,
}

impl Walk<'_> {
    pub fn run(&self) -> Listing {
        let (path, real, mut listing) =
            (WorkspacePathBuf::default(), self.root.to_owned(), Listing::default());

        // Whoever asks to check an ignored folder wants to hear about all of it.
        let mut rules = Rules::above(self.files, self.root);
        if rules.shut_out(&path) {
            rules.spare(&path);
        }

        let root = Folder { path, real, links_deep: 0, rules: rules.into(), is_left_out: false, above: None };
        self.list(root, &mut listing);
        listing
    }

    /// What to list again when `changed` appears or goes: some files decide about their whole folder.
    pub fn affected_by(changed: &WorkspacePath) -> &WorkspacePath {
        let (name, folder) = (changed.file_name(), changed.parent());
        let decides = name == ".gitignore" || (name == "SKILL.md" && is_skipped(folder));
        if decides { folder } else { changed }
    }

    fn list(&self, mut folder: Folder, listing: &mut Listing) {
        let entries = match self.only.below(&folder.path).filter(|rest| !rest.is_empty()) {
            Some(rest) => {
                folder.rules.enter(self.files, &folder.path, &folder.real, |_| true);
                let name = rest.split('/').next().unwrap_or(rest);
                let kind = self.files.kind_at(&folder.real.join(name));
                if kind.is_some() || self.assume_file { vec![(name.to_owned(), kind)] } else { Vec::new() }
            }
            None => {
                let entries = self.read_entries(&folder, listing);
                let holds = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
                folder.rules.enter(self.files, &folder.path, &folder.real, holds);
                entries
            }
        };

        let below: Vec<Folder> = entries
            .into_iter()
            .filter_map(|(name, kind)| self.visit(&folder, &name, kind, listing))
            .collect();
        if below.len() < 2 {
            return below.into_iter().for_each(|only| self.list(only, listing));
        }

        let parts = below.into_par_iter().with_max_len(MAX_FOLDERS_AT_ONCE).fold(
            Listing::default,
            |mut part, folder| {
                self.list(folder, &mut part);
                part
            },
        );

        for mut part in parts.collect::<Vec<_>>() {
            listing.files.append(&mut part.files);
            listing.test_folders.append(&mut part.test_folders);
            listing.to_watch.append(&mut part.to_watch);
            listing.names.append(&mut part.names);
            listing.links.append(&mut part.links);
            listing.unreadable.append(&mut part.unreadable);
        }
    }

    fn read_entries(&self, folder: &Folder, listing: &mut Listing) -> Vec<(String, Option<EntryKind>)> {
        let entries = match self.files.entries(&folder.real) {
            Ok(entries) => entries,
            Err(error) => {
                if error.kind() != std::io::ErrorKind::NotFound {
                    listing.unreadable.push((
                        folder.path.clone(),
                        format!("this folder cannot be read ({})", error.kind()),
                    ));
                }
                return Vec::new();
            }
        };

        self.note_folder(&folder.path, listing);

        // Of the home folder, only a part is shown.
        if !self.is_watched && folder.links_deep == 0 && !folder.path.is_within(WorkspacePath::new(HOME)) {
            listing.names.extend(Names::of(&entries).map(|names| (folder.path.clone(), names)));
        }

        let named = entries.into_iter().filter_map(|(name, kind)| match name.into_string() {
            Ok(name) => Some((name, Some(kind))),
            Err(name) => {
                if self.files.metadata(&folder.real.join(&name).join("SKILL.md")).is_ok() {
                    let shown = folder.path.child(&format!("{}/SKILL.md", name.to_string_lossy()));
                    listing.unreadable.push((shown, "its folder's name is not UTF-8".into()));
                }
                None
            }
        });
        named.collect()
    }

    fn note_folder(&self, folder: &WorkspacePathBuf, listing: &mut Listing) {
        listing.to_watch.extend(self.is_watched.then(|| folder.clone()));
        listing.test_folders.extend(is_for_tests(folder).then(|| folder.clone()));
    }

    /// Lists a file, or returns a folder to enter. `kind` is `None` for what is only assumed to exist.
    fn visit<'a>(
        &self,
        above: &'a Folder,
        name: &str,
        kind: Option<EntryKind>,
        listing: &mut Listing,
    ) -> Option<Folder<'a>> {
        let here = above.path.child(name);
        if is_version_control(name) || self.scope.exclude.matches(&here) {
            return None;
        }

        let is_link = kind == Some(EntryKind::Link);
        let real = if is_link {
            follow(self.files, &above.real, name, &here, listing)?
        } else {
            joined(&above.real, name)
        };

        let is_folder = if is_link {
            self.files.is_folder(&real)
        } else {
            kind.map_or(here != self.only, |kind| kind == EntryKind::Folder)
        };

        let links_deep = above.links_deep + usize::from(is_link);
        let is_included = self.scope.include.covers(&here) || self.scope.resolvers.matches(&here);
        let is_passed_over =
            is_folder && !is_included && is_skipped(&here) && !self.files.is_file(&real.join("SKILL.md"));

        // Asking what is tracked reads all of git's index, so the likes of `node_modules` are not asked about.
        let rule = above.rules.rule(&here, is_folder).filter(|_| !here.is_within(WorkspacePath::new(HOME)));
        let is_moot = || is_included || is_agents_own(&here) || (is_passed_over && !leads_to_tasks(&here));
        let is_ignored = rule.is_some() && (is_moot() || !above.rules.is_tracked(self.files, &here));
        let mut is_left_out = !is_included && (above.is_left_out || (is_ignored && !is_agents_own(&here)));

        if is_passed_over && !is_left_out {
            self.note_folder(&here, listing);
            is_left_out = true;
        }

        let leads_on =
            || self.scope.include.may_match_below(&here) || self.scope.resolvers.may_match_below(&here);
        let is_loop = is_link && above.chain().any(|folder| folder.real.starts_with(&real));
        let is_for_tasks =
            || !is_ignored && if is_folder { leads_to_tasks(&here) } else { is_task_file(&here) };

        if (is_left_out && !(is_folder && leads_on()) && !is_for_tasks())
            || is_loop
            || links_deep > MAX_LINKS_DEEP
        {
            tracing::trace!(path = %here, is_ignored, is_loop, "passed over");
            return None;
        }

        if is_link {
            listing.links.push((here.clone(), real.clone()));
        }

        if !is_folder {
            listing.files.push(Found {
                path: here,
                is_regular: kind == Some(EntryKind::File),
                real: (links_deep > 0).then_some(real),
            });
            return None;
        }

        if above.chain().count() > MAX_FOLDERS_DEEP {
            listing.unreadable.push((here, format!("it is more than {MAX_FOLDERS_DEEP} folders deep")));
            return None;
        }

        let rules = above.rules.passed_down(rule);
        Some(Folder { path: here, real, links_deep, rules, is_left_out, above: Some(above) })
    }
}

impl Folder<'_> {
    fn chain(&self) -> impl Iterator<Item = &Folder<'_>> {
        std::iter::successors(Some(self), |folder| folder.above)
    }
}

/// A link's canonical target. A dangling one is still listed, so that its target's return is noticed.
fn follow(
    files: &dyn FileSystem,
    folder: &Path,
    name: &str,
    here: &WorkspacePath,
    listing: &mut Listing,
) -> Option<PathBuf> {
    let link = folder.join(name);
    let real = files.canonicalize(&link).ok();
    if real.is_none() {
        listing.links.push((here.to_owned(), files.resolve(&folder.join(files.read_link(&link).ok()?))));
    }
    real
}

/// [`Path::join`] with one allocation instead of two.
pub fn joined(folder: &Path, below: &str) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + below.len() + 1);
    path.push(folder);
    path.push(below);
    path
}
