//! The workspace's files as the analysis sees them. Nothing in here writes or runs anything.

mod dangling;
mod file_system;
pub mod folders;
pub mod git;
pub mod history;
pub mod ignores;
mod inside;
mod names;
pub mod planned;
pub mod walk;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::shared_map::{SharedMap, shared_map};
pub use file_system::{EntryKind, FileSystem, MAX_FILE_BYTES, Metadata, ReadError, text_of};
use ignores::Ignores;
use names::Names;
use syntax::text::decode::{Encoding, decode, is_binary};
use syntax::text::{WorkspacePath, WorkspacePathBuf, accents, path};
use walk::joined;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    File,
    Folder,
    Absent,
    /// In a submodule, outside the root, or behind a link that dangles or was checked out as text. It may
    /// exist on another machine.
    Unknowable,
}

/// A file that is yet to be created.
#[derive(Clone, Debug)]
pub struct Staged {
    pub text: Arc<str>,
    pub is_executable: bool,
}

/// A file system with a root, which remembers what it was asked.
pub struct Disk {
    files: Arc<dyn FileSystem>,
    root: PathBuf,
    ignores: Ignores,
    submodules: OnceLock<Vec<WorkspacePathBuf>>,
    listed: FxHashMap<WorkspacePathBuf, Names>,
    probed: SharedMap<WorkspacePathBuf, Presence>,
    newly_probed: Mutex<FxHashSet<WorkspacePathBuf>>,
    outside: SharedMap<WorkspacePathBuf, bool>,
    assumed: BTreeMap<WorkspacePathBuf, Staged>,
}

