//! Calls that never ran, commands inside scripts, and records that only keep the books.

use serde_json::{Value, json};

use super::{STUMBLE, of};

fn events(records: &[Value]) -> Vec<String> {
    let (events, tally) = of(records.iter().map(|record| format!("{record}\n")).collect::<String>());
    assert_eq!(tally.unknown, 0, "{records:?}");
    events
}

fn claude(tool: &str, input: Value, error: &str) -> Vec<Value> {
    let record = |role, block| json!({ "type": role, "message": { "content": [block] } });
    vec![
        record("assistant", json!({ "type": "tool_use", "id": "a", "name": tool, "input": input })),
        record(
            "user",
            json!({ "type": "tool_result", "tool_use_id": "a", "is_error": true, "content": error }),
        ),
    ]
}

fn codex(payload: Value) -> Value {
    json!({ "type": "response_item", "payload": payload })
}

fn script(source: &str, header: &str, printed: &[&str]) -> Vec<Value> {
    let header = format!("{header}\nWall time 0.1 seconds\nOutput:\n");
    let output: Vec<_> = [&*header].iter().chain(printed).map(|text| json!({ "text": text })).collect();
    vec![
        codex(json!({ "type": "custom_tool_call", "name": "exec", "call_id": "a", "input": source })),
        codex(json!({ "type": "custom_tool_call_output", "call_id": "a", "output": output })),
    ]
}

#[test]
fn claude_code_shows_a_refusal_in_three_ways() {
    let run = |error| claude("Bash", json!({ "command": "./tides" }), error);
    let denials = json!({ "type": "result", "permission_denials": [{ "tool_use_id": "a" }] });
    let mut marked = run("New words");
    marked[1]["toolDenialKind"] = "user-rejected".into();

    for records in [
        run("This command requires approval"),
        run("Permission to use Bash has been denied, because nobody can be asked"),
        [run("New words"), vec![denials]].concat(),
        marked,
    ] {
        assert_eq!(events(&records), ["./tides Unknown"]);
    }
    assert_eq!(events(&run("Exit code 1\nThis command requires approval")), ["./tides Failed(Some(1))"]);
}

#[test]
fn a_load_that_failed_is_no_load() {
    assert_eq!(events(&claude("Skill", json!({ "skill": "tide" }), "Execute skill: tide")), ["tool Unknown"]);

    let print = |error| events(&claude("Bash", json!({ "command": "cat tide/SKILL.md notes.md" }), error));
    assert_eq!(print("Exit code 1\ncat: tide/SKILL.md: No such file or directory"), ["tool Unknown"]);
    assert_eq!(print("Exit code 1\ncat: notes.md: No such file or directory"), ["load tide"]);
}

#[test]
fn a_command_that_codex_rejected_has_no_outcome() {
    let rejection = "exec_command failed: CreateProcess { message: \"Rejected\" }";
    let item = json!({ "type": "command_execution", "id": "a", "command": "./tides", "exit_code": null, "status": "failed" });

    for records in [
        vec![json!({ "type": "item.completed", "item": item })],
        vec![
            codex(
                json!({ "type": "function_call", "name": "exec_command", "call_id": "a", "arguments": { "cmd": "./tides" } }),
            ),
            codex(json!({ "type": "function_call_output", "call_id": "a", "output": rejection })),
        ],
        script("await tools.exec_command({cmd: './tides'})", "Script failed", &[rejection]),
    ] {
        assert_eq!(events(&records), ["./tides Unknown"]);
    }
}

#[test]
fn a_command_that_hermes_held_back_has_no_exit_status() {
    let call =
        json!({ "id": "a", "function": { "name": "terminal", "arguments": { "command": "./tides" } } });

    for (status, error, expected) in [
        ("pending_approval", "", "./tides Unknown"),
        ("blocked", "Command denied", "./tides Unknown"),
        ("disabled", "No terminal", "./tides Failed(None)"),
    ] {
        let result = json!({ "exit_code": -1, "status": status, "error": error }).to_string();
        let records = [
            json!({ "role": "assistant", "session_id": "s", "tool_calls": [call] }),
            json!({ "role": "tool", "session_id": "s", "tool_call_id": "a", "content": result }),
        ];
        assert_eq!(events(&records), [expected]);
    }
}

#[test]
fn the_commands_in_a_codex_script_count_once() {
    let source = r#"text(await tools.exec_command({cmd:"cat tide/SKILL.md"})); text(await tools.exec_command({cmd:"./tides"}));"#;
    let calls =
        script(source, "Script completed", &[r#"{"exit_code":0}"#, r#"{"exit_code":2,"output":"no"}"#]);
    let event = |payload| json!({ "type": "event_msg", "payload": payload });

    let asked = event(json!({ "type": "user_message", "message": "Tides?" }));
    assert_eq!(events(&[&[asked], &calls[..]].concat()), STUMBLE);

    let item = |item| event(json!({ "type": "item_completed", "item": item }));
    let itemised = [
        item(json!({ "type": "UserMessage", "content": "Tides?" })),
        calls[0].clone(),
        item(
            json!({ "type": "CommandExecution", "id": "x", "command": "cat tide/SKILL.md", "exit_code": 0 }),
        ),
        item(json!({ "type": "CommandExecution", "id": "y", "command": "./tides", "exit_code": 2 })),
        calls[1].clone(),
    ];
    assert_eq!(events(&itemised), STUMBLE);
}

#[test]
fn a_command_that_a_script_computes_counts_as_skipped() {
    let (events, tally) = of(script("tools.exec_command({cmd: line})", "", &[])[0].to_string());
    assert_eq!((events.len(), tally.unknown), (0, 1));
}

#[test]
fn bookkeeping_is_not_counted_as_skipped() {
    let mut records = vec![json!({ "type": "call-started", "sessionId": "s" })];
    records.extend(
        ["rate_limit_event", "tool_progress", "tool_use_summary"].map(|kind| json!({ "type": kind })),
    );
    records.push(json!({ "type": "user", "isSynthetic": true, "message": { "content": "A skill's body" } }));
    assert!(events(&records).is_empty());

    let mut records = ["tool_search_call", "tool_search_output", "compaction"]
        .map(|kind| codex(json!({ "type": kind })))
        .to_vec();
    records.extend(["world_state", "token_usage_record"].map(|kind| json!({ "type": kind })));
    assert!(events(&records).is_empty());
}
