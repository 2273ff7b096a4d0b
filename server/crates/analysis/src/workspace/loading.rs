//! Gets files and buffers into the index.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::reader::Reader;
use super::{Mode, STATE_FOLDER, Workspace};
use crate::disk::Staged;
use crate::disk::walk::{Listing, Walk};
use crate::facts::Particulars;
use crate::facts::{Facts, Kind};
use crate::index::document::{Content, Document};
use crate::settings;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// Past this, as on a branch switch, one parallel scan beats many small ones.
const MANY_CHANGES: usize = 500;

impl Workspace {
    /// Sets or, with `None`, closes the buffer of the file at a real, absolute path.
    pub fn set_buffer(&mut self, real: &Path, text: Option<Arc<str>>) {
        if let Some(file) = WorkspacePath::from_root(self.root(), real) {
            self.index.set_buffer(file, text.clone());
        }

        let old = match &text {
            Some(text) => self.buffers.insert(real.to_owned(), text.clone()),
            None => self.buffers.remove(real),
        };
        let (Some(_), Some(text)) = (old, text) else { return self.refresh(real) };

        for file in self.names_of(real) {
            if file == settings::FILE {
                self.refresh_within(&file);
            } else if let Some(id) = self.index.id(&file) {
                let earlier = self.index.take_earlier(id);
                let Some(old) = self.index.document(id) else { continue };
                let content = Content::Buffer(text.clone(), old.encoding, earlier);
                let document =
                    Document::new(self.root(), old.path.clone(), old.kind, old.link.clone(), content);
                self.index.set_document(&document.path.clone(), Some(Box::new(document)));
            }
        }
    }

    /// Opens files that are yet to be created, by their real paths from the root. Unlike other buffers,
    /// they and their folders count as present even where discovery does not look.
    pub fn stage(&mut self, files: Vec<(WorkspacePathBuf, Staged)>) {
        let mut reals = Vec::new();
        for (file, staged) in files {
            let real = self.root().join(&file);
            self.buffers.insert(real.clone(), staged.text.clone());
            self.staged.push((file, staged));
            reals.push(real);
        }

        self.refresh_all(&reals);
    }

    /// Reads again whatever is at or below a real, absolute path.
    pub fn refresh(&mut self, real: &Path) {
        self.refresh_all(&[real.to_owned()]);
    }

    pub fn refresh_all(&mut self, reals: &[PathBuf]) {
        let mut names: Vec<WorkspacePathBuf> = reals.iter().flat_map(|real| self.names_of(real)).collect();

        // Whether `skill.md` counts depends on there being no `SKILL.md`.
        let twins = names
            .iter()
            .filter_map(|name| name.strip_suffix("SKILL.md"))
            .map(|folder| WorkspacePath::new(&format!("{folder}skill.md")).to_owned());

        names.extend(twins.collect::<Vec<_>>());
        let mut affected: BTreeSet<&WorkspacePath> =
            names.iter().map(|name| Walk::affected_by(name)).collect();

        if affected.len() > MANY_CHANGES {
            affected = BTreeSet::from([WorkspacePath::ROOT]);
        }

        for file in
            affected.iter().filter(|file| !file.ancestors().skip(1).any(|above| affected.contains(above)))
        {
            self.refresh_within(file);
        }
    }

    /// Every path in the workspace that leads to a real, absolute one: its own, and those through links.
    pub fn names_of(&self, real: &Path) -> Vec<WorkspacePathBuf> {
        let linked =
            self.links.iter().filter_map(|(link, target)| match WorkspacePath::from_root(target, real) {
                Some(rest) => Some(link.child(&rest)),
                None => (target.starts_with(real) && real != self.root()).then(|| link.clone()),
            });
        WorkspacePath::from_root(self.root(), real).into_iter().chain(linked).collect()
    }