impl Disk {
    /// `root` must be canonical.
    pub fn new(files: Arc<dyn FileSystem>, root: PathBuf) -> Disk {
        Disk {
            ignores: Ignores::new(files.clone(), root.clone()),
            submodules: OnceLock::new(),
            files,
            root,
            listed: FxHashMap::default(),
            probed: shared_map(),
            newly_probed: Mutex::default(),
            outside: shared_map(),
            assumed: BTreeMap::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn files(&self) -> &Arc<dyn FileSystem> {
        &self.files
    }

    /// Answers are kept until [`Disk::forget`].
    pub fn ignores(&self) -> &Ignores {
        &self.ignores
    }

    /// The same root, with nothing remembered.
    pub fn reopened(&self) -> Disk {
        Disk::new(self.files.clone(), self.root.clone())
    }

    pub fn read(&self, file: &WorkspacePath) -> Result<(String, Encoding), ReadError> {
        self.read_as(file)
    }

    /// As a `String` or as an `Arc<str>`, with one copy either way.
    pub fn read_as<Text: for<'t> From<&'t str>>(
        &self,
        file: &WorkspacePath,
    ) -> Result<(Text, Encoding), ReadError> {
        if let Some(staged) = self.assumed.get(file) {
            return Ok((Text::from(&staged.text), Encoding::Utf8));
        }

        let full = joined(&self.root, file);
        let listed = self.is_plain(file).then(|| self.files.read_listed_bytes(&full).ok()).flatten();
        let bytes = listed.map_or_else(|| self.files.read_bytes(&full), Ok)?;

        let (text, encoding) = text_of(&bytes)?;
        Ok((Text::from(&text), encoding))
    }

    /// [`Disk::read`] for a file that may well be no text. Of such a one, only the start is read.
    pub fn text(&self, file: &WorkspacePath) -> Option<String> {
        const START: usize = 64 << 10;

        if !self.assumed.contains_key(file) {
            let full =
                Some(self.root.join(file)).filter(|full| self.is_plain(file) || self.files.is_file(full))?;
            let start = self.files.read_start(&full, START).ok()?;
            if start.len() < START || is_binary(&start) {
                return decode(&start).map(|(text, _)| text);
            }
        }
        self.read(file).ok().map(|(text, _)| text)
    }

    /// Takes what a walk has seen in each folder, until [`Disk::forget`].
    pub fn learn(&mut self, listed: Vec<(WorkspacePathBuf, Names)>) {
        self.listed.extend(listed);
    }

    /// Whether a listing has shown that no link leads to a path, and that it is no link or device itself.
    pub fn is_plain(&self, path: &WorkspacePath) -> bool {
        self.listed.get(path.parent()).is_some_and(|names| names.are_plain && !names.lack(path.file_name()))
    }

    /// Whether the nearest folder that was listed lacks the next part of a path.
    pub fn is_known_absent(&self, file: &WorkspacePath) -> bool {
        let mut steps = walk::within_reach(file).ancestors().take_while(|step| !step.is_empty());
        let lacks = steps.find_map(|step| Some(self.listed.get(step.parent())?.lack(step.file_name())));
        lacks == Some(true) && self.assumed.is_empty() && !self.in_submodule(file)
    }

    /// Answers are kept until [`Disk::forget`].
    pub fn probe(&self, file: &WorkspacePath) -> Presence {
        if self.is_known_absent(file) {
            return Presence::Absent;
        }
        if let Some(known) = self.probed.get(file) {
            return *known;
        }

        let kind = if self.listed.contains_key(file) { Some(EntryKind::Folder) } else { self.kind_at(file) };
        let is_link = kind == Some(EntryKind::Link);
        let kind =
            if is_link { self.files.metadata(&self.root.join(file)).ok().map(|it| it.kind) } else { kind };

        let presence = match kind {
            Some(EntryKind::Folder) => Presence::Folder,
            Some(_) => Presence::File,
            None if file.is_empty() || self.is_unknowable(file, is_link) => Presence::Unknowable,
            None => Presence::Absent,
        };

        self.probed.insert(file.to_owned(), presence);
        self.newly_probed.lock().unwrap_or_else(PoisonError::into_inner).insert(file.parent().to_owned());
        presence
    }

    /// Whether what is at a path is really named in other capitals.
    pub fn is_in_other_case(&self, path: &WorkspacePath) -> bool {
        let (folder, name) = (self.root.join(path.parent()), path.file_name());

        // One look shows that case matters here, and spares the listing.
        let other = [name.to_uppercase(), name.to_lowercase()].into_iter().find(|other| other != name);
        if other.and_then(|other| self.files.kind_at(&folder.join(other))).is_none() {
            return false;
        }

        let is_it = |entry: &OsString| entry.to_str().is_some_and(|entry| accents::are_same(entry, name));
        self.files.entries(&folder).is_ok_and(|entries| !entries.iter().any(|(entry, _)| is_it(entry)))
    }

    /// Answers as if this file were saved. Its presence, and its folders', last until [`Disk::forget`].
    pub fn assume(&mut self, file: &WorkspacePath, staged: &Staged) {
        self.assumed.insert(file.to_owned(), staged.clone());
        self.probed.insert(file.to_owned(), Presence::File);
        for folder in file.ancestors().skip(1) {
            self.probed.insert(folder.to_owned(), Presence::Folder);
        }
    }

    pub fn forget(&mut self) {
        self.listed = FxHashMap::default();
        self.probed.clear();
        self.outside.clear();
        self.ignores = Ignores::new(self.files.clone(), self.root.clone());
    }

    /// The folders looked into since the last call, where a change would outdate an answer.
    pub fn take_probed_folders(&mut self) -> Vec<WorkspacePathBuf> {
        // Each half-typed path leaves an answer behind.
        if self.probed.len() > 4096 {
            self.forget();
        }

        let mut folders: Vec<WorkspacePathBuf> = Vec::new();
        for folder in self.newly_probed.get_mut().unwrap_or_else(PoisonError::into_inner).drain() {
            folders.extend(folder.ancestors().map(WorkspacePathBuf::from));
        }

        folders.sort_unstable();
        folders.dedup();
        folders
    }

    /// The root-relative path with links resolved; `None` if that is outside the root. The file need not exist.
    pub fn real_path(&self, file: &WorkspacePath) -> Option<WorkspacePathBuf> {
        WorkspacePath::from_root(&self.root, &self.resolve(file))
    }

    /// The absolute path with links resolved. The file need not exist.
    pub fn resolve(&self, file: &WorkspacePath) -> PathBuf {
        self.files.resolve(&self.root.join(file))
    }

    /// What is at a path now. A link there is not followed.
    pub fn kind_at(&self, file: &WorkspacePath) -> Option<EntryKind> {
        self.files.kind_at(&self.root.join(file))
    }

    pub fn is_empty_folder(&self, folder: &WorkspacePath) -> bool {
        self.files.entries(&self.root.join(folder)).is_ok_and(|entries| entries.is_empty())
    }

    /// Never on systems that have no such bit.
    pub fn lacks_execute_bit(&self, file: &WorkspacePath) -> bool {
        if let Some(staged) = self.assumed.get(file) {
            return cfg!(unix) && !staged.is_executable;
        }
        self.files.metadata(&self.root.join(file)).is_ok_and(|found| found.lacks_execute_bit)
    }

    pub fn is_link(&self, file: &WorkspacePath) -> bool {
        self.kind_at(file) == Some(EntryKind::Link)
    }

    /// A dangling link into a catalog that is here is left over, and hides nothing.
    fn mirrors_a_deleted_skill(&self, link: &WorkspacePath) -> bool {
        let target = self.files.read_link(&self.root.join(link)).ok();
        let target =
            target.and_then(|target| link.parent().join(target.to_str().filter(|_| target.is_relative())?));
        target.is_some_and(|target| {
            let catalog = target.parent();
            catalog != link.parent()
                && catalog.file_name() == "skills"
                && self.files.is_folder(&self.root.join(catalog))
                && !self.is_link(&target)
                && !self.in_submodule(&target)
        })
    }

    fn in_submodule(&self, file: &WorkspacePath) -> bool {
        let submodules =
            self.submodules.get_or_init(|| self.ignores.declared_submodules(WorkspacePath::ROOT));
        submodules.iter().any(|submodule| file.is_within(submodule))
    }

    fn is_unknowable(&self, file: &WorkspacePath, is_link: bool) -> bool {
        let folder = file.parent();
        self.in_submodule(file)
            || (is_link && !self.mirrors_a_deleted_skill(file))
            || match self.probe(folder) {
                Presence::Unknowable => true,
                Presence::Folder => self.leads_outside(folder),
                Presence::File => self.is_link_as_text(folder),
                Presence::Absent => false,
            }
    }

    /// Resolving a path takes a look at each of its parts, so the answers are kept.
    fn leads_outside(&self, folder: &WorkspacePath) -> bool {
        if self.listed.contains_key(folder) || self.is_plain(folder) {
            return false;
        }
        if let Some(known) = self.outside.get(folder) {
            return *known;
        }

        let is_outside = !folder.is_empty()
            && (self.is_link(folder) || self.leads_outside(folder.parent()))
            && self.real_path(folder).is_none();
        self.outside.insert(folder.to_owned(), is_outside);
        is_outside
    }

    fn is_link_as_text(&self, file: &WorkspacePath) -> bool {
        self.start_inside(file, path::LINK_LIMIT).is_some_and(|text| path::link_target(&text).is_some())
    }
}
