//! Turns test files into the commands that run them.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::Kind;
use super::disk::Disk;
use super::existing::ExistingTests;
use super::runner::{self, Runners};
use super::tool::Tool;
use crate::parse::script::Language;
use crate::text::path::{self, ancestors, child};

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

pub struct Call {
    pub command: Command,
    /// `None` for the command in the settings.
    pub tool: Option<Tool>,
    /// Each file's path from where the command runs, and its text.
    pub files: Vec<(String, String)>,
}

pub struct Planner<'a> {
    pub root: &'a Path,
    pub disk: &'a Disk,
    pub folder: &'a str,
    pub skill: &'a str,
}

impl Planner<'_> {
    pub fn detected(&self, files: &[String]) -> Result<Vec<Call>, String> {
        let existing = ExistingTests::find(self.disk, self.folder, self.skill);
        let mut calls: Vec<(Tool, &str, Call)> = Vec::new();
        for file in files {
            let (parent, text) = (path::parent(file), self.disk.read(file).unwrap_or_default());
            let around = || Runners::detect(self.disk, parent, &existing).for_language(Language::JavaScript);
            let tool =
                Tool::for_file(file, || runner::imported(&text).unwrap_or_else(around)).ok_or_else(|| {
                    format!(
                        "no runner is known for `{file}`; set `command` under `[tests]` in skillsight.toml"
                    )
                })?;
            let is_project = |above: &&str| {
                tool.project_files().iter().any(|name| self.disk.has_file(&child(above, name)))
            };
            let home =
                if tool == Tool::Go { parent } else { ancestors(parent).find(is_project).unwrap_or("") };
            let entry = (path::relative(file, home), text);
            match calls.iter_mut().find(|(other, place, _)| (*other, *place) == (tool, home)) {
                Some((_, _, call)) if !tool.takes_one_file() => call.files.push(entry),
                _ => {
                    let (name, arguments) = tool.command();
                    let program = self.locate(name, parent).ok_or_else(|| {
                        format!(
                            "`{file}` needs `{name}`, which is neither installed in the project nor on PATH"
                        )
                    })?;
                    let mut command = self.command(&program, home);
                    command.args(arguments);
                    calls.push((tool, home, Call { command, tool: Some(tool), files: vec![entry] }));
                }
            }
        }
        let select = |(tool, _, mut call): (Tool, &str, Call)| {
            call.command.args(tool.selection(&call.files));
            call
        };
        Ok(calls.into_iter().map(select).collect())
    }

    pub fn configured(
        &self,
        name: &str,
        arguments: &[String],
        files: &[String],
        kind: Kind,
    ) -> Result<Call, String> {
        let program = self.locate(name, "").ok_or_else(|| {
            format!("the test command in skillsight.toml starts with `{name}`, which is not a program here")
        })?;
        let mut command = self.command(&program, "");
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

    fn command(&self, program: &Path, home: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root.join(home)).envs(ENVIRONMENT);
        // Either would change the output that the counts are read from.
        command.env_remove("FORCE_COLOR").env_remove("NODE_TEST_CONTEXT");
        command
    }

    /// The project's own copy first.
    fn locate(&self, name: &str, folder: &str) -> Option<PathBuf> {
        let local =
            ancestors(folder).flat_map(|above| LOCAL_PROGRAMS.map(|place| self.root.join(above).join(place)));
        let mut places = local.map(|place| Some(place.into_os_string())).chain([std::env::var_os("PATH")]);
        places.find_map(|place| which::which_in(name, place, self.root).ok())
    }
}
