//! OpenClaw's session entries and the output of `openclaw agent exec --json`.

use super::json::Object;
use super::recorder::{Recorder, outcome};
use super::{Agent, shell};

pub fn record(record: &Object, out: &mut Recorder) -> bool {
    out.session(Agent::OpenClaw, "", "");
    match &*record.string("type") {
        "session" => out.session(Agent::OpenClaw, &record.string("id"), &record.string("cwd")),
        "message" => message(&record.get("message").object(), out),
        "custom_message"
        | "custom"
        | "compaction"
        | "reset"
        | "branch_summary"
        | "model_change"
        | "thinking_level_change" => {}
        "" if record.has("ok") => {
            out.session(Agent::OpenClaw, &record.string("sessionId"), "");
            out.reply(&record.get("final").text());
        }
        _ => return false,
    }

    true
}

fn message(message: &Object, out: &mut Recorder) {
    let content = message.get("content");
    match &*message.string("role") {
        "user" if message.get("provenance").object().string("kind") != "inter_session" => {
            let text = content.text();
            if !text.contains("[Subagent Context]") {
                out.user(&text);
            }
        }
        "assistant" => {
            out.reply(&content.text());
            out.stop_reason(&message.string("stopReason"));
            for block in content.items() {
                let block = block.object();
                if block.string("type") == "toolCall" {
                    out.call(&block.string("id"), &block.string("name"), block.get("arguments"));
                }
            }

            if message.string("stopReason") == "aborted" {
                out.interrupt();
            }
        }
        "toolResult" => {
            let (details, text) = (message.get("details").object(), content.text());
            let code = details
                .get("exitCode")
                .code()
                .or_else(|| shell::code_after(text.lines().last()?, "(Command exited with code "));

            let status = details.string("status");
            let failed = message.get("isError").is_true() || matches!(&*status, "failed" | "error");
            if code.is_none() && (status.starts_with("approval-") || failed && text.contains("exec denied")) {
                out.refuse(&message.string("toolCallId"));
            } else if status != "running" {
                out.result(&message.string("toolCallId"), outcome(code, failed), &text);
            }
        }
        _ => {}
    }
}
