//! The renames that put a staged plan in place. Each can tell from the disk whether it has been done, so a
//! later command can take up a journal wherever a kill left it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Cause, Failure, PENDING_FOLDER, WriteError};
use crate::system::atomic::{self, Access};
use crate::system::read_bytes;

use analysis::disk::{Disk, EntryKind};
use syntax::text::{WorkspacePath, WorkspacePathBuf};

const FILE: &str = "journal.json";
const MARKED_FILE: &str = ".gitignore";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Journal {
    version: u32,
    /// Tells a journal that was written here from one that came with a clone or a copy.
    birthmark: String,
    pub steps: Vec<Step>,
    #[serde(skip)]
    folder: PathBuf,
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
    MakeExecutable {
        path: WorkspacePathBuf,
    },
}

impl Journal {
    pub fn new(root: &Path) -> Journal {
        Journal {
            version: VERSION,
            birthmark: String::new(),
            steps: Vec::new(),
            folder: root.join(PENDING_FOLDER),
            root: root.into(),
            drafts: 0,
        }
    }

    /// Makes the folder when it is first needed, so that an empty plan writes nothing.
    pub fn next_draft(&mut self) -> io::Result<usize> {
        if self.drafts == 0 {
            self.make_folder()?;
        }

        self.drafts += 1;
        Ok(self.drafts - 1)
    }

    fn make_folder(&mut self) -> io::Result<()> {
        match fs::create_dir(&self.folder) {
            // The skills may be writable where the root is not. No later command will find this folder.
            Err(error)
                if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) =>
            {
                self.folder = tempfile::tempdir()?.keep();
            }
            made => {
                made.map_err(|error| io::Error::other(format!("{PENDING_FOLDER} cannot be made: {error}")))?
            }
        }

        self.drafts = 1;
        fs::write(self.folder.join(MARKED_FILE), "*\n")?;
        self.birthmark = birthmark(&self.folder)?;
        Ok(())
    }

    pub fn draft(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number}.new"))
    }

    pub fn backup(&self, number: usize) -> PathBuf {
        self.folder.join(format!("{number}.old"))
    }

    pub fn commit(&self) -> Result<(), WriteError> {
        let refused = |(file, cause)| WriteError::Refused(file, cause);
        if self.steps.len() > 1 && self.drafts > 0 {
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
        _ = fs::remove_file(self.folder.join(FILE));
        _ = fs::remove_dir_all(&self.folder);
    }

    /// The caller holds the lock, so whoever left this folder is gone. Returns whether there were changes to finish.
    pub fn finish_abandoned(disk: &Disk) -> Result<bool, Failure> {
        let mut journal = Journal::new(disk.root());
        if disk.kind_at(WorkspacePath::new(PENDING_FOLDER)) != Some(EntryKind::Folder) {
            return Ok(false);
        }

        // With no journal, the writer had not yet touched the tree.
        let file = journal.folder.join(FILE);
        if file.exists() {
            let saved =
                read_bytes(&file).ok().and_then(|bytes| serde_json::from_slice::<Journal>(&bytes).ok());
            let is_ours = |saved: &Journal| {
                saved.version == VERSION
                    && birthmark(&journal.folder).is_ok_and(|mark| mark == saved.birthmark)
            };
            journal.steps = saved.filter(is_ours).ok_or((FILE.into(), Cause::UnknownJournal))?.steps;
        }

        let blame = |step: &Step, cause| (step.path().to_string(), cause);
        for step in &journal.steps {
            journal.require_untouched(step).map_err(|cause| blame(step, cause))?;
        }
        for step in journal.steps.iter().filter(|step| !journal.is_done(step)) {
            journal.take(step).map_err(|cause| blame(step, cause))?;
        }

        journal.discard();
        Ok(!journal.steps.is_empty())
    }

    /// Whether the tree is as the kill left it. Its author may have edited it since, or restored it with git.
    fn require_untouched(&self, step: &Step) -> Result<(), Cause> {
        let Step::Replace { path, before, after, .. } = step else { return Ok(()) };

        let moved = self.steps.iter().filter(|later| self.is_done(later)).find_map(|later| match later {
            Step::Move { path: from, to } => Some(to.child(path.below(from)?)),
            _ => None,
        });
        let found = digest(&read_bytes(&self.root.join(moved.as_ref().unwrap_or(path)))?);
        if found == *if self.is_done(step) { after } else { before } { Ok(()) } else { Err(Cause::Changed) }
    }

    fn save(&self) -> io::Result<()> {
        atomic::replace(&self.folder.join(FILE), &serde_json::to_vec_pretty(self)?, Access::Usual)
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
}

/// Neither git nor an archive can choose a file's number on the disk, and git cannot choose its time.
fn birthmark(folder: &Path) -> io::Result<String> {
    let metadata = fs::metadata(folder.join(MARKED_FILE))?;
    let time = metadata.modified()?.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_nanos();

    #[cfg(unix)]
    return Ok(format!("{time}-{}", std::os::unix::fs::MetadataExt::ino(&metadata)));
    #[cfg(not(unix))]
    Ok(time.to_string())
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
