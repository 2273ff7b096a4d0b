//! The hook after a shell command.

use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::git::{committed, git};
use crate::support::{Run, Scratch};

const TIDES: &str = ".claude/skills/tides/SKILL.md";
const KEEL: &str = ".claude/skills/keel/SKILL.md";
const BROKEN: &str = "---\nname: keel\ndescription: Use when: it leaks\n---\n";
const MOVE: &str = "git mv src/tides src/water";
const STALE: &str = "[stale-path]";

/// On `main`, a skill names a file of the project. The branch `old` adds a broken skill, and rewrites the notes.
fn project() -> Scratch {
    let scratch = Scratch::empty();
    let body = "The heights come from `src/tides/solver.py`.\n";
    scratch.write(TIDES, &format!("---\nname: tides\ndescription: Gives the times of tides.\n---\n{body}"));
    scratch.write("src/tides/solver.py", "HEIGHT = 4\n");
    scratch.write("notes.txt", "one\n");

    let scratch = committed(scratch);
    shell(&scratch, "git config user.name Test && git config user.email test@example.invalid");
    git(&scratch, "commit --allow-empty -m second");
    shell(&scratch, "git branch -M main && git checkout -b old && echo two > notes.txt");
    scratch.write(KEEL, BROKEN);
    shell(&scratch, "git add . && git commit -m 'Add a keel' && git checkout main");
    scratch
}

fn shell(scratch: &Scratch, command: &str) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(&scratch.root);
    Run::of(shell.env("HOME", scratch.home.path()).env_remove("XDG_CONFIG_HOME"))
}

fn call(scratch: &Scratch, event: &Value) -> Run {
    let mut stdin = tempfile::tempfile().unwrap();
    write!(stdin, "{event}").unwrap();
    stdin.rewind().unwrap();

    let run = Run::of(scratch.command(&["hook"]).env("TMPDIR", scratch.home.path()).stdin(stdin));
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    run
}

/// Runs it, and gives the hook's reply.
fn after(scratch: &Scratch, command: &str) -> String {
    let name = if shell(scratch, command).code == 0 { "PostToolUse" } else { "PostToolUseFailure" };
    let event = json!({ "hook_event_name": name, "tool_name": "Bash", "tool_input": { "command": command } });
    call(scratch, &event).stdout
}

/// A project where it will be the conversation's first check, and one where it will not.
fn first_and_later() -> [Scratch; 2] {
    let later = project();
    assert_eq!(after(&later, "mkdir out"), "");
    [project(), later]
}

/// Every check leaves files in the temporary folder.
fn has_checked(scratch: &Scratch) -> bool {
    let mut files = fs::read_dir(scratch.home.path()).unwrap();
    files.any(|file| file.unwrap().file_name().to_string_lossy().starts_with("skillsight-hook"))
}

#[test]
fn a_move_is_told_once_whether_or_not_the_command_commits_it() {
    for rest in [
        "",
        "&& git commit -m 'Move the solver'",
        "&& git commit -m Move && git commit --allow-empty -m Again",
        "&& git commit --amend --no-edit && git checkout -b next",
        "&& git checkout old -- notes.txt && git checkout HEAD -- notes.txt && git commit -m Move",
        "&& git commit -m Move && git pull --rebase . old",
        "&& git commit -m Move && git merge --no-edit old",
    ] {
        for scratch in first_and_later() {
            let reply = after(&scratch, &format!("{MOVE} {rest}"));
            assert!(reply.contains("1 new problem") && reply.contains(STALE), "{rest}: {reply}");
            assert_eq!(after(&scratch, "git commit --allow-empty -m Later"), "", "{rest}");
        }
    }
}

#[test]
fn a_command_that_fails_after_a_move_is_answered_under_its_own_event() {
    let reply: Value = serde_json::from_str(&after(&project(), &format!("{MOVE} && false"))).unwrap();
    assert_eq!(reply["hookSpecificOutput"]["hookEventName"], "PostToolUseFailure");
    assert!(reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().contains(STALE));
}

#[test]
fn what_was_already_committed_is_not_told() {
    for command in [
        "git checkout old",
        "git pull --ff-only . old",
        "git rebase old",
        "git merge --no-ff --no-edit old",
        "git merge --squash old",
        "git cherry-pick old",
        "git reset --hard old",
        "git checkout old -- .claude",
        "git checkout old && git reset HEAD~1",
        "git checkout old && git commit -m 'Nothing is staged'",
        "echo three > notes.txt && git commit -am Three && git merge old",
        "echo three > notes.txt && git commit -am Three && git rebase old",
    ] {
        for scratch in first_and_later() {
            assert_eq!(after(&scratch, command), "", "{command}");
            assert!(scratch.root.join(KEEL).exists(), "{command}");

            let reply = after(&scratch, MOVE);
            assert!(reply.contains("1 new problem") && reply.contains(STALE), "{command}: {reply}");
        }
    }
}

#[test]
fn a_committed_finding_that_comes_back_when_its_fix_is_put_away_is_not_told() {
    let scratch = project();
    git(&scratch, "checkout old");

    for command in ["git stash", "git reset --hard", "git checkout .", "git restore ."] {
        scratch.write(KEEL, &BROKEN.replace("when:", "when"));
        assert_eq!(after(&scratch, "touch notes.txt"), "");
        assert_eq!(after(&scratch, command), "", "{command}");
        assert_eq!(scratch.read(KEEL), BROKEN);
    }
}

#[test]
fn a_switch_that_the_user_made_is_not_told_after_an_edit() {
    let [_, scratch] = first_and_later();
    git(&scratch, "checkout old");
    assert_eq!(call(&scratch, &json!({ "tool_input": { "file_path": TIDES } })).stdout, "");
}

#[test]
fn a_commit_that_fails_is_not_credited_with_the_one_before() {
    let scratch = project();
    shell(&scratch, &format!("{MOVE} && git commit -m Move"));
    assert_eq!(after(&scratch, "git commit -m 'Nothing is staged'"), "");
}

#[test]
fn a_command_that_only_reads_checks_nothing() {
    let scratch = project();
    scratch.write(KEEL, BROKEN);

    assert_eq!(after(&scratch, "ls"), "");
    assert!(!has_checked(&scratch));
    assert!(after(&scratch, "ls > list.txt").contains("keel") && has_checked(&scratch));
}

#[test]
fn a_project_is_not_checked_until_it_has_a_skill() {
    let scratch = Scratch::empty();
    scratch.write("src/main.py", "print(1)\n");
    let scratch = committed(scratch);

    assert_eq!(after(&scratch, "mv src lib"), "");
    assert!(!has_checked(&scratch));

    scratch.write("draft", BROKEN);
    let reply = after(&scratch, "mkdir -p apps/web/skills/keel && mv draft apps/web/skills/keel/SKILL.md");
    assert!(reply.contains("keel/SKILL.md"), "{reply}");
}

#[test]
fn no_hosts_command_is_taken_for_a_patch() {
    let scratch = project();
    git(&scratch, "mv src/tides src/water");

    let command = "*** Begin Patch\n*** Update File: notes.txt\n*** End Patch";
    let told = |tool: &str| {
        call(
            &scratch,
            &json!({ "session_id": tool, "tool_name": tool, "tool_input": { "command": command } }),
        )
        .stdout
    };
    assert_eq!(told("apply_patch"), "");
    for tool in ["Bash", "PowerShell", "run_shell_command", "Shell"] {
        assert!(told(tool).contains(STALE), "{tool}");
    }
}
