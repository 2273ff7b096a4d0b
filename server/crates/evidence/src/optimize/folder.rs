//! A run's folder. `run.json` is the record; the Markdown files beside it are written from it.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow, ensure};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::measure::Summary;
use super::report;
use super::tasks::{Dealt, TaskFile, Tasks};
use analysis::disk::Disk;
use analysis::suite::cases::{Format, Located};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path, without_bom};
use system::atomic::{self, Access};

pub const RUNS: &str = "skillopt_runs";
const VERSION: u64 = 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    Train,
    Val,
    Holdout,
}

impl Split {
    pub const ALL: [Split; 3] = [Split::Train, Split::Val, Split::Holdout];

    pub fn name(self) -> &'static str {
        ["train", "val", "holdout"][self as usize]
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    version: u64,
    /// The original, relative to the root.
    pub skill: WorkspacePathBuf,
    pub name: String,
    /// The number of the last accepted attempt, from 1.
    pub best: Option<usize>,
    pub attempts: Vec<Attempt>,
    /// Of the original, then of the best.
    pub scores: BTreeMap<Split, [Summary; 2]>,
    /// How many attempts there were when an `auto` that has not ended began.
    pub unfinished_since: Option<usize>,
    pub stopped: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    dealt: Dealt,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Attempt {
    pub summary: String,
    pub analysis: String,
    pub diff: String,
    /// The proposer reads these, so they say nothing of any one validation task.
    pub objections: Vec<String>,
    /// For the user alone.
    pub details: Vec<String>,
    pub leaks: bool,
    /// On validation, before and after.
    pub scores: Option<[Summary; 2]>,
}

impl Attempt {
    pub fn is_accepted(&self) -> bool {
        self.objections.is_empty()
    }

    pub fn verdict(&self) -> String {
        let mut parts =
            Vec::from_iter(self.scores.map(|pair| format!("validation {}", Summary::change(pair))));
        parts.extend(self.objections.iter().chain(&self.details).cloned());
        format!("{}: {}", if self.is_accepted() { "accepted" } else { "rejected" }, parts.join("; "))
    }
}

pub struct Run {
    disk: Disk,
    pub folder: WorkspacePathBuf,
    pub state: State,
    pub source: String,
    pub(super) tasks: Tasks,
}

impl Run {
    /// Writes nothing until [`Run::create`].
    pub fn new(disk: Disk, folder: WorkspacePathBuf, skill: &WorkspacePath, name: &str, source: &str) -> Run {
        let state = State { version: VERSION, skill: skill.into(), name: name.into(), ..State::default() };
        Run { disk, folder, state, source: source.into(), tasks: Tasks::default() }
    }

    pub(super) fn create(&mut self, workspace: &Workspace, given: &[TaskFile]) -> anyhow::Result<()> {
        ensure!(!self.has("run.json"), "`{}` holds a run already; name another with --name", self.folder);
        if !given.is_empty() {
            self.tasks = Tasks::gather(workspace, &self.state.skill, given, &mut self.state.dealt)?;
        } else {
            self.load_tasks(workspace)?;
        }

        for TaskFile { split, .. } in given {
            ensure!(self.stored_tasks(*split).is_none(), "{} exists already", self.tasks_file(*split));
        }
        for TaskFile { split, name, text } in given {
            self.write(&tasks_name(*split, Format::of(name, text)), text)?;
        }
        for split in [Split::Train, Split::Val] {
            if self.stored_tasks(split).is_none() {
                self.write(&tasks_name(split, Format::Tasks), "")?;
            }
        }

        self.write("source_skill.md", &self.source)?;
        self.write("candidates/000.md", &self.source)?;
        self.save()
    }

    pub fn open(disk: Disk, folder: WorkspacePathBuf) -> anyhow::Result<Run> {
        let mut run = Run::new(disk, folder, WorkspacePath::ROOT, "", "");
        ensure!(
            run.has("run.json"),
            "`{}` holds no run; start one with `skillsight optimize init`",
            run.folder
        );

        let parse = |text: &str| {
            let value: serde_json::Value = serde_json::from_str(without_bom(text))?;
            ensure!(value["version"] == VERSION, "this release reads version {VERSION} of it");
            Ok(serde_json::from_value(value)?)
        };

        run.state = parse(&run.read("run.json")?)
            .with_context(|| format!("cannot read `{}/run.json`", run.folder))?;
        run.source = run.read("source_skill.md")?;
        Ok(run)
    }

