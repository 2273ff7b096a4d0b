//! The files of past commits. Most folders are the same from one commit to the next, so each is read only once.

use std::collections::hash_map::Entry;
use std::path::Path;

use anyhow::Result;
use gix_hash::ObjectId;
use rustc_hash::FxHashMap;

use super::objects::{Commit, Objects};
use super::repository;
use super::tree::Tree;
use syntax::text::{WorkspacePathBuf, path};

pub(super) struct Past {
    pub head: ObjectId,
    /// The root from the repository's top.
    root: WorkspacePathBuf,
    objects: Objects,
    commits: FxHashMap<ObjectId, Commit>,
    /// A commit and its first parents, as far as they have been asked for.
    lines: FxHashMap<ObjectId, Vec<ObjectId>>,
    folders: FxHashMap<ObjectId, Tree>,
    contents: FxHashMap<ObjectId, Vec<u8>>,
}

impl Past {
    /// Paths will lead from `root`. `None` before the first commit.
    pub fn open(root: &Path) -> Result<Option<Past>> {
        let Some((head, from_top)) = repository::head(root)?.zip(repository::from_top(root)) else {
            return Ok(None);
        };

        Ok(Some(Past {
            head,
            root: from_top,
            objects: Objects::open(root, head.kind())?,
            commits: FxHashMap::default(),
            lines: FxHashMap::default(),
            folders: FxHashMap::default(),
            contents: FxHashMap::default(),
        }))
    }

    pub fn commit(&mut self, id: ObjectId) -> Result<Commit> {
        Ok(match self.commits.entry(id) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => *place.insert(self.objects.commit(id)?),
        })
    }

    /// What git calls `start~distance`.
    pub fn ancestor(&mut self, start: ObjectId, distance: usize) -> Result<Option<ObjectId>> {
        let mut line = self.lines.remove(&start).unwrap_or_else(|| vec![start]);
        while line.len() <= distance
            && let Some(parent) = self.commit(line[line.len() - 1])?.parent
        {
            line.push(parent);
        }

        Ok(self.lines.entry(start).or_insert(line).get(distance).copied())
    }

    pub fn has(&mut self, commit: ObjectId, path: &str) -> Result<bool> {
        Ok(self.find(commit, path)?.is_some())
    }

    /// Empty if there was no such file, or if a partial clone lacks it.
    pub fn bytes(&mut self, commit: ObjectId, file: &str) -> Result<&[u8]> {
        let Some(id) = self.find(commit, file)? else { return Ok(&[]) };

        Ok(match self.contents.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(self.objects.read(id)?.unwrap_or_default().into()),
        })
    }

    /// The hash of what is at a path.
    fn find(&mut self, commit: ObjectId, path: &str) -> Result<Option<ObjectId>> {
        let (mut id, mut is_folder) = (self.commit(commit)?.tree, true);

        for name in path::parts(&self.root).chain(path::parts(path)).filter(|name| !name.is_empty()) {
            let folder = match self.folders.entry(id) {
                _ if !is_folder => return Ok(None),
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => {
                    place.insert(Tree::new(self.objects.read(id)?.unwrap_or_default(), id.kind())?)
                }
            };

            let Some(entry) = folder.get(name) else { return Ok(None) };
            (id, is_folder) = entry;
        }
        Ok(Some(id))
    }
}
