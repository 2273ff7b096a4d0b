//! A workspace's files as they were at a commit. Only what differs comes from git, and nothing is checked out.
//!
//! Ignored files and submodules stay as they are on disk.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::bail;
use gix_hash::ObjectId;
use rustc_hash::FxHashMap;

use super::RealGit;
use super::command::Reader;
use super::objects::Objects;
use crate::RealFiles;
use analysis::disk::git::{Git, Settings, Tracked};
use analysis::disk::history::{Answers, Question};
use analysis::disk::{EntryKind, FileSystem, MAX_FILE_BYTES, Metadata, ReadError};
use syntax::text::WorkspacePath;

/// Links may lead in a circle.
const MAX_LINKS: usize = 8;

pub struct Revision {
    commit: String,
    /// The files that had another content, or are gone now.
    blobs: BTreeMap<PathBuf, Blob>,
    /// The files and folders that were not there.
    added: BTreeSet<PathBuf>,
    /// Whether one of `blobs` was a link.
    has_links: bool,
    is_past: AtomicBool,
    /// Each folder with its links resolved, since asking the system for each file would double a scan's calls.
    folders: Mutex<FxHashMap<PathBuf, PathBuf>>,
    /// `None` if there are no `blobs`.
    objects: Option<Mutex<Objects>>,
    /// The first file whose old content git did not have.
    missing: OnceLock<PathBuf>,
}

struct Blob {
    id: ObjectId,
    is_executable: bool,
    /// Where it led, if it was a link.
    target: Option<PathBuf>,
}

enum Then<'a> {
    File(&'a Blob),
    Folder,
    Absent,
    AsNow,
}

impl Revision {
    /// `root` must be canonical. A file of `written` that git ignores counts as added too.
    pub fn open(root: &Path, commit: &str, written: &[PathBuf]) -> anyhow::Result<Revision> {
        let (git, others) = (Reader::of_objects(root), ["ls-files", "-z", "--others", "--exclude-standard"]);
        let written: Vec<&str> = written.iter().filter_map(|file| file.to_str()).collect();
        let untracked = || {
            let mut files = git.records(&[&others[..], &["--directory"]].concat())?;
            if !written.is_empty() {
                let ignored = [&["--literal-pathspecs"], &others[..], &["-i", "--"], &written].concat();
                files.extend(git.records(&ignored)?);
            }
            anyhow::Ok(files)
        };

        let differences =
            ["diff-index", "-z", "--relative", "--no-renames", "--ignore-submodules", commit, "--"];
        let (differences, untracked) =
            rayon::join(|| Reader::of_work_tree(root)?.records(&differences), untracked);

        let differences = differences?;
        let mut added: BTreeSet<PathBuf> = untracked?.iter().map(|file| root.join(file)).collect();
        let mut blobs = BTreeMap::new();

        // Each is `:old-mode new-mode old-id new-id status`, then the path.
        for [change, file] in differences.as_chunks().0 {
            match change.split(' ').collect::<Vec<_>>()[..] {
                [":000000", ..] => _ = added.insert(root.join(file)),
                [":120000", _, id, ..] => {
                    let target = Some(git.text(&["cat-file", "blob", id])?.into());
                    blobs.insert(root.join(file), Blob { id: id.parse()?, is_executable: false, target });
                }
                [mode @ (":100644" | ":100755"), _, id, ..] => {
                    blobs.insert(
                        root.join(file),
                        Blob { id: id.parse()?, is_executable: mode == ":100755", target: None },
                    );
                }
                _ => {}
            }
        }

        Revision::new(root, commit, blobs, added)
    }

    /// The files as they are now, without those that have not been added to git. It needs no commit.
    pub fn without_untracked(root: &Path) -> anyhow::Result<Revision> {
        let git = Reader::of_next_commit(root)?;
        let untracked = git.records(&["ls-files", "-z", "--others", "--exclude-standard", "--directory"])?;
        Revision::new(root, "HEAD", BTreeMap::new(), untracked.iter().map(|file| root.join(file)).collect())
    }

    fn new(
        root: &Path,
        commit: &str,
        blobs: BTreeMap<PathBuf, Blob>,
        added: BTreeSet<PathBuf>,
    ) -> anyhow::Result<Revision> {
        Ok(Revision {
            commit: commit.into(),
            missing: OnceLock::new(),
            has_links: blobs.values().any(|blob| blob.target.is_some()),
            objects: blobs
                .values()
                .next()
                .map(|it| Objects::open(root, it.id.kind()))
                .transpose()?
                .map(Mutex::new),
            blobs,
            added,
            is_past: true.into(),
            folders: Mutex::default(),
        })
    }

