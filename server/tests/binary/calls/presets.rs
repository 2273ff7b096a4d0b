//! What each preset hands its agent. `tests/hosts/test_eval.py` has the real agents.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;

use super::{harbour, journalled};
use crate::support::Scratch;
use system::process::confinement;

pub const PRESETS: [&str; 7] = ["claude-code", "codex", "gemini", "opencode", "openclaw", "hermes", "crush"];

/// `eval`, with a shell script in the agent's place.
pub fn eval_command(scratch: &Scratch, preset: &str, script: &str, more: &[&str]) -> Command {
    let (bin, program) = (scratch.home.path().join("bin"), preset.split('-').next().unwrap());
    scratch.write(&format!("../bin/{program}"), &format!("#!/bin/sh\nset -e\n{script}\n"));
    std::fs::set_permissions(bin.join(program), PermissionsExt::from_mode(0o755)).unwrap();

    let approval: &[&str] = if confinement::is_available() { &[] } else { &["--approve"] };
    let mut command = scratch.command(&[&["eval", "--agent", preset], approval, more].concat());
    command.env("PATH", format!("{}:/usr/bin:/bin", bin.display())).env("ANTHROPIC_API_KEY", "made-up");
    command
}

pub fn with_script(scratch: &Scratch, preset: &str, script: &str, more: &[&str]) -> (i32, String) {
    let output = eval_command(scratch, preset, script, more).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
pub fn assert_holds(scratch: &Scratch, preset: &str, tests: &[&str]) {
    let script: String =
        tests.iter().enumerate().map(|(at, test)| format!("{test} || exit {}\n", at + 10)).collect();
    let (code, said) = with_script(scratch, preset, &(script + "echo at six"), &[]);
    assert_eq!(code, 0, "{preset}: {said}");
}

#[test]
fn each_stages_the_skill_without_its_answers() {
    for preset in PRESETS {
        assert_holds(
            &harbour(),
            preset,
            &[
                r#"echo "$* $(cat)" | grep -qF '$(touch owned); when?'"#,
                r#"[ -n "$(find . -path '*skills/tides/SKILL.md')" ]"#,
                r#"[ -z "$(find . -name a.yaml -o -name owned)" ]"#,
                r#"! echo " $* " | grep -qE ' (--bare|--isolated|-s) '"#,
                "ls -ld .. | grep -q '^drwx------'",
            ],
        );
    }
}

#[test]
fn claude_code_keeps_the_users_settings_but_not_their_plugins() {
    let scratch = harbour();
    scratch.write(
        "../.claude/settings.json",
        "\u{feff}{\"model\": \"mine\",\r\n\"enabledPlugins\": {\"a@b\": true}}",
    );
    assert_holds(
        &scratch,
        "claude-code",
        &[r#"for last; do :; done; [ "$(cat "$last")" = '{"model":"mine"}' ]"#],
    );

    scratch.write("../.claude/settings.json", "{oops");
    let (code, said) = with_script(&scratch, "claude-code", "echo at six", &[]);
    assert!(code == 2 && said.contains(".claude/settings.json"), "{said}");
}

#[test]
fn hermes_keeps_the_login_of_the_profile_in_use() {
    let scratch = harbour();
    scratch.write("../.hermes/auth.json", r#"{"refresh_token": "old"}"#);
    scratch.write("../.hermes/profiles/work/bin/tirith", "");
    scratch.write("../.hermes/active_profile", "work\n");
    scratch.write("../.hermes/profiles/work/.env", "KEY=work");
    scratch
        .write("../.hermes/profiles/work/config.yaml", "model: mine\nskills:\n  external_dirs: [~/skills]\n");

    assert_holds(
        &scratch,
        "hermes",
        &[
            r#"cd "$HERMES_HOME""#,
            "grep -q work .env",
            "[ -f bin/tirith ]",
            "grep -q mine config.yaml",
            "! grep -q external_dirs config.yaml",
            "grep -q old auth.json",
        ],
    );
}

#[test]
fn two_inputs_of_one_name_both_arrive() {
    let scratch = harbour();
    scratch.write("skills/tides/evals/old/d.txt", "old");
    scratch.write("skills/tides/evals/new/d.txt", "new");
    let case = "{prompt: Compare, files: [evals/old/d.txt, evals/new/d.txt], output_contains: six}";
    scratch.write("skills/tides/evals/a.yaml", &format!("cases: [{case}]"));

    assert_holds(&scratch, "crush", &["grep -q old inputs/d.txt", "grep -q new inputs/2/d.txt"]);
}

#[test]
fn the_others_get_what_they_need() {
    assert_holds(&harbour(), "codex", &[r#"echo "$*" | grep -q -e --ephemeral"#]);
    assert_holds(&harbour(), "openclaw", &[r#"for last; do :; done; [ -d "$last" ]"#]);
    assert_holds(&harbour(), "crush", &[r#"[ -f "$CRUSH_SKILLS_DIR/tides/SKILL.md" ]"#]);
}

#[test]
fn a_copy_that_cannot_be_hidden_is_an_error() {
    let scratch = harbour();
    scratch.write("../.opencode/skills/tides/SKILL.md", "");
    let (code, said) = with_script(&scratch, "opencode", "echo at six", &[]);
    assert!(code == 2 && said.contains(".opencode/skills/tides"), "{said}");

    let item = |item| json!({ "type": "item.completed", "item": item });
    let read = item(
        json!({ "type": "command_execution", "id": "a", "command": "cat /etc/tides/SKILL.md", "exit_code": 0 }),
    );
    let reply = item(json!({ "type": "agent_message", "text": "at six" }));
    let (code, said) =
        with_script(&scratch, "codex", &format!("echo '{read}'; echo '{reply}'"), &["--without-skill"]);
    assert!(code == 2 && said.contains("another copy of `tides`"), "{said}");
}

#[test]
fn only_the_last_reply_tells_whether_a_run_was_cut_off() {
    let reply =
        |stop| json!({ "role": "assistant", "session_id": "s", "content": "at six", "finish_reason": stop });
    let run = |first, last| {
        with_script(&harbour(), "hermes", &format!("echo '{}'; echo '{}'", reply(first), reply(last)), &[])
    };
    assert_eq!(run("length", "stop").0, 0);

    let (code, said) = run("stop", "length");
    assert!(code == 2 && said.contains("cut off"), "{said}");
}

#[test]
fn a_failed_run_is_explained_and_not_stored() {
    let result = |is_error, stop| {
        json!({
            "type": "result", "session_id": "s", "padding": "x".repeat(300),
            "is_error": is_error, "stop_reason": stop, "result": "No credit at six",
        })
    };

    for (script, cause) in [
        (format!("echo '{}'; echo Noise >&2; exit 1", result(true, "end_turn")), "1): No credit"),
        (format!("echo '{}'", result(true, "end_turn")), "failed: No credit"),
        (format!("echo '{}'", result(false, "max_tokens")), "cut off"),
        ("true".into(), "gave no answer"),
    ] {
        let scratch = harbour();
        let (code, said) = with_script(&scratch, "claude-code", &script, &[]);
        assert!(code == 2 && said.contains(cause) && journalled(&scratch).is_empty(), "{said}");
    }
}
