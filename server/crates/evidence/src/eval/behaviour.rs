//! Runs behaviour cases with an agent, or holds a recorded run to one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{anyhow, bail, ensure};
use serde::Serialize;
use serde_json::json;

use super::assertions::{self, Check, Evaluator, Subject};
use super::{Options, Report, Status, inside, read, tally};
use crate::calls::{Caller, Failure, Job, Rollout, Staged};
use crate::transcripts::EventKind;
use analysis::index::FileId;
use analysis::suite::cases::{self, Cases, Located};
use analysis::workspace::Workspace;
use lifecycle::test_run::results::evals::{self as results, Statuses};
use syntax::text::secrets::{without_keys, without_passwords};
use syntax::text::{WorkspacePathBuf, counted, excerpt, phrase};

struct Planned {
    id: FileId,
    skill: String,
    folder: PathBuf,
    text: Arc<str>,
    located: Located,
}

#[derive(Serialize)]
struct Trial {
    status: Status,
    reason: Option<String>,
    loaded: Option<bool>,
    output: Option<String>,
    checks: Vec<Check>,
}

/// A case, with the skill and perhaps without.
type Judged<'a> = (&'a Planned, Trial, Option<Trial>);

pub fn run(workspace: &Workspace, skills: &[FileId], options: &Options) -> anyhow::Result<Report> {
    ensure!(options.transcript.is_none() || skills.len() == 1, "--transcript needs one skill; name it");
    ensure!(options.cases.is_none() || skills.len() == 1, "--cases needs one skill; name it");

    // Only a real run of a skill's own cases says anything of the skill as it now is.
    let counts = options.transcript.is_none() && options.cases.is_none() && !options.calls.is_dry_run;
    let (mut plan, mut skeletons, mut subjects) = (Vec::new(), Vec::new(), Vec::new());
    for &id in skills {
        let mut cases = cases_of(workspace, id, options)?;
        let mut chosen = prepare(workspace, id, &cases, options)?;
        if chosen.is_empty() && (options.are_skills_named || skills.len() == 1) {
            let cause = match (cases.skeletons.first(), options.case) {
                (Some(file), _) => format!("`{file}` is still a skeleton"),
                (_, Some(number)) => format!("it has no case {number}"),
                _ if options.cases.is_some() => "that file has no cases".into(),
                _ => "it has no cases in `evals/*.yaml` or `evals/evals.json`".into(),
            };
            bail!("nothing to run for `{}`: {cause}", workspace.view().label(id));
        }

        if counts && !chosen.is_empty() {
            subjects
                .push((id, results::subject(workspace, id, &cases.all, options.calls.exceptions.paths())));
        }
        plan.append(&mut chosen);
        skeletons.append(&mut cases.skeletons);
    }

    let judged = match &options.transcript {
        _ if plan.is_empty() => Vec::new(),
        Some(file) => vec![replay(workspace, &plan, file, options)?],
        None => perform(workspace, &plan, options)?,
    };

    if !subjects.is_empty()
        && let Err(error) = remember(workspace, subjects, &judged)
    {
        options.calls.user.tell(&format!("warning: `audit` will not know of this run: {error:#}"));
    }
    Ok(report(&judged, &skeletons))
}

fn cases_of(workspace: &Workspace, id: FileId, options: &Options) -> anyhow::Result<Cases> {
    let Some(file) = &options.cases else { return Ok(cases::of_skill(workspace, id)?) };

    let (view, name) = (workspace.view(), file.display().to_string());
    let (text, _) = system::read_text(file).map_err(|cause| anyhow!("cannot read `{name}`: {cause}"))?;
    let all = cases::in_text(workspace, view.path(id).parent(), view.label(id), (&name, &text))?;
    Ok(Cases { all, ..Cases::default() })
}

fn prepare(
    workspace: &Workspace,
    id: FileId,
    cases: &Cases,
    options: &Options,
) -> anyhow::Result<Vec<Planned>> {
    for file in &cases.unknown {
        options.calls.user.tell(&format!("warning: `{file}` holds no behaviour cases in a known format"));
    }

    let view = workspace.view();
    let name = view.skill(id).and_then(|(_, skill)| skill.checked_name()).unwrap_or(view.label(id));
    let planned = |located: &Located| {
        let (folder, text) = (inside(workspace, view.path(id).parent())?, read(workspace, view.path(id))?);
        Ok(Planned { id, skill: name.into(), folder, text, located: located.clone() })
    };

    let chosen = cases.all.iter().filter(|it| options.case.is_none_or(|number| number.get() == it.number));
    chosen.map(planned).collect()
}

fn remember(
    workspace: &Workspace,
    subjects: Vec<(FileId, results::Subject)>,
    judged: &[Judged],
) -> anyhow::Result<()> {
    let statuses = |id: FileId| -> Statuses {
        let own = judged.iter().filter(|(planned, ..)| planned.id == id);
        own.map(|(planned, with, _)| (planned.located.number, with.status)).collect()
    };
    results::record(
        workspace,
        subjects.into_iter().map(|(id, subject)| (id, subject, statuses(id))).collect(),
    )
}

