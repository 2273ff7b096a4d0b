//! The renames that put a staged plan in place. Each can tell from the disk whether it has been done, so a
//! later command can take up a journal wherever a kill left it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::PendingFolder;
use super::{Cause, PENDING_FOLDER, WriteError};
use crate::atomic::{self, Access};
use crate::read_bytes;

use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// Version 2 added the step `remove`.
const VERSION: u32 = 2;

pub struct Journal {
    pub steps: Vec<Step>,
    pub folder: PendingFolder,
    pub root: PathBuf,
    /// The next draft's number, or 0 until the folder is made.
    drafts: usize,
}

#[derive(Serialize, Deserialize)]
struct Saved<Steps> {
    version: u32,
    /// Tells a journal that was written here from one that came with a clone or a copy.
    birthmark: String,
    steps: Steps,
}

/// `draft` numbers a file or folder that waits beside the journal.
#[derive(Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Step {
    Add {
        path: WorkspacePathBuf,
        draft: usize,
    },
    /// With the digests of the bytes that may be replaced, and of the new ones.
    Replace {
        path: WorkspacePathBuf,
        draft: usize,
        before: String,
        after: String,
    },
    Move {
        path: WorkspacePathBuf,
        to: WorkspacePathBuf,
    },
    RemoveLink {
        path: WorkspacePathBuf,
        draft: usize,
    },
    /// What it takes away waits as the draft's backup, until the whole plan is in place.
    Remove {
        path: WorkspacePathBuf,
        draft: usize,
    },
    MakeExecutable {
        path: WorkspacePathBuf,
    },
}

impl Journal {
    pub fn new(root: &Path) -> Journal {
        Journal { steps: Vec::new(), folder: PendingFolder::of(root), root: root.into(), drafts: 0 }
    }

    /// `None` unless it was written in this place, in a version that we know.
    pub fn read(root: &Path) -> Option<Journal> {
        let journal = Journal::new(root);
        let saved: Saved<_> = serde_json::from_slice(&read_bytes(&journal.folder.journal()).ok()?).ok()?;

        let is_ours =
            (1..=VERSION).contains(&saved.version) && saved.birthmark == journal.folder.birthmark().ok()?;
        is_ours.then_some(Journal { steps: saved.steps, ..journal })
    }

    pub fn next_draft(&mut self) -> io::Result<usize> {
        self.make_folder()?;
        self.drafts += 1;
        Ok(self.drafts - 1)
    }

    /// Only when it is first needed, so that an empty plan writes nothing.
    fn make_folder(&mut self) -> io::Result<()> {
        if self.drafts == 0 {
            self.folder.make()?;
            self.drafts = 1;
        }
        Ok(())
    }

    pub fn draft(&self, number: usize) -> PathBuf {
        self.folder.draft(number)
    }

    pub fn backup(&self, number: usize) -> PathBuf {
        self.folder.backup(number)
    }

    pub fn commit(&mut self) -> Result<(), WriteError> {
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

    fn save(&mut self) -> io::Result<()> {
        self.make_folder()?;
        let saved = Saved { version: VERSION, birthmark: self.folder.birthmark()?, steps: &self.steps };
        atomic::replace(&self.folder.journal(), &serde_json::to_vec_pretty(&saved)?, Access::Usual)
    }

    pub fn is_done(&self, step: &Step) -> bool {
        match step {
            Step::Add { draft, .. } | Step::Replace { draft, .. } => !is_there(&self.draft(*draft)),
            Step::Move { path, .. } => !is_listed(&self.root.join(path)),
            Step::RemoveLink { draft, .. } | Step::Remove { draft, .. } => is_there(&self.backup(*draft)),
            Step::MakeExecutable { path } => !is_there(&self.root.join(path)),
        }
    }

    pub fn take(&self, step: &Step) -> Result<(), Cause> {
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
            Step::RemoveLink { draft, .. } | Step::Remove { draft, .. } => {
                rename(&real, &self.backup(*draft))?
            }
            Step::MakeExecutable { .. } => make_executable(&real)?,
        }

        tracing::info!(file = ?real, "changed");
        Ok(())
    }

    /// Each draft goes back, so that the journal stays true if this is cut short too.
    pub fn undo(&self, step: &Step, mode: Option<fs::Permissions>) -> io::Result<()> {
        let real = self.root.join(step.path());

        match step {
            Step::Add { draft, .. } => rename(&real, &self.draft(*draft)),
            Step::Replace { draft, .. } => {
                // A full disk may refuse this, and putting the old text back matters more.
                _ = fs::hard_link(&real, self.draft(*draft));
                rename(&self.backup(*draft), &real)
            }
            Step::Move { to, .. } => rename(&self.root.join(to), &real),
            Step::RemoveLink { draft, .. } | Step::Remove { draft, .. } => {
                rename(&self.backup(*draft), &real)
            }
            Step::MakeExecutable { .. } => mode.map_or(Ok(()), |mode| fs::set_permissions(real, mode)),
        }
    }
}

impl Step {
    pub fn path(&self) -> &WorkspacePath {
        let (Step::Add { path, .. }
        | Step::Replace { path, .. }
        | Step::Move { path, .. }
        | Step::RemoveLink { path, .. }
        | Step::Remove { path, .. }
        | Step::MakeExecutable { path }) = self;
        path
    }
}

pub fn digest(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

pub fn is_there(path: &Path) -> bool {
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

/// Nothing is taken away until all of it has been copied.
fn carry_over(from: &Path, to: &Path) -> io::Result<()> {
    copy(from, to)?;
    if from.is_dir() { fs::remove_dir_all(from) } else { fs::remove_file(from) }
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = from.symlink_metadata()?;
    if metadata.is_symlink() {
        return Err(ErrorKind::CrossesDevices.into());
    }

    if metadata.is_dir() {
        fs::create_dir(to)?;
        return from
            .read_dir()?
            .try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))));
    }

    atomic::replace(to, &fs::read(from)?, Access::Usual)?;
    fs::set_permissions(to, metadata.permissions())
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
