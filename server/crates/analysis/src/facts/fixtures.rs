//! `routing-eval.jsonl`: requests, each with the skill that it should reach.

use serde_json::Value;

use syntax::parse::json::{self, NotJson};
use syntax::text::lines::lines;
use syntax::text::{Span, pattern, phrase, without_bom};

pub const FILE: &str = "routing-eval.jsonl";

#[derive(Debug, Default)]
pub struct Fixtures {
    pub cases: Vec<Case>,
    /// Each line that is no case, and why.
    pub faults: Vec<(Span, LineFault)>,
}

/// A request and where it should go, from this file or from any other list of cases.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub intent: String,
    /// Any one of these will do. With none here and none in `not`, no skill at all should fire.
    pub expected: Vec<String>,
    pub not: Vec<String>,
    pub ambiguous_with: Vec<String>,
    /// In a `fixtures` list, `expected` may name a document or a command instead.
    pub may_name_no_skill: bool,
    /// From 1.
    pub line: usize,
    /// These three are set for `routing-eval.jsonl` alone, since findings point into no other list.
    pub span: Span,
    pub intent_span: Span,
    pub expected_span: Span,
}

impl Case {
    /// The skill that it is written for; `None` if no skill should fire.
    pub fn skill(&self) -> Option<&str> {
        self.expected.first().map(String::as_str)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LineFault {
    #[error(transparent)]
    NotJson(#[from] NotJson),
    #[error(
        "the file is one JSON array, where JSON Lines has one case on each line. Remove the brackets, and the commas between cases"
    )]
    Array,
    #[error("it needs an `intent` with words in it")]
    NoIntent,
    #[error("it needs an `expected_skill`: a skill's name, or `null` for none")]
    NoExpectedSkill,
    #[error("`ambiguous_with` must be a list of names")]
    NotNames,
}

pub fn read(text: &str) -> Fixtures {
    let mut fixtures = Fixtures::default();

    if serde_json::from_str::<Vec<serde::de::IgnoredAny>>(without_bom(text)).is_ok() {
        let bracket = text.find('[').unwrap_or(0);
        fixtures.faults.push((Span::new(bracket, bracket + 1), LineFault::Array));
        return fixtures;
    }

    let is_case = |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#');
    for (number, line) in (1..).zip(lines(without_bom(text)).map(str::trim)).filter(|(_, line)| is_case(line))
    {
        match case(line, text) {
            Ok(case) => fixtures.cases.push(Case { line: number, ..case }),
            Err(cause) => fixtures.faults.push((Span::of(line, text), cause)),
        }
    }

    fixtures
}

fn case(line: &str, text: &str) -> Result<Case, LineFault> {
    let value = json::line(line)?;
    let intent = value["intent"].as_str().filter(|intent| !phrase::normalize(intent).is_empty());
    let intent = intent.ok_or(LineFault::NoIntent)?;
    let spelled = |key: &'static str, camel: &'static str| if value.get(key).is_some() { key } else { camel };
    let expected_key = spelled("expected_skill", "expectedSkill");

    let expected = match value.get(expected_key) {
        Some(Value::Null) => Vec::new(),
        Some(Value::String(name)) => vec![name.trim().into()],
        _ => return Err(LineFault::NoExpectedSkill),
    };

    let ambiguous_with = match &value[spelled("ambiguous_with", "ambiguousWith")] {
        Value::Null => Some(Vec::new()),
        Value::String(name) => Some(vec![name.trim().into()]),
        listed => listed
            .as_array()
            .and_then(|names| names.iter().map(|name| Some(name.as_str()?.trim().into())).collect()),
    };

    let span_of = |key: &str| {
        let mut entries = pattern!(r#""(\w+)"\s*:\s*"((?:[^"\\]|\\.)*)""#).captures_iter(line);
        let written = entries.find(|entry| &entry[1] == key).and_then(|entry| entry.get(2));
        Span::of(written.map_or(line, |written| written.as_str()), text)
    };

    Ok(Case {
        intent: intent.into(),
        intent_span: span_of("intent"),
        expected,
        expected_span: span_of(expected_key),
        ambiguous_with: ambiguous_with.ok_or(LineFault::NotNames)?,
        span: Span::of(line, text),
        ..Case::default()
    })
}
