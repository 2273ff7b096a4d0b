//! The tree as it will be after a removal, so that it can be checked before anything is written.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::fixes::edit::{Operation, edited};
use analysis::disk::git::Git;
use analysis::disk::{Disk, EntryKind, FileSystem, Metadata, ReadError};
use analysis::workspace::{Mode, Workspace};

/// Every path in it is absolute, and has no link above it.
struct Preview {
    now: Arc<dyn FileSystem>,
    gone: Vec<PathBuf>,
    texts: BTreeMap<PathBuf, String>,
    /// The new links, with what they lead to.
    links: BTreeMap<PathBuf, PathBuf>,
}

pub fn of(workspace: &Workspace, operations: &[Operation]) -> Workspace {
    let (root, now) = (workspace.root(), workspace.disk().files().clone());
    let mut files = Preview { now, gone: Vec::new(), texts: BTreeMap::new(), links: BTreeMap::new() };

    for operation in operations {
        let (file, real) = (operation.file(), root.join(operation.file()));
        match operation {
            Operation::Create { text, .. } => _ = files.texts.insert(real, text.clone()),
            Operation::Edit { .. } => {
                let after = || workspace.source(file).map(|it| edited(file, &it.text, operations));
                files.texts.entry(real).or_insert_with(|| after().unwrap_or_default());
            }
            Operation::Relink { to, target, .. } => {
                files.links.insert(root.join(to), files.now.resolve(&root.join(to.parent()).join(target)));
                files.gone.push(real);
            }
            Operation::Remove { .. } => files.gone.push(real),
            Operation::Convert { .. } | Operation::Move { .. } => {}
        }
    }
    Workspace::new(Disk::new(Arc::new(files), root.into()), Mode::Once).scanned()
}

impl Preview {
    /// With the links above it resolved.
    fn spot(&self, path: &Path) -> PathBuf {
        match path.parent().zip(path.file_name()) {
            Some((folder, name)) => self.now.resolve(folder).join(name),
            None => path.into(),
        }
    }

    /// Where the present tree has what a path will lead to.
    fn place_now(&self, path: &Path) -> io::Result<PathBuf> {
        let spot = self.spot(path);
        let linked = self.links.iter().find_map(|(link, target)| {
            let rest = path.strip_prefix(link).or_else(|_| spot.strip_prefix(link)).ok()?;
            Some(target.iter().chain(rest).collect())
        });

        let is_gone = self.gone.iter().any(|gone| path.starts_with(gone) || spot.starts_with(gone));
        linked.or((!is_gone).then_some(spot)).ok_or(ErrorKind::NotFound.into())
    }

    fn text(&self, place: &Path) -> Option<&String> {
        self.texts.get(&self.now.resolve(place))
    }
}

impl FileSystem for Preview {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let folder = self.now.resolve(&self.place_now(folder)?);
        let mut entries: BTreeMap<_, _> = self.now.entries(&folder)?.into_iter().collect();
        entries.retain(|name, _| !self.gone.contains(&folder.join(name)));

        let files = self.texts.keys().map(|file| (file, EntryKind::File));
        let new = files.chain(self.links.keys().map(|link| (link, EntryKind::Link)));
        let new = new.filter(|(path, _)| path.parent() == Some(&folder));
        entries.extend(new.filter_map(|(path, kind)| Some((path.file_name()?.into(), kind))));
        Ok(entries.into_iter().collect())
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        if self.links.contains_key(&self.spot(path)) {
            return Some(EntryKind::Link);
        }

        let place = self.place_now(path).ok()?;
        self.now.kind_at(&place).or_else(|| self.text(&place).map(|_| EntryKind::File))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let place = self.place_now(path)?;
        let new = Metadata { kind: EntryKind::File, lacks_execute_bit: cfg!(unix) };
        self.now.metadata(&place).or_else(|error| self.text(&place).map(|_| new).ok_or(error))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let place = self.place_now(path)?;
        self.now
            .canonicalize(&place)
            .or_else(|error| self.text(&place).map(|_| self.now.resolve(&place)).ok_or(error))
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        match self.links.get(&self.spot(link)) {
            Some(target) => Ok(target.clone()),
            None => self.now.read_link(&self.place_now(link)?),
        }
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        let place = self.place_now(file)?;
        match self.text(&place) {
            Some(text) => Ok(text.bytes().take(limit).collect()),
            None => self.now.read_start(&place, limit),
        }
    }

    fn git(&self) -> Option<&dyn Git> {
        self.now.git()
    }
}
