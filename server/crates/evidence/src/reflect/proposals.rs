//! The change, and the goal that shows it done, for each kind of gap.

use super::Gap;
use super::blame::Skills;
use super::manual::target_at;
use analysis::field_notes::{Change, Goal, Target};
use analysis::index::{FileId, View};
use ide::fixes::fixtures::telling_words;
use ide::fixes::yaml::scalar;
use ide::hover::code;
use syntax::text::commands::word_in;
use syntax::text::phrase::normalize;
use syntax::text::secrets::{masked, quotable};
use syntax::text::{WorkspacePath, path, stems};

pub(super) const PROMPT: usize = 240;

pub(super) fn gap(
    key: String,
    target: Option<Target>,
    summary: String,
    snippet: Option<String>,
    goal: Goal,
) -> Gap {
    Gap { key, target, change: Change { summary, replacement: None, snippet }, goal, must_recur: None }
}

/// An empty replacement means that the call worked without the word.
pub(super) fn stale(target: Target, program: &str, word: &str, replacement: Option<&str>) -> Gap {
    let is_plain =
        |new: &&str| masked(new) == *new && new.chars().all(|c| c.is_alphanumeric() || "-_./:@".contains(c));
    let replacement = replacement.filter(is_plain);
    let summary = match replacement {
        Some("") => format!("Remove {}: {} failed with it, and worked without.", code(word), code(program)),
        Some(new) => format!("Replace {} with {}, which worked in a later call.", code(word), code(new)),
        None => format!("{} rejects {}. Give what it takes now.", code(program), code(word)),
    };

    let goal = Goal::Gone { program: program.into(), stale: word.into() };
    let mut gap = gap(format!("stale {} {program} {word}", target.path), Some(target), summary, None, goal);
    gap.change.replacement = replacement.map(String::from);
    gap
}

pub(super) fn needed(target: Target, program: &str, flag: &str) -> Gap {
    let summary = format!("Add {}: {} failed without it, and worked with it.", code(flag), code(program));
    let goal = Goal::Gains { program: program.into(), flag: flag.into() };
    gap(format!("needed {} {program} {flag}", target.path), Some(target), summary, None, goal)
}

pub(super) fn broken(view: &View, target: Target, file: &WorkspacePath, advice: &str) -> Gap {
    let goal = Goal::Changed { file: file.into(), digest: view.reports().state_of(file) };
    gap(format!("broken {file}"), Some(target), format!("{} {advice}.", code(file)), None, goal)
}

pub(super) fn repeated(skills: &Skills, skill: FileId, command: &str) -> Option<Gap> {
    let manual = skills.manual(skill);
    let script = manual.scripts.iter().find(|script| word_in(command, path::file_name(script)).is_some())?;
    let (page, line) = manual.uses_of(path::file_name(script)).next()?;
    let file = skills.view.path(skill).parent().child(script);
    let gap = broken(
        skills.view,
        manual.target(page, line),
        &file,
        "was run again and again with the same input. Say here what it prints, and when to stop",
    );
    Some(Gap { key: format!("repeated {file}"), must_recur: Some("once may be polling"), ..gap })
}

pub(super) fn question(skills: &Skills, skill: FileId, question: &str) -> Gap {
    let file = skills.view.path(skill);
    let summary = format!(
        "The agent keeps having to ask {}. Give a default, or offer the choices.",
        code(&masked(question))
    );

    let goal = Goal::Changed { file: file.into(), digest: skills.view.reports().state_of(file) };
    let gap = gap(
        format!("question {:?}", stems::digests(question)),
        line_of(skills.view, skill, None),
        summary,
        None,
        goal,
    );
    Gap { must_recur: Some("one question may be a fair one"), ..gap }
}

pub(super) fn eval_case(skills: &Skills, skill: FileId, request: &str, complaint: Option<&str>) -> Gap {
    let (view, prompt) = (skills.view, quotable(request, PROMPT));
    let check = match (complaint, skills.manual(skill).scripts.first()) {
        (Some(complaint), _) => format!("rubric: {}", scalar(&rubric(complaint))),
        (None, Some(script)) => format!("must_invoke_script: {}", scalar(script)),
        (None, None) => format!("rubric: {}", scalar(&format!("Follows the {} skill.", view.label(skill)))),
    };

    let file = view.path(skill).parent().child(&format!("evals/{}.yaml", view.label(skill)));
    let summary = format!("Add this case to {}, and change the skill until it passes.", code(&file));
    let snippet = format!("cases:\n  - prompt: {}\n    {check}", scalar(&prompt));
    gap(
        format!("eval {}", normalize(&prompt)),
        line_of(view, skill, Some(request)),
        summary,
        Some(snippet),
        Goal::Eval { prompt },
    )
}

/// `None` if the skill is picked by its description, or the user asked for it by name.
pub(super) fn trigger(skills: &Skills, skill: FileId, request: &str) -> Option<Gap> {
    let (view, intent) = (skills.view, quotable(request, PROMPT));
    let (document, facts) = view.skill(skill)?;
    let normal = normalize(request);
    let is_by_name =
        request.starts_with(['/', '$', '<']) || document.names().any(|name| request.contains(name));

    if !view.triggers().has_firm(skill)
        || is_by_name
        || intent != request.trim()
        || view.triggers().fires(skill, &normal).is_some()
        || stems::digests(request).len() < 2
    {
        return None;
    }

    let about = stems::digests(&format!("{} {}", document.folder_name, facts.description()));
    let phrase = telling_words(&intent, &about, |phrase| {
        view.triggers().firing(document.catalog(), phrase).is_empty()
    })?;
    let summary =
        format!("Add the trigger {}, and this line to the skill's `routing-eval.jsonl`.", code(&phrase));
    let fixture = serde_json::json!({ "intent": intent, "expected_skill": &*document.folder_name });
    Some(gap(
        format!("trigger {normal}"),
        line_of(view, skill, None),
        summary,
        Some(fixture.to_string()),
        Goal::Trigger { intent },
    ))
}

pub(super) fn rubric(complaint: &str) -> String {
    format!("Gives no cause for this reply: {}", quotable(complaint, PROMPT))
}

/// The line of the trigger that a request has, if that is in the skill; else of its name.
fn line_of(view: &View, skill: FileId, request: Option<&str>) -> Option<Target> {
    let firing = request
        .and_then(|request| view.triggers().fires(skill, &normalize(request)))
        .filter(|firing| firing.file == skill);
    let span = firing.map_or(view.skill(skill)?.1.anchor, |firing| firing.trigger.span);
    Some(target_at(view.path(skill), &view.text(view.path(skill))?, span.start()))
}
