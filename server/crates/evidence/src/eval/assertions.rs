//! The one evaluator: holds a run of an agent to a case. What it cannot judge gets no score, and is no pass.

mod actions;
mod answer;
mod command;
mod rubric;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use super::Status;
use crate::calls::{Caller, Failure, Model, Rollout};
use analysis::facts::cases::Want;
use analysis::suite::cases::Located;
use syntax::text::secrets::without_keys;

/// Sums of thirds must not decide a pass or a gate.
pub const EPSILON: f64 = 1e-9;

pub struct Evaluator<'a> {
    caller: &'a Caller,
    root: PathBuf,
    is_dry: bool,
    /// By the name that a rubric gives, if any.
    judges: BTreeMap<Option<String>, Model>,
}

pub struct Subject<'a> {
    pub case: &'a Located,
    pub rollout: &'a Rollout,
    /// The text of the skill.
    pub skill: &'a str,
    pub repeat: usize,
}

#[derive(Serialize)]
pub struct Check {
    pub assertion: &'static str,
    pub value: String,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Serialize)]
pub struct Verdict {
    pub status: Status,
    pub reason: String,
    /// From 0 to 1, if it was judged.
    pub score: Option<f64>,
    /// Of the call that was to judge it.
    #[serde(skip)]
    failure: Option<Failure>,
}

impl<'a> Evaluator<'a> {
    /// Has the cases' commands approved, before anything is paid for. Rubrics need [`Evaluator::with_judges`].
    pub fn new(caller: &'a Caller, root: PathBuf, is_dry: bool, cases: &[&Located]) -> anyhow::Result<Self> {
        let commands = BTreeSet::from_iter(cases.iter().flat_map(|case| commands_of(case)));
        if !commands.is_empty() {
            caller.approve("a task file wants to run", &Vec::from_iter(commands).join("\n"))?;
        }
        Ok(Evaluator { caller, root, is_dry, judges: BTreeMap::new() })
    }

    pub fn with_judges(mut self, cases: &[&Located]) -> anyhow::Result<Self> {
        let named = cases.iter().flat_map(|it| it.case.wants()).filter_map(|want| match want {
            Want::Rubric { model, .. } => Some(model.clone()),
            _ => None,
        });

        for name in BTreeSet::from_iter(named) {
            let judge = self.caller.judge(name.as_deref()).context("a rubric needs a model to judge it")?;
            self.judges.insert(name, judge);
        }
        Ok(self)
    }

    /// One for each assertion.
    pub fn checks(&self, subject: &Subject) -> Vec<Check> {
        let checks = subject.case.case.assertions.iter().map(|assertion| {
            let verdict = self.judge(&assertion.want, subject).unwrap_or_else(Verdict::of_failure);
            let verdict = Verdict { reason: without_keys(&verdict.reason), ..verdict };
            Check { assertion: assertion.key, value: without_keys(&assertion.value), verdict }
        });
        checks.collect()
    }

    fn judge(&self, want: &Want, subject: &Subject) -> Result<Verdict, Failure> {
        Ok(match want {
            Want::Answer(wanted) => answer::judge(wanted, &subject.answer()),
            Want::Action(wanted) => match &subject.rollout.events {
                Some(events) => actions::judge(wanted, events),
                None => Verdict::open(
                    Status::Error,
                    "the agent's output holds no transcript, so what it ran is unknown",
                ),
            },
            Want::Rubric { text, is_graded, model } => match self.judges.get(model) {
                Some(model) if *is_graded => rubric::grade(self.caller, model, text, subject)?,
                Some(model) => rubric::judge(self.caller, model, text, subject)?,
                None => Verdict::open(Status::Skipped, "name a judge with --model"),
            },
            // A dry run has nothing approved.
            Want::Command { .. } if self.is_dry => return Err(Failure::DryRun),
            Want::Command { command, expected, cwd } => {
                let folder = self.root.join(cwd.as_deref().unwrap_or("."));
                let values = [&*subject.answer(), expected, &subject.case.id, subject.skill];
                let is_accepted = command::accepts(command, &folder, values).map_err(|error| {
                    error.downcast().unwrap_or_else(|error| Failure::Error(format!("{error:#}")))
                })?;
                Verdict::of(is_accepted, "the command refused the answer")
            }
            Want::Manual => Verdict::open(Status::Skipped, "only a person can score it"),
            Want::Unsupported(cause) => Verdict::open(Status::Skipped, cause),
        })
    }
}

/// A case passes only if every assertion was judged, and passed.
pub fn status(checks: &[Check]) -> Status {
    let statuses = || checks.iter().map(|check| check.verdict.status);
    match statuses().max().unwrap_or(Status::Skipped) {
        Status::Passed if statuses().any(|status| status == Status::Skipped) => Status::Inconclusive,
        worst => worst,
    }
}

/// The mean of the assertions' scores, all of which it needs.
pub fn score(checks: &[Check]) -> Result<f64, Failure> {
    let scores = checks.iter().map(|Check { verdict, .. }| {
        verdict.score.ok_or_else(|| verdict.failure.clone().unwrap_or(Failure::Error(verdict.reason.clone())))
    });
    Ok(scores.sum::<Result<f64, _>>()? / checks.len().max(1) as f64)
}

/// With the values that they are given, since a command may run one of those.
fn commands_of(located: &Located) -> impl Iterator<Item = String> {
    located.case.wants().filter_map(|want| {
        let Want::Command { command, expected, cwd } = want else { return None };
        let values = [("{expected}", expected), ("{task_id}", &located.id)];
        let used = values.iter().filter(|(slot, _)| command.contains(slot));
        let values: String = used.map(|(slot, value)| format!(", {slot} = {value:?}")).collect();
        Some(format!("{command:?} in {:?}{values}", cwd.as_deref().unwrap_or(".")))
    })
}

impl Subject<'_> {
    fn answer(&self) -> String {
        self.rollout.output.replace("\r\n", "\n")
    }
}

impl Verdict {
    /// `reason` is for a failure.
    fn of(is_right: bool, reason: impl Into<String>) -> Verdict {
        let (status, reason) =
            if is_right { (Status::Passed, String::new()) } else { (Status::Failed, reason.into()) };
        Verdict { status, reason, score: Some(f64::from(is_right)), failure: None }
    }

    /// Only full marks pass.
    fn graded(score: f64) -> Verdict {
        Verdict {
            score: Some(score),
            ..Verdict::of(score >= 1.0 - EPSILON, format!("it scores {score:.3} of 1"))
        }
    }

    fn open(status: Status, reason: impl Into<String>) -> Verdict {
        Verdict { status, reason: reason.into(), score: None, failure: None }
    }

    fn of_failure(failure: Failure) -> Verdict {
        Verdict { failure: Some(failure.clone()), ..Verdict::open(Status::Error, failure.to_string()) }
    }
}
