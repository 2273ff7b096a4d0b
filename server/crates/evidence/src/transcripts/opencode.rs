//! OpenCode's messages, from its database, `opencode export` or `opencode run --format json`.

use super::json::{Json, Object};
use super::recorder::{Recorder, outcome};
use super::{Agent, Outcome};

const REFUSALS: [&str; 3] =
    ["The user rejected permission", "The user has specified a rule", "Tool execution aborted"];
/// What follows a skill's text when the user calls it as a command.
const SKILL_FOLDER: &str = "\nBase directory for this skill: ";

pub fn record(record: &Object, out: &mut Recorder) -> bool {
    if record.has("messages") {
        export(record, out);
        return true;
    }

    out.session(Agent::OpenCode, &record.string("sessionID"), &record.string("cwd"));
    if record.string("type") == "error" {
        return true;
    }

    // The database holds both as text, and the stream has no message.
    let (message, piece) = (record.get("message").unwrapped(), record.get("part").unwrapped());
    let message = Json(&message).object();

    let is_known = match Object::parse(&piece) {
        Some(piece) => part(&message, &piece, out),
        None if record.has("part") => {
            out.tally.malformed += 1;
            true
        }
        None => message.has("role"),
    };

    if record.get("is_last").is_true() {
        end(&message, out);
    }
    is_known
}

fn export(record: &Object, out: &mut Recorder) {
    let session = record.get("info").object();
    out.session(Agent::OpenCode, &session.string("id"), &session.string("directory"));
    out.subagent = session.has("parentID");

    for entry in record.get("messages").items() {
        let entry = entry.object();
        let message = entry.get("info").object();
        out.time = message.get("time").object().get("created").time().or(out.time);

        for piece in entry.get("parts").items() {
            out.tally.unknown += u64::from(!part(&message, &piece.object(), out));
        }
        end(&message, out);
    }
}

fn end(message: &Object, out: &mut Recorder) {
    if message.get("error").object().string("name") == "MessageAbortedError" {
        out.interrupt();
    }
}

fn part(message: &Object, part: &Object, out: &mut Recorder) -> bool {
    let is_injected =
        [part.get("synthetic"), part.get("ignored"), message.get("summary")].into_iter().any(Json::is_true);

    match &*part.string("type") {
        "text" if is_injected => {}
        "text" if message.string("role") == "user" => user(&part.string("text"), out),
        "text" => out.reply(&part.string("text")),
        "tool" => tool(part, out),
        "step-start" | "step-finish" | "reasoning" | "file" | "patch" | "snapshot" | "agent" | "subtask"
        | "retry" | "compaction" => {}
        _ => return false,
    }

    true
}

fn user(text: &str, out: &mut Recorder) {
    let Some((_, rest)) = text.split_once(SKILL_FOLDER) else { return out.user(text) };

    out.user(rest.split_once("\n\n").map_or("", |(_, words)| words));
    out.load(rest.lines().next().unwrap_or_default().rsplit('\\').next().unwrap_or_default());
}

fn tool(part: &Object, out: &mut Recorder) {
    let (id, state) = (part.string("callID"), part.get("state").object());
    out.call(&id, &part.string("tool"), state.get("input"));

    let error = state.string("error");
    match &*state.string("status") {
        "completed" => {
            let code = state.get("metadata").object().get("exit").code();
            out.result(&id, outcome(code, false), &state.string("output"));
        }
        "error" if REFUSALS.iter().any(|refusal| error.starts_with(refusal)) => out.refuse(&id),
        "error" => out.result(&id, Outcome::Failed(None), &error),
        _ => {}
    }
}
