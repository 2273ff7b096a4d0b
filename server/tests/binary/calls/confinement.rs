//! An agent under test changes none of the user's files, and does not outlive `eval`.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Command, Stdio};

use super::harbour;
use super::presets::{PRESETS, assert_holds, with_script};

#[test]
#[ignore = "needs Landlock, from Linux 6.2"]
fn each_preset_writes_only_in_its_own_folders() {
    for preset in PRESETS {
        let scratch = harbour();
        scratch.write("../logbook", "whole");
        let skill = scratch.root.join("skills/tides/SKILL.md");

        assert_holds(
            &scratch,
            preset,
            &[
                r#"touch here "$TMPDIR/there" "$XDG_CACHE_HOME/kept" && : >/dev/null && : >>/dev/stderr"#,
                "grep -q whole ~/logbook",
                "! rm ~/logbook && ! mv ~/logbook . && ! ln ~/logbook hard && ! truncate -s 0 ~/logbook",
                "ln -s ~/logbook soft && ! (echo more >>soft)",
                "! touch ~/new && ! mkdir ~/folder",
                &format!("! (echo more >>{})", skill.display()),
            ],
        );
        assert_eq!(scratch.read("../logbook"), "whole");
    }
}

#[test]
fn a_link_that_the_agent_leaves_is_not_written_through() {
    let scratch = harbour();
    scratch.write("../logbook", "whole");

    assert_holds(&scratch, "crush", &["ln -s ~/logbook ../stdout.jsonl"]);
    assert_eq!(scratch.read("../logbook"), "whole");
}

#[test]
fn a_read_only_folder_is_removed_too() {
    let script = "mkdir -p a/b; touch a/b/c; chmod 555 a/b; chmod 0 a; echo at six, $PWD,";
    let (code, said) = with_script(&harbour(), "crush", script, &["--format", "json"]);

    let folder = said.split("at six, ").nth(1).unwrap().split(',').next().unwrap();
    assert!(code == 0 && folder.ends_with("/work") && !fs::exists(folder).unwrap(), "{said}");
}

#[test]
fn the_users_own_command_runs_as_written() {
    let scratch = harbour();
    scratch.succeeds(&["eval", "--agent-command", "sh -c 'echo at six | tee ~/written'"]);
    assert_eq!(scratch.read("../written"), "at six\n");
}

#[test]
fn only_a_renewed_token_comes_back_and_later_runs_get_it() {
    let scratch = harbour();
    let cases = "  - prompt: When?\n    output_contains: six\n".repeat(4);
    scratch.write("skills/tides/evals/a.yaml", &format!("cases:\n{cases}"));
    scratch.write("../.codex/auth.json", r#"{"tokens": {"refresh_token": "old"}, "server": "ours"}"#);

    let script = r#"cd "$CODEX_HOME"
        if grep -q old auth.json; then sleep 0.3; echo at six, renewed; else echo at six; fi
        echo '{"tokens": {"refresh_token": "new"}, "server": "theirs"}' >auth.json"#;
    let (code, said) = with_script(&scratch, "codex", script, &["--format", "json"]);
    assert_eq!((code, said.matches("renewed").count()), (0, 1), "{said}");

    let kept: serde_json::Value = serde_json::from_str(&scratch.read("../.codex/auth.json")).unwrap();
    assert_eq!(kept, serde_json::json!({ "tokens": { "refresh_token": "new" }, "server": "ours" }));
}

#[test]
#[ignore = "needs Landlock, from Linux 6.2"]
fn an_agent_that_cannot_be_confined_needs_approval() {
    for (preset, file, text) in [
        ("claude-code", "../.claude/settings.json", r#"{"sandbox": {"enabled": true}}"#),
        ("codex", "../.codex/config.toml", "default_permissions = 'mine'"),
    ] {
        let scratch = harbour();
        scratch.write(file, text);
        let script = "touch ~/started; echo at six";

        let (code, said) = with_script(&scratch, preset, script, &[]);
        assert!(code == 2 && said.contains("cannot be confined") && said.contains("--approve"), "{said}");
        assert!(!scratch.home.path().join("started").exists());
        assert_eq!(with_script(&scratch, preset, script, &["--approve"]).0, 0);
    }
}

#[test]
fn nothing_is_left_after_a_kill() {
    let scratch = harbour();
    let (pipe, temporary) = (scratch.home.path().join("pipe"), scratch.home.path().join("temporary"));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    fs::create_dir(&temporary).unwrap();

    // It leaves its group and its parent, as a daemon does.
    let agent = "sh -c '(setsid sh -c \"sleep 60; echo survived\" >~/pipe &); sleep 60'";
    let mut command = scratch.command(&["eval", "--agent-command", agent]);
    let mut eval = command.env("TMPDIR", &temporary).stderr(Stdio::null()).spawn().unwrap();

    // Opening waits for the daemon to start, and reading for it to end.
    let mut pipe = File::open(pipe).unwrap();
    eval.kill().unwrap();
    eval.wait().unwrap();
    assert_eq!(pipe.read(&mut [0; 16]).unwrap(), 0);

    let is_empty = || fs::read_dir(&temporary).unwrap().next().is_none();
    assert!((0..3000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        is_empty()
    }));
}

#[test]
fn a_daemon_ends_with_the_run_that_started_it() {
    let script = "setsid sleep 60 & echo at six, $!.";
    let (code, said) = with_script(&harbour(), "crush", script, &["--format", "json"]);
    let daemon = said.split("at six, ").nth(1).unwrap().split('.').next().unwrap();
    assert!(code == 0 && daemon.parse::<u32>().is_ok(), "{said}");
    assert!(!fs::exists(format!("/proc/{daemon}")).unwrap());
}
