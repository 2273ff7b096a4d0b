//! Starting other programs, and ending all that they started.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;

use super::{SOUND, harbour};
use crate::support::{Run, Scratch, until};

/// A skill whose test starts a program that never ends, and which holds `held.log` open. `then` follows.
fn with_a_runaway(then: &str) -> Scratch {
    let scratch = harbour(SOUND);
    scratch.write("skillsight.toml", "[tests]\nunit = ['checks/*.cmd']\ncommand = ['checks\\run.cmd']\n");

    scratch.write("checks/endless.cmd", &format!("@{} >held.log 2>&1\r\n", hang()));
    let script = [
        "@echo off",
        r"start /b cmd /c checks\endless.cmd",
        ":wait",
        "if not exist held.log goto wait",
        "for %%F in (held.log) do if %%~zF==0 goto wait",
        then,
    ];
    scratch.write("checks/run.cmd", &(script.join("\r\n") + "\r\n"));
    scratch
}

fn has_ended(scratch: &Scratch) -> bool {
    File::options().read(true).share_mode(0).open(scratch.root.join("held.log")).is_ok()
}

fn hang() -> String {
    // The batch file runs on another drive.
    let program = std::path::absolute(env!("CARGO_BIN_EXE_skillsight")).unwrap();
    format!("\"{}\" check --watch skills", program.display())
}

#[test]
fn what_a_finished_test_left_running_is_ended() {
    let scratch = with_a_runaway("exit /b 0");
    scratch.succeeds(&["test"]);
    until("the end of the test's child", || has_ended(&scratch));
}

#[test]
fn a_time_limit_ends_the_whole_tree() {
    let scratch = with_a_runaway(&hang());
    let run = scratch.run(&["test", "--timeout", "8"]);
    assert_eq!(run.code, 1, "{}{}", run.stdout, run.stderr);
    assert!(scratch.read("held.log").contains("Checked 1 skill"));
    until("the end of the test's child", || has_ended(&scratch));
}

#[test]
fn the_tree_ends_when_skillsight_is_killed() {
    let scratch = with_a_runaway(&hang());
    let mut running = scratch.command(&["test"]).stdout(Stdio::null()).spawn().unwrap();
    until("the test's child", || fs::metadata(scratch.root.join("held.log")).is_ok_and(|log| log.len() > 0));
    assert!(!has_ended(&scratch));

    running.kill().unwrap();
    running.wait().unwrap();
    until("the end of the test's child", || has_ended(&scratch));
}

/// npm installs an agent as such a file.
fn with_an_agent() -> Scratch {
    let scratch = harbour(SOUND);
    scratch.write(
        "skills/tides/evals/tides.yaml",
        "cases:\n  - prompt: High water\n    output_contains: 'At six'\n",
    );
    scratch.write("tools/agent.cmd", "@echo At six.\r\n");
    scratch
}

#[test]
fn an_agent_is_found_on_the_path_without_its_ending() {
    let scratch = with_an_agent();
    let mut command = scratch.command(&["eval", "--approve", "--agent-command", "agent {prompt}"]);
    let run = Run::of(command.env("PATH", scratch.root.join("tools")));
    assert!(run.code == 0 && run.stdout.contains("1 passed"), "{}{}", run.stdout, run.stderr);
}

#[test]
fn an_agents_command_may_have_backslashes() {
    let scratch = with_an_agent();
    let absolute = scratch.root.join("tools").join("agent.cmd").display().to_string();

    for agent in [r"tools\agent.cmd".into(), format!("\"{absolute}\""), format!("'{absolute}'")] {
        let printed = scratch.succeeds(&["eval", "--approve", "--fresh", "--agent-command", &agent]);
        assert!(printed.contains("1 passed"), "{printed}");
    }
}
