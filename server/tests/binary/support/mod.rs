//! Runs the built binary on scratch copies of the demo.

pub mod client;
pub mod edits;
pub mod git;
pub mod model;
pub mod tools;
pub mod tree;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Scratch {
    pub home: tempfile::TempDir,
    pub root: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().unwrap(), stdout, stderr }
    }
}

impl Scratch {
    /// The folder's name needs escaping in a URI. It outlasts the test if `SKILLSIGHT_TEST_KEEP` is set.
    pub fn empty() -> Scratch {
        let mut home = tempfile::tempdir().unwrap();
        home.disable_cleanup(std::env::var_os("SKILLSIGHT_TEST_KEEP").is_some());

        let root = dunce::canonicalize(home.path()).unwrap().join("the [démo]");
        fs::create_dir(&root).unwrap();
        Scratch { home, root }
    }

    pub fn demo() -> Scratch {
        Scratch::copy_of(&fixture("demo"))
    }

    pub fn copy_of(folder: &Path) -> Scratch {
        let scratch = Scratch::empty();
        copy(folder, &scratch.root);
        scratch
    }

    pub fn write(&self, file: &str, text: &str) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skillsight"));
        command.args(arguments).current_dir(&self.root).env("HOME", self.home.path());
        if cfg!(windows) {
            command.env("USERPROFILE", self.home.path()).env_remove("LOCALAPPDATA");
        }

        for variable in [
            "CLAUDE_CONFIG_DIR",
            "CODEX_HOME",
            "SLASH_COMMAND_TOOL_CHAR_BUDGET",
            "GEMINI_CLI_HOME",
            "OPENCODE_CONFIG_DIR",
            "OPENCODE_DB",
            "HERMES_HOME",
            "OPENCLAW_STATE_DIR",
            "GBRAIN_HOME",
            "XDG_DATA_HOME",
            "XDG_CONFIG_HOME",
        ] {
            command.env_remove(variable);
        }

        for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().ends_with("_API_KEY"))
        {
            command.env_remove(name);
        }

        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// What it printed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &[&str]) -> String {
        let run = self.run(arguments);
        assert_eq!(run.code, 0, "{arguments:?}: {}{}", run.stdout, run.stderr);
        run.stdout
    }

    /// With `ROOT` for the root's path and URI, which differ from run to run.
    pub fn without_root(&self, text: &str) -> String {
        text.replace(client::uri(&self.root).as_str(), "ROOT").replace(self.root.to_str().unwrap(), "ROOT")
    }
}

/// The limit only ends a test that has already failed.
#[track_caller]
pub fn until(what: &str, mut is_done: impl FnMut() -> bool) {
    let mut tries = (0..1200).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(50)));
    assert!(tries.any(|_| is_done()), "still waiting for {what}");
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name)
}

fn copy(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            fs::create_dir(&target).unwrap();
            copy(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}
