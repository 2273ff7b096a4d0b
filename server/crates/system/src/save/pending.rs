//! The changes that a killed command left half made: what they are, and how they are finished or undone.

use std::fmt;
use std::path::Path;
use std::time::SystemTime;

use super::folder::PendingFolder;
use super::journal::{Journal, Step, digest, is_listed, is_there};
use super::lock::Lock;
use super::{Cause, Failure, PENDING_FOLDER, WriteError};
use crate::read_bytes;
use analysis::workspace::{Mode, Workspace};
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted};

/// How many changes a message names.
const MAX_NAMED: usize = 3;

pub struct Pending {
    journal: Journal,
    /// When the journal was written, which was after every draft.
    since: SystemTime,
}

/// What was done about the changes of a killed command.
#[derive(Debug, PartialEq, Eq)]
pub enum Recovery {
    Finished,
    /// It had changed nothing yet.
    Dropped,
    /// But for these paths, which have changed since.
    Undone(Vec<WorkspacePathBuf>),
}

/// Whether a writer is putting its changes in place, or was killed at it.
pub fn is_pending(root: &Path) -> bool {
    PendingFolder::of(root).has_journal()
}

/// What is pending, and how to finish or undo it. It first waits for a writer that is at work, and writes nothing.
pub fn notice(root: &Path, on_wait: impl FnOnce()) -> Option<String> {
    let _lock = is_pending(root).then(|| Lock::take(root, on_wait))?;
    describe(root)
}

/// [`notice`], or `None` at once if a writer is at work.
pub fn notice_now(root: &Path) -> Option<String> {
    let _lock = is_pending(root).then(|| Lock::try_take(root))??;
    describe(root)
}

fn describe(root: &Path) -> Option<String> {
    let pending = match Pending::open(root) {
        Ok(pending) => pending?,
        Err(error) => return Some(format!("{error}.")),
    };

    let when = if pending.has_begun() { "partway through" } else { "before it made" };
    let advice = match pending.require_untouched() {
        Ok(()) => {
            "Run `skillsight recover` to finish them, or `skillsight recover --undo` to undo them.".into()
        }
        Err((file, cause)) => format!(
            "They cannot be finished, because of {file}: {cause}. Run `skillsight recover --undo` to undo them."
        ),
    };
    Some(format!("A skillsight command was killed {when} these pending changes: {pending}. {advice}"))
}

impl Pending {
    /// The caller holds the lock, so whoever wrote the journal is gone.
    pub(super) fn open(root: &Path) -> Result<Option<Pending>, WriteError> {
        if !is_pending(root) {
            return Ok(None);
        }

        let journal = Journal::read(root).ok_or(WriteError::UnknownJournal)?;
        let since = journal.folder.journal().metadata().and_then(|found| found.modified());
        Ok(Some(Pending { journal, since: since.map_err(|_| WriteError::UnknownJournal)? }))
    }

    /// For a command that came to do something else. A tree that is whole stays as its author now knows it.
    pub(super) fn settle(self) -> Result<Recovery, WriteError> {
        if self.has_begun() {
            return self.finish();
        }

        self.journal.folder.clear();
        Ok(Recovery::Dropped)
    }

    pub(super) fn finish(self) -> Result<Recovery, WriteError> {
        let journal = &self.journal;
        let finished = self.require_untouched().and_then(|()| {
            let mut left = journal.steps.iter().filter(|step| !journal.is_done(step));
            left.try_for_each(|step| journal.take(step).map_err(|cause| (step.path().to_string(), cause)))
        });
        finished.map_err(|(file, cause)| WriteError::Unfinished(file, cause))?;

        journal.folder.clear();
        Ok(Recovery::Finished)
    }

    pub(super) fn undo(self) -> Result<Recovery, WriteError> {
        let mut kept = Vec::new();
        for step in self.journal.steps.iter().rev().filter(|step| self.shows(step)) {
            if !self.can_undo(step) {
                kept.push(self.place_of(step));
                continue;
            }

            let failed = |error: std::io::Error| WriteError::NotUndone(step.path().to_string(), error.into());
            self.journal.undo(step, None).map_err(failed)?;
        }

        self.journal.folder.clear();
        Ok(Recovery::Undone(kept))
    }

    fn has_begun(&self) -> bool {
        // A move can seem done where the author has removed its folder.
        let mut steps = self.journal.steps.iter();
        steps.any(|step| match step {
            Step::Move { .. } | Step::MakeExecutable { .. } => self.shows(step),
            _ => self.journal.is_done(step),
        })
    }

    /// Whether a step was taken, and has not been taken back by other means, such as `git restore`.
    fn shows(&self, step: &Step) -> bool {
        let (journal, real) = (&self.journal, self.journal.root.join(self.place_of(step)));

        match step {
            Step::Add { .. } => journal.is_done(step) && is_there(&real),
            Step::Replace { before, after, .. } => match self.digest_at(step) {
                Ok(found) => found != *before && (journal.is_done(step) || found == *after),
                Err(_) => journal.is_done(step),
            },
            Step::Move { to, .. } => is_listed(&journal.root.join(to)),
            Step::RemoveLink { .. } => journal.is_done(step) && !real.is_symlink(),
            Step::Remove { .. } => journal.is_done(step) && !is_there(&real),
            // The journal does not hold the old mode.
            Step::MakeExecutable { .. } => false,
        }
    }

