//! Runs an agent on one prompt, in a scratch folder that holds the skill.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::guard::Guard;
use super::identity::Identity;
use super::presets::{PRESETS, Preset};
use super::scene::Scene;
use super::staging::{self, Delivery};
use super::{Failure, cause, reply, template};
use crate::transcripts::{self, Conversation, Event, EventKind, Tally};
use syntax::text::secrets::quotable;
use system::process::{self, End, Terms};
use system::read_text;
use system::scratch::Scratch;

pub struct Agent {
    template: String,
    preset: Option<Preset>,
    /// `None` for the user's own command, which runs as written.
    guard: Option<Guard>,
    identity: u128,
    first_run: Once,
}

#[derive(Clone, Copy)]
pub struct Staged<'a> {
    pub folder: &'a Path,
    /// Takes the place of its `SKILL.md`.
    pub text: &'a str,
}

pub struct Job<'a> {
    /// The skill that is measured, also in a run without it.
    pub name: &'a str,
    pub skill: Option<Staged<'a>>,
    pub prompt: &'a str,
    pub task_id: &'a str,
    /// Tells equal jobs apart.
    pub repeat: usize,
    pub files: &'a [PathBuf],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rollout {
    pub output: String,
    /// `None` if the agent left no transcript.
    pub events: Option<Vec<Event>>,
    /// Whether it loaded the skill, where that can be told.
    pub loaded: Option<bool>,
}

impl Agent {
    /// A preset's name, or a template.
    pub(super) fn parse(named: &str) -> anyhow::Result<Agent> {
        let preset = PRESETS.into_iter().find(|preset| preset.name == named);
        let template =
            preset.map_or_else(|| template::anchored(named), |preset| Ok(preset.template.into()))?;
        let guard = preset.map(|preset| (preset.guard)()).transpose()?;

        let mut identity = Identity::default();
        identity.add_text(&template);
        identity.add_choice_of_model();
        let settings = preset.into_iter().flat_map(|preset| (preset.settings)());
        template::files(&template)?.into_iter().chain(settings).for_each(|file| identity.add_file(&file));

        Ok(Agent { template, preset, guard, identity: identity.digest(), first_run: Once::new() })
    }

    pub(super) fn guard(&self) -> Option<&Guard> {
        self.guard.as_ref()
    }

    /// Changes with its command, its program and its settings.
    pub(super) fn identity(&self) -> u128 {
        self.identity
    }

    pub(super) fn template(&self) -> &str {
        &self.template
    }

    pub(super) fn run(&self, job: &Job, delivery: &Delivery, timeout: Duration) -> Result<Rollout, Failure> {
        // The first run may renew the login, which works only once.
        let mut first = None;
        if self.preset.is_some() {
            self.first_run.call_once(|| first = Some(self.try_run(job, delivery, timeout)));
        }

        first.unwrap_or_else(|| self.try_run(job, delivery, timeout)).map_err(|error| {
            match process::was_interrupted() {
                true => Failure::Interrupted,
                false => Failure::Error(format!("{error:#}")),
            }
        })
    }

    fn try_run(&self, job: &Job, delivery: &Delivery, timeout: Duration) -> anyhow::Result<Rollout> {
        let mut scratch = Scratch::new()?;
        let rollout = self.run_in(&mut scratch, job, delivery, timeout);
        scratch.close().and(rollout)
    }

    fn run_in(
        &self,
        scratch: &mut Scratch,
        job: &Job,
        delivery: &Delivery,
        timeout: Duration,
    ) -> anyhow::Result<Rollout> {
        let (work, output_path) = (scratch.path().join("work"), scratch.path().join("output.txt"));

        let skills = work.join(self.preset.map_or("skills", |preset| preset.skills));
        let staged = skills.join(Path::new(job.name).file_name().context("the skill has no name")?);
        fs::create_dir_all(&skills)?;
        let mut skill_path = PathBuf::new();

        if job.skill.is_some() {
            delivery.stage(&staged).context("cannot copy the skill")?;
            skill_path = staged.join("SKILL.md");
        }

        let inputs = staging::stage_inputs(job.files, &work).context("cannot copy the task's files")?;
        let listed =
            if inputs.is_empty() { String::new() } else { format!("\n\nFiles: {}", inputs.join(", ")) };

        // A leading dash would make it a flag.
        let prompt = format!("{}{}{listed}", if job.prompt.starts_with('-') { " " } else { "" }, job.prompt);
        let [skill_path, output, folder] =
            [&skill_path, &output_path, &work].map(|path| path.to_string_lossy());
        let values = [
            ("prompt", &*prompt),
            ("task_id", job.task_id.trim_start_matches('-')),
            ("skill_path", &skill_path),
            ("output_path", &output),
            ("work", &folder),
        ];

        let mut command = template::command(&self.template, &values)?;
        // OpenCode believes `PWD` over its real folder.
        command.current_dir(&work).env("PWD", &work);
        let mut writable = vec![scratch.path().to_owned()];

        if let Some((preset, guard)) = self.preset.zip(self.guard()) {
            let command = &mut command;
            let mut scene = Scene {
                command,
                scratch,
                guard,
                work: &work,
                skills: &skills,
                name: job.name,
                folder: &staged,
            };
            scene.replace_common_folders()?;
            (preset.isolate)(&mut scene)?;
            writable.extend(preset.locks.map(|locks| locks()).transpose()?);
        }

        let terms = Terms {
            input: if self.template.contains("{prompt}") { String::new() } else { prompt },
            limit: timeout,
            writable: (self.guard == Some(Guard::System)).then_some(writable),
            leftovers: Some(scratch.leftovers()),
        };
        let printed = finish(command, &terms)?;
        let conversation = self.conversation(scratch.path(), &printed)?;
        if let Some(cause) = conversation.as_ref().and_then(|ended| reply::early_stop(&ended.stop_reason)) {
            bail!("the agent did not finish: {cause}");
        }

        let events = conversation.map(|conversation| conversation.events);
        let mut rollout = Rollout::of(events, job.skill.as_ref().map(|_| job.name), printed);
        if let Some((written, _)) = read_text(&output_path).ok().filter(|(text, _)| !text.trim().is_empty()) {
            rollout.output = written;
        }

        if let Some(preset) = self.preset {
            let has_acted = rollout.shows(|kind| matches!(kind, EventKind::Call(_)));
            ensure!(has_acted || !rollout.output.trim().is_empty(), "{} gave no answer", preset.name);
        }
        ensure!(
            job.skill.is_some() || self.preset.is_none() || !rollout.loads(job.name),
            "the agent found another copy of `{}`, so this was no run without it",
            job.name
        );
        Ok(rollout)
    }

