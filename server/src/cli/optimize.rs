//! `skillsight optimize`.

mod description;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use clap::{Args, Subcommand, value_parser};

use super::calls;
use super::check::{locate, open};
use super::note;
use analysis::workspace::{Mode, Workspace};
use evidence::calls::{Caller, Failure};
use evidence::optimize::folder::{RUNS, Run, Split, rollout_file, slug};
use evidence::optimize::measure::{Bench, Summary, mean};
use evidence::optimize::{Optimizer, is_failure, manual};
use ide::fixes::bulk::{Change, Plan};

use syntax::text::lines::{line_ending, lines};
use syntax::text::{WorkspacePath, excerpt, without_bom};
use system::read_text;

#[derive(Args)]
pub struct Options {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    /// Start a run folder for a skill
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
        Step::Init(options) => init(&workspace, options).map(|()| true),
        Step::Export { run, install, yes } => export(&find(&workspace, run)?, *install, *yes),
        Step::Description(options) => description::run(workspace, options),
        Step::RecordScore { run, task, score, candidate } => {
            let mut run = find(&workspace, run)?;
            run.load_tasks()?;
            manual::record(&run, &chosen_text(&run, candidate.as_deref())?, task, *score)?;
            say(&format!("Recorded {score} for {}.", excerpt(task))).map(|()| true)
        }
        Step::Run { scoring, split, candidate } => {
            scoring.with(workspace, |it| score(it, *split, candidate.as_deref()))
        }
        Step::Gate { scoring, candidate } => scoring.with(workspace, |optimizer| {
            let text = candidate_text(&optimizer.run, candidate)?;
            let attempt = optimizer.gate(&text, candidate.display().to_string(), String::new())?;
            say(&attempt.verdict()).map(|()| attempt.is_accepted())
        }),
        Step::Auto { scoring, rounds } => scoring.with(workspace, |optimizer| auto(optimizer, *rounds)),
    };
    Ok(ExitCode::from(u8::from(!succeeded?)))
}

impl Scoring {
    fn with(
        &self,
        workspace: Workspace,
        step: impl FnOnce(&mut Optimizer) -> anyhow::Result<bool>,
    ) -> anyhow::Result<bool> {
        let mut run = find(&workspace, &self.run)?;
        run.load_tasks()?;
        let caller = Caller::new(&workspace, &self.calls.to_calls())?;
        let bench = Bench::new(&caller, self.repeats.into(), self.calls.dry_run());

        match step(&mut Optimizer { workspace, run, caller: &caller, bench }) {
            Err(error) if calls::is_dry_run(&error) => Ok(true),
            Ok(succeeded) if !self.calls.dry_run() => {
                caller.finish();
                Ok(succeeded)
            }
            other => other,
        }
    }
}

