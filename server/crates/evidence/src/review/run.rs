//! Takes one text to its panel of models, unless their last review of it still stands.

use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::receipt::{History, Receipt};
use super::scores::Slot;
use super::{SKILL_TASK, instructions, question, shape};
use crate::calls::{self, Ask, Caller, Failure, Model};
use analysis::index::FileId;
use analysis::workspace::Workspace;
use lifecycle::audit::receipts::hash;
use lifecycle::bundle::folder::{Escapes, Reader};
use syntax::text::{WorkspacePath, WorkspacePathBuf, secrets, without_bom};
use system::read_text;

const MIN_TOKENS: usize = 200;

pub struct Options<'a> {
    pub skill: Option<FileId>,
    /// A file to score in place of the skill's text.
    pub subject: Option<&'a Path>,
    pub task: Option<&'a str>,
    pub calls: calls::Options,
}

pub enum Outcome {
    Skipped { slug: String, reason: String },
    DryRun,
    Reviewed(Box<Review>),
}

pub struct Review {
    pub receipt: Receipt,
    pub history: History,
    pub warnings: Vec<String>,
    pub is_reused: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> anyhow::Result<Outcome> {
    let task = &*secrets::without_keys(options.task.unwrap_or(SKILL_TASK).trim());
    ensure!(!task.is_empty(), "`--task` is empty");

    let (slug, text) = subject(workspace, options, task)?;
    let tokens = text.chars().count().div_ceil(4);
    if tokens < MIN_TOKENS {
        let reason = format!("about {tokens} tokens; a review takes at least {MIN_TOKENS}");
        return Ok(Outcome::Skipped { slug, reason });
    }

    let (caller, user) = (Caller::new(workspace, &options.calls)?, &options.calls.user);
    let models = caller.models()?;
    ensure!(models.len() >= 2, "a review takes at least two models, best three: repeat `--model`");

    let warnings = warnings(&models);
    warnings.iter().for_each(|warning| user.tell(&format!("warning: {warning}")));

    let (history, hash) = (History::load(workspace.root(), &slug), hash(&text));
    if let Some(standing) = history.standing(&hash) {
        let panel = standing.slots.iter().map(|slot| slot.model.clone());
        if !options.calls.is_fresh && standing.task == task && panel.eq(models.iter().map(Model::to_string)) {
            user.tell("The text is unchanged, so this is its last review. `--fresh` scores it again.");
            let receipt = standing.clone();
            return Ok(Outcome::Reviewed(Box::new(Review { receipt, history, warnings, is_reused: true })));
        }
        user.tell("The text is unchanged since its last review, and is scored again.");
    }

    let Some((slots, is_whole)) = ask(&caller, &models, &slug, &question(task, &text))? else {
        return Ok(Outcome::DryRun);
    };

    let receipt = history.record(workspace.root(), &hash, task, slots)?;
    if is_whole {
        caller.finish();
    }
    Ok(Outcome::Reviewed(Box::new(Review { receipt, history, warnings, is_reused: false })))
}

/// The receipt's slug, and the text to score.
fn subject(workspace: &Workspace, options: &Options, task: &str) -> anyhow::Result<(String, String)> {
    let view = workspace.view();
    let (mut slug, mut own_text) = ("eval", None);
    if let Some(id) = options.skill {
        (slug, own_text) = (view.label(id), Some(read(workspace, &workspace.root().join(view.path(id)))?.1));
    }

    match options.subject.map(|file| read(workspace, file)).transpose()? {
        // Under the skill's own slug, the audit would take this for a stale review of the skill.
        Some((file, text)) if Some(&text) != own_text.as_ref() => {
            let exceptions = &options.calls.exceptions;
            let reader = Reader { disk: workspace.disk(), escapes: Escapes::LeaveOut, exceptions };
            reader.require(&file).with_context(|| format!("`{file}` is not sent"))?;
            Ok((format!("{slug}-{}", &hash(task)[..6]), text))
        }
        _ => Ok((slug.into(), own_text.unwrap_or_default())),
    }
}

/// Without a BOM or CRLF, so that another checkout of a text is not a new cycle.
fn read(workspace: &Workspace, file: &Path) -> anyhow::Result<(WorkspacePathBuf, String)> {
    let name = file.display();
    let real = dunce::canonicalize(file).with_context(|| format!("cannot read `{name}`"))?;
    let inside = WorkspacePath::from_root(workspace.root(), &real);
    let inside = inside.with_context(|| format!("`{name}` is outside the workspace, so it is not sent"))?;
    let (text, _) = read_text(&real).map_err(|cause| anyhow!("cannot read `{name}`: {cause}"))?;
    Ok((inside, without_bom(&text).replace("\r\n", "\n")))
}

fn warnings(models: &[Model]) -> Vec<String> {
    let mut providers: Vec<String> = models.iter().map(|it| it.provider.to_string().to_lowercase()).collect();
    providers.sort();
    let repeated = providers
        .chunk_by(|a, b| a == b)
        .filter(|same| same.len() > 1)
        .map(|same| format!("{} models are from {}, so they may share blind spots", same.len(), same[0]));

    let few = (models.len() < 3).then(|| "with two models, one unreadable reply leaves no verdict".into());
    repeated.chain(few).collect()
}

/// The opinions, and whether every call was answered. `None` in a dry run.
fn ask(
    caller: &Caller,
    models: &[Model],
    label: &str,
    user: &str,
) -> anyhow::Result<Option<(Vec<Slot>, bool)>> {
    let (system, panel) = (instructions(), models.iter().enumerate().collect::<Vec<_>>());
    let shape = &shape();
    let replies = caller.each(&panel, |&(repeat, model)| {
        caller.ask(model, &Ask { label, system: &system, user, shape, repeat })
    });
    let (mut slots, is_whole) = (Vec::new(), replies.iter().all(Result::is_ok));

    for ((index, model), reply) in panel.into_iter().zip(replies) {
        let reply = match reply {
            Ok(reply) => Ok(reply),
            Err(failure @ Failure::Error(_)) => Err(failure),
            Err(Failure::DryRun) => return Ok(None),
            Err(stop) => bail!("the review is unfinished: {stop}"),
        };
        slots.push(Slot::new(index, model.to_string(), reply));
    }

    Ok(Some((slots, is_whole)))
}
