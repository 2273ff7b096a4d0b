//! Scored tasks for `optimize`, one to a line, in SkillOpt's format or gbrain's.

use std::collections::HashSet;

use regex::{Regex, RegexBuilder};
use serde_json::Value;

use syntax::parse::json::{self, NotJson};
use syntax::text::lines::lines;
use syntax::text::{Span, WorkspacePath, without_bom};

/// `skillopt_runs/*/tasks/*.jsonl`, which is all that is read of a run: the rest holds copies of a skill.
pub fn is_task_file(file: &WorkspacePath) -> bool {
    file.ends_with(".jsonl")
        && syntax::text::pattern!(r"(?:^|/)skillopt_runs/[^/]+/tasks/[^/]+$").is_match(file)
}

#[derive(Debug, Default)]
pub struct Tasks {
    pub tasks: Vec<Task>,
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

#[derive(Clone, Debug)]
pub struct Task {
    pub id: String,
    pub prompt: String,
    pub scorer: Scorer,
    /// Whether an edit that breaks this task is refused, whatever else it gains.
    pub critical: bool,
    /// The whole line.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Scorer {
    Exact(String),
    /// All or nothing.
    Contains(Vec<String>),
    Regex(Regex),
    Command {
        command: String,
        expected: String,
        cwd: Option<String>,
    },
    Manual,
    /// The share of checks passed.
    Rules(Vec<Check>),
    Rubric {
        rubric: String,
        /// The task's own judge.
        model: Option<String>,
    },
    Ranking {
        slugs: Vec<String>,
        depth: usize,
    },
}

#[derive(Clone, Debug)]
pub enum Check {
    Contains(String),
    Regex(Regex),
    Section(String),
    MaxChars(usize),
    MinCitations(usize),
    ToolCalled(String),
    ToolNotCalled(String),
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
                Ok(task) if ids.insert(task.id.clone()) => found.tasks.push(task),
                Ok(task) => found.faults.push((span, TaskFault::RepeatedId(task.id))),
                Err(cause) => found.faults.push((span, cause)),
            }
        }
    }

    found
}

fn task(line: &str, span: Span) -> Result<Task, TaskFault> {
    let value = json::line(line)?;
    let id = words(&value, "id").or_else(|cause| words(&value, "task_id").or(Err(cause)))?;
    let prompt = words(&value, "prompt").or_else(|cause| words(&value, "task").or(Err(cause)))?;
    let scorer = match (value.get("scorer"), value.get("judge")) {
        (Some(given), _) => scorer(given)?,
        (_, Some(given)) => judge(given)?,
        _ => return Err(TaskFault::Lacks("a `scorer` or a `judge`")),
    };

    let critical = value.get("critical").map_or(Some(true), Value::as_bool);
    let critical = critical.ok_or(TaskFault::WrongValue { key: "critical", wanted: "true or false" })?;
    Ok(Task { id: id.trim().into(), prompt, scorer, critical, span })
}

fn scorer(value: &Value) -> Result<Scorer, TaskFault> {
    Ok(match words(value, "type")?.trim().to_lowercase().as_str() {
        "exact" => Scorer::Exact(words(value, "expected")?),
        "contains" => Scorer::Contains(list(value, "expected")?),
        "regex" => Scorer::Regex(regex(value, "pattern")?),
        "command" => Scorer::Command {
            command: words(value, "command")?,
            expected: match &value["expected"] {
                Value::Null => String::new(),
                Value::String(text) => text.clone(),
                other => other.to_string(),
            },
            cwd: words(value, "cwd").ok(),
        },
        "manual" => Scorer::Manual,
        other => {
            return Err(TaskFault::Unknown {
                given: other.into(),
                noun: "scorer",
                choices: "exact, contains, regex, command or manual",
            });
        }
    })
}

fn judge(value: &Value) -> Result<Scorer, TaskFault> {
    Ok(match words(value, "kind")?.trim().to_lowercase().as_str() {
        "rule" => {
            let checks = value["checks"].as_array().filter(|checks| !checks.is_empty());
            let checks = checks.ok_or(TaskFault::Lacks("a list of `checks`"))?;
            Scorer::Rules(checks.iter().map(check).collect::<Result<_, _>>()?)
        }
        "llm" => Scorer::Rubric { rubric: words(value, "rubric")?, model: words(value, "model").ok() },
        "qrels" => match count(value, "k")? {
            0 => return Err(TaskFault::WrongValue { key: "k", wanted: "at least 1" }),
            depth => Scorer::Ranking { slugs: list(value, "expected_slugs")?, depth },
        },
        other => {
            return Err(TaskFault::Unknown {
                given: other.into(),
                noun: "judge",
                choices: "rule, llm or qrels",
            });
        }
    })
}

fn check(value: &Value) -> Result<Check, TaskFault> {
    Ok(match words(value, "op")?.trim().to_lowercase().as_str() {
        "contains" => Check::Contains(words(value, "arg")?),
        "regex" => Check::Regex(regex(value, "arg")?),
        "section_present" => Check::Section(words(value, "arg")?),
        "max_chars" => Check::MaxChars(count(value, "arg")?),
        "min_citations" => Check::MinCitations(count(value, "arg")?),
        "tool_called" => Check::ToolCalled(words(value, "arg")?),
        "tool_not_called" => Check::ToolNotCalled(words(value, "arg")?),
        other => {
            let choices =
                "contains, regex, section_present, max_chars, min_citations, tool_called or tool_not_called";
            return Err(TaskFault::Unknown { given: other.into(), noun: "check", choices });
        }
    })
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
