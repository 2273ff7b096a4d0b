//! Calls to agents and models, for the commands that the user starts. The analysis never comes here.

mod agent;
mod approvals;
mod cause;
mod guard;
mod identity;
mod isolation;
mod journal;
mod model;
mod presets;
mod reply;
mod scene;
mod shape;
mod staging;
pub mod template;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use anyhow::{Context, ensure};

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use agent::{Agent, Job, Rollout, Staged};
use analysis::disk::Disk;
use analysis::settings::evals::Evals;
use analysis::workspace::Workspace;
use guard::Guard;
use journal::Journal;
use lifecycle::bundle::folder::{Escapes, Reader};
use lifecycle::bundle::withheld::Exceptions;
pub use model::{Ask, Model};
pub use presets::preset_names;
pub use shape::Shape;
use staging::Delivery;
use syntax::text::secrets::{hide_in, without_keys, without_passwords};
use syntax::text::{WorkspacePath, excerpt};

/// The person who started the command.
pub trait User: Send + Sync {
    /// Shows a line of progress, or a warning.
    fn tell(&self, progress: &str);

    /// Asks for a yes or a no; `None` if nobody is there to answer.
    fn confirm(&self, question: &str) -> std::io::Result<Option<bool>>;
}

#[derive(Clone)]
pub struct Options {
    /// What the user named, which needs no approval.
    pub given: Evals,
    /// Whether what the workspace's files name is approved for this run.
    pub is_approved: bool,
    pub timeout: Duration,
    pub jobs: usize,
    pub max_calls: usize,
    pub is_dry_run: bool,
    /// Equal for two commands if the second may resume the first.
    pub run: String,
    /// Whether to ignore the answers of an interrupted run.
    pub is_fresh: bool,
    pub exceptions: Exceptions,
    pub user: Arc<dyn User>,
}

/// Why a call has no answer. None of these is ever a score.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("this is a dry run")]
    DryRun,
    #[error("the budget of calls is used up; run again to go on, or raise --max-calls")]
    Budget,
    #[error("interrupted; run again to go on")]
    Interrupted,
    #[error("{0}")]
    Error(String),
}

pub struct Caller {
    disk: Disk,
    options: Options,
    /// What the settings name, which needs approval.
    configured: Evals,
    calls: AtomicUsize,
    pool: rayon::ThreadPool,
    journal: Journal,
    pause: model::Pause,
    context_warning: Once,
    told: Mutex<BTreeSet<String>>,
}

impl Caller {
    pub fn new(workspace: &Workspace, options: &Options) -> anyhow::Result<Caller> {
        Ok(Caller {
            disk: workspace.disk().reopened(),
            options: options.clone(),
            configured: workspace.index().settings.evals.clone(),

            calls: AtomicUsize::new(0),
            // One at a time, a dry run lists its calls in order.
            pool: rayon::ThreadPoolBuilder::new()
                .num_threads(if options.is_dry_run { 1 } else { options.jobs })
                .build()?,
            journal: Journal::open(workspace.root(), &options.run, options.is_fresh),
            pause: model::Pause::default(),
            context_warning: Once::new(),
            told: Mutex::default(),
        })
    }

    pub fn agent(&self) -> anyhow::Result<Agent> {
        let named = self.options.given.agent.as_ref().or(self.configured.agent.as_ref());
        let agent = Agent::parse(named.context(
            "name an agent with --agent or --agent-command, or under [evals] in skillsight.toml",
        )?)?;

        if self.options.given.agent.is_none() {
            self.approve("skillsight.toml wants to run", agent.template())?;
        }

        if let Some(Guard::Absent(cause)) = agent.guard() {
            let what = format!(
                "The agent could change any of your files. It cannot be confined, as {cause}. It would run"
            );
            self.approve(&what, agent.template())?;
        }
        Ok(agent)
    }

    pub fn models(&self) -> anyhow::Result<Vec<Model>> {
        let is_given = !self.options.given.models.is_empty();
        let named = if is_given { &self.options.given.models } else { &self.configured.models };
        ensure!(
            !named.is_empty(),
            "name a model with --model PROVIDER:NAME, or under [evals] in skillsight.toml"
        );

        let wanted_by = (!is_given).then_some("skillsight.toml wants to send");
        named.iter().map(|spec| self.ready(Model::parse(spec)?, wanted_by)).collect()
    }

    /// The judge that a task names. A name without a provider cannot be called, so the first model stands in.
    pub fn judge(&self, named: Option<&str>) -> anyhow::Result<Model> {
        match named.map(|spec| (spec, Model::parse(spec))) {
            Some((_, Ok(model))) => return self.ready(model, Some("a task file wants to send")),
            Some((spec, Err(cause))) => self
                .options
                .user
                .tell(&format!("warning: the judge `{}` is not used: {cause:#}", excerpt(spec))),
            None => {}
        }
        Ok(self.models()?.remove(0))
    }

    fn ready(&self, model: Model, wanted_by: Option<&str>) -> anyhow::Result<Model> {
        if let Some(what) = wanted_by {
            self.approve(what, &model.exposure())?;
        }

        if !self.options.is_dry_run {
            model.require_key()?;
        }
        Ok(model)
    }

    /// `what` says who wants what, and `text` is what the approval is bound to.
    pub fn approve(&self, what: &str, text: &str) -> anyhow::Result<()> {
        if self.options.is_approved || self.options.is_dry_run {
            Ok(())
        } else {
            approvals::require(&*self.options.user, self.disk.root(), what, text)
        }
    }

