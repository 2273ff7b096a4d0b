//! Claude Code's sessions and its `stream-json` output.

use super::json::Object;
use super::recorder::{Recorder, between, outcome};
use super::{Agent, Outcome, shell};

const INJECTED: [&str; 7] = [
    "<local-command-",
    "<bash-",
    "<system-reminder>",
    "<task-notification>",
    "<ide_",
    "<teammate-message",
    "<user-prompt-submit-hook>",
];

pub fn record(record: &Object, out: &mut Recorder) -> bool {
    let kind = record.string("type");
    match &*kind {
        "user" | "assistant" | "system" | "result" => {}
        "summary"
        | "progress"
        | "queue-operation"
        | "file-history-snapshot"
        | "attachment"
        | "stream_event" => return true,
        _ => return false,
    }

    out.session(
        Agent::ClaudeCode,
        &record.first(&["sessionId", "session_id"]).string(),
        &record.string("cwd"),
    );

    if kind == "result" {
        out.reply(&record.string("result"));
    }

    let injected = ["isMeta", "isCompactSummary", "isSidechain"].iter().any(|key| record.get(key).is_true())
        || record.has("parent_tool_use_id");
    let content = record.get("message").object().get("content");
    let (mut texts, mut has_results) = (vec![content.string()], false);

    for block in content.items() {
        let block = block.object();
        match &*block.string("type") {
            "text" if kind == "assistant" => out.reply(&block.string("text")),
            "text" => texts.push(block.string("text")),
            "tool_use" => out.call(&block.string("id"), &block.string("name"), block.get("input")),
            "tool_result" => {
                has_results = true;
                result(&block, out);
            }
            _ => {}
        }
    }

    texts.retain(|text| !INJECTED.iter().any(|tag| text.trim_start().starts_with(tag)));
    let text = texts.join("\n");
    let text = text.trim();

    if kind == "assistant" {
        out.reply(text);
    } else if text.starts_with("[Request interrupted by user") {
        out.interrupt();
    } else if kind == "user" && !injected && !has_results {
        match between(text, "<command-name>", "</command-name>").filter(|_| text.starts_with("<command-")) {
            Some(name) => {
                out.user(between(text, "<command-args>", "</command-args>").unwrap_or_default());
                out.typed_command = Some(name.into());
            }
            None => {
                out.typed_command = None;
                out.user(text);
            }
        }
    } else if record.get("isMeta").is_true()
        && !text.is_empty()
        && let Some(name) = out.typed_command.take()
    {
        // Built-in commands such as /clear have no body.
        out.load(&name);
    }

    true
}

fn result(block: &Object, out: &mut Recorder) {
    let id = block.string("tool_use_id");
    if !block.get("is_error").is_true() {
        return out.result(&id, Outcome::Succeeded, "");
    }

    let text = block.get("content").text();
    if !text.starts_with("The user doesn't want to") && !text.starts_with("[Request interrupted by user") {
        out.result(&id, outcome(shell::code_after(&text, "Exit code "), true), &text);
    }
}
