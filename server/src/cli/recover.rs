//! `skillsight recover`, and what the other commands say about a command that was killed.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Once;

use clap::Args;

use super::check::locate;
use super::{note, print, terminal};
use system::save::{self, Remedy};

#[derive(Args)]
pub struct Options {
    /// Put the files back as they were, except those that have changed since
    #[arg(long)]
    undo: bool,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let (root, _) = locate(&[])?;
    let remedy = if options.undo { Remedy::Undo } else { Remedy::Finish };

    let done = save::recover(&root, remedy, note_waiting)?;
    let page = done.map_or("Nothing is pending.".into(), |done| done.to_string());
    print(&terminal::harmless(&format!("{page}\n")))?;
    Ok(ExitCode::SUCCESS)
}

/// Half a change gives findings that are nobody's fault, so whoever reads the tree is told of it.
pub fn note_pending(root: &Path) {
    static TOLD: Once = Once::new();

    if let Some(notice) = save::notice(root, note_waiting) {
        TOLD.call_once(|| note(&format!("warning: {notice}")));
    }
}

pub fn note_waiting() {
    note("Waiting for another skillsight to finish changing this workspace.");
}
