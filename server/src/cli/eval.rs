//! `skillsight eval`.

mod assertions;
mod behaviour;
mod listing;
mod routing;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;
use serde::Serialize;
use serde_json::Value;

use super::Format;
use super::check::open;
use super::terminal::harmless;
use crate::disk::root;
use crate::text::lines::lines;
use crate::workspace::{Mode, Workspace};
use crate::{calls, hosts};

#[derive(Args)]
pub struct Options {
    /// Names or paths of skills; all if none is given
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
    /// Judge this recorded run of one skill, with no agent or model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["routing", "without_skill"])]
    transcript: Option<PathBuf>,
    /// Only each skill's Nth behaviour case, from 1
    #[arg(long, value_name = "N", conflicts_with = "routing")]
    case: Option<NonZeroUsize>,
    /// Also run each case without the skill, for comparison
    #[arg(long, conflicts_with = "routing")]
    without_skill: bool,
    /// Ask a model to pick a skill for each routing fixture
    #[arg(long)]
    routing: bool,
    /// Whose listing the model sees [default: the first in the settings, or claude-code]
    #[arg(long, requires = "routing", value_parser = PossibleValuesParser::new(hosts::IDS))]
    host: Option<String>,
    /// How often to ask about each fixture
    #[arg(long, value_name = "N", requires = "routing", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    calls: calls::Options,
}

/// In the order in which they decide the whole.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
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

struct Report {
    status: Status,
    text: String,
    json: Value,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let workspace = open(super::test::root(&options.skills)?, Mode::Once)?;
    let skills = super::skills::choose(&workspace, &options.skills)?;
    let evaluate = if options.routing { routing::run } else { behaviour::run };
    let report = evaluate(&workspace, &skills, options)?;
    if options.calls.dry_run && options.transcript.is_none() {
        return Ok(ExitCode::SUCCESS);
    }
    super::print(&match options.format {
        Format::Text => harmless(&report.text),
        Format::Json => format!("{:#}\n", report.json),
    })?;
    Ok(ExitCode::from(match report.status {
        Status::Passed => 0,
        Status::Failed => 1,
        _ => 2,
    }))
}

/// What is read here goes to a model, so no link may lead it out of the root.
fn inside(workspace: &Workspace, file: &str) -> anyhow::Result<PathBuf> {
    let real = root::resolve(&workspace.root().join(file));
    ensure!(real.starts_with(workspace.root()), "`{file}` is outside the workspace");
    Ok(real)
}

fn read(workspace: &Workspace, file: &str) -> anyhow::Result<Arc<str>> {
    inside(workspace, file)?;
    workspace.current_text(file).map_err(|cause| anyhow!("cannot read `{file}`: {cause}"))
}

fn line_of(text: &str, offset: usize) -> usize {
    lines(text).take_while(|line| crate::text::Span::of(line, text).start() <= offset).count().max(1)
}

/// Such as "2 passed, 1 failed".
fn tally(statuses: impl Iterator<Item = Status>) -> String {
    let mut all: Vec<Status> = statuses.collect();
    all.sort();
    let counts = all.chunk_by(|a, b| a == b).map(|same| format!("{} {}", same.len(), same[0].name()));
    counts.collect::<Vec<_>>().join(", ")
}
