//! Tests skills against a real agent or model: by behaviour cases, or by asking which skill it would pick.

pub(crate) mod assertions;
pub mod behaviour;
mod briefing;
pub(crate) mod listing;
pub(crate) mod picker;
pub mod rivals;
pub mod routing;
pub mod suggest;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use serde_json::Value;

use crate::calls;
use analysis::workspace::Workspace;
pub use lifecycle::test_run::results::evals::Status;
use syntax::text::WorkspacePath;

pub struct Options {
    /// Whether the user named the skills, and so expects each to have cases.
    pub are_skills_named: bool,
    /// A recorded run to judge, in place of a new one.
    pub transcript: Option<PathBuf>,
    /// A file of cases to run, in place of the skill's own.
    pub cases: Option<PathBuf>,
    /// Only each skill's nth behaviour case.
    pub case: Option<NonZeroUsize>,
    pub without_skill: bool,
    /// Whose listing a model picks from.
    pub host: Option<String>,
    pub repeats: u16,
    pub calls: calls::Options,
}

pub struct Report {
    pub status: Status,
    pub text: String,
    pub json: Value,
}

/// What is read here goes to a model, so no link may lead it out of the root.
fn inside(workspace: &Workspace, file: &WorkspacePath) -> anyhow::Result<PathBuf> {
    let real = workspace.disk().resolve(file);
    ensure!(real.starts_with(workspace.root()), "`{file}` is outside the workspace");
    Ok(real)
}

fn read(workspace: &Workspace, file: &WorkspacePath) -> anyhow::Result<Arc<str>> {
    inside(workspace, file)?;
    workspace.current_text(file).map_err(|cause| anyhow!("cannot read `{file}`: {cause}"))
}

/// Such as "2 passed, 1 failed".
fn tally(statuses: impl Iterator<Item = Status>) -> String {
    let mut all: Vec<Status> = statuses.collect();
    all.sort();
    let counts = all.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same.len(), same[0].name()));
    counts.collect::<Vec<_>>().join(", ")
}
