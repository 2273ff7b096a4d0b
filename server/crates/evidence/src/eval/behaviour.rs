//! Runs behaviour cases with an agent, or holds a recorded run to one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use serde::Serialize;
use serde_json::json;

use super::assertions::{Check, Subject};
use super::{Options, Report, Status, graders, inside, line_of, read, tally};
use crate::calls::{Caller, Failure, Job, Model, Rollout, Staged, User};
use crate::transcripts::EventKind;
use analysis::facts::evals::{self, Case, Test};
use analysis::facts::scripts::is_stub;
use analysis::index::FileId;
use analysis::suite::plugin_evals::{self, Grader, PluginCase, Want};
use analysis::workspace::Workspace;
use syntax::text::secrets::{without_keys, without_passwords};
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted, excerpt, phrase};

struct Planned {
    skill: String,
    folder: PathBuf,
    text: Arc<str>,
    file: WorkspacePathBuf,
    line: usize,
    /// Among the skill's cases, from 1.
    number: usize,
    case: Case,
    /// For a plugin's case, in place of assertions.
    graders: Vec<Grader>,
    /// Why it cannot be run here.
    obstacle: Option<String>,
    inputs: Vec<PathBuf>,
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
    let (mut plan, mut skeletons) = (Vec::new(), Vec::new());
    for &id in skills {
        let (mut cases, mut unwritten) = prepare(workspace, id, &*options.calls.user)?;
        cases.retain(|planned| options.case.is_none_or(|number| number.get() == planned.number));
        if cases.is_empty() && (options.are_skills_named || skills.len() == 1) {
            let cause = match (unwritten.first(), options.case) {
                (Some(file), _) => format!("`{file}` is still a skeleton"),
                (_, Some(number)) => format!("it has no case {number}"),
                _ => "it has no cases in `evals/*.yaml` or `evals/evals.json`".into(),
            };
            bail!("nothing to run for `{}`: {cause}", workspace.view().label(id));
        }

        plan.append(&mut cases);
        skeletons.append(&mut unwritten);
    }

    let judged = match &options.transcript {
        _ if plan.is_empty() => Vec::new(),
        Some(file) => vec![replay(&plan, file)?],
        None => perform(workspace, &plan, options)?,
    };
    Ok(report(&judged, &skeletons))
}

/// A skill's cases, and its files that are still skeletons.
fn prepare(
    workspace: &Workspace,
    id: FileId,
    user: &dyn User,
) -> anyhow::Result<(Vec<Planned>, Vec<String>)> {
    let view = workspace.view();
    let folder = view.path(id).parent();
    let name = view.skill(id).and_then(|(_, skill)| skill.checked_name()).unwrap_or(view.label(id));
    let (mut plan, mut skeletons) = (Vec::new(), Vec::new());
    let files = workspace.index().files_within(folder);

    let planned = |file: &WorkspacePath, case: Case, before: usize| {
        anyhow::Ok(Planned {
            skill: name.into(),
            folder: inside(workspace, folder)?,
            text: read(workspace, view.path(id))?,
            file: file.to_owned(),
            line: 1,
            number: before + 1,
            case,
            graders: Vec::new(),
            obstacle: None,
            inputs: Vec::new(),
        })
    };

    for file in files.filter(|file| evals::is_file_of(file, folder)) {
        let text = read(workspace, file)?;
        if is_stub(&text) && !file.ends_with(".json") {
            skeletons.push(file.to_string());
            continue;
        }

        let found = evals::read(file, &text);
        if let Some((span, cause)) = found.faults.first() {
            bail!("{file}:{}: {cause}", line_of(&text, span.start()));
        }

        if found.cases.is_empty() {
            user.tell(&format!("warning: `{file}` holds no behaviour cases in a known format"));
        }

        for case in found.cases {
            let line = line_of(&text, case.span.start());
            let locate = |written: &str| {
                let found = folder.join(written).filter(|found| view.exists(found));
                let found =
                    found.with_context(|| format!("{file}:{line}: `{}` is not there", excerpt(written)));
                inside(workspace, &found?)
            };

            case.paths().try_for_each(|(written, _)| locate(written).map(drop))?;
            let inputs = case.files.iter().map(|(file, _)| locate(file)).collect::<Result<_, _>>()?;
            plan.push(Planned { line, inputs, ..planned(file, case, plan.len())? });
        }
    }

    for PluginCase { file, prompt, graders, needs } in plugin_evals::find(workspace, id)? {
        let obstacle = needs.map(|key| format!("only `claude plugin eval` can set up its `{key}`"));
        plan.push(Planned {
            graders,
            obstacle,
            ..planned(&file, Case { prompt, ..Case::default() }, plan.len())?
        });
    }

    Ok((plan, skeletons))
}

