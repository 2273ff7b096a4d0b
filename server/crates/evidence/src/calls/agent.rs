//! Runs an agent on one prompt, in a scratch folder that holds the skill.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, bail};
use serde::{Deserialize, Serialize};

use super::{Failure, staging, template};
use crate::transcripts::{self, Event, EventKind, Tally};
use lifecycle::system::process::{self, End};
use lifecycle::system::read_text;
use syntax::text::secrets::quotable;

#[derive(Clone, Copy)]
pub(super) struct Preset {
    pub name: &'static str,
    /// Without `{prompt}`, the prompt goes to stdin. None of these switches off the agent's own approvals.
    template: &'static str,
    skills: &'static str,
    /// Where it keeps the conversation, if it does not print it.
    store: Option<&'static str>,
}

#[rustfmt::skip]
pub fn preset_names() -> [&'static str; PRESETS.len()] { PRESETS.map(|preset| preset.name) }

const PRESETS: [Preset; 5] = [
    Preset {
        name: "claude-code",
        skills: ".claude/skills",
        store: None,
        template: "claude -p --output-format stream-json --verbose --no-session-persistence",
    },
    Preset {
        name: "codex",
        skills: ".agents/skills",
        store: None,
        template: "codex exec --json --skip-git-repo-check -",
    },
    Preset {
        name: "openclaw",
        skills: "skills",
        store: Some(".openclaw"),
        template: "openclaw agent exec {prompt} --json --cwd {work} --isolated --state-dir {work}/.openclaw",
    },
    // `-z` would bypass approvals, and drop the skill.
    Preset {
        name: "hermes",
        skills: ".hermes/skills",
        store: Some(".hermes/state.db"),
        template: "hermes chat -q {prompt} --quiet",
    },
    Preset {
        name: "crush",
        skills: ".agents/skills",
        store: Some(".crush/crush.db"),
        template: "crush run -q --cwd {work} --data-dir {work}/.crush {prompt}",
    },
];

pub struct Agent {
    template: String,
    preset: Option<Preset>,
}

pub struct Staged<'a> {
    pub name: &'a str,
    pub folder: &'a Path,
    /// Takes the place of its `SKILL.md`.
    pub text: &'a str,
}

pub struct Job<'a> {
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
        Ok(Agent {
            template: preset
                .map_or_else(|| template::anchored(named), |preset| Ok(preset.template.into()))?,
            preset,
        })
    }

    pub(super) fn template(&self) -> &str {
        &self.template
    }

    pub(super) fn run(&self, job: &Job, timeout: Duration) -> Result<Rollout, Failure> {
        self.try_run(job, timeout).map_err(|error| match process::was_interrupted() {
            true => Failure::Interrupted,
            false => Failure::Error(format!("{error:#}")),
        })
    }

    fn try_run(&self, job: &Job, timeout: Duration) -> anyhow::Result<Rollout> {
        let scratch = tempfile::tempdir()?;
        let (work, output_path, printed) = (
            scratch.path().join("work"),
            scratch.path().join("output.txt"),
            scratch.path().join("stdout.jsonl"),
        );

        let skills = work.join(self.preset.map_or("skills", |preset| preset.skills));
        fs::create_dir_all(&skills)?;
        let mut skill_path = PathBuf::new();

        if let Some(skill) = &job.skill {
            let folder = skills.join(Path::new(skill.name).file_name().context("the skill has no name")?);
            staging::stage(skill, &folder).context("cannot copy the skill")?;
            skill_path = folder.join("SKILL.md");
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
        command.current_dir(&work);
        self.isolate(&mut command, &work, job)?;

        let (program, input) = (
            command.get_program().to_string_lossy().into_owned(),
            if self.template.contains("{prompt}") { "" } else { &prompt },
        );

        let finished = process::run(command, input.as_bytes(), timeout)
            .with_context(|| format!("cannot start `{program}`"))?;
        let said = if finished.stderr.trim().is_empty() { &finished.stdout } else { &finished.stderr };

        match finished.end {
            End::Exited(status) if status.success() => {}
            End::Exited(status) => bail!(
                "`{program}` failed ({status}): {}",
                quotable(said.trim_end().lines().last().unwrap_or(""), 200)
            ),
            End::TimedOut => bail!("`{program}` did not finish in {} s", timeout.as_secs()),
            End::Flooded => bail!("`{program}` printed too much"),
            End::Interrupted => bail!("interrupted"),
        }

        fs::write(&printed, &finished.stdout)?;
        let stored = self
            .preset
            .and_then(|preset| preset.store)
            .map(|store| transcripts::files_under(&work.join(store)));

        let events = stored
            .into_iter()
            .flatten()
            .chain([printed])
            .find_map(|file| events_in(&file).ok().filter(|events| !events.is_empty()));

        let mut rollout = Rollout::of(events, job.skill.as_ref().map(|skill| skill.name), finished.stdout);
        if let Some((written, _)) = read_text(&output_path).ok().filter(|(text, _)| !text.trim().is_empty()) {
            rollout.output = written;
        }
        Ok(rollout)
    }

    /// Keeps the user's own copy of the skill out of the run, where the agent allows.
    fn isolate(&self, command: &mut Command, work: &Path, job: &Job) -> std::io::Result<()> {
        match self.preset.map(|preset| preset.name) {
            Some("claude-code") => {
                command.env_remove("CLAUDECODE");
                if std::env::var_os("ANTHROPIC_API_KEY").is_some() {
                    command.args(["--bare", "--add-dir"]).arg(work);
                }
            }
            Some("hermes") => {
                let own = std::env::var_os("HERMES_HOME")
                    .map(PathBuf::from)
                    .or_else(|| Some(std::env::home_dir()?.join(".hermes")));

                for (name, file) in ["config.yaml", ".env"]
                    .into_iter()
                    .filter_map(|name| Some((name, own.as_ref()?.join(name))))
                {
                    #[cfg(unix)]
                    std::os::unix::fs::symlink(file, work.join(".hermes").join(name))?;
                }

                command
                    .env("HERMES_HOME", work.join(".hermes"))
                    .args(job.skill.iter().flat_map(|skill| ["-s", skill.name]));
            }
            _ => {}
        }

        Ok(())
    }
}

impl Rollout {
    pub fn recorded(file: &Path, skill: &str) -> anyhow::Result<Rollout> {
        let events = events_in(file)?;
        anyhow::ensure!(!events.is_empty(), "`{}` holds no conversation", file.display());
        Ok(Rollout::of(Some(events), Some(skill), String::new()))
    }

    fn of(events: Option<Vec<Event>>, skill: Option<&str>, printed: String) -> Rollout {
        let Some(all) = &events else { return Rollout { output: printed, events, loaded: None } };
        let reply = all.iter().rev().find_map(|event| {
            if let EventKind::Reply(text) = &event.kind { Some(text.clone()) } else { None }
        });
        let loaded = skill.map(|skill| {
            all.iter().any(|event| matches!(&event.kind, EventKind::Load(name) if name == skill))
        });
        Rollout { output: reply.unwrap_or_default(), events, loaded }
    }
}

fn events_in(file: &Path) -> anyhow::Result<Vec<Event>> {
    let mut events = Vec::new();
    transcripts::read(file, &mut Tally::default(), &mut |mut part| events.append(&mut part.events))?;
    Ok(events)
}
