//! Puts a better text in place of a skill's own, once the user agrees.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, ensure};

use super::description::{self, Round};
use super::folder::Run;
use super::is_failure;
use crate::calls::{self, Caller, Failure, User};
use analysis::index::FileId;
use analysis::workspace::Workspace;
use ide::fixes::bulk::Change;
use ide::fixes::copies;
use ide::fixes::edit::Operation;
use syntax::text::{WorkspacePath, WorkspacePathBuf};
use system::save::{WriteError, Writer};

pub type Changes = BTreeMap<WorkspacePathBuf, Change>;

pub struct Installer<'a> {
    /// Without this, the change is only shown.
    pub is_wanted: bool,
    /// Whether the user has said yes beforehand.
    pub is_agreed: bool,
    pub user: &'a dyn User,
    pub show: fn(&Changes) -> anyhow::Result<()>,
    pub writer: fn(&std::path::Path) -> Result<Writer, WriteError>,
}

impl Installer<'_> {
    /// Returns whether the run has a better text, which was not declined.
    pub fn export(&self, run: &Run) -> anyhow::Result<bool> {
        let (file, best) = (&run.state.skill, run.best()?);
        if best == run.source {
            self.user.tell("No edit was accepted, so there is nothing to export.");
            return Ok(false);
        }

        let changes = Changes::from([(file.clone(), Change::new(run.source.as_str().into(), best))]);
        (self.show)(&changes)?;
        if !self.is_wanted {
            return Ok(true);
        }

        let (now, _) = run.disk().read(file).map_err(|cause| anyhow!("cannot read `{file}`: {cause}"))?;
        if now == changes[file].after {
            self.user.tell(&format!("{file} holds the best text already."));
            return Ok(true);
        }
        ensure!(
            now == run.source,
            "`{file}` has changed since `init`; apply the diff yourself, or start a new run"
        );

        if !self.may_replace(file)? {
            return Ok(false);
        }

        (self.writer)(run.disk().root())?.save(&changes)?;
        self.user.tell(&format!("Replaced {file}."));
        Ok(true)
    }

    /// Searches for a better description. Returns whether one was found, and was not declined.
    pub fn description(
        &self,
        mut workspace: Workspace,
        id: FileId,
        settings: &description::Options,
        calls: &calls::Options,
        on_round: fn(&Round),
    ) -> anyhow::Result<bool> {
        let file = workspace.view().path(id).to_owned();
        let caller = Caller::new(&workspace, calls)?;
        let source = workspace.current_text(&file).with_context(|| format!("cannot read `{file}`"))?;
        let outcome = match description::search(&mut workspace, id, &caller, settings, on_round) {
            Err(error) if is_failure(&error, Failure::DryRun) => return Ok(true),
            outcome => outcome?,
        };
        if calls.is_dry_run {
            return Ok(true);
        }

        let [before, after] = outcome.right;
        self.user.tell(&format!(
            "Of {} held-out requests, {before} reached the skill, and now {after} do.",
            outcome.held_out
        ));
        if after > before {
            (self.show)(&[(file.clone(), Change::new(source.clone(), outcome.text.clone()))].into())?;
        }
        outcome.setback.map_or(Ok(()), Err)?;

        if after == before {
            self.user.tell("No description was kept.");
        } else if !self.is_wanted {
            // The replies stay stored, so that what is installed is what was read.
            self.user.tell("To accept this, run the same command with --install.");
            return Ok(true);
        } else if self.may_replace(&file)? {
            self.replace_in_copies(workspace, &file, &source, &outcome.text)?;
        } else {
            return Ok(false);
        }

        caller.finish();
        Ok(after > before)
    }

    /// The writer refuses a file that has changed meanwhile.
    fn replace_in_copies(
        &self,
        mut workspace: Workspace,
        file: &WorkspacePath,
        old: &str,
        new: &str,
    ) -> anyhow::Result<()> {
        workspace.set_buffer(&workspace.disk().resolve(file), Some(old.into()));
        workspace.update();

        let edits = copies::spread(&workspace, vec![Operation::rewrite(file, old, new)]);
        let edits = edits.with_context(|| format!("`{file}` cannot be written back"))?;
        (self.writer)(workspace.root())?.apply(&workspace, &[], &edits)?;

        self.user.tell(&format!("Replaced the description in {file}."));
        Ok(())
    }

    fn may_replace(&self, file: &WorkspacePath) -> anyhow::Result<bool> {
        let answer =
            if self.is_agreed { Some(true) } else { self.user.confirm(&format!("Replace {file}?"))? };
        answer.with_context(|| format!("`{file}` was left as it is: pass --yes to replace it"))
    }
}
