//! `skillsight optimize`.

mod description;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand, value_parser};

use super::calls::{self, Terminal};
use super::check::{locate, open, writer};
use super::note;
use analysis::workspace::{Mode, Workspace};
use evidence::optimize::Optimizer;
use evidence::optimize::folder::{Run, Split};
use evidence::optimize::install::Installer;
use evidence::optimize::measure::Summary;
use evidence::optimize::steps::{self, Mark, Scored};
use syntax::text::excerpt;

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    /// Start a run folder for a skill; with no task files, it uses the skill's eval cases
    Init(Init),
    /// Score the best text so far, or another, on one split
    Run {
        #[command(flatten)]
        scoring: Scoring,
        #[arg(long, value_parser = super::one_of(Split::ALL.map(|split| (split.name(), split))), default_value = "train")]
        split: Split,
        /// A file to score in place of the best text
        #[arg(long, value_name = "FILE")]
        candidate: Option<PathBuf>,
    },
    /// Accept or reject a text of your own
    Gate {
        #[command(flatten)]
        scoring: Scoring,
        /// The whole edited skill
        #[arg(long, value_name = "FILE")]
        candidate: PathBuf,
    },
    /// Let a model propose edits, and gate each
    Auto {
        #[command(flatten)]
        scoring: Scoring,
        /// The most edits to try
        #[arg(long, default_value_t = 8)]
        rounds: usize,
    },
    /// Give your own score to the answer of a manual task
    RecordScore {
        /// The run's name or folder
        run: String,
        /// The task's id
        task: String,
        /// From 0 to 1
        score: f64,
        /// The file that gave the answer, if it was not the best text
        #[arg(long, value_name = "FILE")]
        candidate: Option<PathBuf>,
    },
    /// Let a model rewrite a skill's description, so that its requests reach it
    Description(description::Options),
    /// Show how the best text differs from the original
    Export {
        /// The run's name or folder
        run: String,
        /// Replace the original
        #[arg(long)]
        install: bool,
        /// Do not ask first
        #[arg(long, requires = "install")]
        yes: bool,
    },
}

#[derive(Args)]
struct Init {
    /// A skill, by name or path
    skill: String,
    /// The run's name; by default, the skill's
    #[arg(long)]
    name: Option<String>,
    /// Tasks that the proposer learns from
    #[arg(long, value_name = "FILE")]
    train: Option<PathBuf>,
    /// Tasks that decide whether an edit is kept
    #[arg(long, value_name = "FILE")]
    val: Option<PathBuf>,
    /// Tasks for the report alone
    #[arg(long, value_name = "FILE")]
    holdout: Option<PathBuf>,
}

#[derive(Args)]
struct Scoring {
    /// The run's name or folder
    run: String,
    /// How often each task runs; more than once gives a spread
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    repeats: u8,
    #[command(flatten)]
    calls: calls::Options,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let workspace = open(locate(&[])?.0, Mode::Live)?;
    let succeeded = match &options.step {
        Step::Init(Init { skill, name, train, val, holdout }) => {
            let id = super::skills::choose_one(&workspace, skill)?;
            let run = steps::init(&workspace, id, name.as_deref(), [train, val, holdout], &Terminal)?;
            say(&format!("Created {}", run.folder)).map(|()| true)
        }
        Step::Export { run, install, yes } => {
            installer(*install, *yes).export(&steps::find(&workspace, run)?)
        }
        Step::Description(options) => description::run(workspace, options),
        Step::RecordScore { run, task, score, candidate } => {
            steps::record_score(&workspace, run, candidate.as_deref(), task, *score)?;
            say(&format!("Recorded {score} for {}.", excerpt(task))).map(|()| true)
        }
        Step::Run { scoring, split, candidate } => scoring.with(workspace, |optimizer| {
            print_scores(*split, &optimizer.score(*split, candidate.as_deref())?).map(|()| true)
        }),
        Step::Gate { scoring, candidate } => scoring.with(workspace, |optimizer| {
            let attempt = optimizer.gate_file(candidate)?;
            say(&attempt.verdict()).map(|()| attempt.is_accepted())
        }),
        Step::Auto { scoring, rounds } => scoring.with(workspace, |optimizer| {
            optimizer
                .auto(*rounds, |attempt| note(&format!("{}\n  {}", attempt.summary, attempt.verdict())))?;
            print_outcome(&optimizer.run).map(|()| optimizer.run.state.best.is_some())
        }),
    };
    Ok(ExitCode::from(u8::from(!succeeded?)))
}

impl Scoring {
    fn with(
        &self,
        workspace: Workspace,
        step: impl FnOnce(&mut Optimizer) -> anyhow::Result<bool>,
    ) -> anyhow::Result<bool> {
        let succeeded =
            steps::with_calls(workspace, &self.run, self.repeats.into(), &self.calls.to_calls(), step)?;
        Ok(succeeded.unwrap_or(true))
    }
}

fn installer(is_wanted: bool, is_agreed: bool) -> Installer<'static> {
    Installer {
        is_wanted,
        is_agreed,
        user: &Terminal,
        writer,
        show: |changes| super::print(&super::fix::diff(changes)),
    }
}

fn say(line: &str) -> anyhow::Result<()> {
    super::print(&super::terminal::harmless(&format!("{line}\n")))
}

fn print_scores(split: Split, scored: &Scored) -> anyhow::Result<()> {
    for (id, mark) in &scored.tasks {
        match mark {
            Mark::Score(score) => say(&format!("{score:>6.3}  {}", excerpt(id)))?,
            Mark::Awaited(answer) => {
                say(&format!("manual  {}", excerpt(id)))?;
                note(&format!("Read {answer}, then use `optimize record-score`."));
            }
        }
    }

    let summary = scored.summary.map_or("no scores yet".into(), |summary| summary.to_string());
    say(&format!("{}: {summary}", split.name()))
}

fn print_outcome(Run { state, folder, .. }: &Run) -> anyhow::Result<()> {
    for (split, &pair) in &state.scores {
        say(&format!("{}: {}", split.name(), Summary::change(pair)))?;
    }
    say(&format!("Stopped because {}. See {folder}/report.md", state.stopped.as_deref().unwrap_or_default()))
}
