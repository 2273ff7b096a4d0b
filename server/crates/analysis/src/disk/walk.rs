//! Discovery: a parallel walk that honours `.gitignore` and follows links.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::folders::{is_agents_own, is_skipped, is_version_control, leads_to_tasks};
use super::{EntryKind, FileSystem};
use crate::facts::tasks::is_task_file;
use crate::settings::Scope;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// Links within links multiply the paths to each file.
const MAX_LINKS_DEEP: usize = 4;
const MAX_FOLDERS_DEEP: usize = 128;

#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<Found>,
    /// Those entered, and those that would be if they gained a `SKILL.md`.
    pub folders: Vec<WorkspacePathBuf>,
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
}

/// A folder being listed, with the chain of those above it.
struct Folder<'a> {
    path: WorkspacePathBuf,
    real: PathBuf,
    links_deep: usize,
    gitignore: Option<Gitignore>,
    /// Left out by default, and entered only because something below it is wanted.
    is_left_out: bool,
    above: Option<&'a Folder<'a>>,
}

impl Walk<'_> {
    pub fn run(&self) -> Listing {
        let (path, real, mut listing) =
            (WorkspacePathBuf::default(), self.root.to_owned(), Listing::default());
        let root = Folder { path, real, links_deep: 0, gitignore: None, is_left_out: false, above: None };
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
                folder.gitignore = read_gitignore(self.files, &folder.real);
                let name = rest.split('/').next().unwrap_or(rest);
                let kind = self.files.kind_at(&folder.real.join(name));
                if kind.is_some() || self.assume_file { vec![(name.to_owned(), kind)] } else { Vec::new() }
            }
            None => {
                let entries = read_entries(self.files, &folder, listing);
                if entries.iter().any(|(name, _)| name == ".gitignore") {
                    folder.gitignore = read_gitignore(self.files, &folder.real);
                }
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

        let parts = below.into_par_iter().fold(Listing::default, |mut part, folder| {
            self.list(folder, &mut part);
            part
        });

        for mut part in parts.collect::<Vec<_>>() {
            listing.files.append(&mut part.files);
            listing.folders.append(&mut part.folders);
            listing.links.append(&mut part.links);
            listing.unreadable.append(&mut part.unreadable);
        }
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
        let is_ignored = above.ignores(&here, is_folder);
        let mut is_left_out = !is_included && (above.is_left_out || (is_ignored && !is_agents_own(&here)));

        if is_folder
            && !is_left_out
            && !is_included
            && is_skipped(&here)
            && !self.files.is_file(&real.join("SKILL.md"))
        {
            listing.folders.push(here.clone());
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

        Some(Folder { path: here, real, links_deep, gitignore: None, is_left_out, above: Some(above) })
    }
}

impl Folder<'_> {
    fn chain(&self) -> impl Iterator<Item = &Folder<'_>> {
        std::iter::successors(Some(self), |folder| folder.above)
    }

    /// The nearest `.gitignore` with an opinion decides. Only the agent's own folders are entered
    /// though ignored, so only there can an ignored parent be the reason.
    fn ignores(&self, file: &WorkspacePath, is_folder: bool) -> bool {
        let opinions = self.chain().filter_map(|folder| {
            Some(folder.gitignore.as_ref()?.matched(file.below(&folder.path)?, is_folder))
        });
        let own = opinions
            .into_iter()
            .find(|opinion| !opinion.is_none())
            .is_some_and(|opinion| opinion.is_ignore());
        own || (is_agents_own(&self.path) && self.above.is_some_and(|above| above.ignores(&self.path, true)))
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

fn read_entries(
    files: &dyn FileSystem,
    folder: &Folder,
    listing: &mut Listing,
) -> Vec<(String, Option<EntryKind>)> {
    let entries = match files.entries(&folder.real) {
        Ok(entries) => entries,
        Err(error) => {
            if error.kind() != std::io::ErrorKind::NotFound {
                listing
                    .unreadable
                    .push((folder.path.clone(), format!("this folder cannot be read ({})", error.kind())));
            }
            return Vec::new();
        }
    };

    listing.folders.push(folder.path.clone());
    let named = entries.into_iter().filter_map(|(name, kind)| match name.into_string() {
        Ok(name) => Some((name, Some(kind))),
        Err(name) => {
            if files.metadata(&folder.real.join(&name).join("SKILL.md")).is_ok() {
                let shown = folder.path.child(&format!("{}/SKILL.md", name.to_string_lossy()));
                listing.unreadable.push((shown, "its folder's name is not UTF-8".into()));
            }
            None
        }
    });
    named.collect()
}

pub fn read_gitignore(files: &dyn FileSystem, folder: &Path) -> Option<Gitignore> {
    let (text, _) = files.read_text(&folder.join(".gitignore")).ok()?;
    let mut builder = GitignoreBuilder::new("");
    for line in syntax::text::lines::lines(&text) {
        // As in git, a bad pattern matches nothing and the rest still count.
        _ = builder.add_line(None, line);
    }
    builder.build().ok()
}

/// [`Path::join`] with one allocation instead of two.
pub fn joined(folder: &Path, below: &str) -> PathBuf {
    let mut path = PathBuf::with_capacity(folder.as_os_str().len() + below.len() + 1);
    path.push(folder);
    path.push(below);
    path
}
