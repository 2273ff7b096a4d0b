//! Which findings were already committed, and so are not the agent's doing. Git's log of `HEAD` tells a commit that
//! a command has made from one that it has only moved to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::command::Command;
use super::news::serious;
use analysis::disk::Disk;
use analysis::field_notes::FieldNotes;
use analysis::workspace::known::Known;
use analysis::workspace::{Mode, Workspace};
use system::git::{self, Revision, Step};

/// Two steps can be alike, so a place in the log is known by several.
const STEPS_IN_A_MARK: usize = 4;
/// Each costs a check.
const MAX_SOURCES: usize = 3;

pub struct Committed<'a> {
    root: &'a Path,
    command: Option<&'a Command>,
    /// The newest first.
    steps: Vec<Step>,
    /// For each step, whether it is a commit that the command made.
    is_own: Vec<bool>,
    /// How many of the steps came after the last check, if that is known.
    unseen: Option<usize>,
}

impl<'a> Committed<'a> {
    /// `mark` is what [`Committed::mark`] gave at the last check.
    pub fn since(root: &'a Path, mark: Option<&str>, command: Option<&'a Command>) -> Committed<'a> {
        let steps = git::steps(root);
        let unseen = mark.and_then(|mark| (0..=steps.len()).find(|&at| mark_of(&steps[at..]) == mark));

        let mut asked = command.map_or(0, Command::commits);
        let is_own = |(at, step): (usize, &Step)| {
            let Some((command, subject)) = command.zip(step.subject()) else { return false };
            let is_own = unseen.is_none_or(|unseen| at < unseen)
                && at + 1 < steps.len()
                && (command.surely_ran_at(step.time) || (asked > 0 && command.asks_for(subject, step.time)));

            asked = asked.saturating_sub(1);
            is_own
        };

        let is_own = steps.iter().enumerate().map(is_own).collect();
        Committed { root, command, steps, is_own, unseen }
    }

    pub fn mark(&self) -> String {
        mark_of(&self.steps)
    }

    /// The last commit, but for those that the command has put on top of it.
    pub fn base(&self) -> &str {
        self.steps.get(self.own_on_top()).map_or("HEAD", |step| &step.commit)
    }

    /// Whether files may have come from a commit since the last check.
    pub fn has_arrived(&self) -> bool {
        let is_arrival = |step: &Step| step.subject().is_none();
        self.steps.is_empty()
            || self.command.is_some_and(Command::restores)
            || self.unseen.is_none_or(|unseen| self.steps[..unseen].iter().any(is_arrival))
    }

    /// All that was committed before the command, given what the base has.
    pub fn known(&self, at_base: Known, checker: &Checker, has_news: impl Fn(&Known) -> bool) -> Known {
        let sources = if has_news(&at_base) { self.sources() } else { Vec::new() };
        let known = sources.iter().filter_map(|commit| checker.known_at(commit)).fold(at_base, Known::with);
        known.without(&self.own(checker))
    }

    /// The commits beside the base whose files may be in the work tree.
    fn sources(&self) -> Vec<String> {
        // A reset can leave the files as they were.
        let top = self.own_on_top();
        let left = self.steps.get(top + 1).filter(|_| {
            self.steps[top].is_reset() && self.command.is_some_and(|command| command.mentions("reset"))
        });

        let names = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"]
            .into_iter()
            .chain(self.command.into_iter().flat_map(Command::sources));
        let mut commits = git::commits_among(self.root, names);
        commits.extend(left.map(|step| step.commit.clone()));

        let is_own = |commit: &String| {
            self.steps.iter().zip(&self.is_own).any(|(step, is_own)| *is_own && step.commit == *commit)
        };
        commits.retain(|commit| commit != self.base() && !is_own(commit));
        commits.dedup();
        commits.truncate(MAX_SOURCES);
        commits
    }

    /// What the command committed before it moved on, as in `git commit && git pull --rebase`. The base may hold it.
    fn own(&self, checker: &Checker) -> Known {
        let Some(newest) = (self.own_on_top()..self.steps.len()).find(|&at| self.is_own[at]) else {
            return Known::default();
        };
        let before = newest + self.is_own[newest..].iter().take_while(|is_own| **is_own).count();

        let [after, before] = [newest, before].map(|at| checker.known_at(&self.steps[at].commit));
        after.zip(before).map(|(after, before)| after.without(&before)).unwrap_or_default()
    }

    fn own_on_top(&self) -> usize {
        self.is_own.iter().take_while(|is_own| **is_own).count()
    }
}

fn mark_of(steps: &[Step]) -> String {
    steps.iter().take(STEPS_IN_A_MARK).map(|step| format!("{step:?}\n")).collect()
}

/// Checks a root as it was at a commit.
pub struct Checker<'a> {
    pub root: &'a Path,
    /// The files that the agent wrote, which git may ignore.
    pub written: Vec<PathBuf>,
    pub field_notes: fn(&Path) -> FieldNotes,
}

impl Checker<'_> {
    pub fn open(&self, commit: &str) -> Option<Arc<Revision>> {
        Revision::open(self.root, commit, &self.written).ok().map(Arc::new)
    }

    pub fn known_at(&self, commit: &str) -> Option<Known> {
        let revision = self.open(commit)?;
        let disk = Disk::new(revision.clone(), self.root.into());
        let workspace = Workspace::new(disk, Mode::Once).with_field_notes(self.field_notes).scanned();

        let known = Known::among(&workspace, &serious(workspace.findings()));
        revision.require_complete().is_ok().then_some(known)
    }
}
