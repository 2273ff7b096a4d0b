//! Runs one kind of test of one skill.

use std::time::{Duration, Instant};

use super::plan::{Call, Planner, StartError};
use super::results;
use crate::system::process::{self, End};
use analysis::index::FileId;
use analysis::routing::answer::Router;
use analysis::routing::cases::{self, Owner};
use analysis::routing::outcome::Outcome;
use analysis::routing::rank::Profiles;
use analysis::suite::{self, Kind, Suite};
use analysis::workspace::Workspace;
use syntax::text::{WorkspacePathBuf, counted, excerpt};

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
}

impl Run {
    /// Judges routing at once, since that needs the index. The other kinds wait for [`Run::finish`].
    pub fn prepare(workspace: &Workspace, id: FileId, suite: &Suite, kind: Kind, profiles: &Profiles) -> Run {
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
        };

        if !run.files.is_empty() {
            run.digest = results::digest(workspace, id, suite, kind);
            let begun =
                if kind == Kind::Routing { run.route(workspace, profiles) } else { run.plan(workspace) };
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

            let finished = match process::run(command, b"", limit.saturating_sub(started.elapsed())) {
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

            self.output += &output.replace("\r\n", "\n");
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

    fn route(&mut self, workspace: &Workspace, profiles: &Profiles) -> Result<(), StartError> {
        let (view, started) = (workspace.view(), Instant::now());
        let skills = view.members(view.catalog_of(self.id)).collect();
        let router = Router::new(workspace.index(), skills, None, profiles);
        let (mut passed, mut failed) = (0, 0);

        for file in &self.files {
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
            for case in cases {
                let (status, reason) = match router.outcome(&case, &router.answer(&case.intent)) {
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

                self.output +=
                    &format!("{file}:{}: {status}: \"{}\": {reason}\n", case.line, excerpt(&case.intent));
            }
        }

        self.time = started.elapsed();
        if failed > 0 {
            self.end(Status::Failed, format!("{failed} of {} went astray", counted(passed + failed, "case")));
        } else {
            self.succeed(passed, "case");
        }
        Ok(())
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
