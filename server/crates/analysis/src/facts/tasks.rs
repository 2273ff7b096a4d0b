//! Reads cases that are written as tasks, one to a line, in SkillOpt's format or gbrain's.

use std::collections::HashSet;

use regex::{Regex, RegexBuilder};
use serde_json::Value;

use super::cases::{Action, Answer, Assertion, Case, Want};
use syntax::parse::json::{self, NotJson};
use syntax::text::lines::lines;
use syntax::text::{Span, WorkspacePath, without_bom};

/// `skillopt_runs/*/tasks/*.jsonl`, which is all that is read of a run: the rest holds copies of a skill.
pub fn is_task_file(file: &WorkspacePath) -> bool {
    file.ends_with(".jsonl")
        && syntax::text::pattern!(r"(?:^|/)skillopt_runs/[^/]+/tasks/[^/]+$").is_match(file)
}

pub fn is_benchmark(file: &WorkspacePath) -> bool {
    file.file_name().eq_ignore_ascii_case("skillopt-benchmark.jsonl")
}

#[derive(Debug, Default)]
pub struct Tasks {
    pub cases: Vec<Case>,
    /// Each line that is no task, and why.
    pub faults: Vec<(Span, TaskFault)>,
}

#[derive(Debug, thiserror::Error)]
pub enum TaskFault {
    #[error(transparent)]
    NotJson(#[from] NotJson),
    #[error("these tasks are generated: review them, then delete this line")]
    Unreviewed,
    #[error("an earlier task has the id `{0}`")]
    RepeatedId(String),
    #[error("it needs {0}")]
    Lacks(&'static str),
    #[error("it needs `{key}`, as {shape}")]
    LacksKey { key: String, shape: &'static str },
    #[error("`{key}` must be {wanted}")]
    WrongValue { key: &'static str, wanted: &'static str },
    #[error("`{given}` is no {noun}: use {choices}")]
    Unknown { given: String, noun: &'static str, choices: &'static str },
    #[error("`{key}` is no regular expression ({cause})")]
    BadPattern { key: String, cause: String },
}

pub fn read(text: &str) -> Tasks {
    let mut found = Tasks::default();
    let mut ids = HashSet::new();
    for line in lines(without_bom(text)).map(str::trim).filter(|line| !line.is_empty()) {
        let span = Span::of(line, text);
        if line.starts_with(['#', '/']) && line.contains("BOOTSTRAP_PENDING_REVIEW") {
            found.faults.push((span, TaskFault::Unreviewed));
        } else if !line.starts_with("//") && !line.starts_with('#') {
            match task(line, span) {
                Ok(task) if ids.insert(task.id.clone()) => found.cases.push(task),
                Ok(task) => found.faults.push((span, TaskFault::RepeatedId(task.id.unwrap_or_default()))),
                Err(cause) => found.faults.push((span, cause)),
            }
        }
    }

    found
}

fn task(line: &str, span: Span) -> Result<Case, TaskFault> {
    let value = json::line(line)?;
    let id = words(&value, "id").or_else(|cause| words(&value, "task_id").or(Err(cause)))?;
    let prompt = words(&value, "prompt").or_else(|cause| words(&value, "task").or(Err(cause)))?;
    let assertions = match (value.get("scorer"), value.get("judge")) {
        (Some(given), _) => vec![scorer(given, span)?],
        (_, Some(given)) => judge(given, span)?,
        _ => return Err(TaskFault::Lacks("a `scorer` or a `judge`")),
    };

    let critical = value.get("critical").map_or(Some(true), Value::as_bool);
    let critical = critical.ok_or(TaskFault::WrongValue { key: "critical", wanted: "true or false" })?;
    let id = Some(id.trim().into());
    Ok(Case { id, prompt, assertions, may_regress: !critical, span, ..Case::default() })
}

fn scorer(value: &Value, span: Span) -> Result<Assertion, TaskFault> {
    let (key, shown, want) = match words(value, "type")?.trim().to_lowercase().as_str() {
        "exact" => ("exact", "expected", Want::Answer(Answer::Is(words(value, "expected")?))),
        "contains" => ("contains", "expected", Want::Answer(Answer::Quotes(list(value, "expected")?))),
        "regex" => ("regex", "pattern", matches(value, "pattern")?),
        "command" => {
            let expected = match &value["expected"] {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            };
            let (command, cwd) = (words(value, "command")?, words(value, "cwd").ok());
            ("command", "command", Want::Command { command, expected, cwd })
        }
        "manual" => ("manual", "expected", Want::Manual),
        other => {
            return Err(TaskFault::Unknown {
                given: other.into(),
                noun: "scorer",
                choices: "exact, contains, regex, command or manual",
            });
        }
    };
    Ok(Assertion { key, value: as_written(value, shown), span, want })
}

fn judge(value: &Value, span: Span) -> Result<Vec<Assertion>, TaskFault> {
    let (key, shown, want) = match words(value, "kind")?.trim().to_lowercase().as_str() {
        "rule" => {
            let checks = value["checks"].as_array().filter(|checks| !checks.is_empty());
            let checks = checks.ok_or(TaskFault::Lacks("a list of `checks`"))?;
            return checks.iter().map(|it| check(it, span)).collect();
        }
        "llm" => {
            let (text, model) = (words(value, "rubric")?, words(value, "model").ok());
            ("llm", "rubric", Want::Rubric { text, is_graded: true, model })
        }
        "qrels" => match count(value, "k")? {
            0 => return Err(TaskFault::WrongValue { key: "k", wanted: "at least 1" }),
            depth => {
                let slugs = list(value, "expected_slugs")?;
                ("qrels", "expected_slugs", Want::Answer(Answer::Ranks(slugs, depth)))
            }
        },
        other => {
            return Err(TaskFault::Unknown {
                given: other.into(),
                noun: "judge",
                choices: "rule, llm or qrels",
            });
        }
    };
    Ok(vec![Assertion { key, value: as_written(value, shown), span, want }])
}

fn check(value: &Value, span: Span) -> Result<Assertion, TaskFault> {
    let (text, number) = (|| words(value, "arg"), || count(value, "arg"));
    let (key, want) = match words(value, "op")?.trim().to_lowercase().as_str() {
        "contains" => ("contains", Want::Answer(Answer::Quotes(vec![text()?]))),
        "regex" => ("regex", matches(value, "arg")?),
        "section_present" => ("section_present", Want::Answer(Answer::HasSection(text()?))),
        "max_chars" => ("max_chars", Want::Answer(Answer::MaxChars(number()?))),
        "min_citations" => ("min_citations", Want::Answer(Answer::MinCitations(number()?))),
        "tool_called" => ("tool_called", Want::Action(Action::Calls(text()?))),
        "tool_not_called" => ("tool_not_called", Want::Action(Action::NeverCalls(text()?))),
        other => {
            let choices =
                "contains, regex, section_present, max_chars, min_citations, tool_called or tool_not_called";
            return Err(TaskFault::Unknown { given: other.into(), noun: "check", choices });
        }
    };
    Ok(Assertion { key, value: as_written(value, "arg"), span, want })
}

fn as_written(value: &Value, key: &str) -> String {
    list(value, key).unwrap_or_default().join(", ")
}

fn matches(value: &Value, key: &str) -> Result<Want, TaskFault> {
    Ok(Want::Answer(Answer::Matches(regex(value, key)?, 1..=usize::MAX)))
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn words(value: &Value, key: &str) -> Result<String, TaskFault> {
    text_of(&value[key]).ok_or_else(|| TaskFault::LacksKey { key: key.into(), shape: "text" })
}

fn list(value: &Value, key: &str) -> Result<Vec<String>, TaskFault> {
    let items = value[key].as_array().map_or(std::slice::from_ref(&value[key]), Vec::as_slice);
    let texts: Option<Vec<_>> = items.iter().map(text_of).collect();
    texts
        .filter(|texts| !texts.is_empty())
        .ok_or_else(|| TaskFault::LacksKey { key: key.into(), shape: "text or a list of texts" })
}

fn count(value: &Value, key: &str) -> Result<usize, TaskFault> {
    let number = text_of(&value[key]).and_then(|text| text.trim().parse().ok());
    number.ok_or_else(|| TaskFault::LacksKey { key: key.into(), shape: "a whole number" })
}

fn regex(value: &Value, key: &str) -> Result<Regex, TaskFault> {
    RegexBuilder::new(&words(value, key)?).multi_line(true).build().map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        TaskFault::BadPattern { key: key.into(), cause: cause.into() }
    })
}
