//! Holds one run of an agent to a grader of `claude plugin eval`.

use serde_json::json;

use super::Status;
use super::assertions::{Check, Subject};
use crate::transcripts::EventKind;
use analysis::facts::evals::Test;
use analysis::suite::plugin_evals::{Grader, Tool, Want};
use syntax::text::counted;

pub fn check(subject: &Subject, grader: &Grader) -> Check {
    let verdict = |is_right: bool, reason: String| {
        if is_right { (Status::Passed, String::new()) } else { (Status::Failed, reason) }
    };

    let (status, reason) = match &grader.want {
        Want::Uses(..) | Want::Order(_) if subject.rollout.events.is_none() => {
            (Status::Error, "the agent's output holds no transcript, so what it ran is unknown".into())
        }
        Want::Matches(pattern, wanted) => {
            let count = pattern.find_iter(&subject.rollout.output).count();
            verdict(wanted.contains(&count), format!("the pattern matches {}", counted(count, "time")))
        }
        Want::Uses(tool, wanted) => {
            let count = uses(subject, tool).len();
            verdict(wanted.contains(&count), format!("{} was used so {}", tool.name, counted(count, "time")))
        }
        Want::Order(tools) => {
            let [first, second] = tools.each_ref().map(|tool| uses(subject, tool).first().copied());
            let is_right = first.zip(second).is_some_and(|(first, second)| first < second);
            verdict(is_right, format!("{} was not used before {}", tools[0].name, tools[1].name))
        }
        Want::Rubric(criteria) => {
            let Check { status, reason, .. } = subject.check(Test::Rubric, criteria);
            (status, reason)
        }
        Want::Unsupported(cause) => (Status::Skipped, cause.clone()),
    };
    Check { assertion: "grader", value: grader.name.clone(), status, reason }
}

/// The places of its calls among the events. A transcript keeps only the command or path of a call's input.
fn uses(subject: &Subject, tool: &Tool) -> Vec<usize> {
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

    let events = subject.rollout.events.iter().flatten().enumerate();
    events.filter(|(_, event)| inputs(&event.kind).is_some_and(fits)).map(|(at, _)| at).collect()
}
