use serde_json::{Value, json};

use crate::support::Scratch;
use crate::support::client::Client;
use crate::support::git::git;

const SKILL: &str = "skills/tides/SKILL.md";
const TEXT: &str = "---\nname: tides\ndescription: Predicts tides.\ntriggers: [high water]\n---\n\nRun `./tides --day fri`.\n";
const AGENTS: [&str; 5] = ["claude", "codex", "openclaw", "hermes", "crush"];

/// A request, the skill's loading, a call with each flag, and a reply. `--day` fails.
fn transcript(agent: &str, flags: &[&str]) -> String {
    let (ask, answer) = ("When is high water?", "At six.");
    let message = |role: &str, content: Value| json!({ "type": "message", "message": { "role": role, "content": content } });
    let claude = |role: &str, content: Value| json!({ "type": role, "sessionId": "s", "message": { "role": role, "content": content } });
    let codex = |payload: Value| json!({ "type": "response_item", "payload": payload });
    let crush = |role: &str, part: Value| json!({ "id": "m", "role": role, "parts": [part] });
    let text = |text: &str| json!([{ "type": "text", "text": text }]);

    let mut records = match agent {
        "claude" => vec![
            claude("user", json!(ask)),
            claude(
                "assistant",
                json!([{ "type": "tool_use", "id": "l", "name": "Skill", "input": { "skill": "tides" } }]),
            ),
        ],
        "codex" => vec![
            json!({ "type": "session_meta", "payload": { "id": "s" } }),
            json!({ "type": "event_msg", "payload": { "type": "user_message", "message": ask } }),
            codex(
                json!({ "type": "function_call", "name": "exec_command", "call_id": "l", "arguments": json!({ "cmd": format!("cat {SKILL}") }).to_string() }),
            ),
        ],
        "openclaw" => vec![
            json!({ "type": "session", "version": 3, "id": "s" }),
            message("user", text(ask)),
            message(
                "assistant",
                json!([{ "type": "toolCall", "id": "l", "name": "read", "arguments": { "path": SKILL } }]),
            ),
        ],
        "hermes" => vec![
            json!({ "role": "user", "content": ask }),
            json!({ "role": "assistant", "tool_calls": [{ "id": "l", "name": "skill_view", "arguments": "{\"name\":\"tides\"}" }] }),
        ],
        _ => vec![
            crush("user", text(ask)[0].clone()),
            crush(
                "assistant",
                json!({ "type": "tool_call", "tool_call_id": "l", "name": "view", "input": json!({ "file_path": SKILL }).to_string() }),
            ),
        ],
    };

    for id in flags {
        let input = json!({ "command": format!("./tides {id} fri") });
        let (code, output) = if *id == "--day" { (2, "unknown flag --day") } else { (0, "06:12") };
        let status = if code == 0 { String::new() } else { format!("Exit code {code}") };
        records.extend(match agent {
            "claude" => [
                claude("assistant", json!([{ "type": "tool_use", "id": id, "name": "Bash", "input": input }])),
                claude("user", json!([{ "type": "tool_result", "tool_use_id": id, "is_error": code != 0, "content": format!("{status}\n{output}") }])),
            ],
            "codex" => [
                codex(json!({ "type": "function_call", "name": "shell", "call_id": id, "arguments": input.to_string() })),
                codex(json!({ "type": "function_call_output", "call_id": id, "output": format!("Process exited with code {code}\nOutput:\n{output}") })),
            ],
            "openclaw" => [
                message("assistant", json!([{ "type": "toolCall", "id": id, "name": "exec", "arguments": input }])),
                json!({ "type": "message", "message": { "role": "toolResult", "toolCallId": id, "isError": false, "content": text(output), "details": { "exitCode": code } } }),
            ],
            "hermes" => [
                json!({ "role": "assistant", "tool_calls": [{ "id": id, "name": "terminal", "arguments": input.to_string() }] }),
                json!({ "role": "tool", "tool_call_id": id, "content": json!({ "output": output, "exit_code": code }).to_string() }),
            ],
            _ => [
                crush("assistant", json!({ "type": "tool_call", "tool_call_id": id, "name": "bash", "input": input.to_string() })),
                crush("tool", json!({ "type": "tool_result", "tool_call_id": id, "name": "bash", "content": format!("{output}\n{status}") })),
            ],
        });
    }

    match agent {
        "hermes" => json!({ "id": "s", "messages": records }).to_string(),
        "crush" => json!({ "meta": { "id": "s" }, "messages": records }).to_string(),
        _ => {
            records.extend((agent == "claude").then(|| claude("assistant", text(answer))));
            records.iter().map(|record| format!("{record}\n")).collect::<String>() + "{\"half"
        }
    }
}

fn reflected(agent: &str, flags: &[&str]) -> (Scratch, Value) {
    let scratch = Scratch::empty();
    scratch.write(SKILL, TEXT);
    scratch.write("../t.jsonl", &transcript(agent, flags));
    let run = scratch.run(&["reflect", "--from", "../t.jsonl", "--format", "json"]);
    (scratch, serde_json::from_str(&run.stdout).expect(&run.stderr))
}

