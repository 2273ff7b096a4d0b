//! Runs one kind of test of one skill.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::plan::{Call, Planner, StartError};
use super::results;
use analysis::facts::fixtures::Case;
use analysis::index::FileId;
use analysis::routing::answer::{Answer, Router};
use analysis::routing::cases::{self, Owner};
use analysis::routing::outcome::Outcome;
use analysis::routing::rank::Profiles;
use analysis::suite::{self, Kind, Suite};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted, excerpt, secrets};
use system::process::{self, End, Terms};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// There is no file of this kind.
    None,
    Passed,
    /// There are files, but only skeletons, to-dos or skipped tests in them.
    Unwritten,
    Failed,
    /// The tests could not be started.
    Error,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["none", "passed", "unwritten", "failed", "error"][self as usize]
    }
}

pub struct Run {
    pub skill: String,
    /// The name, made unambiguous for people.
    pub title: String,
    pub id: FileId,
    pub kind: Kind,
    pub files: Vec<WorkspacePathBuf>,
    /// Left out of the run.
    pub stubs: Vec<WorkspacePathBuf>,
    /// Taken beforehand, so that an edit during the run is not vouched for.
    pub digest: String,
    pub status: Status,
    pub message: String,
    pub output: String,
    pub time: Duration,
    calls: Vec<Call>,
    /// The routing cases that are yet to be judged, each with the position of its file.
    cases: Vec<(usize, Case)>,
}

/// A run for each skill and kind. Routing is judged at once, since that needs the index. The other kinds wait
/// for [`Run::finish`].
pub fn prepare(workspace: &Workspace, skills: &[FileId], kinds: &[Kind]) -> Vec<Run> {
    let of_skill = |&id: &FileId| {
        let suite = suite::find(workspace, id);
        kinds.iter().map(move |&kind| Run::new(workspace, id, &suite, kind))
    };
    let mut runs: Vec<Run> = skills.par_iter().flat_map_iter(of_skill).collect();

    let (view, profiles) = (workspace.view(), Profiles::default());
    let mut by_catalog: BTreeMap<&WorkspacePath, Vec<&mut Run>> = BTreeMap::new();
    for run in runs.iter_mut().filter(|run| !run.cases.is_empty()) {
        by_catalog.entry(view.catalog_of(run.id)).or_default().push(run);
    }

    for (catalog, mut runs) in by_catalog {
        let router = Router::new(workspace.index(), view.members(catalog).collect(), None, &profiles);
        let cases: Vec<_> = runs.iter_mut().map(|run| std::mem::take(&mut run.cases)).collect();
        let all: Vec<&Case> = cases.iter().flatten().map(|(_, case)| case).collect();

        let mut answers = router.answer_all(&all);
        runs.into_iter().zip(&cases).for_each(|(run, cases)| run.judge(&router, cases, &mut answers));
    }
    runs
}

impl Run {
    fn new(workspace: &Workspace, id: FileId, suite: &Suite, kind: Kind) -> Run {
        let paths = |is_stub: bool| -> Vec<WorkspacePathBuf> {
            let tests = suite.tests.iter().filter(|test| test.kind == kind && test.is_stub == is_stub);
            tests.map(|test| test.path.clone()).collect()
        };

        let mut run = Run {
            skill: workspace.view().label(id).to_owned(),
            title: workspace.view().title(id).to_owned(),
            id,
            kind,
            files: paths(false),
            stubs: paths(true),
            digest: String::new(),
            status: Status::None,
            message: "no tests".into(),
            output: String::new(),
            time: Duration::ZERO,
            calls: Vec::new(),
            cases: Vec::new(),
        };

        if !run.files.is_empty() {
            run.digest = results::digest(workspace, id, suite, kind);
            let begun = if kind == Kind::Routing { run.read_cases(workspace) } else { run.plan(workspace) };
            if let Err(error) = begun {
                run.end(Status::Error, error.to_string());
            }
        } else if !run.stubs.is_empty() {
            run.end(Status::Unwritten, "only skeletons".into());
        }

        run
    }

