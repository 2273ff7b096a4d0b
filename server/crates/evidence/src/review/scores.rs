//! Reads the models' replies, and reaches a verdict.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::DIMENSIONS;
use crate::calls::{Failure, json_in};
use syntax::text::{excerpt, one_line, pattern};

pub(super) const MAX_IMPROVEMENTS: usize = 10;

/// One model's part in a review.
#[derive(Clone, Serialize, Deserialize)]
pub struct Slot {
    pub id: String,
    pub model: String,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parsed: Option<Opinion>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Opinion {
    pub scores: BTreeMap<String, Score>,
    pub overall: f64,
    pub improvements: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Score {
    pub score: f64,
    pub feedback: String,
}

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    Inconclusive,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Aggregate {
    pub verdict: Verdict,
    pub successes: usize,
    pub failures: usize,
    pub dimensions: BTreeMap<String, Dimension>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overall: Option<f64>,
    pub top_improvements: Vec<String>,
    pub errors: Vec<Value>,
    pub verdict_message: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dimension {
    pub mean: f64,
    pub min: f64,
    pub scores: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fail_reason: Option<String>,
}

/// Why a model's slot holds no opinion.
#[derive(Debug, thiserror::Error)]
enum NoOpinion {
    #[error(transparent)]
    Call(#[from] Failure),
    #[error("no whole JSON object in the reply: {0}")]
    NotJson(String),
    #[error("the reply does not score {0}")]
    Unscored(&'static str),
    #[error("the reply's {0} is not a number from 1 to 10")]
    OutOfRange(&'static str),
}

impl Slot {
    pub fn new(index: usize, model: String, reply: Result<String, Failure>) -> Slot {
        let id = ('A'..='Z').nth(index).map_or_else(|| (index + 1).to_string(), String::from);
        let opinion = reply.map_err(NoOpinion::from).and_then(|reply| read(&reply));
        Slot {
            id,
            model,
            ok: opinion.is_ok(),
            error: opinion.as_ref().err().map(NoOpinion::to_string),
            parsed: opinion.ok(),
        }
    }
}

/// All five scores or none: a missing one must not count as good or as bad.
fn read(reply: &str) -> Result<Opinion, NoOpinion> {
    let reply = json_in(reply).ok_or_else(|| NoOpinion::NotJson(excerpt(reply)))?;
    let given = field(&reply, "scores").unwrap_or(&reply);
    let mut scores = BTreeMap::new();

    for (key, _) in DIMENSIONS {
        let entry = field(given, key).ok_or(NoOpinion::Unscored(key))?;
        let number = field(entry, "score").unwrap_or(entry);
        let score = (number.as_f64().or_else(|| number.as_str()?.trim().parse().ok()))
            .filter(|score| (1.0..=10.0).contains(score))
            .ok_or(NoOpinion::OutOfRange(key))?;
        let feedback = one_line(field(entry, "feedback").and_then(Value::as_str).unwrap_or(""));
        scores.insert(key.to_owned(), Score { score, feedback });
    }

    let listed = field(&reply, "improvements").and_then(Value::as_array).into_iter().flatten();
    let improvements = (listed.filter_map(Value::as_str))
        .map(|text| pattern!(r"^\d+[.)] ").replace(&one_line(text), "").into_owned())
        .filter(|text| !text.is_empty());
    let overall = mean(&scores.values().map(|it| it.score).collect::<Vec<_>>());
    Ok(Opinion { scores, overall, improvements: improvements.collect() })
}

fn field<'a>(object: &'a Value, key: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find(|(name, _)| letters(name) == letters(key)).map(|(_, value)| value)
}

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Rounded only enough to lose the error of binary fractions.
fn mean(scores: &[f64]) -> f64 {
    (scores.iter().sum::<f64>() / scores.len() as f64 * 1e9).round() / 1e9
}

impl Dimension {
    fn new(scores: Vec<f64>) -> Dimension {
        let (mean, min) = (mean(&scores), scores.iter().copied().fold(10.0, f64::min));
        let reason = if mean < 7.0 { Some("mean_below_7") } else { (min < 5.0).then_some("min_below_5") };
        Dimension { mean, min, scores, fail_reason: reason.map(String::from) }
    }
}

pub fn aggregate(slots: &[Slot]) -> Aggregate {
    let opinions: Vec<&Opinion> = slots.iter().filter_map(|slot| slot.parsed.as_ref()).collect();
    let is_conclusive = opinions.len() >= 2;
    let dimensions: BTreeMap<String, Dimension> = (DIMENSIONS.iter().filter(|_| is_conclusive))
        .map(|&(key, _)| {
            (key.into(), Dimension::new(opinions.iter().map(|it| it.scores[key].score).collect()))
        })
        .collect();

    let short = dimensions.values().filter(|it| it.fail_reason.is_some()).count();
    let (verdict, message) = match (is_conclusive, short) {
        (false, _) => (Verdict::Inconclusive, "INCONCLUSIVE: a verdict takes two readable replies".into()),
        (_, 0) => (Verdict::Pass, "PASS: every mean is at least 7, and no score is under 5".into()),
        _ => (Verdict::Fail, format!("FAIL: short on {short} of {} dimensions", DIMENSIONS.len())),
    };

    let failed = slots.iter().filter(|slot| !slot.ok);
    Aggregate {
        verdict,
        successes: opinions.len(),
        failures: slots.len() - opinions.len(),
        overall: is_conclusive.then(|| mean(&opinions.iter().map(|it| it.overall).collect::<Vec<_>>())),
        dimensions,
        top_improvements: best_improvements(&opinions),
        errors: failed
            .map(|slot| serde_json::json!({ "modelId": slot.model, "error": slot.error }))
            .collect(),
        verdict_message: format!("{message} ({} of {} replies were readable)", opinions.len(), slots.len()),
    }
}

/// Improvements that begin alike are the same one.
pub fn gist(improvement: &str) -> String {
    letters(improvement).chars().take(40).collect()
}

/// What more models ask for comes first, then each model's own order.
fn best_improvements(opinions: &[&Opinion]) -> Vec<String> {
    let gists: Vec<Vec<String>> =
        opinions.iter().map(|it| it.improvements.iter().map(|text| gist(text)).collect()).collect();
    let mut all: Vec<_> = opinions.iter().flat_map(|it| it.improvements.iter().enumerate()).collect();
    all.sort_by_cached_key(|&(rank, text)| {
        let gist = gist(text);
        (Reverse(gists.iter().filter(|own| own.contains(&gist)).count()), rank)
    });

    let mut seen = rustc_hash::FxHashSet::default();
    let distinct = all.into_iter().map(|(_, text)| text).filter(|text| seen.insert(gist(text)));
    distinct.take(MAX_IMPROVEMENTS).cloned().collect()
}
