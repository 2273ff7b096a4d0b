//! The files of past commits. Most folders are the same from one commit to the next, so each is read only once.

use std::collections::hash_map::Entry;
use std::io;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::objects::Objects;
use syntax::text::path;

pub(super) struct Past {
    objects: Objects,
    ids: FxHashMap<String, Option<String>>,
    places: FxHashMap<String, Option<(Rc<str>, bool)>>,
    contents: FxHashMap<Rc<str>, Vec<u8>>,
}

impl Past {
    pub fn new(objects: Objects) -> Past {
        Past {
            objects,
            ids: FxHashMap::default(),
            places: FxHashMap::default(),
            contents: FxHashMap::default(),
        }
    }

    /// The hash of a commit, by a name such as `HEAD~3`.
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
        self.find(commit, file)?.map_or(Ok(&[]), |(id, _)| self.contents(id))
    }

    /// The hash of what is at a path, and whether that is a folder.
    fn find(&mut self, commit: &str, path: &str) -> io::Result<Option<(Rc<str>, bool)>> {
        let name = [commit, ":./", path].concat();
        if let Some(known) = self.places.get(&name) {
            return Ok(known.clone());
        }

        let found = match path.is_empty() {
            true => self.objects.read(&name, usize::MAX)?.map(|root| {
                let id: Rc<str> = root.id.into();
                self.contents.insert(id.clone(), root.bytes);
                (id, true)
            }),
            false => match self.find(commit, path::parent(path))? {
                Some((folder, true)) => {
                    entry(self.contents(folder.clone())?, path::file_name(path), folder.len() / 2)
                }
                _ => None,
            },
        };
        self.places.insert(name, found.clone());
        Ok(found)
    }

    /// Empty if a partial clone lacks it.
    fn contents(&mut self, id: Rc<str>) -> io::Result<&[u8]> {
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
fn entry(mut tree: &[u8], name: &str, hash_length: usize) -> Option<(Rc<str>, bool)> {
    loop {
        let (label, rest) = tree.split_at(memchr::memchr(0, tree)?);
        let (hash, rest) = rest[1..].split_at_checked(hash_length)?;
        let mode = label.strip_suffix(name.as_bytes()).and_then(|mode| mode.strip_suffix(b" "));

        if let Some(mode) = mode.filter(|mode| !mode.contains(&b' ')) {
            let digits = hash.iter().flat_map(|byte| [byte >> 4, byte & 15]);
            let id: String = digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect();
            return Some((id.into(), mode.ends_with(b"40000")));
        }
        tree = rest;
    }
}