    /// Fails if a file that was read could not be had, as in a partial clone. Ask before trusting a result.
    pub fn require_complete(&self) -> anyhow::Result<()> {
        let Some(file) = self.missing.get() else { return Ok(()) };
        bail!(
            "this clone lacks `{}` as it was at {commit}, and skillsight never fetches. In a partial clone, \
             `git diff --stat {commit}` gets the files",
            file.display(),
            commit = self.commit
        )
    }

    /// The files and folders that are on disk, and not here.
    pub fn added(&self) -> impl Iterator<Item = &PathBuf> {
        self.added.iter()
    }

    /// From now on it shows the disk as it is. Returns the paths that may then differ.
    pub fn catch_up(&self) -> Vec<PathBuf> {
        self.is_past.store(false, Ordering::Relaxed);
        self.changed().cloned().collect()
    }

    /// The files and folders that differ from those on disk.
    pub fn changed(&self) -> impl Iterator<Item = &PathBuf> {
        self.blobs.keys().chain(&self.added)
    }

    /// `real` is `path` with its links resolved.
    fn then(&self, path: &Path, real: impl FnOnce() -> PathBuf) -> Then<'_> {
        if !self.is_past.load(Ordering::Relaxed) {
            return Then::AsNow;
        }

        let real = real();
        let is_added = |path: &Path| path.ancestors().any(|above| self.added.contains(above));
        match self.blobs_within(&real).next() {
            Some((file, blob)) if *file == real => Then::File(blob),
            Some(_) => Then::Folder,
            None if is_added(path) || is_added(&real) => Then::Absent,
            None => Then::AsNow,
        }
    }

    fn followed(&self, path: &Path) -> Then<'_> {
        self.then(path, || self.resolved(path))
    }

    fn resolved(&self, path: &Path) -> PathBuf {
        self.resolved_within(path, MAX_LINKS)
    }

    /// A link that is new may stand where a folder or a file was, so it is not followed.
    fn resolved_within(&self, path: &Path, links: usize) -> PathBuf {
        let place = self.place_within(path, links);
        let target = match self.blobs.get(&place) {
            Some(blob) => blob.target.clone(),
            None => std::fs::read_link(&place).ok().filter(|_| !self.added.contains(&place)),
        };

        match target.zip(place.parent()).filter(|_| links > 0) {
            Some((target, folder)) => self.resolved_within(&folder.join(target), links - 1),
            None => place,
        }
    }

    /// With the links above it resolved. What is at the path itself is not followed.
    fn place_of(&self, path: &Path) -> PathBuf {
        self.place_within(path, MAX_LINKS)
    }

    fn place_within(&self, path: &Path, links: usize) -> PathBuf {
        let Some(folder) = path.parent() else { return RealFiles.resolve(path) };
        let folders = || self.folders.lock().unwrap_or_else(PoisonError::into_inner);

        let known = folders().get(folder).cloned();
        let mut real = known.unwrap_or_else(|| {
            let real = self.resolved_within(folder, links);
            folders().insert(folder.into(), real.clone());
            real
        });

        match path.file_name() {
            Some(name) => real.push(name),
            None => _ = real.pop(),
        }
        real
    }

    /// Where the disk has what has not changed. The way there may have.
    fn on_disk(&self, path: &Path, real: impl FnOnce() -> PathBuf) -> PathBuf {
        if self.has_links && self.is_past.load(Ordering::Relaxed) { real() } else { path.into() }
    }

    fn blobs_within(&self, path: &Path) -> impl Iterator<Item = (&PathBuf, &Blob)> {
        self.blobs.range(path.to_owned()..).take_while(move |(file, _)| file.starts_with(path))
    }

    fn read(&self, blob: &Blob, limit: usize) -> Result<Vec<u8>, ReadError> {
        let lacking = ReadError::Failed(ErrorKind::NotFound);
        let mut objects = self.objects.as_ref().and_then(|it| it.lock().ok()).ok_or(lacking)?;

        // An object can only be unpacked whole, and nobody wants the start of such a file.
        if objects.size(blob.id).is_some_and(|size| size > MAX_FILE_BYTES as u64) {
            return Err(ReadError::TooLarge);
        }

        let bytes = objects.read(blob.id).ok().flatten().ok_or(lacking)?;
        Ok(bytes[..limit.min(bytes.len())].into())
    }
}