#[test]
fn each_agents_stale_flag_is_found_and_its_check_follows_the_edit() {
    for agent in AGENTS {
        let (scratch, digest) = reflected(agent, &["--day", "--date"]);
        let [proposal] = &digest["proposals"].as_array().unwrap()[..] else { panic!("{agent}: {digest}") };
        assert_eq!(
            (&proposal["target"]["line"], &proposal["change"]["replacement"]),
            (&json!(7), &json!("--date")),
            "{agent}"
        );
        let check: Vec<&str> = proposal["check"].as_str().unwrap().split(' ').skip(1).collect();
        assert_eq!((scratch.run(&check).code, scratch.read(SKILL).as_str()), (1, TEXT));
        scratch.write(SKILL, &(TEXT.replace("--day", "--date") + "`./tides` no longer takes `--day`.\n"));
        scratch.run(&["reflect", "--from", "../t.jsonl"]);
        assert_eq!(scratch.run(&check).code, 0);

        let (scratch, _) = reflected(agent, &["--date"]);
        assert!(scratch.read(".skillsight/DIGEST.md").ends_with("\nNothing to propose.\n"), "{agent}");
    }
}

#[test]
fn gemini_sessions_are_found_by_their_project() {
    let session = include_str!("../../../fixtures/transcripts/gemini-session.jsonl");

    for is_ours in [true, false] {
        let scratch = Scratch::empty();
        scratch.write(SKILL, &TEXT.replace("./tides", "python3 scripts/tides.py"));
        scratch.write("skills/tides/scripts/tides.py", "");
        scratch.write("../.gemini/tmp/port/chats/session-1.jsonl", session);
        let project = if is_ours { scratch.root.to_str().unwrap() } else { "/elsewhere" };
        scratch.write("../.gemini/tmp/port/.project_root", project);

        let page = scratch.succeeds(&["reflect", "--since", "5000w"]);
        assert!(page.contains(if is_ours { "Replace `--day` with `--date`" } else { "Skipped" }), "{page}");
    }
}

#[test]
fn a_report_follows_its_line_and_a_dropped_one_stays_away() {
    let (scratch, digest) = reflected("claude", &["--day", "--date"]);
    let reports = || {
        serde_json::from_str::<Value>(&scratch.run(&["check", "--format", "json"]).stdout).unwrap()["findings"].clone()
    };
    scratch.write(SKILL, &TEXT.replace("Run", "First.\n\nThen run"));

    assert_eq!((&reports()[0]["rule"], &reports()[0]["line"]), (&json!("field-report"), &json!(9)));
    assert!(scratch.read(".skillsight/.gitignore").contains("/DIGEST.md"));

    scratch.write(
        ".skillsight/DIGEST.md",
        &scratch.read(".skillsight/DIGEST.md").replace("[ ] Drop", "[X] Drop"),
    );

    for _ in 0..2 {
        assert_eq!(reports(), json!([]));
        assert!(scratch.run(&["reflect", "--from", "../t.jsonl"]).stdout.contains("Nothing to propose"));
    }

    assert!(
        scratch.read(".skillsight/decisions.json").contains(digest["proposals"][0]["id"].as_str().unwrap())
    );
}

#[test]
fn the_editor_shows_use_and_takes_decisions() {
    let (scratch, _) = reflected("claude", &["--day", "--date"]);
    let mut client = Client::start(&scratch);
    let document = client.document(SKILL);
    let hover = client.request(
        "textDocument/hover",
        json!({ "textDocument": document, "position": { "line": 1, "character": 7 } }),
    );

    assert!(hover.to_string().contains("Loaded: 1 time"), "{hover}");

    let actions = json!(client.actions(SKILL, 6));
    assert!(
        actions[0]["title"] == "Change to `--date`" && actions[0].to_string().contains("t.jsonl"),
        "{actions}"
    );

    client.request("workspace/executeCommand", actions[2]["command"].clone());
    assert!(client.actions(SKILL, 6).is_empty());
    assert!(scratch.read(".skillsight/DIGEST.md").contains("## Deferred"));
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no git")]
fn uncommitted_skills_stop_it_and_an_idle_day_is_skipped() {
    let scratch = Scratch::empty();
    scratch.write(SKILL, TEXT);
    assert!(scratch.run(&["reflect"]).stdout.starts_with("Skipped"));
    assert!(!scratch.root.join(".skillsight").exists());
    git(&scratch, "init");
    let run = scratch.run(&["reflect"]);
    assert!(
        run.code == 2 && run.stderr.contains("`skills/tides/SKILL.md` has uncommitted edits"),
        "{}",
        run.stderr
    );
}

#[test]
fn without_a_path_only_this_workspaces_conversations_are_read() {
    for (cwd, is_ours) in [(None, true), (Some("/elsewhere"), false)] {
        let scratch = Scratch::empty();
        scratch.write(SKILL, TEXT);
        let cwd = json!(cwd.unwrap_or(scratch.root.to_str().unwrap()));
        let project = scratch.root.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");

        for (agent, file, opening) in [
            ("claude", format!(".claude/projects/{project}/s.jsonl"), r#""sessionId":"s""#),
            ("codex", ".codex/sessions/2026/05/04/rollout-1.jsonl".into(), r#""id":"s""#),
            ("openclaw", ".openclaw/agents/main/sessions/s.jsonl".into(), r#""id":"s""#),
        ] {
            let placed = format!("{},\"cwd\":{cwd}", opening.replace("\"s\"", &format!("\"{agent}\"")));
            scratch.write(&format!("../{file}"), &transcript(agent, &["--day"]).replace(opening, &placed));
        }

        let page = scratch.run(&["reflect"]).stdout;
        assert!(page.contains(if is_ours { "in 3 conversations" } else { "Skipped" }), "{page}");
    }
}
