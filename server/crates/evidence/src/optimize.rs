//! Improves a skill's text one small edit at a time, keeping an edit only if held-back tasks score higher.

pub mod description;
mod edit;
pub mod folder;
mod gate;
pub mod install;
mod manual;
pub mod measure;
mod propose;
mod report;
pub mod steps;
mod tasks;
mod trial;

use anyhow::ensure;

use crate::calls::{Caller, Failure};
use analysis::workspace::Workspace;
use folder::{Attempt, Run, Split};
use measure::Bench;

const FLAT_ROUNDS: usize = 2;

fn is_failure(error: &anyhow::Error, wanted: Failure) -> bool {
    error.downcast_ref() == Some(&wanted)
}

pub struct Optimizer<'a> {
    /// Live, since candidates are checked as buffers.
    pub workspace: Workspace,
    pub run: Run,
    pub caller: &'a Caller,
    pub bench: Bench<'a>,
}

impl Optimizer<'_> {
    /// Holds a candidate to the best text so far, which it replaces if it passes.
    fn gate(&mut self, candidate: &str, summary: String, analysis: String) -> anyhow::Result<Attempt> {
        let best = self.run.best()?;
        let mut attempt =
            Attempt { summary, analysis, diff: edit::diff(&best, candidate), ..Attempt::default() };
        gate::read(&mut self.workspace, &self.run, &best, candidate, &mut attempt)?;

        if attempt.objections.is_empty() {
            let [before, after] = self.bench.pair(&self.run, [&best, candidate], Split::Val)?;
            gate::compare(&self.run.tasks(Split::Val), &before, &after, &mut attempt);
            if self.run.state.best.is_none() {
                self.run.state.scores.insert(Split::Val, [before.summary(); 2]);
            }

            if attempt.objections.is_empty() {
                self.run.state.scores.entry(Split::Val).or_insert([before.summary(); 2])[1] = after.summary();
                self.run.state.scores.retain(|split, _| *split == Split::Val);
            }
        }

        if !self.bench.is_dry {
            self.run.record(attempt.clone(), Some(candidate))?;
        }
        Ok(attempt)
    }

    /// Runs rounds until they stop gaining, then scores the outcome on every split.
    fn search(&mut self, rounds: usize, on_round: impl Fn(&Attempt)) -> anyhow::Result<()> {
        ensure!(!self.run.tasks(Split::Train).is_empty(), self.run.lack_of_tasks(Split::Train));

        let model = self.caller.models()?.remove(0);

        // Before anything is paid for.
        for split in [Split::Train, Split::Val, Split::Holdout] {
            self.bench.evaluator(&self.run, &self.run.tasks(split))?;
        }

        let source = self.run.source.clone();
        let first = *self.run.state.unfinished_since.get_or_insert(self.run.state.attempts.len());
        let stop = loop {
            let made = self.run.state.attempts.get(first..).unwrap_or_default();
            if made.iter().rev().take_while(|attempt| !attempt.is_accepted()).count() >= FLAT_ROUNDS {
                break "two rounds in a row gained nothing";
            } else if made.len() >= rounds {
                break "it reached its number of rounds";
            }

            let best = self.run.best()?;
            let trained = self.bench.measure(&self.run, &best, Split::Train)?;
            if trained.results.iter().all(|result| result.is_perfect()) {
                break "no training task fails";
            }

            let (tasks, history) = (self.run.tasks(Split::Train), &self.run.state.attempts);
            let proposal = propose::ask(self.caller, &model, &best, &tasks, &trained, history)?;
            on_round(&match proposal.candidate {
                Ok(candidate) => self.gate(&candidate, proposal.summary, proposal.analysis)?,
                Err(cause) => {
                    let attempt = Attempt {
                        summary: proposal.summary,
                        analysis: proposal.analysis,
                        objections: vec![cause.to_string()],
                        ..Attempt::default()
                    };

                    self.run.record(attempt.clone(), None)?;
                    attempt
                }
            });
        };

        let best = self.run.best()?;
        for split in Split::ALL {
            if self.run.has_scored(split) {
                let pair = self.bench.pair(&self.run, [&source, &best], split)?;
                self.run.state.scores.insert(split, pair.map(|scores| scores.summary()));
            }
        }

        self.run.state.unfinished_since = None;
        self.stop(stop)
    }

    fn stop(&mut self, reason: &str) -> anyhow::Result<()> {
        self.run.state.stopped = Some(reason.into());
        if self.bench.is_dry { Ok(()) } else { self.run.save() }
    }
}