    /// The time limit is for all of its commands together.
    pub fn finish(&mut self, limit: Duration) {
        let (started, calls) = (Instant::now(), std::mem::take(&mut self.calls));
        if calls.is_empty() {
            return;
        }

        let (mut passed, mut is_counted, mut faults) = (0, true, Vec::new());
        for Call { command, tool, files } in calls {
            let program = std::path::Path::new(command.get_program()).file_name().unwrap_or_default();
            let program = program.display().to_string();
            tracing::info!(program, skill = self.skill, "starting tests");

            let terms = Terms::within(limit.saturating_sub(started.elapsed()));
            let finished = match process::run(command, &terms) {
                Ok(finished) => finished,
                Err(error) => {
                    faults.push((Status::Error, format!("cannot start `{program}`: {error}")));
                    continue;
                }
            };

            let output = anstream::adapter::strip_str(&(finished.stdout + &finished.stderr)).to_string();
            match finished.end {
                End::Exited(status) if status.success() => match tool {
                    Some(tool) => passed += tool.passed(&output, &files),
                    None => is_counted = false,
                },
                // How pytest says that it collected nothing.
                End::Exited(status) if program.starts_with("pytest") && status.code() == Some(5) => {}
                End::Exited(status) => {
                    faults.push((Status::Failed, format!("`{program}` ended with {status}")))
                }
                End::TimedOut => {
                    faults.push((Status::Failed, format!("timed out after {} s", limit.as_secs())))
                }
                End::Flooded => faults.push((Status::Failed, format!("`{program}` printed without end"))),
                End::Interrupted => faults.push((Status::Error, "interrupted".into())),
            }

            self.output += &secrets::without_passwords(&output).replace("\r\n", "\n");
        }

        self.time = started.elapsed();
        match faults.into_iter().max() {
            Some((status, message)) => self.end(status, message),
            None if is_counted => self.succeed(passed, "test"),
            None => self.end(Status::Passed, "the test command succeeded".into()),
        }
    }

    fn plan(&mut self, workspace: &Workspace) -> Result<(), StartError> {
        let folder = suite::folder(workspace, self.id).unwrap_or_default();
        let planner = Planner { disk: workspace.disk(), folder, skill: &self.skill };
        self.calls = match workspace.view().settings().tests.command.split_first() {
            Some((name, arguments)) => vec![planner.configured(name, arguments, &self.files, self.kind)?],
            None => planner.detected(&self.files)?,
        };
        Ok(())
    }

    fn read_cases(&mut self, workspace: &Workspace) -> Result<(), StartError> {
        let mut all = Vec::new();
        for (position, file) in self.files.iter().enumerate() {
            let (text, _) = workspace
                .index()
                .disk
                .read(file)
                .map_err(|cause| StartError::Unreadable(file.to_string(), cause))?;

            let is_blank = |line: &str| line.trim().is_empty() || line.trim().starts_with(['#', '/']);
            if text.lines().all(is_blank) {
                continue;
            }

            let cases = cases::read(file, &text, Owner { chosen: None, around: Some(&self.skill) })
                .map_err(|fault| StartError::InvalidCases(file.to_string(), fault))?;
            all.extend(cases.into_iter().map(|case| (position, case)));
        }

        if all.is_empty() {
            self.succeed(0, "case");
        }
        self.cases = all;
        Ok(())
    }

    /// Takes one answer for each case.
    fn judge<'a>(
        &mut self,
        router: &Router,
        cases: &[(usize, Case)],
        answers: impl Iterator<Item = Answer<'a>>,
    ) {
        let (started, mut passed, mut failed) = (Instant::now(), 0, 0);
        for ((file, case), answer) in cases.iter().zip(answers) {
            let (status, reason) = match router.outcome(case, &answer) {
                Outcome::Passed => {
                    passed += 1;
                    continue;
                }
                Outcome::Skipped(reason) => ("skipped", reason),
                Outcome::Failed(reason) => {
                    failed += 1;
                    ("failed", reason)
                }
            };

            let (file, intent) = (&self.files[*file], excerpt(&case.intent));
            self.output += &format!("{file}:{}: {status}: \"{intent}\": {reason}\n", case.line);
        }

        self.time = started.elapsed();
        if failed > 0 {
            self.end(Status::Failed, format!("{failed} of {} went astray", counted(passed + failed, "case")));
        } else {
            self.succeed(passed, "case");
        }
    }

    fn succeed(&mut self, passed: usize, noun: &str) {
        match passed {
            0 => self.end(Status::Unwritten, format!("no {noun} ran")),
            _ => self.end(Status::Passed, counted(passed, noun)),
        }
    }

    fn end(&mut self, status: Status, message: String) {
        (self.status, self.message) = (status, message);
        if !self.stubs.is_empty() {
            self.message += &format!(
                "; still to write: {}",
                self.stubs.iter().map(|stub| stub.as_str()).collect::<Vec<_>>().join(", ")
            );
        }
    }
}
