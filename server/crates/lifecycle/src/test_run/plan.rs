//! Turns test files into the commands that run them.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::tool::Tool;
use analysis::disk::{Disk, ReadError};
use analysis::routing::cases;
use analysis::suite::Kind;
use analysis::suite::existing::ExistingTests;
use analysis::suite::runner::{self, Runners};
use syntax::parse::script::Language;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// Where a project keeps the programs that it installed for itself.
const LOCAL_PROGRAMS: [&str; 5] =
    ["node_modules/.bin", ".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"];
const ENVIRONMENT: [(&str, &str); 5] = [
    ("NO_COLOR", "1"),
    // A cache dated by the second would hide an edit made just after a run.
    ("PYTHONDONTWRITEBYTECODE", "1"),
    ("GOPROXY", "off"),
    ("GOTOOLCHAIN", "local"),
    ("RUSTUP_AUTO_INSTALL", "0"),
];

/// Why some tests could not be started.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("no runner is known for `{0}`; set `command` under `[tests]` in skillsight.toml")]
    NoRunner(String),
    #[error("`{file}` needs `{program}`, which is neither installed in the project nor on PATH")]
    NotInstalled { file: WorkspacePathBuf, program: &'static str },
    #[error("the test command in skillsight.toml starts with `{0}`, which is not a program here")]
    NoSuchProgram(String),
    #[error("cannot read `{0}`: {1}")]
    Unreadable(String, ReadError),
    #[error("{0}:{1}")]
    InvalidCases(String, cases::Fault),
}

pub struct Call {
    pub command: Command,
    /// `None` for the command in the settings.
    pub tool: Option<Tool>,
    /// Each file's path from where the command runs, and its text.
    pub files: Vec<(String, String)>,
}

pub struct Planner<'a> {
    pub disk: &'a Disk,
    pub folder: &'a WorkspacePath,
    pub skill: &'a str,
}

impl Planner<'_> {
    pub fn detected(&self, files: &[WorkspacePathBuf]) -> Result<Vec<Call>, StartError> {
        let existing = ExistingTests::find(self.disk, self.folder, self.skill);
        let mut calls: Vec<(Tool, &WorkspacePath, Call)> = Vec::new();
        for file in files {
            let (parent, text) = (file.parent(), self.disk.text_inside(file).unwrap_or_default());
            let around = || Runners::detect(self.disk, parent, &existing).for_language(Language::JavaScript);
            let tool = Tool::for_file(file, || runner::imported(&text).unwrap_or_else(around))
                .ok_or_else(|| StartError::NoRunner(file.to_string()))?;
            let is_project = |above: &&WorkspacePath| {
                tool.project_files().iter().any(|name| self.disk.has_file(&above.child(name)))
            };

            let home = if tool == Tool::Go {
                parent
            } else {
                parent.ancestors().find(is_project).unwrap_or(WorkspacePath::ROOT)
            };

            let entry = (file.relative_to(home), text);
            match calls.iter_mut().find(|(other, place, _)| (*other, *place) == (tool, home)) {
                Some((_, _, call)) if !tool.takes_one_file() => call.files.push(entry),
                _ => {
                    let (name, arguments) = tool.command();
                    let program = self
                        .locate(name, parent)
                        .ok_or_else(|| StartError::NotInstalled { file: file.to_owned(), program: name })?;
                    let mut command = self.command(&program, home);
                    command.args(arguments);
                    calls.push((tool, home, Call { command, tool: Some(tool), files: vec![entry] }));
                }
            }
        }

        let select = |(tool, _, mut call): (Tool, &WorkspacePath, Call)| {
            call.command.args(tool.selection(&call.files));
            call
        };
        Ok(calls.into_iter().map(select).collect())
    }

    pub fn configured(
        &self,
        name: &str,
        arguments: &[String],
        files: &[WorkspacePathBuf],
        kind: Kind,
    ) -> Result<Call, StartError> {
        let program =
            self.locate(name, WorkspacePath::ROOT).ok_or_else(|| StartError::NoSuchProgram(name.into()))?;
        let mut command = self.command(&program, WorkspacePath::ROOT);

        for argument in arguments {
            if argument == "{files}" {
                command.args(files.iter().map(|file| format!("./{file}")));
            } else {
                let folder = if self.folder.is_empty() { "." } else { self.folder };
                let argument = argument.replace("{kind}", kind.name()).replace("{skill}", self.skill);
                command.arg(argument.replace("{folder}", folder));
            }
        }

        Ok(Call { command, tool: None, files: Vec::new() })
    }

    fn command(&self, program: &Path, home: &WorkspacePath) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.disk.root().join(home)).envs(ENVIRONMENT);
        // Either would change the output that the counts are read from.
        command.env_remove("FORCE_COLOR").env_remove("NODE_TEST_CONTEXT");
        command
    }

    /// The project's own copy first.
    fn locate(&self, name: &str, folder: &WorkspacePath) -> Option<PathBuf> {
        let local = folder
            .ancestors()
            .flat_map(|above| LOCAL_PROGRAMS.map(|place| self.disk.root().join(above).join(place)));
        let mut places = local.map(|place| Some(place.into_os_string())).chain([std::env::var_os("PATH")]);
        places.find_map(|place| which::which_in(name, place, self.disk.root()).ok())
    }
}
