//! The files of past commits. Most folders are the same from one commit to the next, so each is read only once.

use std::collections::hash_map::Entry;
use std::io;

use rustc_hash::FxHashMap;

use super::objects::Objects;

pub(super) struct Past {
    objects: Objects,
    ids: FxHashMap<String, Option<String>>,
    contents: FxHashMap<String, Vec<u8>>,
}

impl Past {
    pub fn new(objects: Objects) -> Past {
        Past { objects, ids: FxHashMap::default(), contents: FxHashMap::default() }
    }

    /// The hash of a commit or a folder, by a name such as `HEAD~3`.
    pub fn id(&mut self, name: String) -> io::Result<Option<String>> {
        Ok(match self.ids.entry(name) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => {
                let id = self.objects.read(place.key(), 0)?.map(|object| object.id);
                place.insert(id).clone()
            }
        })
    }

    pub fn has(&mut self, commit: &str, path: &str) -> io::Result<bool> {
        Ok(self.find(commit, path)?.is_some())
    }

    /// Empty if there was no such file.
    pub fn bytes(&mut self, commit: &str, file: &str) -> io::Result<&[u8]> {
        self.find(commit, file)?.map_or(Ok(&[]), |id| self.contents(id))
    }

    fn find(&mut self, commit: &str, path: &str) -> io::Result<Option<String>> {
        let (mut id, mut is_folder) = (self.id(format!("{commit}:./"))?, true);

        for name in path.split('/') {
            let Some(folder) = id.filter(|_| is_folder) else { return Ok(None) };
            let hash_length = folder.len() / 2;
            (id, is_folder) = entry(self.contents(folder)?, name, hash_length)
                .map_or((None, false), |it| (Some(it.0), it.1));
        }
        Ok(id)
    }

    /// Empty if a partial clone lacks it.
    fn contents(&mut self, id: String) -> io::Result<&[u8]> {
        Ok(match self.contents.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let object = self.objects.read(place.key(), usize::MAX)?;
                place.insert(object.map_or(Vec::new(), |object| object.bytes))
            }
        })
    }
}

/// The hash under a name, and whether it is a folder's. A tree is a row of `mode name`, a zero byte and a raw hash.
fn entry(mut tree: &[u8], name: &str, hash_length: usize) -> Option<(String, bool)> {
    loop {
        let (label, rest) = tree.split_at(memchr::memchr(0, tree)?);
        let (hash, rest) = rest[1..].split_at_checked(hash_length)?;
        let (mode, own) = label.split_at(memchr::memchr(b' ', label)?);

        if own[1..] == *name.as_bytes() {
            let digits = hash.iter().flat_map(|byte| [byte >> 4, byte & 15]);
            let id = digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect();
            return Some((id, mode.ends_with(b"40000")));
        }
        tree = rest;
    }
}
