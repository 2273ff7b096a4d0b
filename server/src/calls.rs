//! Calls to agents and models, for the commands that the user starts. The analysis never comes here.

mod agent;
mod approvals;
mod journal;
mod model;
mod staging;
pub mod template;

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::Args;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::cli::note;
use crate::settings::evals::Evals;
use crate::text::excerpt;
use crate::workspace::Workspace;
pub use agent::{Agent, Job, Rollout, Staged};
use journal::Journal;
pub use model::{Ask, Model};

#[derive(Args)]
#[group(id = "calls")]
#[command(next_help_heading = "Calls")]
pub struct Options {
    /// The agent to run
    #[arg(long, value_name = "PRESET", value_parser = agent::PRESETS.map(|preset| preset.name))]
    agent: Option<String>,
    /// Any other agent, with {prompt}, {skill_path}, {task_id} and {output_path}; no shell is involved
    #[arg(long, value_name = "TEMPLATE", conflicts_with = "agent")]
    agent_command: Option<String>,
    /// A model, as PROVIDER:NAME or PROVIDER:NAME@URL; its key is read from PROVIDER_API_KEY
    #[arg(long, value_name = "MODEL")]
    model: Vec<String>,
    /// Approve, for this run, the commands and hosts that workspace files name
    #[arg(long)]
    approve: bool,
    /// The time limit of one call
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..=86_400))]
    pub timeout: u64,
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

/// Why a call has no answer. None of these is ever a score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    DryRun,
    Budget,
    Interrupted,
    Error(String),
}

pub struct Caller {
    root: PathBuf,
    /// What the flags name, which needs no approval, and what the settings do.
    given: Evals,
    configured: Evals,
    is_approved: bool,
    is_dry_run: bool,
    timeout: Duration,
    max_calls: usize,
    calls: AtomicUsize,
    pool: rayon::ThreadPool,
    journal: Journal,
    pause: model::Pause,
}

impl Caller {
    pub fn new(workspace: &Workspace, options: &Options) -> anyhow::Result<Caller> {
        Ok(Caller {
            root: workspace.root().to_owned(),
            given: Evals {
                agent: options.agent.clone().or(options.agent_command.clone()),
                models: options.model.clone(),
            },
            configured: workspace.index().settings.evals.clone(),
            is_approved: options.approve,
            is_dry_run: options.dry_run,
            timeout: Duration::from_secs(options.timeout),
            max_calls: options.max_calls,
            calls: AtomicUsize::new(0),
            // One at a time, a dry run lists its calls in order.
            pool: rayon::ThreadPoolBuilder::new()
                .num_threads(if options.dry_run { 1 } else { options.jobs.into() })
                .build()?,
            journal: Journal::open(workspace.root(), options.fresh),
            pause: model::Pause::default(),
        })
    }

    pub fn agent(&self) -> anyhow::Result<Agent> {
        let named = self.given.agent.as_ref().or(self.configured.agent.as_ref());
        let agent = Agent::parse(named.context(
            "name an agent with --agent or --agent-command, or under [evals] in skillsight.toml",
        )?)?;
        if self.given.agent.is_none() {
            self.approve("skillsight.toml wants to run", agent.template())?;
        }
        Ok(agent)
    }

    pub fn models(&self) -> anyhow::Result<Vec<Model>> {
        let is_given = !self.given.models.is_empty();
        let named = if is_given { &self.given.models } else { &self.configured.models };
        ensure!(
            !named.is_empty(),
            "name a model with --model PROVIDER:NAME, or under [evals] in skillsight.toml"
        );
        let ready = |spec: &String| {
            let model = Model::parse(spec)?;
            if !is_given {
                self.approve("skillsight.toml wants to send", &model.exposure())?;
            }
            if !self.is_dry_run {
                model.require_key()?;
            }
            Ok(model)
        };
        named.iter().map(ready).collect()
    }

    /// `what` says who wants what, and `text` is what the approval is bound to.
    pub fn approve(&self, what: &str, text: &str) -> anyhow::Result<()> {
        if self.is_approved || self.is_dry_run { Ok(()) } else { approvals::require(&self.root, what, text) }
    }

    pub fn ask(&self, model: &Model, ask: &Ask) -> Result<String, Failure> {
        let shown = format!(
            "{model} at {}: {} (~{} tokens)",
            model.host,
            ask.label,
            (ask.system.len() + ask.user.len()).div_ceil(4)
        );
        let request = format!("{model} {} {} {:?} {:?}", model.exposure(), ask.repeat, ask.system, ask.user);
        self.call(&request, &shown, || model.ask(ask, self.timeout, &self.pause))
    }

    pub fn run(&self, agent: &Agent, job: &Job) -> Result<Rollout, Failure> {
        let skill = job.skill.as_ref().map_or("no skill", |skill| skill.name);
        let shown =
            format!("{}: {}, with {skill}: {}", agent.template(), excerpt(job.task_id), excerpt(job.prompt));
        let request = format!(
            "{} {:?} {} {:?} {}",
            agent.template(),
            job.task_id,
            job.repeat,
            job.prompt,
            staging::digest(job)
        );
        self.call(&request, &shown, || agent.run(job, self.timeout))
    }

    pub fn each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        self.pool.install(|| items.par_iter().with_max_len(1).map(work).collect())
    }

    /// Forgets this run's answers, so that the next one asks again.
    pub fn finish(&self) {
        if !self.is_dry_run
            && let Err(error) = self.journal.forget_used()
        {
            note(&format!("warning: {error:#}"));
        }
    }

    fn call<T: Serialize + DeserializeOwned>(
        &self,
        request: &str,
        shown: &str,
        call: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if self.is_dry_run {
            note(&format!("[{}] would call {shown}", self.calls.fetch_add(1, SeqCst) + 1));
            return Err(Failure::DryRun);
        }
        if let Some(answer) = self.journal.recall(request) {
            note(&format!("[resumed] {shown}"));
            return Ok(answer);
        }
        if crate::process::was_interrupted() {
            return Err(Failure::Interrupted);
        }
        let number = self.calls.fetch_add(1, SeqCst) + 1;
        if number > self.max_calls {
            return Err(Failure::Budget);
        }
        note(&format!("[{number}] {shown}"));
        let answer = call()?;
        if let Err(error) = self.journal.record(request, &answer) {
            note(&format!("warning: this run cannot be resumed: {error:#}"));
        }
        Ok(answer)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Failure::DryRun => "this is a dry run",
            Failure::Budget => "the budget of calls is used up; run again to go on, or raise --max-calls",
            Failure::Interrupted => "interrupted; run again to go on",
            Failure::Error(cause) => cause,
        })
    }
}

impl std::error::Error for Failure {}

/// The first object in a reply, which may be fenced or follow some talk. A piece of a cut-off one does not count.
pub fn json_in(reply: &str) -> Option<Value> {
    let answer = reply.rsplit("</think>").next().unwrap_or(reply);
    let start = crate::text::pattern!(r#"\{\s*""#).find(answer)?.start();
    serde_json::Deserializer::from_str(&answer[start..]).into_iter().next()?.ok()
}
