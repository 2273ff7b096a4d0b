//! `report.md` and `rejected_edits.md`.

use super::folder::{Attempt, Run, Split, State};
use super::measure::{EPSILON, Summary};
use syntax::text::{counted, one_line, pattern};

/// Below this, one task moves the mean by more than the gate asks for many times over.
const FEW_TASKS: usize = 10;

pub fn page(run: &Run) -> String {
    let state = &run.state;
    let mut page = format!("# Optimising {}\n\n", plain(&state.name));
    if let Some(reason) = &state.stopped {
        page += &format!("Stopped because {reason}.\n\n");
    }

    page += "## Scores\n\n| Split | Tasks | Baseline | Best |\n|---|---|---|---|\n";
    for split in Split::ALL {
        let [before, after] = state
            .scores
            .get(&split)
            .map_or(["not measured"; 2].map(String::from), |pair| pair.map(|it| it.to_string()));
        page += &format!("| {} | {} | {before} | {after} |\n", split.name(), run.tasks(split).len());
    }

    page += &format!("\n## Accepted edits\n\n{}", edits(state, true));
    page += &format!("## Rejected edits\n\n{}## Overfitting risks\n\n", edits(state, false));
    page.extend(risks(run).iter().map(|risk| format!("- {risk}\n")));
    page += "\n## Deploying\n\n";
    if state.best.is_none() {
        return page + "No edit was accepted, so the original stands.\n";
    }

    let name = one_line(&shell_words::quote(run.folder.file_name()));
    page + &format!(
        "This shows the diff, asks, and replaces {}:\n\n    skillsight optimize export {name} --install\n",
        plain(&state.skill)
    )
}

pub fn rejected(state: &State) -> String {
    format!("# Rejected edits\n\n{}", edits(state, false))
}

fn edits(state: &State, accepted: bool) -> String {
    let chosen = (1..).zip(&state.attempts).filter(|(_, attempt)| attempt.is_accepted() == accepted);
    let text: String = chosen.map(|(number, attempt)| edit(number, attempt)).collect();
    if text.is_empty() { "None.\n\n".into() } else { text }
}

fn edit(number: usize, attempt: &Attempt) -> String {
    let mut text = format!("### {number}. {}\n\n{}\n\n", plain(&attempt.summary), plain(&attempt.verdict()));
    if !attempt.analysis.is_empty() {
        text += &format!("Failures, model-labelled: {}\n\n", plain(&attempt.analysis));
    }
    text.extend(attempt.diff.split_terminator(['\n', '\r']).map(|line| format!("    {line}\n")));
    text + "\n"
}

fn risks(run: &Run) -> Vec<String> {
    let (scores, tasks) = (&run.state.scores, run.tasks(Split::Val).len());
    let gated = run.state.attempts.iter().filter(|attempt| attempt.scores.is_some()).count();
    let mut risks = vec![format!(
        "Validation chose among {}, so its best score is optimistic.",
        counted(gated, "candidate")
    )];

    if tasks < FEW_TASKS {
        risks.push(format!("Validation has only {}.", counted(tasks, "task")));
    }

    for (split, &pair) in scores.iter().filter(|(_, pair)| Summary::is_noise(**pair)) {
        risks.push(format!("It may be chance that {} went {}.", split.name(), Summary::change(pair)));
    }

    if scores.values().flatten().any(|summary| summary.spread.is_none()) {
        risks.push("Each task ran once, so the spread is unknown; `--repeats 3` measures it.".into());
    }

    let gain = |split| scores.get(&split).map(|[before, after]| after.mean - before.mean);
    match gain(Split::Holdout) {
        None => risks.push("No holdout was scored, so nothing independent confirms a gain.".into()),
        Some(gain) if gain <= EPSILON && run.state.best.is_some() => {
            risks.push("The holdout did not improve.".into())
        }
        Some(_) => {}
    }

    if gain(Split::Train).zip(gain(Split::Val)).is_some_and(|(train, val)| train > 2.0 * val + EPSILON) {
        risks.push("Training gained more than twice as much as validation.".into());
    }
    risks
}

fn plain(text: &str) -> String {
    pattern!(r"[\\`*_\[\]<>|&#]").replace_all(&one_line(text), r"\$0").into_owned()
}
