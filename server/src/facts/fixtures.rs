//! `routing-eval.jsonl`: requests, each with the skill that it should reach.

use serde_json::Value;

use crate::text::lines::lines;
use crate::text::{Span, pattern, phrase, without_bom};

pub const FILE: &str = "routing-eval.jsonl";

#[derive(Debug, Default)]
pub struct Fixtures {
    pub cases: Vec<Case>,
    /// Each line that is no case, and why.
    pub faults: Vec<(Span, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub intent: Box<str>,
    pub intent_span: Span,
    /// `None` if no skill should fire.
    pub expected: Option<Box<str>>,
    pub expected_span: Span,
    pub ambiguous_with: Vec<Box<str>>,
    pub line: Span,
}

pub fn read(text: &str) -> Fixtures {
    let mut fixtures = Fixtures::default();
    let is_case = |line: &&str| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#');
    for line in lines(without_bom(text)).map(str::trim).filter(is_case) {
        match case(line, text) {
            Ok(case) => fixtures.cases.push(case),
            Err(cause) => fixtures.faults.push((Span::of(line, text), cause)),
        }
    }
    fixtures
}

fn case(line: &str, text: &str) -> Result<Case, String> {
    let value: Value = serde_json::from_str(line).map_err(|error| {
        format!("it is not JSON ({})", error.to_string().split(" at line ").next().unwrap_or_default())
    })?;
    let intent = value["intent"].as_str().filter(|intent| !phrase::normalize(intent).is_empty());
    let intent = intent.ok_or("it needs an `intent` with words in it")?;
    let expected = match value.get("expected_skill") {
        Some(Value::Null) => None,
        Some(Value::String(name)) => Some(name.trim().into()),
        _ => return Err("it needs an `expected_skill`: a skill's name, or `null` for none".into()),
    };
    let ambiguous_with = match &value["ambiguous_with"] {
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
        expected_span: span_of("expected_skill"),
        ambiguous_with: ambiguous_with.ok_or("`ambiguous_with` must be a list of names")?,
        line: Span::of(line, text),
    })
}
