//! `skillsight test`.

mod output;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::check::{locate, open};
use analysis::suite::{self, Kind};
use analysis::workspace::{Mode, Workspace};
use lifecycle::test_run::results::{self, Entry};
use lifecycle::test_run::run::{self, Run, Status};

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

#[derive(Args)]
pub struct Options {
    /// Names or paths of skills; all if none is given
    #[arg(value_name = "SKILL")]
    skills: Vec<String>,
    /// The kinds to run; integration and e2e tests may reach live services
    #[arg(long, value_parser = super::one_of(Kind::ALL.map(|kind| (kind.name(), kind))), value_delimiter = ',', default_value = "routing,unit")]
    kind: Vec<Kind>,
    /// The time limit for one kind of test of one skill
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// How many to run at once [default: the number of processors]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let workspace = open(root(&options.skills)?, Mode::Once)?;
    let skills = super::skills::choose(&workspace, &options.skills)?;
    let kinds: Vec<Kind> = Kind::ALL.into_iter().filter(|kind| options.kind.contains(kind)).collect();
    let mut runs = run::prepare(&workspace, &skills, &kinds);
    finish(&mut runs, options);
    if system::process::was_interrupted() {
        super::note("Interrupted; no result was recorded.");
        return Ok(ExitCode::from(INTERRUPTED));
    }
    if let Err(error) = record(&workspace, &runs) {
        super::note(&format!("warning: {error:#}"));
    }

    let untested: Vec<&Run> = runs
        .chunk_by(|a, b| a.id == b.id)
        .filter(|runs| runs.iter().all(|run| run.status == Status::None))
        .map(|runs| &runs[0])
        .collect();
    // Over a whole tree, skills without tests are listed but fail nothing: that is for `audit`.
    let lacks_tests = untested.len() == skills.len() || (!options.skills.is_empty() && !untested.is_empty());
    super::print(&match options.format {
        Format::Text => output::text(&runs, &untested),
        Format::Json => output::json(&workspace.view(), &runs),
        Format::Junit => output::junit(&runs, if lacks_tests { &untested } else { &[] }),
    })?;
    Ok(ExitCode::from(match runs.iter().map(|run| run.status).max() {
        Some(Status::Error) => 2,
        Some(Status::Passed) if !lacks_tests => 0,
        _ => 1,
    }))
}

/// The current folder's, unless a path leads to another workspace.
pub(super) fn root(words: &[String]) -> anyhow::Result<PathBuf> {
    let (here, _) = locate(&[])?;
    let paths: Vec<PathBuf> = words.iter().map(PathBuf::from).filter(|path| path.exists()).collect();
    let (there, _) = locate(&paths)?;
    let is_its_own = system::root::find_marked(&there) == Some(&there) || !there.starts_with(&here);
    Ok(if is_its_own { there } else { here })
}

fn finish(runs: &mut [Run], options: &Options) {
    let due: Vec<_> =
        runs.iter_mut().filter(|run| run.status != Status::None || !run.files.is_empty()).collect();
    let (total, done, queue) = (due.len(), AtomicUsize::new(0), Mutex::new(due.into_iter()));
    let jobs = options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let next = || queue.lock().ok()?.next();
    std::thread::scope(|scope| {
        for _ in 0..jobs.min(total) {
            scope.spawn(|| {
                while let Some(run) = next().filter(|_| !system::process::was_interrupted()) {
                    run.finish(Duration::from_secs(options.timeout));
                    let done = done.fetch_add(1, Ordering::Relaxed) + 1;
                    super::note(&format!(
                        "[{done}/{total}] {} {}: {}",
                        run.title,
                        run.kind.name(),
                        run.status.name()
                    ));
                }
            });
        }
    });
}

fn record(workspace: &Workspace, runs: &[Run]) -> anyhow::Result<()> {
    let results = runs.iter().filter_map(|run| {
        let (passed, unwritten) = (run.status == Status::Passed, run.status == Status::Unwritten);

        // A failure must not be forgotten because the test wrote into the skill's folder.
        let now = || results::digest(workspace, run.id, &suite::find(workspace, run.id), run.kind);
        let entry = (passed || unwritten || run.status == Status::Failed).then(|| Entry {
            passed,
            unwritten,
            digest: if passed { run.digest.clone() } else { now() },
        });
        Some((suite::folder(workspace, run.id)?, run.kind, entry))
    });
    results::record(workspace.root(), results.collect())
}
