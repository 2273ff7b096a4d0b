//! The renames that put a staged plan in place. Each can tell from the disk whether it has been done, so a
//! later command can take up a journal wherever a kill left it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Cause, Failure, PENDING_FOLDER, WriteError};
use crate::system::atomic::{self, Access};
use crate::system::read_bytes;
use analysis::disk::folders::is_version_control;
use analysis::disk::{Disk, EntryKind};
use syntax::text::{WorkspacePath, WorkspacePathBuf};

const FILE: &str = "journal.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Journal {
    version: u32,
    pub steps: Vec<Step>,
    #[serde(skip)]
    root: PathBuf,
    #[serde(skip)]
    drafts: usize,
}

/// `draft` numbers a file or folder that waits beside the journal.
#[derive(Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Step {
    Add {
        path: WorkspacePathBuf,
        draft: usize,
    },
    /// `before` is the digest of the bytes that may be replaced.
    Replace {
        path: WorkspacePathBuf,
        draft: usize,
        before: String,
    },
    Move {
        path: WorkspacePathBuf,
        to: WorkspacePathBuf,
    },
    RemoveLink {
        path: WorkspacePathBuf,
        draft: usize,
    },
    MakeExecutable {
        path: WorkspacePathBuf,
    },
}

impl Journal {
    pub fn new(root: &Path) -> Journal {
        Journal { version: VERSION, steps: Vec::new(), root: root.into(), drafts: 0 }
    }

    /// Makes the folder when it is first needed, so that an empty plan writes nothing.
    pub fn next_draft(&mut self) -> io::Result<usize> {
        if self.drafts == 0 {
            fs::create_dir(self.folder())?;
            self.drafts = 1;
            fs::write(self.folder().join(".gitignore"), "*\n")?;
        }

        self.drafts += 1;
        Ok(self.drafts - 1)
    }

    pub fn draft(&self, number: usize) -> PathBuf {
        self.folder().join(format!("{number}.new"))
    }

    pub fn backup(&self, number: usize) -> PathBuf {
        self.folder().join(format!("{number}.old"))
    }

    pub fn commit(&self) -> Result<(), WriteError> {
        let refused = |(file, cause)| WriteError::Refused(file, cause);
        if self.steps.len() > 1 {
            self.save().map_err(|error| refused((PENDING_FOLDER.into(), error.into())))?;
        }

        let mut modes = Vec::new();
        for (done, step) in self.steps.iter().enumerate() {
            modes.push(fs::metadata(self.root.join(step.path())).ok().map(|found| found.permissions()));
            let Err(cause) = self.take(step) else { continue };

            let undone = self.steps[..done]
                .iter()
                .zip(&modes)
                .rev()
                .try_for_each(|(step, mode)| self.undo(step, mode.clone()));
            let file = step.path().to_string();
            return Err(if undone.is_ok() {
                refused((file, cause))
            } else {
                WriteError::HalfDone(file, cause)
            });
        }
        Ok(())
    }

    /// The journal goes first, so that a kill meanwhile leaves nothing that looks like work to do.
    pub fn discard(&self) {
        _ = fs::remove_file(self.folder().join(FILE));
        _ = fs::remove_dir_all(self.folder());
    }

    /// The caller holds the lock, so whoever left this folder is gone.
    pub fn finish_abandoned(disk: &Disk) -> Result<(), Failure> {
        let mut journal = Journal::new(disk.root());
        if disk.kind_at(WorkspacePath::new(PENDING_FOLDER)) != Some(EntryKind::Folder) {
            return Ok(());
        }

        // With no journal, the writer had not yet touched the tree.
        let file = journal.folder().join(FILE);
        if file.exists() {
            let saved =
                read_bytes(&file).ok().and_then(|bytes| serde_json::from_slice::<Journal>(&bytes).ok());
            journal.steps = saved
                .filter(|saved| saved.version == VERSION)
                .ok_or((FILE.into(), Cause::UnknownJournal))?
                .steps;
        }

        for step in journal.steps.iter().filter(|step| !journal.is_done(step)) {
            let taken = if step.stays_inside(disk) { journal.take(step) } else { Err(Cause::Outside) };
            taken.map_err(|cause| (step.path().to_string(), cause))?;
        }

        journal.discard();
        Ok(())
    }

    fn folder(&self) -> PathBuf {
        self.root.join(PENDING_FOLDER)
    }

    fn save(&self) -> io::Result<()> {
        fs::create_dir_all(self.folder())?;
        atomic::replace(&self.folder().join(FILE), &serde_json::to_vec_pretty(self)?, Access::Usual)
    }

