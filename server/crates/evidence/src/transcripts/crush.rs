//! Crush's messages, from its database or `crush session show --json`.

use super::json::{Json, Object};
use super::recorder::{Recorder, between, outcome};
use super::{Agent, shell};

pub fn record(record: &Object, out: &mut Recorder) -> bool {
    if record.has("messages") {
        out.session(Agent::Crush, &record.get("meta").object().first(&["uuid", "id"]).string(), "");
        for item in record.get("messages").items() {
            message(&item.object(), out);
        }
    } else {
        out.session(Agent::Crush, &record.string("session_id"), "");
        message(record, out);
    }
    true
}

fn message(message: &Object, out: &mut Recorder) {
    if message.get("is_summary_message").is_true() {
        return;
    }

    out.time = message.first(&["created_at", "created"]).time();
    let (role, parts) = (message.string("role"), message.get("parts").unwrapped());
    let parts = Json(&parts).items();

    if parts.is_empty() && !matches!(&*message.get("parts").unwrapped(), "[]" | "null") {
        out.tally.malformed += 1;
    }

    for part in parts {
        let part = part.object();
        let kind = part.string("type");
        let data = if part.has("data") { part.get("data").object() } else { part };
        let id = data.first(&["tool_call_id", "id"]).string();

        match &*kind {
            "text" if role == "user" => {
                let text = data.string("text");
                let (before, skills) = text.split_once("<loaded_skill>").unwrap_or((&text, ""));
                let after = skills.rsplit_once("</loaded_skill>").map_or("", |(_, after)| after);
                out.user(&format!("{before}{after}"));
                for skill in skills.split("<loaded_skill>") {
                    out.load(between(skill, "<name>", "</name>").unwrap_or_default());
                }
            }
            "text" if role == "assistant" => out.reply(&data.string("text")),
            "tool_call" => out.call(&id, &data.string("name"), data.get("input")),
            "tool_result" => result(&id, &data, out),
            "finish" if data.string("reason") == "canceled" => out.interrupt(),
            "finish" if role == "assistant" => out.stop_reason(&data.string("reason")),
            _ => {}
        }
    }
}

fn result(id: &str, data: &Object, out: &mut Recorder) {
    let (text, metadata) = (data.string("content"), data.get("metadata").unwrapped());
    let metadata = Json(&metadata).object();
    if metadata.string("resource_type") == "skill" {
        out.load(&metadata.string("resource_name"));
    }

    let is_shell = out.called(id).is_some_and(|call| call.command.is_some());
    let last = text.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with("<cwd>"));
    let code = last.filter(|_| is_shell).and_then(|line| shell::code_after(line, "Exit code "));

    if !text.starts_with("User denied permission") && !text.starts_with("Tool execution canceled") {
        out.result(id, outcome(code, data.get("is_error").is_true()), &text);
    }
}
