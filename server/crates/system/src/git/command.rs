//! Starts git so that it runs nothing that a repository or its user has set up.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

/// Git sets these for a hook. They would lead to the hook's repository, or make a subfolder its top.
const REPOSITORY_VARIABLES: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_SHALLOW_FILE",
    "GIT_QUARANTINE_PATH",
];

/// An old git would run `core.fsmonitor=false` as a command.
const SETTINGS: [&str; 5] = [
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "log.showSignature=false",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// With no hook, file monitor or pager, and no lock in the way of the user's own git.
pub(super) fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.arg("--no-pager").args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git.env("GIT_OPTIONAL_LOCKS", "0").current_dir(folder).stdin(Stdio::null());
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    git
}

/// Asks about the user's repository, and never fetches. Ask for no patch: that could start a diff driver.
pub(super) struct Reader<'a> {
    folder: &'a Path,
    settings: Vec<String>,
    index: Option<PathBuf>,
}

impl Reader<'_> {
    /// For questions that open no file of the work tree.
    pub fn of_objects(folder: &Path) -> Reader<'_> {
        Reader { folder, settings: Vec::new(), index: None }
    }

    /// To compare a file, git passes it through its filter. No switch turns them all off, so each is named.
    pub fn of_work_tree(folder: &Path) -> anyhow::Result<Reader<'_>> {
        let keys = Reader::of_objects(folder).records(&["config", "-z", "--name-only", "--list"])?;
        let mut settings = Vec::new();

        for key in keys.iter().filter(|key| key.starts_with("filter.")) {
            let is_expressible = !key.contains(['=', char::REPLACEMENT_CHARACTER]);
            ensure!(is_expressible, "git's setting `{key}` cannot be turned off. Rename that filter");
            settings.push(format!("{key}="));
        }
        Ok(Reader { folder, settings, index: None })
    }

    /// For the commit under way. One of named files has an index of its own, which git names to its hooks.
    pub fn of_next_commit(folder: &Path) -> anyhow::Result<Reader<'_>> {
        let git = Reader::of_objects(folder);
        let own =
            dunce::canonicalize(git.text(&["rev-parse", "--absolute-git-dir"])?.trim_end_matches('\n'))?;

        let named = std::env::var_os("GIT_INDEX_FILE").and_then(|index| dunce::canonicalize(index).ok());
        Ok(Reader { index: named.filter(|index| index.parent() == Some(&own)), ..git })
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        // A git that does not know the first variable is stopped by the second.
        let mut git = git(self.folder);
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "none");
        git.envs(self.index.iter().map(|index| ("GIT_INDEX_FILE", index)));
        git.args(self.settings.iter().flat_map(|setting| ["-c", setting])).args(arguments);
        git
    }

    pub fn text(&self, arguments: &[&str]) -> anyhow::Result<String> {
        output_of(&mut self.command(arguments))
    }

    /// For a command that reads its questions from stdin.
    pub fn text_for(&self, arguments: &[&str], input: &str) -> anyhow::Result<String> {
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        output_of(self.command(arguments).stdin(file))
    }

    /// For a command that is given `-z`.
    pub fn records(&self, arguments: &[&str]) -> anyhow::Result<Vec<String>> {
        Ok(self.text(arguments)?.split_terminator('\0').map(String::from).collect())
    }
}

fn output_of(git: &mut Command) -> anyhow::Result<String> {
    let output = git.output().context("cannot run git")?;
    ensure!(output.status.success(), "git failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
