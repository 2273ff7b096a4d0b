//! Codex's rollouts and the output of `codex exec --json`.

use super::json::{Json, Object};
use super::recorder::{Recorder, between, outcome};
use super::{Agent, Outcome, shell};

pub fn record(record: &Object, out: &mut Recorder) -> bool {
    let payload = record.get("payload").object();
    out.session(Agent::Codex, "", "");
    match &*record.string("type") {
        "session_meta" => {
            out.session(Agent::Codex, &payload.string("id"), &payload.string("cwd"));
            out.subagent = payload.get("source").object().has("subagent");
        }
        "turn_context" => out.session(Agent::Codex, "", &payload.string("cwd")),
        "thread.started" => out.session(Agent::Codex, &record.string("thread_id"), ""),
        "item.completed" => item(&record.get("item").object(), out),
        "event_msg" => match &*payload.string("type") {
            "user_message" => out.user(&payload.string("message")),
            "turn_aborted" => out.interrupt(),
            "item_completed" => item(&payload.get("item").object(), out),
            "exec_command_end" => command(&payload, out),
            _ => {}
        },
        "response_item" => return response(&payload, out),
        "compacted" | "turn.started" | "turn.completed" | "turn.failed" | "error" | "item.started"
        | "item.updated" => {}
        _ => return false,
    }

    true
}

fn response(item: &Object, out: &mut Recorder) -> bool {
    let id = item.string("call_id");
    match &*item.string("type") {
        "message" => {
            let text = item.get("content").text();
            if item.string("role") == "assistant" {
                out.reply(&text);
            } else if text.trim_start().starts_with("<skill>") {
                for skill in text.split("<skill>") {
                    out.load(between(skill, "<name>", "</name>").unwrap_or_default());
                }
            }
        }
        "function_call" | "custom_tool_call" => {
            out.call(&id, &item.string("name"), item.first(&["arguments", "input"]))
        }
        "local_shell_call" => out.call(&id, "shell", item.get("action")),
        "function_call_output" | "custom_tool_call_output" => output(&id, &item.get("output").text(), out),
        "reasoning" | "web_search_call" => {}
        _ => return false,
    }

    true
}

fn output(id: &str, text: &str, out: &mut Recorder) {
    let (header, body) =
        text.split_once("Output:\n").unwrap_or((text.lines().next().unwrap_or_default(), text));
    let script = text.starts_with("Script completed");
    let nested = Json(if script { body } else { text }).object();
    let code = nested.get("metadata").object().get("exit_code").code().or(nested.get("exit_code").code());
    if code.is_some() {
        return out.result(id, outcome(code, false), &nested.string("output"));
    }
    if script && !body.starts_with("Script completed") {
        return output(id, body, out);
    }

    let code = shell::code_after(header, "Exit code: ")
        .or_else(|| header.lines().find_map(|line| shell::code_after(line, "Process exited with code ")));
    let unfinished = header.contains("Process running")
        || header.contains("rejected by user")
        || header.contains("aborted by user");

    if !unfinished {
        out.result(id, outcome(code, false), body);
    }
}

fn item(item: &Object, out: &mut Recorder) {
    match &*item.string("type") {
        "UserMessage" => out.user(&item.get("content").text()),
        "agent_message" | "AgentMessage" => out.reply(&item.first(&["text", "content"]).text()),
        "command_execution" | "CommandExecution" => command(item, out),
        _ => {}
    }
}

fn command(item: &Object, out: &mut Recorder) {
    let id = item.first(&["call_id", "id"]).string();
    out.call(&id, "shell", Json(&format!("{{\"command\":{}}}", item.get("command").0)));
    let result = match (item.get("exit_code").code(), &*item.string("status")) {
        (_, "declined" | "in_progress") => Outcome::Unknown,
        (code, status) => outcome(code, status == "failed"),
    };
    out.result(&id, result, &item.first(&["aggregated_output", "stderr"]).string());
}
