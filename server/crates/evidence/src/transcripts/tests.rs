//! Each agent's records, read into events.

mod recorded;
mod refusals;

use super::*;

const STUMBLE: [&str; 3] = ["user Tides?", "load tide", "./tides Failed(Some(2))"];

fn summary(file: &std::path::Path) -> (Vec<String>, Tally) {
    let (mut events, mut tally) = (Vec::new(), Tally::default());
    read(file, &mut tally, &mut |part| {
        events.extend(part.events.into_iter().map(|event| match event.kind {
            EventKind::User(text) => format!("user {text}"),
            EventKind::Reply(text) => format!("reply {text}"),
            EventKind::Load(name) => format!("load {name}"),
            EventKind::Call(call) => {
                format!("{} {:?}", call.command.or(call.path).unwrap_or("tool".into()), call.outcome)
            }
            EventKind::Interrupt => "interrupt".into(),
        }))
    })
    .unwrap();
    (events, tally)
}

fn of(bytes: impl AsRef<[u8]>) -> (Vec<String>, Tally) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    summary(file.path())
}

/// The writer stays open, so the rows are still in the write-ahead log.
fn of_database(sql: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("store.db");
    let writer = rusqlite::Connection::open(&file).unwrap();
    writer.execute_batch(&format!("PRAGMA journal_mode=WAL; {sql}")).unwrap();
    summary(&file).0
}

#[test]
fn claude_code_with_a_bom_crlf_and_half_a_line() {
    let text = r#"{"type":"user","message":{"content":"Tides?"}}
{"type":"user","isSidechain":true,"message":{"content":"Look"}}
{"type":"user","message":{"content":"<command-name>/clear</command-name>"}}
{"type":"user","message":{"content":"<command-name>/port:tide</command-name>"}}
{"type":"user","isMeta":true,"message":{"content":"Body"}}
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Skill","input":{"skill":"tide"}},{"type":"tool_use","id":"b","name":"Bash","input":{"command":"./tides"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b","is_error":true,"content":"Exit code 2\nno"}]}}
{"type":"novel"}
{"type":"us"#;

    let (events, tally) = of(format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(events, STUMBLE);
    assert_eq!((tally.records, tally.unknown, tally.malformed), (9, 1, 1));
}

#[test]
fn a_compressed_codex_command_counts_once() {
    let text = r#"{"type":"event_msg","payload":{"type":"user_message","message":"Tides?"}}
{"type":"item.completed","item":{"id":"a","type":"command_execution","command":"bash -lc 'cat s/tide/SKILL.md'","exit_code":0}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"b","arguments":"{\"cmd\":\"./tides\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"Process exited with code 2\nOutput:\nExit code: 7"}}
{"type":"event_msg","payload":{"type":"exec_command_end","call_id":"b","command":["./tides"],"exit_code":2}}"#;
    assert_eq!(of(super::zstd::tests::packed(text)).0, STUMBLE);
}

#[test]
fn openclaw_fails_without_its_error_flag() {
    assert_eq!(
        of_database(
            r#"CREATE TABLE transcript_events(session_id, seq, event_json); INSERT INTO transcript_events VALUES
('s',1,'{"type":"message","message":{"role":"user","content":"Tides?"}}'),
('s',2,'{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"a","name":"read","arguments":{"path":"tide/SKILL.md"}},{"type":"toolCall","id":"b","name":"exec","arguments":{"command":"./tides"}}]}}'),
('s',3,'{"type":"message","message":{"role":"toolResult","toolCallId":"b","isError":false,"details":{"exitCode":2}}}')"#
        ),
        STUMBLE
    );
}

#[test]
fn hermes_skips_inactive_rows_and_joins_flat_calls() {
    assert_eq!(
        of_database(
            r#"CREATE TABLE messages(session_id, role, content, tool_calls, tool_name, active); INSERT INTO messages VALUES
('s','user','Old',NULL,NULL,0), ('s','user',char(0)||'json:[{"text":"Tides?"}]',NULL,NULL,1),
('s','assistant',NULL,'[{"name":"skill_view","arguments":{"name":"tide"}},{"name":"terminal","arguments":{"command":"./tides"}}]',NULL,1),
('s','tool','{"exit_code":2}',NULL,'terminal',1)"#
        ),
        STUMBLE
    );
}

#[test]
fn crush_fails_on_the_line_before_its_folder() {
    assert_eq!(
        of_database(
            r#"CREATE TABLE messages(session_id, role, parts); INSERT INTO messages VALUES
('s','user','[{"type":"text","data":{"text":"Tides?<loaded_skill><name>tide</name></loaded_skill>"}}]'),
('s','assistant','[{"type":"tool_call","data":{"id":"b","name":"bash","input":"{\"command\":\"./tides\"}"}}]'),
('s','tool','[{"type":"tool_result","data":{"tool_call_id":"b","content":"Exit code 2\n<cwd>/p</cwd>"}}]')"#
        ),
        STUMBLE
    );
}

#[test]
fn headless_output_gives_the_reply_and_other_json_nothing() {
    for text in [
        r#"{"type":"result","session_id":"s","result":"Six"}"#,
        r#"{"ok":true,"final":"Six"}"#,
        r#"{"meta":{},"messages":[{"role":"assistant","parts":[{"type":"text","text":"Six"}]}]}"#,
    ] {
        assert_eq!(of(text).0, ["reply Six"]);
    }
    assert!(of("{\n\"name\": 1\n}").0.is_empty());
}

#[test]
fn a_call_at_the_end_of_a_part_keeps_its_result() {
    let mut text = "{\"type\":\"user\",\"message\":{\"content\":\"Hi\"}}\n".repeat(PART_EVENTS - 1);
    text += r#"{"type":"assistant","message":{"content":[{"type":"tool_use","id":"b","name":"Edit"},{"type":"text","text":"Wait"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b","is_error":true}]}}"#;
    assert_eq!(of(text).0[PART_EVENTS - 1..], ["tool Failed(None)", "reply Wait"]);
}

#[test]
fn an_overlong_line_is_skipped() {
    let (events, tally) = of("x".repeat(files::RECORD_BYTES + 9) + "\n{\"ok\":true,\"final\":\"Six\"}");
    assert_eq!(events, ["reply Six"]);
    assert_eq!(tally.malformed, 1);
}

#[test]
fn writing_a_skill_is_no_load() {
    for command in ["cat > tide/SKILL.md", "sed -i s/a/b/ tide/SKILL.md", "cat */SKILL.md"] {
        assert!(shell::skills_read(command).0.is_empty(), "{command}");
    }
    assert_eq!(shell::skills_read("cat tide/SKILL.md && ./tides"), (vec!["tide"], false));
}
