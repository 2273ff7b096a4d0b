//! A run's folder. `run.json` is the record; the Markdown files beside it are written from it.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, anyhow, bail, ensure};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::measure::Summary;
use super::report;
use analysis::disk::Disk;
use analysis::facts::tasks::{self, Scorer, Task};
use syntax::text::lines::{Source, Unit};
use syntax::text::{WorkspacePath, WorkspacePathBuf, excerpt, one_line, path, without_bom};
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
    tasks: BTreeMap<Split, Vec<Task>>,
}

impl Run {
    /// Writes nothing until [`Run::create`].
    pub fn new(disk: Disk, folder: WorkspacePathBuf, skill: &WorkspacePath, name: &str, source: &str) -> Run {
        let state = State { version: VERSION, skill: skill.into(), name: name.into(), ..State::default() };
        Run { disk, folder, state, source: source.into(), tasks: BTreeMap::new() }
    }

    /// `given` holds each split's file, as its name and text.
    pub fn create(&mut self, given: &[(Split, String, String)]) -> anyhow::Result<()> {
        ensure!(!self.has("run.json"), "`{}` holds a run already; name another with --name", self.folder);
        self.take_tasks(given)?;
        for (split, _, text) in given {
            let file = format!("tasks/{}.jsonl", split.name());
            ensure!(text.is_empty() || !self.has(&file), "{} exists already", self.tasks_file(*split));
            if !self.has(&file) {
                self.write(&file, text)?;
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

    pub fn load_tasks(&mut self) -> anyhow::Result<()> {
        let mut files = Vec::new();
        for split in Split::ALL {
            let file = format!("tasks/{}.jsonl", split.name());
            if self.has(&file) {
                files.push((split, self.folder.child(&file).to_string(), self.read(&file)?));
            }
        }

        self.take_tasks(&files)
    }

    fn take_tasks(&mut self, files: &[(Split, String, String)]) -> anyhow::Result<()> {
        let mut homes = HashMap::new();
        for (split, file, text) in files {
            let (read, source) = (tasks::read(text), Source::new(text.as_str().into()));
            let at = |offset| format!("{file}:{}", source.position(offset, Unit::Chars).0 + 1);
            if let Some((span, cause)) = read.faults.first() {
                bail!("{}: {cause}", at(span.start()));
            }

            for task in &read.tasks {
                for (part, value) in [("id", &task.id), ("prompt", &task.prompt)] {
                    let home = homes.entry((part, one_line(value).to_lowercase())).or_insert((split, file));
                    ensure!(
                        home.0 == split,
                        "{}: `{}` is in two splits: a task in {} has the same {part}",
                        at(task.span.start()),
                        excerpt(&task.id),
                        home.1
                    );
                }
            }

            self.tasks.insert(*split, read.tasks);
        }

        Ok(())
    }

    pub fn tasks(&self, split: Split) -> Vec<Task> {
        self.tasks.get(&split).cloned().unwrap_or_default()
    }

    pub fn has_scored(&self, split: Split) -> bool {
        self.tasks.get(&split).into_iter().flatten().any(|task| !matches!(task.scorer, Scorer::Manual))
    }

    pub fn tasks_file(&self, split: Split) -> String {
        format!("`{}/tasks/{}.jsonl`", self.folder, split.name())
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
