//! Reads packed objects, and of a commit just the start, which names its tree and its parents. Its message and its
//! signature are most of it, and a search goes through thousands.

use std::path::{Path, PathBuf};

use gix_hash::{Kind, ObjectId};
use gix_pack::Bundle;
use gix_pack::cache::lru::MemoryCappedHashmap;
use gix_pack::data::entry::Header;
use gix_zlib::Inflate;

/// Git keeps about this many before it joins them.
const MAX_PACKS: usize = 50;

pub(super) struct Packs {
    packs: Vec<Bundle>,
    inflate: Inflate,
    cache: MemoryCappedHashmap,
    /// With room for three lines of a word and a hash.
    start: Vec<u8>,
}

/// Most objects are stored as changes to another, which is kept for the next.
pub(super) fn cache() -> MemoryCappedHashmap {
    MemoryCappedHashmap::new(32 << 20)
}

impl Packs {
    pub fn open(objects: &Path, hash: Kind) -> Packs {
        // A clone made with `--reference` or `--shared` keeps most of its objects in another's folder.
        let borrowed = gix_odb::alternate::resolve(objects.into(), objects).unwrap_or_default();
        let folders = [objects.into()].into_iter().chain(borrowed);

        let entries = folders.filter_map(|folder: PathBuf| folder.join("pack").read_dir().ok()).flatten();
        let files = entries.flatten().map(|entry| entry.path());
        let indexes = files.filter(|file| file.extension().is_some_and(|it| it == "idx") && file.is_file());

        Packs {
            packs: indexes.take(MAX_PACKS).filter_map(|index| Bundle::at(index, hash).ok()).collect(),
            inflate: Inflate::default(),
            cache: cache(),
            start: vec![0; 3 * ("parent \n".len() + hash.len_in_hex())],
        }
    }

    /// Returns whether one of them has the object, and it could be read into `bytes`.
    pub fn read(&mut self, id: ObjectId, bytes: &mut Vec<u8>) -> bool {
        let has_it =
            |pack: &Bundle| matches!(pack.find(&id, bytes, &mut self.inflate, &mut self.cache), Ok(Some(_)));
        self.packs.iter().any(has_it)
    }

    /// `None` unless a pack has the commit whole, and not as a change to another.
    pub fn start_of_commit(&mut self, id: ObjectId) -> Option<&[u8]> {
        let offset_in = |it: &Bundle| Some(it.index.pack_offset_at_index(it.index.lookup(id)?));
        let (pack, offset) = self.packs.iter().find_map(|it| Some((&it.pack, offset_in(it)?)))?;

        let entry = pack.entry(offset).ok().filter(|entry| entry.header == Header::Commit)?;
        let stored = pack.entry_slice(entry.data_offset..pack.pack_end() as u64)?;

        self.inflate.reset();
        let (_, _, length) = self.inflate.prefix(stored, &mut self.start).ok()?;
        (length == self.start.len()).then_some(&self.start)
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_commit_is_found_in_a_pack_that_is_borrowed() {
        let scratch = tempfile::tempdir().unwrap();
        let git = |arguments: &str| {
            let mut git = Command::new("git");
            git.args(arguments.split(' ')).current_dir(&scratch).env("HOME", scratch.path());
            String::from_utf8(git.output().unwrap().stdout).unwrap()
        };

        git("init lender");
        git("-C lender -c user.name=Tester -c user.email=tester@example.com commit --allow-empty -m Start");
        git("-C lender repack");
        git("clone --shared lender borrower");
        let head = ObjectId::from_hex(git("-C borrower rev-parse HEAD").trim().as_bytes()).unwrap();

        let mut packs = Packs::open(&scratch.path().join("borrower/.git/objects"), head.kind());
        assert!(packs.start_of_commit(head).unwrap().starts_with(b"tree "));
    }
}
