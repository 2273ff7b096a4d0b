//! Tells a file's format and agent from its content.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, ensure};

use super::json::{Json, Object};
use super::recorder::Recorder;
use super::zstd::Frames;
use super::{
    Agent, Conversation, Tally, claude_code, codex, crush, database, gemini, hermes, openclaw, opencode,
};
use syntax::text::without_bom;

/// A longer record counts as malformed.
pub const RECORD_BYTES: usize = 32 << 20;

pub fn read(file: &Path, tally: &mut Tally, visit: &mut dyn FnMut(Conversation)) -> anyhow::Result<()> {
    let mut out = Recorder::new(file, tally, visit);
    let result = read_file(file, &mut out);
    out.finish();
    result.with_context(|| format!("cannot read {}", file.display()))
}

fn read_file(file: &Path, out: &mut Recorder) -> anyhow::Result<()> {
    ensure!(!file.is_dir(), "it is a folder");
    let mut input = BufReader::with_capacity(1 << 17, File::open(file)?);
    match input.fill_buf()? {
        start if start.starts_with(b"SQLite format 3\0") => database::read(file, out),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => lines(&mut BufReader::new(Frames::new(input)), out),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            let (text, _) = system::read_text(file)?;
            lines(&mut text.as_bytes(), out)
        }
        _ => lines(&mut input, out),
    }
}

fn lines(input: &mut dyn BufRead, out: &mut Recorder) -> anyhow::Result<()> {
    let (mut bytes, mut agent, mut first) = (Vec::new(), None, true);
    for line in 1.. {
        bytes.clear();
        match input.take(RECORD_BYTES as u64).read_until(b'\n', &mut bytes) {
            Ok(0) => break,
            Ok(RECORD_BYTES) if !bytes.ends_with(b"\n") => {
                input.skip_until(b'\n')?;
            }
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                dispatch(None, &mut agent, out);
                break;
            }
            Err(error) => return Err(error.into()),
        }

        out.line = line;
        let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii();
        if start.is_empty() {
            continue;
        }

        // An indented export is one document, not a record to a line.
        if std::mem::take(&mut first) && matches!(start, b"{" | b"[") {
            input.take(RECORD_BYTES as u64).read_to_end(&mut bytes)?;
            ensure!(
                bytes.len() < RECORD_BYTES,
                "an indented export is limited to 32 MiB; write one record to a line"
            );
        }

        let text = std::str::from_utf8(&bytes).map_or_else(|_| String::from_utf8_lossy(&bytes), Into::into);
        let text = without_bom(&text).trim_start();
        let items = if text.starts_with('[') { Json(text).items() } else { Vec::new() };

        if items.is_empty() {
            dispatch(Object::parse(text), &mut agent, out);
        }

        let mut items: Vec<_> = items.into_iter().map(Json::object).collect();
        items.sort_by_key(|item| item.get("id").code());
        for item in items {
            dispatch(Some(item), &mut agent, out);
        }
    }

    Ok(())
}

pub fn dispatch(record: Option<Object>, agent: &mut Option<Agent>, out: &mut Recorder) {
    out.tally.records += 1;
    let Some(record) = record else {
        out.tally.malformed += 1;
        return;
    };

    *agent = agent.or_else(|| detect(&record));
    out.time = record.get("timestamp").time().or(out.time);
    let known = match agent {
        Some(Agent::ClaudeCode) => claude_code::record(&record, out),
        Some(Agent::Codex) => codex::record(&record, out),
        Some(Agent::Gemini) => gemini::record(&record, out),
        Some(Agent::OpenCode) => opencode::record(&record, out),
        Some(Agent::OpenClaw) => openclaw::record(&record, out),
        Some(Agent::Hermes) => hermes::record(&record, out),
        Some(Agent::Crush) => crush::record(&record, out),
        None => false,
    };
    out.tally.unknown += u64::from(!known);
}

fn detect(record: &Object) -> Option<Agent> {
    let any = |keys: &[&str]| record.first(keys).exists();
    Some(match &*record.string("type") {
        "session_meta" | "response_item" | "event_msg" | "turn_context" | "thread.started"
        | "item.completed" => Agent::Codex,
        "user" | "assistant" if record.has("message") => Agent::ClaudeCode,
        kind if claude_code::may_come_first(kind)
            && any(&["sessionId", "session_id", "leafUuid", "messageId"]) =>
        {
            Agent::ClaudeCode
        }
        "init" if record.has("session_id") => Agent::Gemini,
        "" if record.has("projectHash") => Agent::Gemini,
        _ if record.has("sessionID") && any(&["part", "error"]) => Agent::OpenCode,
        "" if record.has("messages") && record.has("info") => Agent::OpenCode,
        "session" if record.has("id") => Agent::OpenClaw,
        "message" if record.has("message") => Agent::OpenClaw,
        "" if record.has("ok") && record.has("final") => Agent::OpenClaw,
        "" if record.has("messages") && record.has("meta") => Agent::Crush,
        "" if record.has("messages") && any(&["id", "session_id", "session"]) => Agent::Hermes,
        "" if record.has("role") && any(&["session_id", "timestamp"]) => Agent::Hermes,
        _ => return None,
    })
}
