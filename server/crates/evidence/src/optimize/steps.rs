//! Each step of a run, from the user's words to a result that is ready to print.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use super::folder::{Attempt, RUNS, Run, Split, rollout_file, slug};
use super::measure::{Bench, Summary, mean};
use super::tasks::TaskFile;
use super::{Optimizer, is_failure, manual};
use crate::calls::{self, Caller, Failure, User};
use analysis::index::FileId;
use analysis::workspace::Workspace;
use syntax::text::lines::{line_ending, lines};
use syntax::text::{WorkspacePath, counted, without_bom};
use system::read_text;

/// One text on one split.
pub struct Scored {
    /// By the task's id.
    pub tasks: Vec<(String, Mark)>,
    /// `None` until some task has a score.
    pub summary: Option<Summary>,
}

pub enum Mark {
    Score(f64),
    /// The file with the answer that a person is to score.
    Awaited(String),
}

/// `files` are those of each split, in order.
pub fn init(
    workspace: &Workspace,
    id: FileId,
    run_name: Option<&str>,
    files: [&Option<PathBuf>; 3],
    user: &dyn User,
) -> anyhow::Result<Run> {
    let (view, disk) = (workspace.view(), workspace.disk().reopened());
    let (file, name) = (view.path(id), view.label(id));
    ensure!(disk.real_path(file).is_some(), "`{file}` is outside the workspace");

    let source = workspace.current_text(file).map_err(|cause| anyhow!("cannot read `{file}`: {cause}"))?;
    let mut given = Vec::new();
    for (split, file) in Split::ALL.into_iter().zip(files) {
        if let Some(file) = file {
            given.push(TaskFile { split, name: file.display().to_string(), text: read(file)? });
        }
    }

    let folder = WorkspacePath::new(RUNS).child(&slug(run_name.unwrap_or(name)));
    let mut run = Run::new(disk, folder, file, name, &source);
    run.create(workspace, &given)?;

    run.tasks.left_out.iter().for_each(|note| user.tell(note));
    if run.tasks.are_evals {
        let [train, val] = [Split::Train, Split::Val].map(|split| run.tasks(split).len());
        user.tell(&format!(
            "Using the skill's eval cases: {} for training, and {val} for validation.",
            counted(train, "case")
        ));
    }
    for split in [Split::Train, Split::Val].into_iter().filter(|&split| run.tasks(split).is_empty()) {
        user.tell(&match run.tasks.are_evals {
            true => format!("{}.", run.lack_of_tasks(split)),
            false => format!("Add tasks to {}.", run.tasks_file(split)),
        });
    }
    Ok(run)
}

/// By its name or its folder.
pub fn find(workspace: &Workspace, word: &str) -> anyhow::Result<Run> {
    let name = Path::new(word).file_name().map_or(word.into(), |name| name.to_string_lossy());
    let is_spelled = workspace.root().join(RUNS).join(&*name).join("run.json").exists();
    let folder = WorkspacePath::new(RUNS).child(&if is_spelled { name.into_owned() } else { slug(word) });
    Run::open(workspace.disk().reopened(), folder)
}

pub fn record_score(
    workspace: &Workspace,
    run: &str,
    candidate: Option<&Path>,
    task: &str,
    score: f64,
) -> anyhow::Result<()> {
    let mut run = find(workspace, run)?;
    run.load_tasks(workspace)?;
    manual::record(&run, &chosen_text(&run, candidate)?, task, score)
}

/// Takes a step that calls agents or models. A dry run ends with `None` where it would need an answer.
pub fn with_calls<T>(
    workspace: Workspace,
    run: &str,
    repeats: usize,
    options: &calls::Options,
    step: impl FnOnce(&mut Optimizer) -> anyhow::Result<T>,
) -> anyhow::Result<Option<T>> {
    let mut run = find(&workspace, run)?;
    run.load_tasks(&workspace)?;
    run.tasks.left_out.iter().for_each(|note| options.user.tell(note));

    let caller = Caller::new(&workspace, options)?;
    let bench = Bench::new(&caller, repeats, options.is_dry_run);
    let result = match step(&mut Optimizer { workspace, run, caller: &caller, bench }) {
        Err(error) if is_failure(&error, Failure::DryRun) => return Ok(None),
        result => result?,
    };

    caller.finish();
    Ok(Some(result))
}

impl Optimizer<'_> {
    pub fn score(&mut self, split: Split, candidate: Option<&Path>) -> anyhow::Result<Scored> {
        let text = chosen_text(&self.run, candidate)?;
        let scores = self.bench.measure(&self.run, &text, split)?;

        let tasks = self.run.tasks(split).into_iter().zip(&scores.results).map(|(task, result)| {
            let mark = match result.scores.is_empty() {
                true => {
                    Mark::Awaited(format!("{}/{}", self.run.folder, rollout_file(&text, split, &task.id)))
                }
                false => Mark::Score(mean(&result.scores)),
            };
            (task.id, mark)
        });

        let has_scores = scores.results.iter().any(|result| !result.scores.is_empty());
        Ok(Scored { tasks: tasks.collect(), summary: has_scores.then(|| scores.summary()) })
    }

    pub fn gate_file(&mut self, file: &Path) -> anyhow::Result<Attempt> {
        self.gate(&candidate_text(&self.run, file)?, file.display().to_string(), String::new())
    }

    pub fn auto(&mut self, rounds: usize, on_round: impl Fn(&Attempt)) -> anyhow::Result<()> {
        ensure!(self.run.has_scored(Split::Val), self.run.lack_of_tasks(Split::Val));

        match self.search(rounds, on_round) {
            Err(error) if is_failure(&error, Failure::Budget) => {
                self.stop("it reached its budget of calls")?;
                Err(error.context(format!(
                    "stopped; the best text so far is in `{}`, and the same command goes on",
                    self.run.folder
                )))
            }
            ended => ended,
        }
    }
}

fn read(file: &Path) -> anyhow::Result<String> {
    Ok(read_text(file).map_err(|cause| anyhow!("cannot read `{}`: {cause}", file.display()))?.0)
}

/// With the original's line endings, which are no edit.
fn candidate_text(run: &Run, file: &Path) -> anyhow::Result<String> {
    let ending = line_ending(&run.source);
    let text = lines(without_bom(&read(file)?)).collect::<Vec<_>>().join(ending);
    Ok(if run.source.ends_with(ending) && !text.ends_with(ending) { text + ending } else { text })
}

fn chosen_text(run: &Run, candidate: Option<&Path>) -> anyhow::Result<String> {
    candidate.map_or_else(|| run.best(), |file| candidate_text(run, file))
}
