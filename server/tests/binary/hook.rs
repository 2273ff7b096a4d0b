//! `skillsight hook` and `init --hook`.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::git::{committed, git};
use crate::support::{Run, Scratch, fixture};

const RESOLVER: &str = "skills/RESOLVER.md";
const TABLE: &str = "| Trigger | Skill |\n|---|---|\n";
const TIDES: &str = "| \"high water\" | `skills/tides/SKILL.md` |\n";

fn add_skill(scratch: &Scratch, name: &str) -> String {
    let file = format!("skills/{name}/SKILL.md");
    let head = format!("name: {name}\ndescription: Knows all about {name}.\ntriggers: [explain {name}]");
    scratch.write(&file, &format!("---\n{head}\n---\n"));
    file
}

/// `tides` is routed, and `crew` is an old orphan.
fn tree() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write(RESOLVER, &[TABLE, TIDES].concat());
    ["tides", "crew"].into_iter().for_each(|name| _ = add_skill(&scratch, name));
    scratch
}

/// What it printed, on stdout and on stderr.
fn call(scratch: &Scratch, flags: &[&str], event: &str) -> (String, String) {
    let mut command = scratch.command(&[&["hook"], flags].concat());
    command.env("TMPDIR", scratch.home.path()).current_dir(scratch.home.path());
    let mut hook =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    _ = hook.stdin.take().unwrap().write_all(event.as_bytes());

    let output = hook.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

fn told_in(scratch: &Scratch, session: &str, file: &str) -> String {
    let event = json!({ "session_id": session, "cwd": scratch.root, "tool_input": { "file_path": scratch.root.join(file) } });
    let (reply, errors) = call(scratch, &[], &event.to_string());
    assert_eq!(errors, "");

    let reply: Value = if reply.is_empty() { Value::Null } else { serde_json::from_str(&reply).unwrap() };
    scratch.without_root(reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or(""))
}

fn told(scratch: &Scratch, file: &str) -> String {
    told_in(scratch, "one", file)
}

#[test]
fn a_new_finding_is_told_once_with_its_fix() {
    let scratch = committed(tree());
    let file = add_skill(&scratch, "knots");

    let expected = "skillsight found 1 new problem in the skills at ROOT. Fix each, or tell the user why not.\n\n\
        skills/knots/SKILL.md:2:7: warning[orphan-skill] `knots` has no route";
    let reply = told(&scratch, &file);
    assert!(reply.starts_with(expected), "{reply}");
    assert!(
        reply.ends_with("skills/RESOLVER.md:4\n    + | \"explain knots\" | `skills/knots/SKILL.md` |\n"),
        "{reply}"
    );

    assert_eq!(told(&scratch, &file), "");
    assert_eq!(told_in(&scratch, "two", &file), reply);
    assert_eq!(git(&scratch, "status --porcelain --ignored"), "?? skills/knots/\n");
}

#[test]
fn a_finding_in_another_file_is_told_again_when_it_comes_back() {
    let scratch = committed(tree());
    let other = "| \"who is aboard\" | `skills/crew/SKILL.md` |\n";

    for _ in 0..2 {
        scratch.write(RESOLVER, &[TABLE, other].concat());
        assert!(told(&scratch, RESOLVER).contains("`tides` has no route"));

        scratch.write(RESOLVER, &[TABLE, TIDES, other].concat());
        assert_eq!(told(&scratch, RESOLVER), "");
    }
}

#[test]
fn an_unrelated_edit_checks_nothing() {
    let scratch = committed(tree());
    let file = add_skill(&scratch, "knots");
    scratch.write("src/main.py", "print(1)\n");

    assert_eq!(told(&scratch, "src/main.py"), "");
    assert!(told(&scratch, &file).contains("`knots` has no route"));
}

#[test]
fn a_deleted_folder_and_a_staged_skill_are_compared_with_the_last_commit() {
    let scratch = committed(tree());
    std::fs::remove_dir_all(scratch.root.join("skills/tides")).unwrap();
    let file = add_skill(&scratch, "knots");
    git(&scratch, "add .");

    let reply = told(&scratch, &file);
    assert!(reply.contains("2 new problems") && reply.contains("[dead-route] `tides`"), "{reply}");
}

#[test]
fn a_skill_that_git_ignores_is_new_too() {
    let scratch = tree();
    scratch.write(".gitignore", ".claude/\n");
    let (scratch, file) = (committed(scratch), ".claude/skills/knots/SKILL.md");
    scratch.write(file, "---\nname: knots\ndescription: Ties knots. Use when: asked.\n---\n");

    assert!(told(&scratch, file).contains("+ description: \"Ties knots. Use when: asked.\""));
}

#[test]
fn without_git_what_was_there_at_first_waits_for_an_edit_to_its_file() {
    let scratch = tree();
    let files = ["knots", "ropes"].map(|name| add_skill(&scratch, name));
    for (file, name) in files.iter().zip(["knots", "ropes"]) {
        let reply = told(&scratch, file);
        assert!(reply.contains(&format!("`{name}` has no route")) && reply.contains("1 new"), "{reply}");
        assert_eq!(told(&scratch, file), "");
    }
}

#[test]
fn each_host_is_read_and_answered_in_its_own_shape() {
    let scratch = committed(tree());
    let (file, root) = (add_skill(&scratch, "knots"), &scratch.root);
    let patch = format!("*** Begin Patch\r\n*** Update File: a.py\r\n*** Add File: {file}\r\n*** End Patch");
    scratch.write("a.py", "");

    let context = "/hookSpecificOutput/additionalContext";
    for (host, event, pointer) in [
        ("codex", json!({ "session_id": "a", "cwd": root, "tool_input": { "command": patch } }), context),
        ("gemini", json!({ "session_id": "b", "cwd": root, "tool_input": { "file_path": file } }), context),
        (
            "cursor",
            json!({ "conversation_id": "c", "workspace_roots": [root], "tool_input": {} }),
            "/additional_context",
        ),
    ] {
        let (reply, _) = call(&scratch, &["--host", host], &format!("\u{feff}{event}\r\n"));
        let reply: Value = serde_json::from_str(&reply).unwrap();
        assert!(reply.pointer(pointer).unwrap().as_str().unwrap().contains("`knots` has no route"), "{host}");
    }
}

#[test]
fn what_a_subagent_was_told_is_still_news_to_its_parent() {
    let scratch = committed(tree());
    assert!(told(&scratch, &add_skill(&scratch, "ropes")).contains("`ropes` has no route"));

    let file = add_skill(&scratch, "knots");
    let event = json!({ "session_id": "one", "agent_id": "a", "cwd": scratch.root, "tool_input": { "file_path": file } });
    let (reply, _) = call(&scratch, &[], &event.to_string());
    assert!(reply.contains("1 new problem") && reply.contains("`knots` has no route"), "{reply}");
    assert_eq!(call(&scratch, &[], &event.to_string()).0, "");

    assert!(told(&scratch, &file).contains("`knots` has no route"));
}

#[test]
fn cursor_is_told_once_and_in_its_own_shape_when_it_runs_claude_codes_hook_too() {
    let scratch = committed(tree());
    add_skill(&scratch, "knots");
    let event =
        json!({ "conversation_id": "c", "cursor_version": "2.4.0", "workspace_roots": [scratch.root] });

    let reply: Value = serde_json::from_str(&call(&scratch, &[], &event.to_string()).0).unwrap();
    assert!(reply["additional_context"].as_str().unwrap().contains("`knots` has no route"));
    assert_eq!(call(&scratch, &["--host", "cursor"], &event.to_string()).0, "");
}

#[test]
fn many_findings_are_cut_to_the_hosts_size_with_the_rest_counted() {
    let scratch = committed(tree());
    let rows: String = (0..200).map(|n| format!("| \"潮 {n}\" | `skills/gone-{n}/SKILL.md` |\n")).collect();
    scratch.write(RESOLVER, &[TABLE, TIDES, &rows].concat());

    let reply = told(&scratch, RESOLVER);
    let rest = 200 - reply.matches("[dead-route]").count();
    assert!(reply.len() < 10_000 && reply.ends_with(&format!("to see the other {rest}.\n")), "{reply}");
}

#[test]
fn broken_settings_are_told_to_the_agent_that_broke_them() {
    let scratch = committed(tree());
    scratch.write("skillsight.toml", "hosts = [\n");
    assert!(told(&scratch, "skillsight.toml").contains("ROOT/skillsight.toml:"));
}

#[test]
fn bad_input_is_explained_on_stderr_and_never_fails() {
    let scratch = tree();
    for (flags, event, cause) in [
        (&[][..], "not json", "is not JSON"),
        (&[], "[1]", "not a JSON object"),
        (&["--host", "x"], "{}", "codex"),
    ] {
        let (reply, errors) = call(&scratch, flags, event);
        assert!(reply.is_empty() && errors.contains(cause), "{errors}");
    }
}

#[test]
fn init_writes_each_hosts_hook_once() {
    for (host, file, pointer) in [
        ("claude-code", ".claude/settings.json", "/hooks/PostToolUse/0/hooks/0/command"),
        ("codex", ".codex/hooks.json", "/hooks/PostToolUse/0/hooks/0/command"),
        ("gemini", ".gemini/settings.json", "/hooks/AfterTool/0/hooks/0/command"),
        ("cursor", ".cursor/hooks.json", "/hooks/postToolUse/0/command"),
    ] {
        let scratch = tree();
        scratch.succeeds(&["init", "--hook", host]);
        let written = scratch.read(file);
        let settings: Value = serde_json::from_str(&written).unwrap();
        assert!(settings.pointer(pointer).unwrap().as_str().unwrap().starts_with("skillsight hook"));

        assert!(scratch.succeeds(&["init", "--hook", host]).contains("already"));
        assert_eq!(scratch.read(file), written);
    }
}

#[test]
fn init_keeps_the_settings_that_are_there() {
    let ours =
        std::fs::read_to_string(fixture("../server/crates/lifecycle/plugin/hooks/hooks.json")).unwrap();
    let ours = &serde_json::from_str::<Value>(&ours).unwrap()["hooks"];

    for (start, end) in [
        ("", ""),
        ("{", "}"),
        ("\u{feff}{\r\n\t\"model\": \"caf\\u00e9\", \"n\": 1.50", "\r\n}\r\n"),
        ("{\n    \"hooks\": {\n        \"Stop\": []", "\n    },\n    \"z\": 1\n}\n"),
        ("{\"hooks\": {\"PostToolUse\": [{\"matcher\": \"Bash\"}", "]}}"),
    ] {
        let scratch = tree();
        scratch.write(".claude/settings.json", &[start, end].concat());
        scratch.succeeds(&["init", "--hook", "claude-code"]);

        let text = scratch.read(".claude/settings.json");
        assert!(text.starts_with(start) && text.ends_with(end), "{text}");
        assert_eq!(text.matches("\r\n").count() == text.matches('\n').count(), start.contains('\r'));
        let settings: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap();
        for event in ["PostToolUse", "PostToolUseFailure"] {
            assert_eq!(settings["hooks"][event].as_array().unwrap().last(), Some(&ours[event][0]));
        }
    }
}

#[test]
fn init_leaves_settings_that_it_cannot_read() {
    for text in ["{\"hooks\": []}", "{\"hooks\": {\"AfterTool\": 3}}", "// mine\n{}"] {
        let scratch = tree();
        scratch.write(".gemini/settings.json", text);

        let run = scratch.run(&["init", "--hook", "gemini"]);
        assert_eq!((run.code, scratch.read(".gemini/settings.json").as_str()), (2, text));
        assert!(run.stderr.contains("`.gemini/settings.json`") && run.stderr.contains("hook --host gemini"));
    }
}

#[test]
fn geminis_hook_succeeds_where_skillsight_is_not_installed() {
    let scratch = tree();
    scratch.succeeds(&["init", "--hook", "gemini"]);
    let settings: Value = serde_json::from_str(&scratch.read(".gemini/settings.json")).unwrap();
    let command = settings["hooks"]["AfterTool"][0]["hooks"][0]["command"].as_str().unwrap();

    let run = Run::of(std::process::Command::new("/bin/sh").args(["-c", command]).env("PATH", &scratch.root));
    assert!(run.code == 0 && run.stderr.contains("not found"), "{}", run.stderr);
}

#[test]
fn init_brings_a_bare_hook_up_to_date_and_adds_no_second_one() {
    for program in ["skillsight", "npx skillsight", r#"\"/my tools/skillsight\""#] {
        let settings = |tools: &str, ending: &str| {
            let hook = format!(r#"{{"type": "command", "command": "{program} hook --host gemini{ending}"}}"#);
            format!(
                "\u{feff}{{\"hooks\": {{\"AfterTool\": [\r\n\t{{\"matcher\": \"write_file|replace{tools}\", \"hooks\": [{hook}]}}\r\n]}}}}"
            )
        };
        let scratch = tree();
        scratch.write(".gemini/settings.json", &settings("", ""));

        for word in ["up to date", "already"] {
            assert!(scratch.succeeds(&["init", "--hook", "gemini"]).contains(word));
            assert_eq!(scratch.read(".gemini/settings.json"), settings("|run_shell_command", "; exit 0"));
        }
    }
}

#[test]
fn init_makes_an_old_hook_follow_shell_commands_and_changes_nothing_else() {
    let ours = r#"{"type":"command", "command":"npx skillsight hook", "timeout":5}"#;
    let failure = r#", "PostToolUseFailure": [{"hooks": [{"command": "skillsight hook"}]}]"#;
    for (host, file, settings, more) in [
        ("codex", ".codex/hooks.json", format!(r#""PostToolUse": [{{"matcher":"Edit|WriteMORE", "hooks":[{ours}]}}]"#), "|Bash"),
        (
            "claude-code",
            ".claude/settings.json",
            format!(r#""PostToolUse": [{{"hooks":[{ours}], "matcher":"^(Edit|Write)$MORE"}}]{failure}"#),
            "|Bash|PowerShell",
        ),
        (
            "cursor",
            ".cursor/hooks.json",
            r#""postToolUse": [{"matcher": "Write", "command": "lint"}, {"matcher": "WriteMORE", "command": "skillsight hook"}]"#.into(),
            "|Shell",
        ),
    ] {
        let (scratch, settings) = (tree(), format!("\u{feff}{{\"n\": 1.50,\r\n\t\"hooks\": {{{settings}}}}}\r\n"));
        scratch.write(file, &settings.replace("MORE", ""));

        for word in ["up to date", "already"] {
            assert!(scratch.succeeds(&["init", "--hook", host]).contains(word), "{host}");
            assert_eq!(scratch.read(file), settings.replace("MORE", more));
        }
    }
}

#[test]
fn init_widens_no_matcher_that_another_hook_shares() {
    let ours = json!({ "type": "command", "command": "npx skillsight hook" });
    let shared =
        json!({ "matcher": "Edit|Write", "hooks": [{ "type": "command", "command": "lint" }, ours] });
    let scratch = tree();
    scratch.write(".claude/settings.json", &json!({ "hooks": { "PostToolUse": [shared] } }).to_string());

    let added = json!({ "matcher": "Bash|PowerShell", "hooks": [ours] });
    for word in ["up to date", "already"] {
        assert!(scratch.succeeds(&["init", "--hook", "claude-code"]).contains(word));
        let settings: Value = serde_json::from_str(&scratch.read(".claude/settings.json")).unwrap();
        assert_eq!(
            settings["hooks"],
            json!({ "PostToolUse": [shared, added], "PostToolUseFailure": [added] })
        );
    }
}

#[test]
fn init_writes_where_an_agent_that_starts_in_the_folder_reads() {
    for (host, folder, file) in [
        ("claude-code", "apps/web", "apps/web/.claude/settings.json"),
        ("gemini", "apps/web", "apps/web/.gemini/settings.json"),
        ("codex", "apps/web", ".codex/hooks.json"),
        ("claude-code", "apps/web/.claude/skills/knots", "apps/web/.claude/settings.json"),
        ("claude-code", "skills/tides", ".claude/settings.json"),
    ] {
        let scratch = tree();
        scratch.write("skillsight.toml", "");
        scratch.write(&format!("{folder}/notes.md"), "");

        let run = Run::of(scratch.command(&["init", "--hook", host]).current_dir(scratch.root.join(folder)));
        assert!(
            run.stdout.starts_with(&format!("Added the hook to {file}.")),
            "{}{}",
            run.stdout,
            run.stderr
        );
        assert!(scratch.read(file).contains("skillsight hook"));
    }
}

#[test]
fn an_edit_to_the_projects_code_that_makes_a_skill_stale_is_told() {
    let scratch = Scratch::empty();
    let script = "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--port')\nparser.parse_args()\n";
    let body = "```sh\npython tools/tides.py --port Dover\nmake charts\n```\n";
    scratch.write(
        ".claude/skills/tides/SKILL.md",
        &format!("---\nname: tides\ndescription: Tides.\n---\n{body}"),
    );
    scratch.write("tools/tides.py", script);
    scratch.write("Makefile", "charts:\n\ttrue\n");
    let scratch = committed(scratch);

    scratch.write("tools/tides.py", &script.replace("--port", "--harbour"));
    assert!(told(&scratch, "tools/tides.py").contains("script-not-callable"));

    scratch.write("Makefile", "maps:\n\ttrue\n");
    let reply = told(&scratch, "Makefile");
    assert!(reply.contains("stale-command") && !reply.contains("script-not-callable"), "{reply}");
}