fn say(line: &str) -> anyhow::Result<()> {
    super::print(&super::terminal::harmless(&format!("{line}\n")))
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

fn find(workspace: &Workspace, word: &str) -> anyhow::Result<Run> {
    let name = Path::new(word).file_name().map_or(word.into(), |name| name.to_string_lossy());
    let is_spelled = workspace.root().join(RUNS).join(&*name).join("run.json").exists();
    let folder = WorkspacePath::new(RUNS).child(&if is_spelled { name.into_owned() } else { slug(word) });
    Run::open(workspace.disk().reopened(), folder)
}

fn init(workspace: &Workspace, options: &Init) -> anyhow::Result<()> {
    let id = super::skills::choose_one(workspace, &options.skill)?;
    let (view, disk) = (workspace.view(), workspace.disk().reopened());
    let (file, name) = (view.path(id), view.label(id));
    ensure!(disk.real_path(file).is_some(), "`{file}` is outside the workspace");

    let source = workspace.current_text(file).map_err(|cause| anyhow!("cannot read `{file}`: {cause}"))?;
    let mut given = Vec::new();
    for (split, file) in Split::ALL.into_iter().zip([&options.train, &options.val, &options.holdout]) {
        match file {
            Some(file) => given.push((split, file.display().to_string(), read(file)?)),
            None if split != Split::Holdout => given.push((split, String::new(), String::new())),
            None => {}
        }
    }

    let folder = WorkspacePath::new(RUNS).child(&slug(options.name.as_deref().unwrap_or(name)));
    let mut run = Run::new(disk, folder, file, name, &source);
    run.create(&given)?;

    for split in [Split::Train, Split::Val].into_iter().filter(|&split| run.tasks(split).is_empty()) {
        note(&format!("Add tasks to {}.", run.tasks_file(split)));
    }
    say(&format!("Created {}", run.folder))
}

fn score(optimizer: &mut Optimizer, split: Split, candidate: Option<&Path>) -> anyhow::Result<bool> {
    let run = &optimizer.run;
    let text = chosen_text(run, candidate)?;
    let scores = optimizer.bench.measure(run, &text, split)?;

    for (task, result) in run.tasks(split).iter().zip(&scores.results) {
        let score =
            if result.scores.is_empty() { "manual".into() } else { format!("{:.3}", mean(&result.scores)) };
        say(&format!("{score:>6}  {}", excerpt(&task.id)))?;

        if result.scores.is_empty() {
            let answer = rollout_file(&text, split, &task.id);
            note(&format!("Read {}/{answer}, then use `optimize record-score`.", run.folder));
        }
    }

    if scores.results.iter().all(|result| result.scores.is_empty()) {
        return say(&format!("{}: no scores yet", split.name())).map(|()| true);
    }
    say(&format!("{}: {}", split.name(), scores.summary())).map(|()| true)
}

fn auto(optimizer: &mut Optimizer, rounds: usize) -> anyhow::Result<bool> {
    ensure!(
        optimizer.run.has_scored(Split::Val),
        "{} has no task that can be scored",
        optimizer.run.tasks_file(Split::Val)
    );

    match optimizer.auto(rounds, |attempt| note(&format!("{}\n  {}", attempt.summary, attempt.verdict()))) {
        Err(error) if is_failure(&error, |failure| matches!(failure, Failure::Budget)) => {
            optimizer.stop("it reached its budget of calls")?;
            return Err(error.context(format!(
                "stopped; the best text so far is in `{}`, and the same command goes on",
                optimizer.run.folder
            )));
        }
        ended => ended?,
    }

    let Run { state, folder, .. } = &optimizer.run;
    for (split, &pair) in &state.scores {
        say(&format!("{}: {}", split.name(), Summary::change(pair)))?;
    }

    say(&format!(
        "Stopped because {}. See {folder}/report.md",
        state.stopped.as_deref().unwrap_or_default()
    ))?;
    Ok(state.best.is_some())
}

fn export(run: &Run, install: bool, yes: bool) -> anyhow::Result<bool> {
    let (file, best) = (&run.state.skill, run.best()?);
    if best == run.source {
        note("No edit was accepted, so there is nothing to export.");
        return Ok(false);
    }

    let change = Change::new(run.source.as_str().into(), best);
    let plan = Plan { files: [(file.clone(), change)].into(), ..Plan::default() };
    super::print(&super::fix::diff(&plan.files))?;
    if !install {
        return Ok(true);
    }

    let (now, _) = run.disk().read(file).map_err(|cause| anyhow!("cannot read `{file}`: {cause}"))?;
    if now == plan.files[file].after {
        note(&format!("{file} holds the best text already."));
        return Ok(true);
    }
    ensure!(
        now == run.source,
        "`{file}` has changed since `init`; apply the diff yourself, or start a new run"
    );

    if !is_wanted(file, yes)? {
        return Ok(false);
    }

    super::check::writer(run.disk().root())?.save(&plan.files)?;
    note(&format!("Replaced {file}."));
    Ok(true)
}

fn is_wanted(file: &WorkspacePath, yes: bool) -> anyhow::Result<bool> {
    let answer = if yes { Some(true) } else { calls::confirm(&format!("Replace {file}?"))? };
    answer.with_context(|| format!("`{file}` was left as it is: pass --yes to replace it"))
}
