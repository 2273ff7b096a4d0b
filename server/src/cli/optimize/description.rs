//! `skillsight optimize description`.

use clap::{Args, value_parser};

use super::installer;
use crate::cli::{calls, note, one_of, skills};
use analysis::workspace::Workspace;
use evidence::optimize::description::{self, Round, Scoring};

const SCORINGS: [(&str, Scoring); 3] =
    [("ranker", Scoring::Ranker), ("model", Scoring::Model), ("agent", Scoring::Agent)];

#[derive(Args)]
pub struct Options {
    /// A skill, by name or path
    skill: String,
    /// Who says where a request goes [default: the agent if you name one, else the local ranker]
    #[arg(long, value_parser = one_of(SCORINGS))]
    score: Option<Scoring>,
    /// The most descriptions to try
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u8).range(1..))]
    rounds: u8,
    /// How often a model or an agent is asked about each request
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    repeats: u8,
    /// Replace the description, after asking
    #[arg(long)]
    install: bool,
    /// Do not ask first
    #[arg(long, requires = "install")]
    yes: bool,
    #[command(flatten)]
    calls: calls::Options,
}

/// Returns whether a better description was found, and was not declined.
pub fn run(workspace: Workspace, options: &Options) -> anyhow::Result<bool> {
    let id = skills::choose_one(&workspace, &options.skill)?;

    let call_options = options.calls.to_calls();
    let usual = if call_options.given.agent.is_some() { Scoring::Agent } else { Scoring::Ranker };
    let (rounds, repeats) = (options.rounds.into(), options.repeats.into());
    let settings = description::Options { rounds, repeats, scoring: options.score.unwrap_or(usual) };

    installer(options.install, options.yes).description(workspace, id, &settings, &call_options, tell)
}

fn tell(round: &Round) {
    let verdict = if round.objections.is_empty() {
        "kept".into()
    } else {
        format!("rejected: {}", round.objections.join("; "))
    };
    note(&format!("{}\n  {verdict}", round.description));
}
