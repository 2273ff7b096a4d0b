//! What a candidate must meet. Whatever can be seen in its text is tried first, since that costs no call.

use std::collections::BTreeSet;

use anyhow::ensure;

use super::folder::{Attempt, Run, Split};
use super::measure::{EPSILON, Scores};
use super::trial::Trial;
use analysis::facts::cases::{Answer, Want};
use analysis::facts::triggers;
use analysis::suite::cases::Located;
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

pub fn compare(tasks: &[Located], before: &Scores, after: &Scores, attempt: &mut Attempt) {
    let pair = [before.summary(), after.summary()];
    attempt.scores = Some(pair);
    if pair[1].mean - pair[0].mean < LEAST_GAIN - EPSILON {
        attempt.objections.push(format!("the mean rises by less than {LEAST_GAIN}"));
    }

    let mut has_regressed = false;
    for (task, (old, new)) in tasks.iter().zip(before.results.iter().zip(&after.results)) {
        if old.passes() && !new.passes() {
            has_regressed |= !task.case.may_regress;
            let excuse = if task.case.may_regress { ", but is not critical" } else { "" };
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

    let leak = |task: &Located| {
        let secret = secrets(task).into_iter().find(is_leaked)?;
        Some(format!("\"{}\" is from `{}`", excerpt(&secret), excerpt(&task.id)))
    };
    run.tasks(Split::Val).iter().filter_map(leak).collect()
}

fn secrets(task: &Located) -> Vec<String> {
    let answers = task.case.wants().flat_map(|want| match want {
        Want::Answer(Answer::Is(text) | Answer::Says(text)) | Want::Command { expected: text, .. } => {
            vec![text.clone()]
        }
        Want::Answer(Answer::Quotes(parts) | Answer::Ranks(parts, _)) => parts.clone(),
        Want::Answer(Answer::Matches(pattern, count)) if *count.start() > 0 => {
            Vec::from_iter(literal(pattern.as_str()))
        }
        _ => Vec::new(),
    });
    answers.chain([task.case.prompt.clone()]).collect()
}

/// The words of a pattern that spells out one answer; none for one that describes a shape.
fn literal(source: &str) -> Option<String> {
    let words = pattern!(r"\(\?[a-z]+\)|\\[bsAZz][*+?]?|\\\W").replace_all(source, " ");
    (!words.contains(['\\', '[', '|', '*', '+', '?', '{'])).then(|| words.into_owned())
}
