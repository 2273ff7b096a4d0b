//! Why a request was not carried out. The editor shows the message.

use analysis::disk::ReadError;
use analysis::settings::{self, SettingsError};
use ide::fixes::new_skill::NewSkillError;
use ide::fixes::rename::RenameError;
use system::save::WriteError;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// The request does not fit the workspace as it is.
    #[error("{0}")]
    Because(&'static str),
    #[error("That is not a skill")]
    NotASkill,
    #[error("Unknown command {0}")]
    UnknownCommand(String),
    #[error("\"{0}\" no longer applies: the files have changed")]
    Outdated(String),
    #[error("Cannot do that: {0}")]
    Disabled(String),
    #[error("{0} is open already; close it first")]
    AlreadyOpen(String),
    #[error("{0} has unsaved changes; save it first")]
    Unsaved(String),

    #[error("{}: {}", settings::FILE, .0)]
    Settings(SettingsError),
    #[error("Cannot rename: {0}")]
    Rename(#[from] RenameError),
    #[error("Cannot remove it: {0:#}")]
    Remove(anyhow::Error),
    #[error(transparent)]
    NewSkill(#[from] NewSkillError),
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    NotWritten(#[from] WriteError),
    #[error("{0:#}")]
    Ledger(anyhow::Error),
}
