//! A folder as git stores it. Few of its names are ever asked for, so it is kept as it came and searched by halves.

use std::ops::Range;

use anyhow::Result;
use gix_hash::{Kind, ObjectId};
use gix_object::TreeRefIter;

pub(super) struct Tree {
    bytes: Box<[u8]>,
    hash: Kind,
    /// In git's order.
    entries: Vec<Entry>,
}

/// A zero and the hash follow the name.
struct Entry {
    name: Range<usize>,
    is_folder: bool,
}

impl Tree {
    pub fn new(bytes: &[u8], hash: Kind) -> Result<Tree> {
        let (mut stored, mut entries) = (TreeRefIter::from_bytes(bytes, hash), Vec::new());

        while let Some(entry) = stored.next().transpose()? {
            let end = stored.offset_to_next_entry(bytes) - hash.len_in_bytes() - 1;
            entries.push(Entry { name: end - entry.filename.len()..end, is_folder: entry.mode.is_tree() });
        }
        Ok(Tree { bytes: bytes.into(), hash, entries })
    }

    /// The hash under a name, and whether it is a folder's.
    pub fn get(&self, name: &str) -> Option<(ObjectId, bool)> {
        let name_of = |entry: &Entry| &self.bytes[entry.name.clone()];
        let find = |is_folder| {
            let order =
                |it: &Entry| sorted_as(name_of(it), it.is_folder).cmp(sorted_as(name.as_bytes(), is_folder));
            self.entries.binary_search_by(order).ok()
        };

        let entry = &self.entries[find(true).or_else(|| find(false))?];
        let id = &self.bytes[entry.name.end + 1..][..self.hash.len_in_bytes()];
        Some((ObjectId::try_from(id).ok()?, entry.is_folder))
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