    /// Whether that would lose nothing that was done since.
    fn can_undo(&self, step: &Step) -> bool {
        let real = self.journal.root.join(step.path());

        match step {
            Step::Add { .. } => is_there(&real) && !self.has_newer(&real),
            Step::Replace { after, .. } => read_bytes(&real).is_ok_and(|found| digest(&found) == *after),
            Step::Move { .. } | Step::RemoveLink { .. } | Step::Remove { .. } => {
                !is_listed(&real) && real.parent().is_some_and(Path::is_dir)
            }
            Step::MakeExecutable { .. } => false,
        }
    }

    /// Whether the tree is as the kill left it. Its author may have edited it since, or changed branches.
    fn require_untouched(&self) -> Result<(), Failure> {
        for step in &self.journal.steps {
            self.require_as_left(step).map_err(|cause| (step.path().to_string(), cause))?;
        }
        self.new_referrer().map_or(Ok(()), |file| Err((file.to_string(), Cause::NewReferrer)))
    }

    fn require_as_left(&self, step: &Step) -> Result<(), Cause> {
        let (journal, is_done) = (&self.journal, self.journal.is_done(step));
        let real = journal.root.join(self.place_of(step));

        let is_as_left = match step {
            Step::Add { .. } if is_done => is_there(&real),
            Step::Add { path, .. } => {
                let is_its_link = |other: &Step| {
                    matches!(other, Step::RemoveLink { .. })
                        && !journal.is_done(other)
                        && other.path() == &**path
                };
                !is_listed(&real) || journal.steps.iter().any(is_its_link)
            }
            Step::Replace { before, after, .. } => {
                self.digest_at(step)? == *if is_done { after } else { before }
            }
            Step::Move { to, .. } => is_listed(&journal.root.join(to)) == is_done,
            Step::RemoveLink { .. } => is_done || real.is_symlink(),
            Step::Remove { .. } if is_done => !is_there(&real),
            Step::Remove { .. } => !self.has_newer(&real),
            Step::MakeExecutable { .. } => true,
        };
        if is_as_left { Ok(()) } else { Err(Cause::Changed) }
    }

    /// A file that the plan did not know of, and that names something which has yet to move or go.
    fn new_referrer(&self) -> Option<WorkspacePathBuf> {
        let Journal { steps, root, .. } = &self.journal;
        let moving = steps
            .iter()
            .filter(|it| matches!(it, Step::Move { .. } | Step::Remove { .. }) && !self.journal.is_done(it));
        let names: Vec<&str> = moving.map(|step| step.path().file_name()).collect();
        if names.is_empty() {
            return None;
        }

        let workspace = Workspace::new(crate::disk(root.clone()), Mode::Once).scanned();
        let is_planned = |file: &WorkspacePath| steps.iter().any(|step| *self.place_of(step) == *file);
        let refers = |file: &WorkspacePath| {
            workspace.disk().text_inside(file).is_some_and(|text| names.iter().any(|it| text.contains(it)))
        };

        let mut files = workspace.index().files_within(WorkspacePath::ROOT);
        files.find(|file| self.has_newer(&root.join(file)) && !is_planned(file) && refers(file)).cloned()
    }

    /// Whether anything at a path, or below it, was written after the kill. An empty folder holds nothing.
    fn has_newer(&self, real: &Path) -> bool {
        let Ok(found) = real.symlink_metadata() else { return true };
        let is_newer = found.modified().ok().is_none_or(|time| time > self.since);
        if !found.is_dir() {
            return is_newer;
        }

        let Ok(mut entries) = real.read_dir() else { return true };
        entries.any(|entry| is_newer || entry.ok().is_none_or(|entry| self.has_newer(&entry.path())))
    }

    /// Where a step's path is now, after the moves that were made.
    fn place_of(&self, step: &Step) -> WorkspacePathBuf {
        let moved = self.journal.steps.iter().find_map(|other| match other {
            Step::Move { path: from, to } => {
                step.path().below(from).filter(|_| self.journal.is_done(other)).map(|rest| to.child(rest))
            }
            _ => None,
        });
        moved.unwrap_or_else(|| step.path().into())
    }

    fn digest_at(&self, step: &Step) -> Result<String, Cause> {
        Ok(digest(&read_bytes(&self.journal.root.join(self.place_of(step)))?))
    }
}

/// The moves and removals come first, since they tell most about the command.
impl fmt::Display for Pending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut steps: Vec<&Step> = self.journal.steps.iter().collect();
        steps.sort_by_key(|step| !matches!(step, Step::Move { .. } | Step::Remove { .. }));

        let named = steps.iter().take(MAX_NAMED).map(|step| match step {
            Step::Move { path, to } => format!("move {path} to {to}"),
            Step::Add { path, .. } => format!("add {path}"),
            Step::Replace { path, .. } => format!("edit {path}"),
            Step::RemoveLink { path, .. } => format!("remove the link {path}"),
            Step::Remove { path, .. } => format!("remove {path}"),
            Step::MakeExecutable { path } => format!("make {path} executable"),
        });
        let others = steps.len().saturating_sub(MAX_NAMED);
        let rest =
            (others > 0).then(|| format!("and {} in `{PENDING_FOLDER}`", counted(others, "other change")));
        out.write_str(&named.chain(rest).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Recovery {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Recovery::Finished => {
                write!(out, "Finished the changes of an earlier command, which was killed.")
            }
            Recovery::Dropped => {
                write!(out, "An earlier command was killed before it changed anything. Its plan was dropped.")
            }
            Recovery::Undone(kept) => {
                write!(out, "Undid the changes of an earlier command, which was killed.")?;
                kept.iter()
                    .try_for_each(|file| write!(out, "\n{file} has changed since, and was left as it is."))
            }
        }
    }
}
