//! What a candidate must meet. Whatever can be seen in its text is tried first, since that costs no call.

use std::collections::BTreeSet;

use anyhow::ensure;

use super::folder::{Attempt, Run, Split};
use super::measure::{EPSILON, Scores};
use super::trial::Trial;
use analysis::facts::tasks::{Check, Scorer, Task};
use analysis::facts::triggers;
use analysis::workspace::Workspace;
use syntax::parse::frontmatter;
use syntax::text::phrase::normalize;
use syntax::text::{excerpt, pattern};

const LEAST_GAIN: f64 = 0.02;

pub fn read(
    workspace: &mut Workspace,
    run: &Run,
    best: &str,
    candidate: &str,
    attempt: &mut Attempt,
) -> anyhow::Result<()> {
    let file = &run.state.skill;
    let is_skill = workspace.view().document_at(file).is_some() && run.disk().real_path(file).is_some();
    ensure!(is_skill, "`{file}` is no longer a skill of this workspace");

    if candidate == best {
        attempt.objections.push("it changes nothing".into());
    }

    if identity(candidate) != identity(&run.source) {
        attempt.objections.push("it changes the name or the triggers".into());
    }

    let trial = Trial::start(workspace, file, best);
    let harm = trial.harm_of(workspace, candidate);
    attempt.objections.extend(harm.objections);
    attempt.details.extend(harm.details);

    let leaked = leaks(run, candidate);
    if !leaked.is_empty() {
        attempt.leaks = true;
        attempt.objections.push("it leaks a validation task into the text".into());
        attempt.details.extend(leaked);
    }
    Ok(())
}

pub fn compare(tasks: &[Task], before: &Scores, after: &Scores, attempt: &mut Attempt) {
    let pair = [before.summary(), after.summary()];
    attempt.scores = Some(pair);
    if pair[1].mean - pair[0].mean < LEAST_GAIN - EPSILON {
        attempt.objections.push(format!("the mean rises by less than {LEAST_GAIN}"));
    }

    let mut has_regressed = false;
    for (task, (old, new)) in tasks.iter().zip(before.results.iter().zip(&after.results)) {
        if old.passes() && !new.passes() {
            has_regressed |= task.critical;
            let excuse = if task.critical { "" } else { ", but is not critical" };
            attempt.details.push(format!("`{}` went from pass to fail{excuse}", excerpt(&task.id)));
        }
    }

    if has_regressed {
        attempt.objections.push("a validation task regressed".into());
    }
}

fn identity(text: &str) -> (Option<String>, BTreeSet<Box<str>>) {
    let frontmatter = frontmatter::parse(text);
    let triggers = triggers::of_skill(text, &frontmatter).into_iter().map(|trigger| trigger.normal);
    (frontmatter.text("name").map(String::from), triggers.collect())
}

/// What the original or a training task already says is no secret.
fn leaks(run: &Run, candidate: &str) -> Vec<String> {
    let padded = |text: &str| format!(" {} ", normalize(text));
    let mut public: Vec<String> =
        run.tasks(Split::Train).iter().flat_map(secrets).map(|it| padded(&it)).collect();
    public.push(padded(&run.source));

    let candidate = padded(candidate);
    let is_leaked = |secret: &String| {
        let secret = padded(secret);
        !secret.trim().is_empty()
            && candidate.contains(&secret)
            && !public.iter().any(|it| it.contains(&secret))
    };

    let leak = |task: &Task| {
        let secret = secrets(task).into_iter().find(is_leaked)?;
        Some(format!("\"{}\" is from `{}`", excerpt(&secret), excerpt(&task.id)))
    };
    run.tasks(Split::Val).iter().filter_map(leak).collect()
}

fn secrets(task: &Task) -> Vec<String> {
    let mut secrets = match &task.scorer {
        Scorer::Exact(expected) | Scorer::Command { expected, .. } => vec![expected.clone()],
        Scorer::Contains(parts) | Scorer::Ranking { slugs: parts, .. } => parts.clone(),
        Scorer::Regex(pattern) => Vec::from_iter(literal(pattern.as_str())),
        Scorer::Rules(checks) => Vec::from_iter(checks.iter().filter_map(|check| match check {
            Check::Contains(part) => Some(part.clone()),
            Check::Regex(pattern) => literal(pattern.as_str()),
            _ => None,
        })),
        Scorer::Manual | Scorer::Rubric { .. } => Vec::new(),
    };

    secrets.push(task.prompt.clone());
    secrets
}

/// The words of a pattern that spells out one answer; none for one that describes a shape.
fn literal(source: &str) -> Option<String> {
    let words = pattern!(r"\(\?[a-z]+\)|\\[bsAZz][*+?]?|\\\W").replace_all(source, " ");
    (!words.contains(['\\', '[', '|', '*', '+', '?', '{'])).then(|| words.into_owned())
}
