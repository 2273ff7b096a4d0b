//! The flags that the commands which call agents and models share, and the terminal that their calls report to.

use std::io::{self, IsTerminal, stdin};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::note;
use analysis::settings::evals::Evals;
use evidence::calls::{self, User};
use lifecycle::bundle::withheld::Exceptions;

#[derive(Args)]
#[group(id = "calls")]
#[command(next_help_heading = "Calls")]
pub struct Options {
    /// The agent to run
    #[arg(long, value_name = "PRESET", value_parser = calls::preset_names())]
    agent: Option<String>,
    /// Any other agent, with {prompt}, {skill_path}, {task_id} and {output_path}; no shell is involved
    #[arg(long, value_name = "TEMPLATE", conflicts_with = "agent")]
    agent_command: Option<String>,
    /// Use this path from the root, though git ignores it or it seems to hold a secret
    #[arg(long, value_name = "PATH")]
    include: Vec<String>,
    #[command(flatten)]
    pub models: ModelOptions,
}

/// For a command that calls no agent.
#[derive(Args)]
#[command(next_help_heading = "Calls")]
pub struct ModelOptions {
    /// A model, as PROVIDER:NAME or PROVIDER:NAME@URL; its key is read from PROVIDER_API_KEY
    #[arg(long, value_name = "MODEL")]
    pub model: Vec<String>,
    /// Approve, for this run, the commands and hosts that workspace files name, and an agent that cannot be confined
    #[arg(long)]
    approve: bool,
    /// The time limit of one call
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// How many calls run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    jobs: u8,
    /// Stop after this many calls
    #[arg(long, value_name = "N", default_value_t = 200)]
    max_calls: usize,
    /// Show the calls, and make none
    #[arg(long)]
    pub dry_run: bool,
    /// Do not reuse the answers of an interrupted run
    #[arg(long)]
    pub fresh: bool,
}

impl Options {
    pub fn to_calls(&self) -> calls::Options {
        let mut options = self.models.to_calls();
        options.given.agent = self.agent.clone().or(self.agent_command.clone());
        options.exceptions = Exceptions::including(&self.include);
        options
    }

    pub fn dry_run(&self) -> bool {
        self.models.dry_run
    }

    /// Whether the command line names an agent or a model.
    pub fn names_someone(&self) -> bool {
        self.agent.is_some() || self.agent_command.is_some() || !self.models.model.is_empty()
    }
}

impl ModelOptions {
    pub fn to_calls(&self) -> calls::Options {
        calls::Options {
            given: Evals { agent: None, models: self.model.clone() },
            is_approved: self.approve,
            timeout: Duration::from_secs(self.timeout),
            jobs: self.jobs.into(),
            max_calls: self.max_calls,
            is_dry_run: self.dry_run,
            run: this_run(),
            is_fresh: self.fresh,
            exceptions: Exceptions::default(),
            user: Arc::new(Terminal),
        }
    }
}

/// The words of this command, but for those that only say how far it goes, or what becomes of its result.
fn this_run() -> String {
    const SWITCHES: [&str; 4] = ["--approve", "--fresh", "--yes", "--install"];
    const WITH_VALUES: [&str; 4] = ["--max-calls", "--timeout", "--jobs", "--format"];

    let mut words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut kept = Vec::new();

    while let Some(word) = words.next() {
        let flag = word.split('=').next().unwrap_or_default();
        if WITH_VALUES.contains(&&*word) {
            words.next();
        } else if !WITH_VALUES.contains(&flag) && !SWITCHES.contains(&flag) {
            kept.push(word);
        }
    }
    kept.join("\0")
}

/// Whether a command stopped only because a dry run has no answers.
pub fn is_dry_run(error: &anyhow::Error) -> bool {
    error.downcast_ref() == Some(&calls::Failure::DryRun)
}

pub struct Terminal;

impl User for Terminal {
    fn tell(&self, progress: &str) {
        note(progress);
    }

    fn confirm(&self, question: &str) -> io::Result<Option<bool>> {
        confirm(question)
    }
}

/// `None` where there is no terminal to ask in.
pub fn confirm(question: &str) -> io::Result<Option<bool>> {
    if !stdin().is_terminal() {
        return Ok(None);
    }

    note(&format!("{question} [y/N]"));
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    Ok(Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")))
}