fn replay<'a>(plan: &'a [Planned], file: &Path) -> anyhow::Result<Judged<'a>> {
    let rollout = Rollout::recorded(file, &plan[0].skill)?;
    let is_asked = |planned: &&Planned| {
        let prompt = phrase::normalize(&planned.case.prompt);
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

    Ok((planned, planned.judge(&rollout, None), None))
}

fn perform<'a>(
    workspace: &Workspace,
    plan: &'a [Planned],
    options: &Options,
) -> anyhow::Result<Vec<Judged<'a>>> {
    let caller = Caller::new(workspace, &options.calls)?;
    let agent = caller.agent()?;
    let mut assertions = plan.iter().flat_map(|planned| &planned.case.assertions);
    let mut graders = plan.iter().flat_map(|planned| &planned.graders);
    let has_rubric = assertions.any(|(test, ..)| *test == Test::Rubric)
        || graders.any(|it| matches!(it.want, Want::Rubric(_)));
    let models =
        if has_rubric { caller.models().context("a rubric needs a model to judge it")? } else { Vec::new() };

    let judge = models.first().map(|model| (&caller, model));
    let attempt = |planned: &Planned, has_skill: bool| {
        if let Some(obstacle) = &planned.obstacle {
            return Trial::unjudged(Status::Skipped, obstacle.clone());
        }
        if planned.case.assertions.is_empty() && planned.graders.is_empty() {
            return Trial::unjudged(Status::Skipped, "the case asserts nothing".into());
        }

        let job = Job {
            name: &planned.skill,
            skill: has_skill.then(|| Staged { folder: &planned.folder, text: &planned.text }),
            prompt: &planned.case.prompt,
            task_id: &planned.label(),
            repeat: 0,
            files: &planned.inputs,
        };

        match caller.run(&agent, &job) {
            Ok(rollout) => planned.judge(&rollout, judge),
            // So that the judge's calls are listed too.
            Err(Failure::DryRun) => planned
                .judge(&Rollout { output: "(the agent's answer)".into(), events: None, loaded: None }, judge),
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
    fn label(&self) -> String {
        format!("{}-{}", self.skill, self.number)
    }

    fn judge(&self, rollout: &Rollout, judge: Option<(&Caller, &Model)>) -> Trial {
        let subject = Subject { label: &self.label(), prompt: &self.case.prompt, rollout, judge };
        let asserted = self.case.assertions.iter().map(|(test, value, _)| subject.check(*test, value));
        let mut checks: Vec<Check> =
            asserted.chain(self.graders.iter().map(|it| graders::check(&subject, it))).collect();
        for check in &mut checks {
            (check.value, check.reason) = (without_keys(&check.value), without_keys(&check.reason));
        }

        let status = checks.iter().map(|check| check.status).max().unwrap_or(Status::Skipped);
        Trial {
            status,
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
        let open = self.checks.iter().filter(|check| check.status != Status::Passed).map(|check| {
            format!(
                "{}: {} \"{}\": {}",
                check.status.name(),
                check.assertion,
                excerpt(&check.value),
                check.reason
            )
        });
        self.reason.iter().cloned().chain(open).map(|line| format!("{indent}{line}\n")).collect()
    }
}

fn report(judged: &[Judged], skeletons: &[String]) -> Report {
    let (mut text, mut cases) = (String::new(), Vec::new());
    for (planned, with, without) in judged {
        let Planned { skill, file, line, number, case, .. } = planned;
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