    pub(super) fn load_tasks(&mut self, workspace: &Workspace) -> anyhow::Result<()> {
        let mut files = Vec::new();
        for split in Split::ALL {
            for file in Format::ALL.map(|format| tasks_name(split, format)).iter().filter(|it| self.has(it)) {
                files.push(TaskFile {
                    split,
                    name: self.folder.child(file).to_string(),
                    text: self.read(file)?,
                });
            }
        }

        self.tasks = Tasks::gather(workspace, &self.state.skill, &files, &mut self.state.dealt)?;
        Ok(())
    }

    pub fn tasks(&self, split: Split) -> Vec<Located> {
        self.tasks.by_split.get(&split).cloned().unwrap_or_default()
    }

    pub fn has_scored(&self, split: Split) -> bool {
        self.tasks.by_split.get(&split).into_iter().flatten().any(|task| !task.case.is_manual())
    }

    fn stored_tasks(&self, split: Split) -> Option<String> {
        Format::ALL.into_iter().map(|format| tasks_name(split, format)).find(|file| self.has(file))
    }

    pub fn tasks_file(&self, split: Split) -> String {
        let file = self.stored_tasks(split).unwrap_or_else(|| tasks_name(split, Format::Tasks));
        format!("`{}/{file}`", self.folder)
    }

    pub fn lack_of_tasks(&self, split: Split) -> String {
        if self.tasks.are_evals && split != Split::Holdout {
            format!(
                "`{}` needs two eval cases that can be scored: one to learn from, and one to validate",
                self.state.name
            )
        } else {
            format!("{} has no task that can be scored", self.tasks_file(split))
        }
    }

    pub fn disk(&self) -> &Disk {
        &self.disk
    }

    pub fn best(&self) -> anyhow::Result<String> {
        self.state
            .best
            .map_or(Ok(self.source.clone()), |number| self.read(&format!("candidates/{number:03}.md")))
    }

    pub fn record(&mut self, attempt: Attempt, candidate: Option<&str>) -> anyhow::Result<()> {
        let number = self.state.attempts.len() + 1;
        if let Some(candidate) = candidate {
            self.write(&format!("candidates/{number:03}.md"), candidate)?;
        }

        if attempt.is_accepted() {
            self.state.best = Some(number);
        }

        self.state.attempts.push(attempt);
        self.state.stopped = None;
        self.save()
    }

    pub fn save(&self) -> anyhow::Result<()> {
        self.write("run.json", &(serde_json::to_string_pretty(&self.state)? + "\n"))?;
        self.write("best_skill.md", &self.best()?)?;
        self.write("rejected_edits.md", &report::rejected(&self.state))?;
        self.write("report.md", &report::page(self))
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.disk.root().join(&self.folder).join(name).symlink_metadata().is_ok()
    }

    fn inside(&self, name: &str) -> anyhow::Result<WorkspacePathBuf> {
        let file = self.folder.child(name);
        self.disk.real_path(&file).with_context(|| format!("`{file}` is outside the workspace"))
    }

    pub(super) fn read(&self, name: &str) -> anyhow::Result<String> {
        let file = self.inside(name)?;
        Ok(self.disk.read(&file).map_err(|cause| anyhow!("cannot read `{file}`: {cause}"))?.0)
    }

    pub fn write(&self, name: &str, text: &str) -> anyhow::Result<()> {
        // Only the folder is resolved: a link in the file's place is replaced, not followed.
        let folder = self.disk.root().join(self.inside(path::parent(name))?);
        let write = || {
            std::fs::create_dir_all(&folder)?;
            anyhow::Ok(atomic::replace(
                &folder.join(path::file_name(name)),
                text.as_bytes(),
                Access::OwnerOnly,
            )?)
        };
        write().with_context(|| format!("cannot write `{}/{name}`", self.folder))
    }
}

fn tasks_name(split: Split, format: Format) -> String {
    format!("tasks/{}.{}", split.name(), format.extension())
}

/// Where a text's answers to a task are kept, inside the run's folder.
pub fn rollout_file(text: &str, split: Split, id: &str) -> String {
    format!("rollouts/{}/{}/{}.json", digest(text), split.name(), slug(id))
}

/// Any text as one harmless file name, which no other text gives, even where case is ignored.
pub fn slug(text: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '_' { c.to_ascii_lowercase() } else { '-' };
    let name: String = text.chars().take(48).map(plain).collect();
    if name == text && !name.is_empty() {
        name
    } else {
        format!("{}-{}", name.trim_matches('-'), digest(text)).trim_start_matches('-').into()
    }
}

pub fn digest(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}
