//! Gemini CLI's sessions and its `stream-json` output.

use std::path::{Path, PathBuf};

use super::json::Object;
use super::recorder::{Recorder, outcome};
use super::{Agent, Outcome, shell};
use syntax::text::{pattern, without_bom};

const INJECTED: [&str; 3] = ["<session_context>", "<hook_context>", "<state_snapshot>"];

pub fn record(record: &Object, out: &mut Recorder) -> bool {
    if record.has("projectHash") {
        let project = out.source().ancestors().skip(2).take(2).find_map(project_of).unwrap_or_default();
        out.session(Agent::Gemini, &record.string("sessionId"), &project.to_string_lossy());
        out.subagent = record.string("kind") == "subagent";

        // Older releases wrote a session as one document.
        for message in record.get("messages").items() {
            let message = message.object();
            out.time = message.get("timestamp").time().or(out.time);
            out.tally.unknown += u64::from(!stored(&message, out));
        }
        return true;
    }

    if !record.get("delta").is_true() {
        out.end_reply();
    }

    match &*record.string("type") {
        "init" => out.session(Agent::Gemini, &record.string("session_id"), ""),
        "message" if record.string("role") == "user" => out.user(&record.string("content")),
        "message" => out.continue_reply(&record.string("content")),
        "tool_use" => {
            out.call(&record.string("tool_id"), &record.string("tool_name"), record.get("parameters"))
        }
        "tool_result" => streamed_result(record, out),
        "result" => {}
        // These change what the model is shown later, not what happened.
        "" => return record.first(&["$set", "$patch", "$rewindTo"]).exists(),
        _ => return stored(record, out),
    }

    true
}

/// The project whose sessions a folder under `.gemini/tmp` holds.
pub fn project_of(folder: &Path) -> Option<PathBuf> {
    let (text, _) = system::read_text(&folder.join(".project_root")).ok()?;
    Some(without_bom(&text).trim().into())
}

fn stored(message: &Object, out: &mut Recorder) -> bool {
    // A message is written again whenever one of its calls moves on.
    let id = message.string("id");
    let is_new = id.is_empty() || out.notes.message != id;
    let text = message.first(&["displayContent", "content"]).text();

    match &*message.string("type") {
        "user" if is_new && !INJECTED.iter().any(|tag| text.trim_start().starts_with(tag)) => out.user(&text),
        "gemini" => {
            if is_new {
                out.reply(&text);
            }
            if !text.is_empty() {
                out.notes.message = id.into();
            }
            message.get("toolCalls").items().iter().for_each(|call| stored_call(&call.object(), out));
        }
        "info" if text.starts_with("Request cancelled") => out.interrupt(),
        "user" | "info" | "warning" | "error" => {}
        _ => return false,
    }

    true
}

fn stored_call(call: &Object, out: &mut Recorder) {
    let id = call.string("id");
    out.call(&id, &call.string("name"), call.get("args"));

    let part = call.get("result").items().first().map(|part| part.object()).unwrap_or_default();
    let response = part.get("functionResponse").object().get("response").object();
    let text = response.first(&["error", "output"]).string();

    match &*call.string("status") {
        "cancelled" => out.refuse(&id),
        "error" => failed(&id, &text, out),
        "success" if call.string("name") == "run_shell_command" => shell_result(&id, &text, out),
        "success" => out.result(&id, Outcome::Succeeded, ""),
        _ => {}
    }
}

/// The status is among the labelled lines that follow the command's own output.
fn shell_result(id: &str, text: &str, out: &mut Recorder) {
    let text = text.trim().trim_start_matches("<untrusted_context>").trim_end_matches("</untrusted_context>");
    let labelled = pattern!(r"(\n(Exit Code|Signal|Background PIDs|Process Group PGID): .*)+\s*$");
    let (output, footer) = text.split_at(labelled.find(text).map_or(text.len(), |footer| footer.start()));

    let code = footer.lines().rev().find_map(|line| shell::code_after(line, "Exit Code: "));
    out.result(id, outcome(code, false), output.trim().trim_start_matches("Output: "));
}

fn streamed_result(record: &Object, out: &mut Recorder) {
    let (id, text) = (record.string("tool_id"), record.string("output"));
    if record.string("status") != "success" {
        return failed(&id, &record.get("error").object().string("message"), out);
    }

    // The stream has no exit statuses, but the shell says when it could not start a command.
    let unstarted =
        pattern!(r"^\S*bash: .*: (command not found|No such file or directory|(Permission denied))\s*$");
    let code = unstarted.captures(&text).map(|found| if found.get(2).is_some() { 126 } else { 127 });
    out.result(&id, outcome(code, false), &text);
}

fn failed(id: &str, text: &str, out: &mut Recorder) {
    // A tool that would need approval is withheld when nobody is there to ask.
    let refusal =
        pattern!(r#"^Tool ("\w+" not found|execution .*(denied by policy|requires user confirmation))"#);
    if refusal.is_match(text) { out.refuse(id) } else { out.result(id, Outcome::Failed(None), text) }
}
