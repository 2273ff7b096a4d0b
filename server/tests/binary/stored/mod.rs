//! Each file in `fixtures/stored/v1` still opens, and nothing in it is lost.

mod approvals;
mod baseline;
mod bundle;
mod journal;
mod ledger;
mod optimize;
mod receipts;
mod settings;
mod test_results;

use std::fs;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use regex::Regex;

use crate::support::{Run, Scratch, fixture};

const SKILL: &str = "skills/tides/SKILL.md";

fn path(name: &str) -> PathBuf {
    fixture("stored/v1").join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// A copy of the stored workspace. Its ignore files are stored without their dot, or git would obey them.
fn workspace() -> Scratch {
    let scratch = Scratch::copy_of(&path("workspace"));
    for folder in [".skillsight", ".skillsight/calls"].map(|folder| scratch.root.join(folder)) {
        fs::rename(folder.join("gitignore"), folder.join(".gitignore")).unwrap();
    }
    scratch
}

/// Answers and deferrals lapse after a week, so a test that needs one in force moves its time to now.
fn made_today(stored: &str) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs();
    Regex::new(r#"("at": ?)[0-9]+"#).unwrap().replace_all(stored, format!("${{1}}{now}")).into_owned()
}

/// With the stand-in agent on `PATH`.
fn run_with_agent(scratch: &Scratch, arguments: &[&str]) -> Run {
    let search_path = format!("{}:/usr/bin:/bin", path("bin").display());
    Run::of(scratch.command(arguments).env("PATH", search_path))
}

/// The prompts that the stand-in agent was given.
fn prompts(scratch: &Scratch) -> String {
    fs::read_to_string(scratch.home.path().join("calls")).unwrap_or_default()
}

#[track_caller]
fn assert_shows(printed: &str, part: &str) {
    assert!(printed.contains(part), "no {part:?} in:\n{printed}");
}