fn replay<'a>(
    workspace: &Workspace,
    plan: &'a [Planned],
    file: &Path,
    options: &Options,
) -> anyhow::Result<Judged<'a>> {
    let rollout = Rollout::recorded(file, &plan[0].skill)?;
    let is_asked = |planned: &&Planned| {
        let prompt = phrase::normalize(&planned.located.case.prompt);
        let mut events = rollout.events.iter().flatten();
        events.any(|event| matches!(&event.kind, EventKind::User(said) if phrase::normalize(said) == prompt))
    };

    let asked: Vec<&Planned> = plan.iter().filter(is_asked).collect();
    let asked = if plan.len() == 1 { vec![&plan[0]] } else { asked };
    let [planned] = asked[..] else {
        bail!(
            "cannot tell which case `{}` is a run of; pass --case N, from 1 to {}",
            file.display(),
            plan.len()
        )
    };

    // A model is called only if the command line names one.
    let (caller, cases) = (Caller::new(workspace, &options.calls)?, [&planned.located]);
    let mut evaluator = Evaluator::new(&caller, workspace.root().into(), options.calls.is_dry_run, &cases)?;
    if !options.calls.given.models.is_empty() {
        evaluator = evaluator.with_judges(&cases)?;
    }

    let trial = planned.judge(&rollout, &evaluator);
    if !options.calls.given.models.is_empty() {
        caller.finish();
    }
    Ok((planned, trial, None))
}

fn perform<'a>(
    workspace: &Workspace,
    plan: &'a [Planned],
    options: &Options,
) -> anyhow::Result<Vec<Judged<'a>>> {
    let caller = Caller::new(workspace, &options.calls)?;
    let agent = caller.agent()?;
    let due = Vec::from_iter(plan.iter().map(|it| &it.located).filter(|it| it.case.why_skipped().is_none()));
    let evaluator = Evaluator::new(&caller, workspace.root().into(), options.calls.is_dry_run, &due)?
        .with_judges(&due)?;

    let attempt = |planned: &Planned, has_skill: bool| {
        let Located { id, case, inputs, .. } = &planned.located;
        if let Some(cause) = case.why_skipped() {
            return Trial::unjudged(Status::Skipped, cause.into());
        }

        let job = Job {
            name: &planned.skill,
            skill: has_skill.then(|| Staged { folder: &planned.folder, text: &planned.text }),
            prompt: &case.prompt,
            task_id: id,
            repeat: 0,
            files: inputs,
        };

        match caller.run(&agent, &job) {
            Ok(rollout) => planned.judge(&rollout, &evaluator),
            // So that the judge's calls are listed too.
            Err(Failure::DryRun) => planned.judge(
                &Rollout { output: "(the agent's answer)".into(), events: None, loaded: None },
                &evaluator,
            ),
            Err(failure) => Trial::unjudged(Status::Error, failure.to_string()),
        }
    };

    let trials = caller.each(plan, |planned| {
        (attempt(planned, true), options.without_skill.then(|| attempt(planned, false)))
    });
    let judged: Vec<Judged> =
        plan.iter().zip(trials).map(|(planned, (with, without))| (planned, with, without)).collect();

    if !options.calls.is_dry_run && !has_error(&judged) {
        caller.finish();
    }
    Ok(judged)
}

fn has_error(judged: &[Judged]) -> bool {
    judged
        .iter()
        .flat_map(|(_, with, without)| without.iter().chain([with]))
        .any(|trial| trial.status == Status::Error)
}

impl Planned {
    fn judge(&self, rollout: &Rollout, evaluator: &Evaluator) -> Trial {
        let checks =
            evaluator.checks(&Subject { case: &self.located, rollout, skill: &self.text, repeat: 0 });
        Trial {
            status: assertions::status(&checks),
            reason: None,
            loaded: rollout.loaded,
            output: Some(without_passwords(&rollout.output)),
            checks,
        }
    }
}

impl Trial {
    fn unjudged(status: Status, reason: String) -> Trial {
        Trial { status, reason: Some(reason), loaded: None, output: None, checks: Vec::new() }
    }

    fn details(&self, indent: &str) -> String {
        let open = self.checks.iter().filter(|check| check.verdict.status != Status::Passed).map(|check| {
            format!(
                "{}: {} \"{}\": {}",
                check.verdict.status.name(),
                check.assertion,
                excerpt(&check.value),
                check.verdict.reason
            )
        });
        self.reason.iter().cloned().chain(open).map(|line| format!("{indent}{line}\n")).collect()
    }
}

fn report(judged: &[Judged], skeletons: &[WorkspacePathBuf]) -> Report {
    let (mut text, mut cases) = (String::new(), Vec::new());
    for (planned, with, without) in judged {
        let Planned { skill, located: Located { file, line, number, case, .. }, .. } = planned;
        let prompt = without_keys(&case.prompt);
        text += &format!("{file}:{line}: {}: \"{}\"\n", with.status.name(), excerpt(&prompt));
        text += &with.details("  ");

        if with.loaded == Some(false) {
            text += "  warning: the transcript does not show the skill being loaded\n";
        }

        if let Some(without) = without {
            text += &format!("  without the skill: {}\n{}", without.status.name(), without.details("    "));
        }

        cases.push(json!({
            "skill": skill, "case": number, "file": file, "line": line, "prompt": prompt, "agent": case.agent,
            "with_skill": with, "without_skill": without,
        }));
    }

    text.extend(skeletons.iter().map(|file| format!("{file}: still a skeleton, so it was not run\n")));
    let statuses = || judged.iter().map(|(_, with, _)| with.status);
    text += &match judged.len() {
        0 => "There are no behaviour cases to run.\n".into(),
        count => format!("{}: {}.\n", counted(count, "case"), tally(statuses())),
    };

    let bare = tally(judged.iter().filter_map(|(.., without)| Some(without.as_ref()?.status)));
    if !bare.is_empty() {
        text += &format!("Without the skill: {bare}.\n");
    }

    let status = if has_error(judged) { Status::Error } else { statuses().max().unwrap_or(Status::Skipped) };
    Report {
        status,
        text,
        json: json!({ "version": 1, "status": status, "cases": cases, "skeletons": skeletons }),
    }
}
