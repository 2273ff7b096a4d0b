//! `skillsight review`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Args;
use serde_json::{Map, Value, json};

use super::Format;
use super::calls;
use super::check::{locate, open};
use super::terminal::harmless;
use super::{note, print};
use analysis::workspace::{Mode, Workspace};
use evidence::calls::{Ask, Caller, Failure, Model};
use evidence::review::receipt::{History, Receipt};
use evidence::review::scores::{Slot, Verdict};
use evidence::review::{self, page};
use lifecycle::audit::receipts::hash;
use lifecycle::bundle::folder::{Escapes, Reader};
use syntax::text::{WorkspacePath, WorkspacePathBuf, secrets, without_bom};
use system::read_text;

const MIN_TOKENS: usize = 200;

#[derive(Args)]
pub struct Options {
    /// A skill, by name or path
    #[arg(required_unless_present = "subject")]
    skill: Option<String>,
    /// Score this file, such as a result of the skill, instead of the skill's text
    #[arg(long, value_name = "FILE", requires = "task")]
    subject: Option<PathBuf>,
    /// What the text is meant to achieve
    #[arg(long, value_name = "TEXT")]
    task: Option<String>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    calls: calls::Options,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let workspace = open(locate(&[])?.0, Mode::Once)?;
    let task = &*secrets::without_keys(options.task.as_deref().unwrap_or(review::SKILL_TASK).trim());
    ensure!(!task.is_empty(), "`--task` is empty");
    let (slug, text) = subject(&workspace, options, task)?;
    let tokens = text.chars().count().div_ceil(4);
    if tokens < MIN_TOKENS {
        let reason = format!("about {tokens} tokens; a review takes at least {MIN_TOKENS}");
        print(&match options.format {
            Format::Text => harmless(&format!("{slug}: skipped, {reason}\n")),
            Format::Json => {
                format!("{:#}\n", json!({ "version": 1, "verdict": "skipped", "reason": reason }))
            }
        })?;
        return Ok(ExitCode::SUCCESS);
    }
    let caller = Caller::new(&workspace, &options.calls.to_calls())?;
    let models = caller.models()?;
    ensure!(models.len() >= 2, "a review takes at least two models, best three: repeat `--model`");
    let warnings = warnings(&models);
    warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));

    let (history, hash) = (History::load(workspace.root(), &slug), hash(&text));
    if let Some(standing) = history.standing(&hash) {
        let panel = standing.slots.iter().map(|slot| slot.model.clone());
        if !options.calls.models.fresh
            && standing.task == task
            && panel.eq(models.iter().map(Model::to_string))
        {
            note("The text is unchanged, so this is its last review. `--fresh` scores it again.");
            return show(options.format, standing, &history, &warnings, true);
        }
        note("The text is unchanged since its last review, and is scored again.");
    }
    let Some((slots, is_whole)) = ask(&caller, &models, &slug, &review::question(task, &text))? else {
        return Ok(ExitCode::SUCCESS);
    };
    let receipt = history.record(workspace.root(), &hash, task, slots)?;
    if is_whole {
        caller.finish();
    }
    show(options.format, &receipt, &history, &warnings, false)
}

/// The receipt's slug, and the text to score.
fn subject(workspace: &Workspace, options: &Options, task: &str) -> anyhow::Result<(String, String)> {
    let view = workspace.view();
    let (mut slug, mut own_text) = ("eval", None);
    if let Some(word) = &options.skill {
        let id = super::skills::choose_one(workspace, word)?;
        (slug, own_text) = (view.label(id), Some(read(workspace, &workspace.root().join(view.path(id)))?.1));
    }

    match options.subject.as_deref().map(|file| read(workspace, file)).transpose()? {
        // Under the skill's own slug, the audit would take this for a stale review of the skill.
        Some((file, text)) if Some(&text) != own_text.as_ref() => {
            let exceptions = &options.calls.to_calls().exceptions;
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
    let (system, panel) = (review::instructions(), models.iter().enumerate().collect::<Vec<_>>());
    let replies = caller
        .each(&panel, |&(repeat, model)| caller.ask(model, &Ask { label, system: &system, user, repeat }));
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

fn show(
    format: Format,
    receipt: &Receipt,
    history: &History,
    warnings: &[String],
    reused: bool,
) -> anyhow::Result<ExitCode> {
    let earlier = history.before(receipt);
    print(&match format {
        Format::Text => harmless(&page::render(receipt, &earlier)),
        Format::Json => {
            let changes: Map<String, Value> = page::dimensions(receipt)
                .filter_map(|(key, it)| Some((key.into(), page::change(key, it, &earlier)?.into())))
                .collect();
            let report = json!({
                "version": 1,
                "verdict": receipt.aggregate.verdict,
                "reused": reused,
                "warnings": warnings,
                "changes": changes,
                "known_gaps": page::known_gaps(receipt, &earlier),
                "receipt": receipt,
            });
            format!("{report:#}\n")
        }
    })?;

    Ok(ExitCode::from(match receipt.aggregate.verdict {
        Verdict::Pass => 0,
        Verdict::Fail => 1,
        Verdict::Inconclusive => 2,
    }))
}
