//! A folder as git stores it. Few of its names are ever asked for, so it is kept as it came and searched by halves.

use std::cmp::Ordering;

use anyhow::Result;
use gix_hash::{Kind, ObjectId};
use gix_object::TreeRefIter;
use gix_object::tree::EntryRef;

pub(super) struct Tree {
    bytes: Box<[u8]>,
    hash: Kind,
    /// Where each entry starts.
    starts: Vec<usize>,
}

impl Tree {
    pub fn new(bytes: &[u8], hash: Kind) -> Result<Tree> {
        let (mut entries, mut starts) = (TreeRefIter::from_bytes(bytes, hash), Vec::new());
        let mut start = 0;

        while entries.next().transpose()?.is_some() {
            starts.push(std::mem::replace(&mut start, entries.offset_to_next_entry(bytes)));
        }
        Ok(Tree { bytes: bytes.into(), hash, starts })
    }

    /// The hash under a name, and whether it is a folder's.
    pub fn get(&self, name: &str) -> Option<(ObjectId, bool)> {
        let name = name.as_bytes();

        [true, false].into_iter().find_map(|is_folder| {
            let order = |start: &usize| {
                let entry = self.entry_at(*start);
                entry.map_or(Ordering::Less, |it| {
                    sorted_as(it.filename, it.mode.is_tree()).cmp(sorted_as(name, is_folder))
                })
            };
            Some((
                self.entry_at(self.starts[self.starts.binary_search_by(order).ok()?])?.oid.into(),
                is_folder,
            ))
        })
    }

    fn entry_at(&self, start: usize) -> Option<EntryRef<'_>> {
        TreeRefIter::from_bytes(&self.bytes[start..], self.hash).next()?.ok()
    }
}

/// So `a.md` stands between the file `a` and the folder `a`.
fn sorted_as(name: &[u8], is_folder: bool) -> impl Iterator<Item = &u8> {
    name.iter().chain(is_folder.then_some(&b'/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_is_found_in_gits_order() {
        let entries =
            [("100644", "a"), ("40000", "b-c"), ("100644", "b.md"), ("40000", "b"), ("160000", "b0")];
        let stored = entries
            .iter()
            .zip(1..)
            .map(|((mode, name), id)| [format!("{mode} {name}\0").as_bytes(), &[id; 20]].concat());
        let tree = Tree::new(&stored.collect::<Vec<_>>().concat(), Kind::Sha1).unwrap();

        for ((mode, name), id) in entries.into_iter().zip(1..) {
            assert_eq!(tree.get(name), Some((ObjectId::from([id; 20]), mode == "40000")), "{name}");
        }
        assert_eq!(["", "b-", "c"].map(|name| tree.get(name)), [None; 3]);
    }
}
