//! The file system's twin in memory. A test in the `system` crate holds it to the real one.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use crate::disk::{EntryKind, FileSystem, Metadata, ReadError};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Default)]
pub struct MemoryFiles(Mutex<BTreeMap<PathBuf, Node>>);

#[derive(Clone)]
enum Node {
    File { bytes: Vec<u8>, is_executable: bool },
    Folder,
    Link(PathBuf),
}

impl Node {
    fn kind(&self) -> EntryKind {
        match self {
            Node::File { .. } => EntryKind::File,
            Node::Folder => EntryKind::Folder,
            Node::Link(_) => EntryKind::Link,
        }
    }
}

impl MemoryFiles {
    pub fn make_folder(&self, folder: &Path) {
        let above: Vec<&Path> = folder.ancestors().collect();
        for folder in above.into_iter().rev() {
            let real = self.resolve(folder);
            self.nodes().entry(real).or_insert(Node::Folder);
        }
    }

    pub fn write(&self, file: &Path, bytes: &[u8]) {
        let is_executable = self.metadata(file).is_ok_and(|found| !found.lacks_execute_bit);
        self.put(file, Node::File { bytes: bytes.into(), is_executable });
    }

    pub fn link(&self, link: &Path, target: &Path) {
        self.put(link, Node::Link(target.into()));
    }

    pub fn make_executable(&self, file: &Path) {
        self.put(file, Node::File { bytes: self.read_bytes(file).unwrap(), is_executable: true });
    }

    pub fn remove(&self, path: &Path) {
        let place = self.place_of(path);
        self.nodes().retain(|other, _| !other.starts_with(&place));
    }

    /// Returns whether it could, which it cannot onto a folder with something in it, nor into itself.
    pub fn rename(&self, from: &Path, to: &Path) -> bool {
        let (from, to) = (self.place_of(from), self.place_of(to));
        let is_free = self.entries(&to).is_err() || self.entries(&to).is_ok_and(|inside| inside.is_empty());
        let has_home = to.parent().is_some_and(|folder| self.is_folder(folder));
        if self.kind_at(&from).is_none() || to.starts_with(&from) || !is_free || !has_home {
            return false;
        }

        let mut nodes = self.nodes();
        let moved: Vec<_> = nodes.extract_if(.., |path, _| path.starts_with(&from)).collect();
        for (path, node) in moved {
            nodes.insert(to.iter().chain(path.strip_prefix(&from).unwrap()).collect(), node);
        }
        true
    }

    fn put(&self, path: &Path, node: Node) {
        self.make_folder(path.parent().unwrap());
        let real = self.resolve(path);
        self.nodes().insert(real, node);
    }

    fn nodes(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Node>> {
        self.0.lock().unwrap()
    }

    /// Where the entry itself is: the links on the way are followed, and the last is not.
    fn place_of(&self, path: &Path) -> PathBuf {
        match path.parent().zip(path.file_name()) {
            Some((folder, name)) => self.resolve(folder).join(name),
            None => self.resolve(path),
        }
    }

    fn node(&self, real: &Path) -> io::Result<Node> {
        self.nodes().get(real).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn follow(&self, path: &Path, links: usize) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            if matches!(self.node(&real), Ok(Node::File { .. })) {
                return Err(ErrorKind::NotADirectory.into());
            }

            let next = real.join(part);
            match (part, self.node(&next)) {
                (Component::ParentDir, _) => _ = real.pop(),
                (_, Ok(Node::Link(_))) if links == MAX_LINKS => {
                    return Err(io::Error::other("a loop of links"));
                }
                (_, Ok(Node::Link(target))) => real = self.follow(&real.join(target), links + 1)?,
                (_, found) => real = found.map(|_| next)?,
            }
        }
        Ok(real)
    }
}

impl FileSystem for MemoryFiles {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let folder = self.canonicalize(folder)?;
        if self.node(&folder)?.kind() != EntryKind::Folder {
            return Err(ErrorKind::NotADirectory.into());
        }

        let nodes = self.nodes();
        let inside = nodes.iter().filter(|(path, _)| path.parent() == Some(&folder));
        Ok(inside.map(|(path, node)| (path.file_name().unwrap().into(), node.kind())).collect())
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        self.node(&self.place_of(path)).ok().map(|node| node.kind())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let node = self.node(&self.canonicalize(path)?)?;
        Ok(Metadata {
            kind: node.kind(),
            lacks_execute_bit: matches!(node, Node::File { is_executable: false, .. }),
        })
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.follow(path, 0)
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        match self.node(&self.place_of(link))? {
            Node::Link(target) => Ok(target),
            _ => Err(ErrorKind::InvalidInput.into()),
        }
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        match self.node(&self.canonicalize(file)?)? {
            Node::File { bytes, .. } => Ok(bytes.into_iter().take(limit).collect()),
            _ => Err(ReadError::NotRegular),
        }
    }
}
