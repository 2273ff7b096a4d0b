//! Tests skills against a real agent or model: by behaviour cases, or by asking which skill it would pick.

mod assertions;
pub mod behaviour;
mod briefing;
mod graders;
pub(crate) mod listing;
pub(crate) mod picker;
pub mod rivals;
pub mod routing;
pub mod suggest;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use serde::Serialize;
use serde_json::Value;

use crate::calls;
use analysis::workspace::Workspace;
use syntax::text::WorkspacePath;
use syntax::text::lines::lines;

pub struct Options {
    /// Whether the user named the skills, and so expects each to have cases.
    pub are_skills_named: bool,
    /// A recorded run to judge, in place of a new one.
    pub transcript: Option<PathBuf>,
    /// Only each skill's nth behaviour case.
    pub case: Option<NonZeroUsize>,
    pub without_skill: bool,
    /// Whose listing a model picks from.
    pub host: Option<String>,
    pub repeats: u16,
    pub calls: calls::Options,
}

/// In the order in which they decide the whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Skipped,
    Passed,
    Inconclusive,
    Failed,
    Error,
}

impl Status {
    fn name(self) -> &'static str {
        match self {
            Status::Skipped => "skipped",
            Status::Passed => "passed",
            Status::Inconclusive => "inconclusive",
            Status::Failed => "failed",
            Status::Error => "error",
        }
    }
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

fn line_of(text: &str, offset: usize) -> usize {
    lines(text).take_while(|line| syntax::text::Span::of(line, text).start() <= offset).count().max(1)
}

/// Such as "2 passed, 1 failed".
fn tally(statuses: impl Iterator<Item = Status>) -> String {
    let mut all: Vec<Status> = statuses.collect();
    all.sort();
    let counts = all.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same.len(), same[0].name()));
    counts.collect::<Vec<_>>().join(", ")
}
