//! Claude Code's sessions and its `stream-json` output.

use super::json::Object;
use super::recorder::{Recorder, between, outcome};
use super::{Agent, Outcome, shell};
use syntax::text::pattern;

const INJECTED: [&str; 7] = [
    "<local-command-",
    "<bash-",
    "<system-reminder>",
    "<task-notification>",
    "<ide_",
    "<teammate-message",
    "<user-prompt-submit-hook>",
];

/// Records that say nothing of what the user or the agent did.
#[rustfmt::skip]
const BOOKKEEPING: [&str; 23] = [
    "summary", "progress", "queue-operation", "file-history-snapshot", "attachment", "stream_event",
    "rate_limit_event", "tool_progress", "tool_use_summary", "auth_status", "prompt_suggestion",
    "last-prompt", "custom-title", "ai-title", "permission-mode", "cost-state", "call-started", "tools-used",
    "atis-latch", "api-request", "api-request-route", "api-request-blob", "api-request-shape",
];

pub fn may_come_first(kind: &str) -> bool {
    matches!(kind, "system" | "result") || BOOKKEEPING.contains(&kind)
}

pub fn record(record: &Object, out: &mut Recorder) -> bool {
    let kind = record.string("type");
    if !matches!(&*kind, "user" | "assistant" | "system" | "result") {
        return BOOKKEEPING.contains(&&*kind);
    }

    out.session(
        Agent::ClaudeCode,
        &record.first(&["sessionId", "session_id"]).string(),
        &record.string("cwd"),
    );

    if kind == "result" {
        out.reply(&record.string("result"));
        for denial in record.get("permission_denials").items() {
            out.refuse(&denial.object().string("tool_use_id"));
        }
    }

    let injected = ["isMeta", "isSynthetic", "isCompactSummary", "isSidechain"]
        .iter()
        .any(|key| record.get(key).is_true())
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
                result(&block, record.has("toolDenialKind"), out);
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
                out.notes.typed_command = Some(name.into());
            }
            None => {
                out.notes.typed_command = None;
                out.user(text);
            }
        }
    } else if record.get("isMeta").is_true()
        && !text.is_empty()
        && let Some(name) = out.notes.typed_command.take()
    {
        // Built-in commands such as /clear have no body.
        out.load(&name);
    }

    true
}

fn result(block: &Object, is_denied: bool, out: &mut Recorder) {
    let id = block.string("tool_use_id");
    if !block.get("is_error").is_true() {
        return out.result(&id, Outcome::Succeeded, "");
    }

    let text = block.get("content").text();
    let code = shell::code_after(&text, "Exit code ");
    // Older sessions have only the words of a refusal.
    let refusal = pattern!(
        r"(?s)^(The user doesn't want to|\[Request interrupted by user|Permission (to use|for this) .*denied|Claude requested permissions|This (Bash )?command .*requires? approval)"
    );

    if code.is_none() && (is_denied || refusal.is_match(&text)) {
        out.refuse(&id);
    } else {
        out.result(&id, outcome(code, true), &text);
    }
}
