//! The scores that a person gave to the answers of manual tasks. Each holds for one text of the skill.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::folder::{Run, Split, digest, rollout_file};
use syntax::text::{excerpt, without_bom};

const FILE: &str = "manual_scores.json";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct ManualScores {
    version: u64,
    /// By the text's digest, then by the task's id.
    scores: BTreeMap<String, BTreeMap<String, f64>>,
}

impl ManualScores {
    pub fn of(run: &Run) -> anyhow::Result<ManualScores> {
        if !run.has(FILE) {
            return Ok(ManualScores { version: VERSION, scores: BTreeMap::new() });
        }

        let parse = |text: &str| {
            let read: ManualScores = serde_json::from_str(without_bom(text))?;
            ensure!(read.version == VERSION, "this release reads version {VERSION} of it");
            Ok(read)
        };
        parse(&run.read(FILE)?).with_context(|| format!("cannot read `{}/{FILE}`", run.folder))
    }

    pub fn get(&self, text: &str, id: &str) -> Option<f64> {
        self.scores.get(&digest(text))?.get(id).copied()
    }
}

pub fn record(run: &Run, text: &str, id: &str, score: f64) -> anyhow::Result<()> {
    ensure!((0.0..=1.0).contains(&score), "a score runs from 0 to 1");

    let mut tasks =
        Split::ALL.into_iter().flat_map(|split| run.tasks(split).into_iter().map(move |it| (split, it)));
    let (split, task) = tasks
        .find(|(_, task)| task.id == id)
        .with_context(|| format!("this run has no task `{}`", excerpt(id)))?;
    ensure!(task.case.is_manual(), "`{}` is not a manual task", excerpt(id));
    ensure!(
        run.has(&rollout_file(text, split, id)),
        "this text has not answered `{}` yet; score it with `optimize run --split {}` first",
        excerpt(id),
        split.name()
    );

    let mut all = ManualScores::of(run)?;
    all.scores.entry(digest(text)).or_default().insert(id.into(), score);
    run.write(FILE, &(serde_json::to_string_pretty(&all)? + "\n"))
}
