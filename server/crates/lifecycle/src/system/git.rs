//! Starts git in a way that neither runs a repository's file monitor nor gets in the way of the user's own git.

use std::path::Path;
use std::process::Command;

pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(["-c", "core.fsmonitor=false"]).env("GIT_OPTIONAL_LOCKS", "0").current_dir(folder);
    git
}