    fn refresh_within(&mut self, mut only: &WorkspacePath) {
        debug_assert!(self.mode != Mode::Once || self.index.is_new(), "nothing was kept for an update");

        if only.is_empty() || only == ".gitmodules" {
            self.index.disk = self.index.disk.reopened();
            only = WorkspacePath::ROOT;
        }

        if (only.is_empty() || only == settings::FILE) && self.load_settings() {
            only = WorkspacePath::ROOT;
        }

        if only.is_empty()
            || only == settings::FILE
            || self.index.settings.baseline.as_ref().is_some_and(|file| file.is_within(only))
        {
            self.load_baseline();
        }
        if only.is_empty() || path::is_within(only, STATE_FOLDER) {
            self.index.set_field_notes((self.read_field_notes)(self.root()));
        }

        self.is_history_outdated = true;
        let listing = self.list(only);
        self.index.touch(only);
        self.index.disk.forget();

        if self.mode != Mode::Once {
            self.new_folders.extend(only.is_empty().then(|| self.index.disk.root().to_owned()));
            self.new_folders
                .extend(listing.to_watch.iter().map(|folder| self.index.disk.root().join(folder)));
            self.new_folders
                .extend(listing.links.iter().filter_map(|(_, target)| Some(target.parent()?.to_owned())));
        }

        tracing::debug!(root = ?self.root(), %only, files = listing.files.len(), "listed");
        self.index.disk.learn(listing.names);

        let mut found = listing.files;
        found.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
        found.dedup_by(|a, b| a.path == b.path);

        let is_found = |file: &WorkspacePath| found.binary_search_by(|found| (*found.path).cmp(file)).is_ok();
        let gone: Vec<WorkspacePathBuf> =
            self.index.files_within(only).filter(|file| !is_found(file)).cloned().collect();
        gone.iter().for_each(|file| self.index.set_listed(file, false));
        self.index.reserve(found.iter().filter(|found| found.path.ends_with("SKILL.md")).count());

        let (root, resolvers) = (self.root().to_owned(), self.index.settings.scope.resolvers.clone());
        let files = self.disk().files().clone();
        Reader { files: &*files, root: &root, resolvers: &resolvers, buffers: &self.buffers }.read_all(
            &found,
            |found, document| {
                self.index.set_listed(&found.path, true);
                self.index.set_document(&found.path, document);
            },
        );

        for (file, cause) in listing.unreadable {
            let document =
                Document::new(self.root(), file.clone(), Kind::Other, None, Content::Unreadable(cause));
            self.index.set_listed(&file, true);
            self.index.set_document(&file, Some(Box::new(document)));
        }

        for (link, target) in listing.links {
            let Some(target) = self.disk().lost_target(&link, &target) else { continue };
            let mut document = Document::new(
                self.root(),
                link.clone(),
                Kind::Other,
                None,
                Content::Unreadable(String::new()),
            );
            document.facts = Facts::of(Particulars::Link(target.as_str().into()));
            self.index.set_listed(&link, true);
            self.index.set_document(&link, Some(Box::new(document)));
        }
    }

    /// What is on disk at or below `only`, and the buffers there that are not saved yet.
    fn list(&mut self, only: &WorkspacePath) -> Listing {
        let (files, root, scope) =
            (&**self.index.disk.files(), self.index.disk.root(), &self.index.settings.scope);
        let is_watched = self.mode != Mode::Once;
        let walk = |only, assume_file| Walk { files, root, scope, only, assume_file, is_watched }.run();

        let is_searched = self.is_searched();
        let mut listing = if is_searched { walk(only, false) } else { Listing::default() };

        // The links come first, since they lead to unsaved buffers too.
        self.links.retain(|link, _| !link.is_within(only));
        self.links.extend(listing.links.iter().cloned());

        self.test_folders.retain(|folder| !folder.is_within(only));
        self.test_folders.extend(listing.test_folders.drain(..));

        // A bulk fix opens thousands of files, one by one.
        let real = self.root().join(only);
        let has_links = self.is_through_a_link(only) || self.links.keys().any(|link| link.is_within(only));
        let open =
            self.buffers.range(if has_links { PathBuf::new() } else { real.clone() }..).map(|(file, _)| file);
        let open = open.take_while(|file| has_links || file.starts_with(&real));

        let unlisted = open.filter(|real| !is_searched || files.metadata(real).is_err());
        let unlisted: Vec<WorkspacePathBuf> = unlisted.flat_map(|real| self.names_of(real)).collect();
        for file in unlisted.iter().filter(|file| file.is_within(only)) {
            listing.files.append(&mut walk(file, true).files);
        }
        listing
    }
}