impl Blob {
    fn kind(&self) -> EntryKind {
        if self.target.is_some() { EntryKind::Link } else { EntryKind::File }
    }
}

impl FileSystem for Revision {
    fn entries(&self, folder: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        let now = RealFiles.entries(&self.on_disk(folder, || self.resolved(folder)));
        if !self.is_past.load(Ordering::Relaxed) {
            return now;
        }

        let real = self.resolved(folder);
        let mut entries: BTreeMap<OsString, EntryKind> = match self.then(folder, || real.clone()) {
            Then::AsNow => now?.into_iter().collect(),
            Then::Folder => now.unwrap_or_default().into_iter().collect(),
            Then::File(_) | Then::Absent => return Err(ErrorKind::NotFound.into()),
        };

        entries.retain(|name, _| !matches!(self.then(&folder.join(name), || real.join(name)), Then::Absent));
        for (file, blob) in self.blobs_within(&real) {
            let mut below = file.iter().skip(real.iter().count());
            let name = below.next().unwrap_or_default().to_owned();
            entries.insert(name, if below.next().is_some() { EntryKind::Folder } else { blob.kind() });
        }
        Ok(entries.into_iter().collect())
    }

    fn kind_at(&self, path: &Path) -> Option<EntryKind> {
        match self.then(path, || self.place_of(path)) {
            Then::File(blob) => Some(blob.kind()),
            Then::Folder => Some(EntryKind::Folder),
            Then::Absent => None,
            Then::AsNow => RealFiles.kind_at(&self.on_disk(path, || self.place_of(path))),
        }
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        match self.followed(path) {
            Then::File(blob) => {
                Ok(Metadata { kind: EntryKind::File, lacks_execute_bit: cfg!(unix) && !blob.is_executable })
            }
            Then::Folder => Ok(Metadata { kind: EntryKind::Folder, lacks_execute_bit: false }),
            Then::Absent => Err(ErrorKind::NotFound.into()),
            Then::AsNow => RealFiles.metadata(&self.on_disk(path, || self.resolved(path))),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        match self.followed(path) {
            Then::File(_) | Then::Folder => Ok(self.resolved(path)),
            Then::Absent => Err(ErrorKind::NotFound.into()),
            Then::AsNow => RealFiles.canonicalize(&self.on_disk(path, || self.resolved(path))),
        }
    }

    fn read_link(&self, link: &Path) -> io::Result<PathBuf> {
        match self.then(link, || self.place_of(link)) {
            Then::File(blob) => blob.target.clone().ok_or(ErrorKind::InvalidInput.into()),
            Then::Folder | Then::Absent => Err(ErrorKind::InvalidInput.into()),
            Then::AsNow => RealFiles.read_link(&self.on_disk(link, || self.place_of(link))),
        }
    }

    fn read_start(&self, file: &Path, limit: usize) -> Result<Vec<u8>, ReadError> {
        match self.followed(file) {
            Then::File(blob) => {
                let read = self.read(blob, limit);
                if matches!(read, Err(ReadError::Failed(_))) {
                    _ = self.missing.set(file.into());
                }
                read
            }
            Then::Folder => Err(ReadError::NotRegular),
            Then::Absent => Err(ReadError::Failed(ErrorKind::NotFound)),
            Then::AsNow => RealFiles.read_start(&self.on_disk(file, || self.resolved(file)), limit),
        }
    }

    fn git(&self) -> Option<&dyn Git> {
        Some(self)
    }
}

impl Git for Revision {
    fn history(&self, root: &Path, questions: &mut dyn Iterator<Item = Question>) -> Answers {
        RealGit.history(root, questions)
    }

    fn is_top(&self, folder: &Path) -> bool {
        RealGit.is_top(folder)
    }

    fn main_checkout(&self, top: &Path) -> Option<PathBuf> {
        RealGit.main_checkout(top)
    }

    fn settings(&self, top: &Path) -> Settings {
        RealGit.settings(top)
    }

    fn tracked(&self, top: &Path) -> Arc<Tracked> {
        let mut tracked = RealGit.tracked(top);
        if self.is_past.load(Ordering::Relaxed) {
            let then = self.blobs.keys().filter_map(|file| WorkspacePath::from_root(top, file));
            Arc::make_mut(&mut tracked).add(then.map(|file| file.to_string()));
        }
        tracked
    }
}
