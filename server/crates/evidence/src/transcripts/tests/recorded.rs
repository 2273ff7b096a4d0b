//! What Gemini CLI 0.72.0 and OpenCode 1.19.5 wrote for one scripted conversation, and its variations.

use serde_json::{Value, json};

use super::{of, of_database};

const SCRIPT: &str = "python3 .agents/skills/tides/scripts/tides.py";

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../../fixtures/transcripts/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// The model asks for a skill that is not there, then for `tides`. The user's rules forbid `touch`.
fn conversation(stale_flag: &str) -> Vec<String> {
    vec![
        "user When is high water?".into(),
        "tool Unknown".into(),
        "load tides".into(),
        format!("{SCRIPT} --day fri {stale_flag}"),
        format!("{SCRIPT} --date fri Succeeded"),
        "touch x Unknown".into(),
        "./tides Failed(Some(127))".into(),
        "reply Done at six.".into(),
    ]
}

#[test]
fn each_form_holds_the_same_conversation() {
    let whole = conversation("Failed(Some(2))");

    // Gemini's stream has no exit statuses, and OpenCode's has no prompt.
    for (name, expected) in [
        ("gemini-session.jsonl", &whole[..]),
        ("gemini-stream.jsonl", &conversation("Succeeded")),
        ("opencode-export.json", &whole),
        ("opencode-run.jsonl", &whole[1..]),
    ] {
        let text = fixture(name);
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let (events, tally) = of(text);
            assert_eq!(events, expected, "{name}");
            assert_eq!((tally.unknown, tally.malformed), (0, 0), "{name}");
        }
    }
}

#[test]
fn opencodes_database_holds_what_its_export_does() {
    let export: Value = serde_json::from_str(&fixture("opencode-export.json")).unwrap();
    let quoted = |value: &Value| format!("'{}'", value.to_string().replace('\'', "''"));
    let mut sql = "CREATE TABLE session(id, parent_id, directory); CREATE TABLE message(id, session_id, time_created, data);
        CREATE TABLE part(id, message_id, data); INSERT INTO session VALUES ('s', NULL, '/srv'), ('t', 's', '/srv');".to_owned();

    for (at, message) in export["messages"].as_array().unwrap().iter().enumerate().rev() {
        sql += &format!("INSERT INTO message VALUES ({at}, 's', {at}, {});", quoted(&message["info"]));
        for part in message["parts"].as_array().unwrap() {
            sql += &format!("INSERT INTO part VALUES ({}, {at}, {});", quoted(&part["id"]), quoted(part));
        }
    }

    // A subagent's prompt, and a reply that was stopped before its first part.
    sql += r#"INSERT INTO message VALUES (90, 't', 1, '{"role":"user"}'),
        (91, 't', 2, '{"role":"assistant","error":{"name":"MessageAbortedError"}}');
        INSERT INTO part VALUES ('p', 90, '{"type":"text","text":"Look"}');"#;
    assert_eq!(of_database(&sql), [conversation("Failed(Some(2))"), vec!["interrupt".into()]].concat());
}

#[test]
fn a_skill_that_opencodes_user_calls_is_not_their_words() {
    let text = "Run it.\n\n\nBase directory for this skill: /p/tides\nPaths start there.\n\nfor friday";
    let parts =
        json!([{ "type": "text", "text": text }, { "type": "text", "text": "A file", "synthetic": true }]);
    let export =
        json!({ "info": { "id": "s" }, "messages": [{ "info": { "role": "user" }, "parts": parts }] });
    assert_eq!(of(export.to_string()).0, ["user for friday", "load tides"]);
}

#[test]
fn gemini_repeats_no_reply_and_reads_no_status_from_a_commands_output() {
    let output = "Output: Exit Code: 3\nExit Code: 4\nfine\nProcess Group PGID: 1";
    let call = json!({
        "id": "c", "name": "run_shell_command", "args": { "command": "cat log" }, "status": "success",
        "result": [{ "functionResponse": { "response": { "output": output } } }],
    });
    let reply = json!({ "id": "m", "type": "gemini", "content": "Looking", "toolCalls": [call] });
    let stop = json!({ "id": "n", "type": "info", "content": "Request cancelled." });

    let document = json!({ "sessionId": "s", "projectHash": "h", "messages": [reply, reply, stop] });
    assert_eq!(of(format!("{document:#}")).0, ["reply Looking", "cat log Succeeded", "interrupt"]);
}