    pub fn ask(&self, model: &Model, ask: &Ask) -> Result<String, Failure> {
        let (system, user) = (self.sendable(ask.system), self.sendable(ask.user));
        let ask = &Ask { system: &system, user: &user, ..*ask };

        let tokens = (ask.system.len() + ask.user.len()).div_ceil(4);
        let shown = format!("{model} at {}: {} (~{tokens} tokens)", model.host, ask.label);
        if let Some(warning) = model.may_not_fit(tokens) {
            self.context_warning.call_once(|| self.options.user.tell(&format!("warning: {warning}")));
        }

        let request = format!("{model} {} {} {:?} {:?}", model.exposure(), ask.repeat, ask.system, ask.user);
        // The first release stored empty replies too.
        let is_answer = |stored: &String| !reply::is_empty(stored);
        self.call(&request, &shown, is_answer, || model.ask(ask, self.options.timeout, &self.pause))
    }

    /// The rollout is as the agent left it, for scoring. Mask whatever is shown or stored of it.
    pub fn run(&self, agent: &Agent, job: &Job) -> Result<Rollout, Failure> {
        let job = &Job { prompt: &self.sendable(job.prompt), ..*job };
        let reader =
            Reader { disk: &self.disk, escapes: Escapes::LeaveOut, exceptions: &self.options.exceptions };
        let delivery = Delivery::of(job, &reader).map_err(|error| Failure::Error(format!("{error:#}")))?;
        delivery.notes.iter().for_each(|note| self.tell_once(note));

        let skill = if job.skill.is_some() { job.name } else { "no skill" };
        let shown =
            format!("{}: {}, with {skill}: {}", agent.template(), excerpt(job.task_id), excerpt(job.prompt));
        let request = format!(
            "{} {:?} {} {:?} {}",
            agent.identity(),
            job.task_id,
            job.repeat,
            job.prompt,
            delivery.digest(job)
        );
        self.call(&request, &shown, |_| true, || agent.run(job, &delivery, self.options.timeout))
    }

    /// Whether a file may leave the machine. If it may not, the user is told why.
    pub fn may_send(&self, file: &WorkspacePath) -> bool {
        let reader =
            Reader { disk: &self.disk, escapes: Escapes::LeaveOut, exceptions: &self.options.exceptions };
        reader.require(file).inspect_err(|cause| self.tell_once(&format!("{cause:#}"))).is_ok()
    }

    /// Whether git ignores a file, and the user has not asked for it all the same.
    pub fn is_private(&self, file: &WorkspacePath) -> bool {
        let is_ignored =
            self.disk.real_path(file).is_some_and(|real| self.disk.ignores().is_ignored(&real, false));
        is_ignored && !self.options.exceptions.covers(file)
    }

    /// Every text for a model or an agent passes through here.
    fn sendable(&self, text: &str) -> String {
        let sent = match serde_json::from_str(text) {
            Ok(mut value) => match hide_in(&mut value, without_keys) {
                true => format!("{value:#}"),
                false => text.into(),
            },
            Err(_) => without_keys(text),
        };

        if sent != text {
            self.tell_once("The text seems to hold a secret, which is sent as [masked].");
        }
        sent
    }

    fn tell_once(&self, note: &str) {
        if self.told.lock().is_ok_and(|mut told| told.insert(note.into())) {
            self.options.user.tell(note);
        }
    }

    pub fn each<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        self.pool.install(|| items.par_iter().with_max_len(1).map(work).collect())
    }

    /// Forgets this run's answers, so that the next one asks again.
    pub fn finish(&self) {
        if !self.options.is_dry_run
            && let Err(error) = self.journal.forget_used()
        {
            self.options.user.tell(&format!("warning: {error:#}"));
        }
    }

    fn call<T: Serialize + DeserializeOwned>(
        &self,
        request: &str,
        shown: &str,
        is_answer: impl FnOnce(&T) -> bool,
        call: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if self.options.is_dry_run {
            self.options.user.tell(&format!("[{}] would call {shown}", self.calls.fetch_add(1, SeqCst) + 1));
            return Err(Failure::DryRun);
        }
        if let Some(answer) = self.journal.recall(request).filter(is_answer) {
            self.options.user.tell(&format!("[resumed] {shown}"));
            return Ok(answer);
        }
        if system::process::was_interrupted() {
            return Err(Failure::Interrupted);
        }

        let number = self.calls.fetch_add(1, SeqCst) + 1;
        if number > self.options.max_calls {
            return Err(Failure::Budget);
        }

        self.options.user.tell(&format!("[{number}] {shown}"));
        let answer = call()?;

        // Stored whole it would leak, and masked it could score differently, so it is asked for again.
        let holds_secret = hide_in(&mut serde_json::json!(answer), without_passwords);
        if !holds_secret && let Err(error) = self.journal.record(request, &answer) {
            self.options.user.tell(&format!("warning: this run cannot be resumed: {error:#}"));
        }
        Ok(answer)
    }
}

/// The first object in a reply, which may be fenced or follow some talk. A piece of a cut-off one does not count.
pub fn json_in(reply: &str) -> Option<Value> {
    let answer = reply.rsplit("</think>").next().unwrap_or(reply);
    let start = syntax::text::pattern!(r#"\{\s*""#).find(answer)?.start();
    serde_json::Deserializer::from_str(&answer[start..]).into_iter().next()?.ok()
}
