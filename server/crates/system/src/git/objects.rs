//! Reads a repository's objects by their hashes. Starting git and asking it for each would take longer than a check.

use std::path::Path;

use anyhow::Context;
use gix_hash::{Kind, ObjectId};
use gix_object::{Find, FindHeader};
use gix_odb::store::init::Options;

use super::packs::{Packs, cache};
use super::repository::objects_folder;

/// What `git replace` has set does not count here. This makes git see the same commits.
pub(super) const AS_STORED: &str = "--no-replace-objects";

pub(super) struct Objects {
    packs: Packs,
    /// For what those lack, such as loose objects. It opens a pack for itself only then.
    store: gix_odb::Handle,
    /// Where git has made one, it has the commits ready to read.
    graph: Option<gix_commitgraph::Graph>,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) struct Commit {
    pub tree: ObjectId,
    pub parent: Option<ObjectId>,
    /// Its second parent.
    pub merged: Option<ObjectId>,
}

impl Objects {
    /// For the repository that a folder is in.
    pub fn open(folder: &Path, hash: Kind) -> anyhow::Result<Objects> {
        let folder = objects_folder(folder).context("it is in no repository")?;

        // A server may outlive the folder that it was started in.
        let options = Options { current_dir: Some(folder.clone()), ..Options::default() };
        let store = gix_odb::at_opts(&folder, hash, None, options)?;

        Ok(Objects {
            packs: Packs::open(&folder, hash),
            store: store.with_pack_cache(|| Box::new(cache())),
            graph: gix_commitgraph::at(folder.join("info"), hash, None).ok(),
            bytes: Vec::new(),
        })
    }

    /// `None` if a partial clone lacks it.
    pub fn read(&mut self, id: ObjectId) -> anyhow::Result<Option<&[u8]>> {
        if self.packs.read(id, &mut self.bytes) {
            return Ok(Some(&self.bytes));
        }
        Ok(self.store.try_find(&id, &mut self.bytes)?.map(|object| object.data))
    }

    pub fn size(&self, id: ObjectId) -> Option<u64> {
        Some(self.store.try_header(&id).ok()??.size)
    }

    pub fn commit(&mut self, id: ObjectId) -> anyhow::Result<Commit> {
        if let Some((graph, commit)) = self.graph.as_ref().and_then(|it| Some((it, it.commit_by_id(id)?))) {
            let mut parents = commit.iter_parents().flatten().map(|parent| graph.id_at(parent).into());
            return Ok(Commit {
                tree: commit.root_tree_id().into(),
                parent: parents.next(),
                merged: parents.next(),
            });
        }

        match self.packs.start_of_commit(id) {
            Some(start) => Commit::parse(start, id.kind()),
            None => {
                Commit::parse(self.read(id)?.with_context(|| format!("commit {id} is missing"))?, id.kind())
            }
        }
    }
}

impl Commit {
    fn parse(bytes: &[u8], hash: Kind) -> anyhow::Result<Commit> {
        let mut fields = gix_object::CommitRefIter::from_bytes(bytes, hash);
        let tree = fields.tree_id()?;

        let mut parents = fields.map_while(|field| field.ok()?.try_into_id());
        Ok(Commit { tree, parent: parents.next(), merged: parents.next() })
    }
}