    fn is_done(&self, step: &Step) -> bool {
        match step {
            Step::Add { draft, .. } | Step::Replace { draft, .. } => !is_there(&self.draft(*draft)),
            Step::Move { path, .. } => !is_listed(&self.root.join(path)),
            Step::RemoveLink { draft, .. } => is_there(&self.backup(*draft)),
            Step::MakeExecutable { path } => !is_there(&self.root.join(path)),
        }
    }

    fn take(&self, step: &Step) -> Result<(), Cause> {
        let real = self.root.join(step.path());

        match step {
            Step::Add { .. } if is_there(&real) => return Err(Cause::Taken),
            Step::Add { draft, .. } => rename(&self.draft(*draft), &real)?,
            Step::Replace { before, .. } if digest(&read_bytes(&real)?) != *before => {
                return Err(Cause::Changed);
            }
            Step::Replace { draft, .. } => rename(&self.draft(*draft), &real)?,
            Step::Move { to, .. } if is_listed(&self.root.join(to)) => return Err(Cause::Taken),
            Step::Move { to, .. } => rename(&real, &self.root.join(to))?,
            Step::RemoveLink { .. } if !real.is_symlink() => return Err(Cause::Changed),
            Step::RemoveLink { draft, .. } => rename(&real, &self.backup(*draft))?,
            Step::MakeExecutable { .. } => make_executable(&real)?,
        }

        tracing::info!(file = ?real, "changed");
        Ok(())
    }

    /// Each draft goes back, so that the journal stays true if this is cut short too.
    fn undo(&self, step: &Step, mode: Option<fs::Permissions>) -> io::Result<()> {
        let real = self.root.join(step.path());

        match step {
            Step::Add { draft, .. } => rename(&real, &self.draft(*draft)),
            Step::Replace { draft, .. } => {
                // A full disk may refuse this, and putting the old text back matters more.
                _ = fs::hard_link(&real, self.draft(*draft));
                rename(&self.backup(*draft), &real)
            }
            Step::Move { to, .. } => rename(&self.root.join(to), &real),
            Step::RemoveLink { draft, .. } => rename(&self.backup(*draft), &real),
            Step::MakeExecutable { .. } => mode.map_or(Ok(()), |mode| fs::set_permissions(real, mode)),
        }
    }
}

impl Step {
    fn path(&self) -> &WorkspacePath {
        let (Step::Add { path, .. }
        | Step::Replace { path, .. }
        | Step::Move { path, .. }
        | Step::RemoveLink { path, .. }
        | Step::MakeExecutable { path }) = self;
        path
    }

    /// A journal can come with a clone, and so is trusted no more than the rest of the tree.
    fn stays_inside(&self, disk: &Disk) -> bool {
        let is_inside = |path: &WorkspacePath| {
            let place = match self {
                Step::MakeExecutable { .. } => disk.real_path(path),
                _ => disk.real_path(path.parent()).map(|folder| folder.child(path.file_name())),
            };
            let is_plain = |part: &str| {
                !["", ".", ".."].contains(&part) && !is_version_control(&part.to_ascii_lowercase())
            };
            !path.contains('\\')
                && place.is_some_and(|place| place.split('/').chain(path.split('/')).all(is_plain))
        };
        is_inside(self.path()) && !matches!(self, Step::Move { to, .. } if !is_inside(to))
    }
}

pub fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// By its folder's listing, since where case is ignored a name seems to exist in every spelling.
pub fn is_listed(path: &Path) -> bool {
    let mut neighbours =
        path.parent().and_then(|folder| folder.read_dir().ok()).into_iter().flatten().flatten();
    neighbours.any(|entry| entry.path() == path)
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(test)]
    super::tests::fail_on_cue()?;

    match fs::rename(from, to) {
        // A folder of the workspace may be mounted from another disk, as in a container.
        Err(error) if error.kind() == ErrorKind::CrossesDevices => carry_over(from, to),
        renamed => renamed,
    }
}

fn carry_over(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = from.symlink_metadata()?;
    if metadata.is_symlink() {
        return Err(ErrorKind::CrossesDevices.into());
    }

    if metadata.is_dir() {
        fs::create_dir(to)?;
        from.read_dir()?.try_for_each(|entry| {
            entry.and_then(|entry| carry_over(&entry.path(), &to.join(entry.file_name())))
        })?;
        return fs::remove_dir(from);
    }

    atomic::replace(to, &fs::read(from)?, Access::Usual)?;
    fs::set_permissions(to, metadata.permissions())?;
    fs::remove_file(from)
}

/// For whoever may read it.
fn make_executable(real: &Path) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut permissions = fs::metadata(real)?.permissions();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        permissions.set_mode(permissions.mode() | (permissions.mode() & 0o444) >> 2);
    }
    fs::set_permissions(real, permissions)
}
