//! Rolls a text out on a split's tasks, and keeps what came back.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::folder::{Run, Split, digest, rollout_file};
use super::manual::ManualScores;
use crate::calls::{Caller, Job, Staged};
pub use crate::eval::assertions::EPSILON;
use crate::eval::assertions::{self, Evaluator, Subject};
use analysis::suite::cases::Located;
use syntax::text::excerpt;
use syntax::text::secrets::without_passwords;

#[derive(Clone)]
pub struct Scores {
    /// In the order of the tasks.
    pub results: Vec<TaskResult>,
}

#[derive(Clone)]
pub struct TaskResult {
    /// One for each repeat; none for a manual task that nobody has scored.
    pub scores: Vec<f64>,
    pub worst_output: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Summary {
    pub mean: f64,
    /// The best repeat's mean less the worst's; unknown after a single one.
    pub spread: Option<f64>,
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len().max(1) as f64
}

impl TaskResult {
    pub fn is_perfect(&self) -> bool {
        self.scores.iter().all(|&score| score >= 1.0 - EPSILON)
    }

    /// Full marks in most repeats.
    pub fn passes(&self) -> bool {
        self.scores.iter().filter(|&&score| score >= 1.0 - EPSILON).count() * 2 > self.scores.len()
    }
}

impl Scores {
    pub fn summary(&self) -> Summary {
        let of_repeat = |repeat: usize| {
            let scores = self.results.iter().filter_map(|result| result.scores.get(repeat).copied());
            Some(scores.collect::<Vec<_>>()).filter(|scores| !scores.is_empty()).map(|scores| mean(&scores))
        };
        let mut means: Vec<f64> = (0..).map_while(of_repeat).collect();
        means.sort_by(f64::total_cmp);
        Summary { mean: mean(&means), spread: (means.len() > 1).then(|| means[means.len() - 1] - means[0]) }
    }
}

impl Summary {
    pub fn is_noise([before, after]: [Summary; 2]) -> bool {
        let gain = after.mean - before.mean;
        gain > EPSILON && [before.spread, after.spread].into_iter().flatten().any(|it| gain <= it + EPSILON)
    }

    pub fn change(pair: [Summary; 2]) -> String {
        let caveat = if Summary::is_noise(pair) { ", a gain within the spread" } else { "" };
        format!("{} → {}{caveat}", pair[0], pair[1])
    }
}

impl std::fmt::Display for Summary {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.3}", self.mean)?;
        self.spread.map_or(Ok(()), |spread| write!(out, " (spread {spread:.3})"))
    }
}

pub struct Bench<'a> {
    caller: &'a Caller,
    repeats: usize,
    pub is_dry: bool,
    known: BTreeMap<(Split, String), Scores>,
}

impl<'a> Bench<'a> {
    pub fn new(caller: &'a Caller, repeats: usize, is_dry: bool) -> Self {
        Bench { caller, repeats, is_dry, known: BTreeMap::new() }
    }

    pub fn pair(&mut self, run: &Run, texts: [&str; 2], split: Split) -> anyhow::Result<[Scores; 2]> {
        let first = self.measure(run, texts[0], split);
        if first.is_err() && self.is_dry {
            // So that the calls for both texts are listed.
            self.measure(run, texts[1], split)?;
        }
        let [mut first, mut second] = [first?, self.measure(run, texts[1], split)?];

        // A manual task counts only once both answers are scored.
        for (old, new) in first.results.iter_mut().zip(&mut second.results) {
            if old.scores.is_empty() || new.scores.is_empty() {
                old.scores.clear();
                new.scores.clear();
            }
        }

        ensure!(
            first.results.iter().any(|result| !result.scores.is_empty()),
            "{} has no task that can be scored; give both texts' answers a score with `optimize record-score`",
            run.tasks_file(split)
        );
        Ok([first, second])
    }

    pub fn measure(&mut self, run: &Run, text: &str, split: Split) -> anyhow::Result<Scores> {
        let key = (split, digest(text));
        if let Some(scores) = self.known.get(&key) {
            return Ok(scores.clone());
        }
        ensure!(!run.tasks(split).is_empty(), run.lack_of_tasks(split));

        let (caller, tasks, root) = (self.caller, run.tasks(split), run.disk().root());
        let agent = caller.agent()?;
        let evaluator = self.evaluator(run, &tasks)?;
        let (name, folder) = (&run.state.name, root.join(run.state.skill.parent()));

        // A person's score is of the answer that they read, so that task is not run again.
        let manual = ManualScores::of(run)?;
        let recorded = |task: &Located| manual.get(text, &task.id).filter(|_| task.case.is_manual());
        let open = tasks.iter().filter(|task| recorded(task).is_none());
        let jobs: Vec<(&Located, usize)> =
            open.flat_map(|task| (0..self.repeats).map(move |repeat| (task, repeat))).collect();

        let done = caller.each(&jobs, |&(task, repeat)| {
            let attempt = || {
                let skill = Some(Staged { folder: &folder, text });
                let (prompt, files) = (&*task.case.prompt, &*task.inputs);
                let rollout =
                    caller.run(&agent, &Job { name, skill, prompt, task_id: &task.id, repeat, files })?;

                let checks =
                    evaluator.checks(&Subject { case: task, rollout: &rollout, skill: text, repeat });
                let score = if task.case.is_manual() { None } else { Some(assertions::score(&checks)?) };
                anyhow::Ok((score, without_passwords(&rollout.output), rollout.loaded))
            };
            attempt().with_context(|| format!("task `{}` has no score", excerpt(&task.id)))
        });

        let done = done.into_iter().collect::<anyhow::Result<Vec<_>>>()?;
        let (mut results, mut done) = (Vec::new(), done.chunks(self.repeats));
        for task in &tasks {
            if let Some(score) = recorded(task) {
                results.push(TaskResult { scores: vec![score; self.repeats], worst_output: String::new() });
                continue;
            }

            let repeats = done.next().unwrap_or_default();
            let listed = repeats
                .iter()
                .map(|(score, output, loaded)| json!({ "score": score, "output": output, "loaded": loaded }));
            let record = json!({ "version": 1, "id": task.id, "repeats": listed.collect::<Vec<_>>() });
            if !self.is_dry {
                run.write(&rollout_file(text, split, &task.id), &format!("{record:#}\n"))?;
            }

            let worst = repeats.iter().min_by(|a, b| a.0.unwrap_or(1.0).total_cmp(&b.0.unwrap_or(1.0)));
            results.push(TaskResult {
                scores: repeats.iter().filter_map(|repeat| repeat.0).collect(),
                worst_output: worst.map(|repeat| repeat.1.clone()).unwrap_or_default(),
            });
        }

        Ok(self.known.entry(key).or_insert(Scores { results }).clone())
    }

    pub(super) fn evaluator(&self, run: &Run, tasks: &[Located]) -> anyhow::Result<Evaluator<'a>> {
        let tasks = Vec::from_iter(tasks);
        Evaluator::new(self.caller, run.disk().root().into(), self.is_dry, &tasks)?.with_judges(&tasks)
    }
}
