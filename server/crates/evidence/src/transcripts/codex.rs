//! Codex's rollouts and the output of `codex exec --json`.

use super::json::{Json, Object};
use super::recorder::{Recorder, between, outcome};
use super::{Agent, Outcome, code_mode, shell};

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
        "compacted"
        | "world_state"
        | "token_usage_record"
        | "inter_agent_communication"
        | "inter_agent_communication_metadata"
        | "turn.started"
        | "turn.completed"
        | "turn.failed"
        | "error"
        | "item.started"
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
        "custom_tool_call"
            if item.string("name") == "exec" && Object::parse(&item.string("input")).is_none() =>
        {
            return script(&id, &item.string("input"), out);
        }
        "function_call" | "custom_tool_call" => {
            out.call(&id, &item.string("name"), item.first(&["arguments", "input"]))
        }
        "local_shell_call" => out.call(&id, "shell", item.get("action")),
        "function_call_output" | "custom_tool_call_output" => match out.notes.scripts.remove(&*id) {
            Some(count) => script_output(&id, count, &item.get("output").text(), out),
            None => output(&id, &item.get("output").text(), out),
        },
        "reasoning"
        | "web_search_call"
        | "tool_search_call"
        | "tool_search_output"
        | "additional_tools"
        | "image_generation_call"
        | "agent_message"
        | "compaction"
        | "compaction_summary"
        | "context_compaction" => {}
        _ => return false,
    }

    true
}

/// Whether all of the script's commands could be read.
fn script(id: &str, source: &str, out: &mut Recorder) -> bool {
    if out.notes.are_commands_itemised {
        return true;
    }

    let commands = code_mode::commands(source);
    for (number, command) in commands.iter().enumerate().filter(|(_, command)| command.is_some()) {
        let input = serde_json::json!({ "cmd": command }).to_string();
        out.call(&format!("{id}#{number}"), "exec_command", Json(&input));
    }

    out.notes.scripts.insert(id.into(), commands.len());
    commands.iter().all(Option::is_some)
}

/// A script prints what it likes, so an exit status is known only if it prints each command's whole result.
fn script_output(id: &str, count: usize, text: &str, out: &mut Recorder) {
    let body = text.split_once("Output:\n").map_or("", |(_, body)| body.trim_start());
    let results: Vec<&str> = body.lines().filter(|line| Json(line).object().has("exit_code")).collect();

    for number in 0..count {
        let id = format!("{id}#{number}");
        if results.len() == count {
            output(&id, results[number], out);
        } else if count == 1 && text.starts_with("Script failed") {
            out.refuse(&id);
        } else if text.starts_with("Script completed") {
            output(&id, if count == 1 { body } else { "" }, out);
        }
    }
}

fn output(id: &str, text: &str, out: &mut Recorder) {
    if text.starts_with("exec_command failed") {
        return out.refuse(id);
    }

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
        "UserMessage" => {
            out.notes.are_commands_itemised = true;
            out.user(&item.get("content").text());
        }
        "agent_message" | "AgentMessage" => out.reply(&item.first(&["text", "content"]).text()),
        "command_execution" | "CommandExecution" => command(item, out),
        _ => {}
    }
}

fn command(item: &Object, out: &mut Recorder) {
    let id = item.first(&["call_id", "id"]).string();
    out.call(&id, "shell", Json(&format!("{{\"command\":{}}}", item.get("command").0)));
    let result = match (item.get("exit_code").code(), &*item.string("status")) {
        (_, "declined") | (None, "failed") => return out.refuse(&id),
        (_, "in_progress") => Outcome::Unknown,
        (code, status) => outcome(code, status == "failed"),
    };
    out.result(&id, result, &item.first(&["aggregated_output", "stderr"]).string());
}
