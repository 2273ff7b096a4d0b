//! Git in a scratch tree, with none of the user's settings.

use std::process::Command;

use super::{Run, Scratch, tools};

pub fn committed(scratch: Scratch) -> Scratch {
    for arguments in ["init", "add .", "commit -m start"] {
        git(&scratch, arguments);
    }
    scratch
}

/// Takes its arguments as a shell would. Returns what it printed.
#[track_caller]
pub fn git(scratch: &Scratch, arguments: &str) -> String {
    let run = Run::of(&mut command(scratch, arguments));
    assert_eq!(run.code, 0, "git {arguments}: {}", run.stderr);
    run.stdout
}

pub fn command(scratch: &Scratch, arguments: &str) -> Command {
    tools::require("git");

    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
    git.args(shell_words::split(arguments).unwrap()).current_dir(&scratch.root);
    git.env("HOME", scratch.home.path()).env_remove("XDG_CONFIG_HOME");
    git
}
