//! Hermes' messages, from its database or an export.

use super::Agent;
use super::json::{Json, Object};
use super::recorder::{Recorder, between, outcome};

pub fn record(record: &Object, out: &mut Recorder) -> bool {
    if !record.has("messages") {
        out.session(Agent::Hermes, &record.string("session_id"), &record.string("cwd"));
        return message(record, out);
    }

    let nested = record.get("session").object();
    let session = if nested.has("id") { &nested } else { record };
    out.session(Agent::Hermes, &session.first(&["id", "session_id"]).string(), &session.string("cwd"));
    out.subagent = session.string("source") == "subagent";
    out.time = session.first(&["started_at", "session_start"]).time();

    let mut messages: Vec<_> = record.get("messages").items().into_iter().map(Json::object).collect();
    messages.sort_by_key(|message| message.get("id").code());
    for item in &messages {
        if !message(item, out) {
            out.tally.unknown += 1;
        }
    }
    true
}

fn message(message: &Object, out: &mut Recorder) -> bool {
    if matches!(message.get("active").0, "0" | "false") {
        return true;
    }

    out.time = message.get("timestamp").time().or(out.time);
    let content = message.get("content").text();
    let text = content.strip_prefix("\0json:").map_or((&*content).into(), |blocks| Json(blocks).text());

    match &*message.string("role") {
        "user" if text.starts_with("[IMPORTANT: The user has invoked the \"") => {
            out.user(text.rsplit_once("alongside the skill invocation:").map_or("", |(_, words)| words));
            out.load(between(&text, "\"", "\"").unwrap_or_default());
        }
        "user"
            if !["[IMPORTANT:", "[SYSTEM:", "[System:", "[CONTEXT "]
                .iter()
                .any(|tag| text.starts_with(tag)) =>
        {
            out.user(&text)
        }
        "assistant" => {
            out.reply(&text);
            out.stop_reason(&message.string("finish_reason"));
            let calls = message.get("tool_calls").unwrapped();
            for call in Json(&calls).items() {
                let call = call.object();
                let nested = call.get("function").object();
                let function = if nested.has("name") { &nested } else { &call };
                let name = function.string("name");
                let id = call.first(&["id", "call_id"]).string();
                out.call(&id, &name, function.get("arguments"));

                if id.is_empty() {
                    out.await_by_name(&name);
                }
            }
        }
        "tool" => {
            let result = Json(&text).object();
            let error = result.string("error");
            let id = message.string("tool_call_id");
            let name = message.string("tool_name");
            let id = if out.called(&id).is_none() && out.called(&name).is_some() { name } else { id };
            let failed = !error.is_empty() || result.get("success").0 == "false";

            let is_held_back = matches!(&*result.string("status"), "blocked" | "pending_approval");

            if is_held_back || error.starts_with("BLOCKED") {
                out.refuse(&id);
            } else {
                // Hermes gives -1 when it could not start a shell.
                let code = result.get("exit_code").code().filter(|code| *code != -1 || !failed);
                out.result(&id, outcome(code, failed), &format!("{}\n{error}", result.string("output")));
            }
        }
        "user" | "system" | "session_meta" => {}
        _ => return false,
    }

    true
}
