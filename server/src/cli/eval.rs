//! `skillsight eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::Format;
use super::calls;
use super::check::open;
use super::terminal::harmless;
use analysis::hosts;
use analysis::workspace::Mode;
use evidence::eval::{self, Status, behaviour, routing};

#[derive(Args)]
pub struct Options {
    /// Names or paths of skills; all if none is given
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
    /// Judge this recorded run of one skill, with no agent; rubrics need --model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["routing", "without_skill"])]
    transcript: Option<PathBuf>,
    /// Run the cases or tasks in this file, in place of the skill's own
    #[arg(long, value_name = "FILE", conflicts_with = "routing")]
    cases: Option<PathBuf>,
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
    #[arg(long, requires = "routing", value_parser = PossibleValuesParser::new(hosts::agents().map(|host| host.id)))]
    host: Option<String>,
    /// How often to ask about each fixture
    #[arg(long, value_name = "N", requires = "routing", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    repeats: u16,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    calls: calls::Options,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let workspace = open(super::test::root(&options.skills)?, Mode::Once)?;
    let skills = super::skills::choose(&workspace, &options.skills)?;
    let evaluate = if options.routing { routing::run } else { behaviour::run };
    let report = evaluate(&workspace, &skills, &options.to_eval())?;
    if options.calls.dry_run() && options.transcript.is_none() {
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

impl Options {
    fn to_eval(&self) -> eval::Options {
        eval::Options {
            are_skills_named: !self.skills.is_empty(),
            transcript: self.transcript.clone(),
            cases: self.cases.clone(),
            case: self.case,
            without_skill: self.without_skill,
            host: self.host.clone(),
            repeats: self.repeats,
            calls: self.calls.to_calls(),
        }
    }
}
