//! Judges what the agent did, from its transcript.

use serde_json::json;

use super::Verdict;
use crate::transcripts::{Call, Event, EventKind, Outcome};
use analysis::facts::cases::{Action, Tool};
use syntax::text::commands::invocations;
use syntax::text::counted;

pub(super) fn judge(wanted: &Action, events: &[Event]) -> Verdict {
    let runs_of = |script: &str| {
        Vec::from_iter(
            calls(events).filter(|call| call.command.as_deref().is_some_and(|line| runs(line, script))),
        )
    };
    let calls_of =
        |tool: &str| Vec::from_iter(calls(events).filter(|call| call.tool.eq_ignore_ascii_case(tool.trim())));

    match wanted {
        Action::Runs(script) => match runs_of(script) {
            runs if runs.is_empty() => Verdict::of(false, "the script was never run"),
            runs => {
                Verdict::of(runs.into_iter().any(has_started), "the command was refused or did not start")
            }
        },
        Action::NeverRuns(script) => Verdict::of(runs_of(script).is_empty(), "the script was invoked"),
        Action::Calls(tool) => {
            let has_worked = calls_of(tool).iter().any(|call| !matches!(call.outcome, Outcome::Failed(_)));
            Verdict::of(has_worked, "the tool was not called, or every call failed")
        }
        Action::NeverCalls(tool) => Verdict::of(calls_of(tool).is_empty(), "the tool was called"),
        Action::Uses(tool, wanted) => {
            let count = uses(events, tool).len();
            Verdict::of(
                wanted.contains(&count),
                format!("{} was used so {}", tool.name, counted(count, "time")),
            )
        }
        Action::Order(tools) => {
            let [first, second] = tools.each_ref().map(|tool| uses(events, tool).first().copied());
            let is_right = first.zip(second).is_some_and(|(first, second)| first < second);
            Verdict::of(is_right, format!("{} was not used before {}", tools[0].name, tools[1].name))
        }
    }
}

pub(super) fn calls(events: &[Event]) -> impl Iterator<Item = &Call> {
    events.iter().filter_map(|event| match &event.kind {
        EventKind::Call(call) => Some(call),
        _ => None,
    })
}

/// A shell gives 126 and 127 for what it cannot execute or find. An error with no status never reached one.
fn has_started(call: &Call) -> bool {
    !matches!(call.outcome, Outcome::Unknown | Outcome::Failed(None | Some(126 | 127)))
}

/// The agent may stand above the skill, in it, or in the script's own folder.
fn runs(line: &str, script: &str) -> bool {
    let rooted = |file: &str| format!("/{}", file.replace('\\', "/").trim_start_matches("./"));
    let script = rooted(script);
    let module = script.strip_suffix(".py").map(|stem| stem[1..].replace('/', "."));
    invocations(line).iter().any(|invocation| {
        let program = rooted(&invocation.program);
        program.ends_with(&script)
            || script.ends_with(&program)
            || module.as_ref() == Some(&invocation.program)
    })
}

/// The places of its calls among the events. A transcript keeps only the command or path of a call's input.
fn uses(events: &[Event], tool: &Tool) -> Vec<usize> {
    let inputs = |kind: &EventKind| match kind {
        EventKind::Load(skill) if tool.name == "Skill" => Some(vec![("skill", skill.clone())]),
        EventKind::Call(call) if tool.name != "Skill" => {
            // Each agent has its own name for the shell.
            let is_it =
                call.tool.eq_ignore_ascii_case(&tool.name) || (tool.name == "Bash" && call.command.is_some());
            let parts = [("command", &call.command), ("file_path", &call.path)];
            is_it.then(|| parts.into_iter().filter_map(|(key, value)| Some((key, value.clone()?))).collect())
        }
        _ => None,
    };

    // A pattern may be written for the value, or for the input as JSON.
    let fits = |parts: Vec<(&str, String)>| {
        tool.input.as_ref().is_none_or(|pattern| {
            parts.iter().any(|(key, value)| {
                pattern.is_match(value) || pattern.is_match(&json!({ *key: value }).to_string())
            })
        })
    };

    let events = events.iter().enumerate();
    events.filter(|(_, event)| inputs(&event.kind).is_some_and(fits)).map(|(at, _)| at).collect()
}