    /// The one that it stored, which is not a subagent's, or else the one that it printed.
    fn conversation(&self, scratch: &Path, printed: &str) -> std::io::Result<Option<Conversation>> {
        let store = self.preset.and_then(|preset| preset.store);
        let files = store.into_iter().flat_map(|store| transcripts::files_under(&scratch.join(store)));
        let stored = files
            .filter_map(|file| conversation_in(&file).ok().flatten())
            .find(|stored| stored.events.iter().any(|event| matches!(event.kind, EventKind::User(_))));

        // A new file, since the agent could have left a link at any name that it can guess.
        let mut file = tempfile::Builder::new().suffix(".jsonl").tempfile_in(scratch)?;
        file.write_all(printed.as_bytes())?;
        Ok(stored.or_else(|| conversation_in(file.path()).ok().flatten()))
    }
}

/// What the agent printed, if it ended well.
fn finish(command: Command, terms: &Terms) -> anyhow::Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let finished = process::run(command, terms).with_context(|| format!("cannot start `{program}`"))?;

    match (finished.end, cause::reported(&finished.stdout)) {
        (End::Exited(status), None) if status.success() => Ok(finished.stdout),
        (End::Exited(status), Some(cause)) if status.success() => {
            bail!("`{program}` failed: {}", quotable(&cause, 200))
        }
        (End::Exited(status), cause) => {
            let cause =
                cause.as_deref().unwrap_or_else(|| cause::last_words(&finished.stdout, &finished.stderr));
            bail!("`{program}` failed ({status}): {}", quotable(cause, 200))
        }
        (End::TimedOut, _) => bail!("`{program}` did not finish in {} s", terms.limit.as_secs()),
        (End::Flooded, _) => bail!("`{program}` printed too much"),
        (End::Interrupted, _) => bail!("interrupted"),
    }
}

impl Rollout {
    pub fn recorded(file: &Path, skill: &str) -> anyhow::Result<Rollout> {
        let conversation =
            conversation_in(file)?.with_context(|| format!("`{}` holds no conversation", file.display()))?;
        Ok(Rollout::of(Some(conversation.events), Some(skill), String::new()))
    }

    fn of(events: Option<Vec<Event>>, skill: Option<&str>, printed: String) -> Rollout {
        let Some(all) = &events else { return Rollout { output: printed, events, loaded: None } };
        let reply = all.iter().rev().find_map(|event| {
            if let EventKind::Reply(text) = &event.kind { Some(text.clone()) } else { None }
        });

        let rollout = Rollout { output: reply.unwrap_or_default(), events, loaded: None };
        Rollout { loaded: skill.map(|skill| rollout.loads(skill)), ..rollout }
    }

    fn loads(&self, skill: &str) -> bool {
        self.shows(|kind| matches!(kind, EventKind::Load(name) if name == skill))
    }

    fn shows(&self, test: impl Fn(&EventKind) -> bool) -> bool {
        self.events.iter().flatten().any(|event| test(&event.kind))
    }
}

/// All of a file's parts, joined.
fn conversation_in(file: &Path) -> anyhow::Result<Option<Conversation>> {
    let mut parts = Vec::new();
    transcripts::read(file, &mut Tally::default(), &mut |part| parts.push(part))?;

    Ok(parts.into_iter().reduce(|mut whole, mut part| {
        whole.events.append(&mut part.events);
        Conversation { events: whole.events, ..part }
    }))
}
