//! `skillsight reflect`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use anyhow::{Context, bail, ensure};
use clap::Args;

use super::Format;
use super::check::{locate, open};
use super::terminal::{escape_for_json, harmless};
use super::{note, print};
use analysis::facts::Kind;
use analysis::workspace::{Mode, Workspace};
use evidence::ledger::{self, Decision, Ledger};
use evidence::reflect::{self, Limits, Reflection, page};
use evidence::transcripts::{self, Tally};
use system::root;

const DAY: i64 = 24 * 3600;

#[derive(Args)]
pub struct Options {
    /// How far back to look, such as 90m, 24h or 7d [default: 24h; with --from, no limit]
    #[arg(long, value_name = "AGE", value_parser = seconds)]
    since: Option<i64>,
    /// Read this transcript, or those in this folder, instead of looking in the agents' usual places
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
    /// Take proposals from this many conversations, the worst first
    #[arg(long, value_name = "N", default_value_t = 4)]
    max_conversations: usize,
    /// Keep this many proposals open
    #[arg(long, value_name = "N", default_value_t = 10)]
    max_proposals: usize,
    /// Go on although skills have uncommitted edits
    #[arg(long)]
    allow_dirty: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Keep a proposal in the digest until it is done, but no longer as a finding
    #[arg(long, value_name = "ID")]
    accept: Vec<String>,
    /// Hide a proposal for a week
    #[arg(long, value_name = "ID")]
    defer: Vec<String>,
    /// Never show a proposal again
    #[arg(long, value_name = "ID")]
    drop: Vec<String>,
    /// Fail unless this proposal's change has been made
    #[arg(long, value_name = "ID", conflicts_with_all = ["accept", "defer", "drop", "from", "since"])]
    check: Option<String>,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let root = locate(&[])?.0;
    let lists = [
        (&options.accept, Decision::Accept),
        (&options.defer, Decision::Defer),
        (&options.drop, Decision::Drop),
    ];

    let decisions: Vec<_> = lists
        .iter()
        .flat_map(|(ids, decision)| ids.iter().map(|id| (id.to_lowercase(), *decision)))
        .collect();
    if !decisions.is_empty() {
        return reflect::decide(&root, &decisions).map(|()| ExitCode::SUCCESS);
    }

    let (mut ledger, workspace) = (Ledger::load(&root)?, open(root.clone(), Mode::Once)?);
    let view = workspace.view();
    if let Some(id) = &options.check {
        let proposal =
            ledger.digest.proposals.iter().chain(&ledger.digest.done).find(|proposal| proposal.id == *id);
        let proposal = proposal.with_context(|| format!("the digest has no proposal `{id}`"))?;
        let is_done = view.reports().is_done(proposal);
        print(&harmless(&format!(
            "{}: {}\n",
            if is_done { "Done" } else { "Not done" },
            proposal.change.summary
        )))?;
        return Ok(ExitCode::from(u8::from(!is_done)));
    }

    if let Some(file) = uncommitted(&workspace).filter(|_| !options.allow_dirty) {
        bail!(
            "`{file}` has uncommitted edits, so its lines may not be those that the agent read. Commit them, or pass --allow-dirty"
        );
    }

    let age = options.since.or(options.from.is_empty().then_some(DAY));
    let catalogs = workspace.index().catalog_folders().into_iter().collect();
    let mut reflection = Reflection::new(&view, catalogs, age.map(|age| ledger::now() - age));
    let tally = read(options, &root, age, &mut reflection)?;
    let is_touched = reflection.conclude(
        &mut ledger,
        &Limits { conversations: options.max_conversations, proposals: options.max_proposals },
    );

    let text = if is_touched {
        let digest = &mut ledger.digest;
        (digest.records, digest.unknown_records, digest.malformed_records) =
            (tally.records, tally.unknown, tally.malformed);
        let page = page::render(&ledger);
        ledger.save(&root, &page)?;
        page
    } else {
        format!(
            "Skipped: no conversation touched a skill ({} records, {} unknown, {} malformed).\n",
            tally.records, tally.unknown, tally.malformed
        )
    };

    print(&match options.format {
        Format::Text => harmless(&text),
        Format::Json => {
            let mut whole = serde_json::to_value(&ledger.digest)?;
            (whole["version"], whole["skipped"]) = (ledger::VERSION.into(), (!is_touched).into());
            escape_for_json(&format!("{whole:#}\n")).into_owned()
        }
    })?;
    Ok(ExitCode::SUCCESS)
}

fn read(
    options: &Options,
    root: &Path,
    age: Option<i64>,
    reflection: &mut Reflection,
) -> anyhow::Result<Tally> {
    let mut files = if options.from.is_empty() { transcripts::usual_files(root) } else { Vec::new() };
    for path in &options.from {
        files.extend(transcripts::files_under(
            &dunce::canonicalize(path).with_context(|| format!("cannot read `{}`", path.display()))?,
        ));
    }

    let oldest = age.and_then(|age| SystemTime::now().checked_sub(Duration::from_secs(age.unsigned_abs())));

    // A database's newest rows may be in its log alone.
    let is_stale = |file: &Path| {
        let modified = file.metadata().and_then(|found| found.modified()).ok();
        file.to_string_lossy().contains(".json")
            && modified.zip(oldest).is_some_and(|(modified, oldest)| modified < oldest)
    };

    let mut tally = Tally::default();
    for file in files.iter().filter(|file| !is_stale(file)) {
        let outcome = transcripts::read(file, &mut tally, &mut |part| {
            if !options.from.is_empty()
                || part.cwd.as_deref().is_none_or(|cwd| root::resolve(cwd).starts_with(root))
            {
                reflection.take(&part);
            }
        });

        match outcome {
            Err(error) if files.len() == 1 && !options.from.is_empty() => return Err(error),
            Err(error) => note(&format!("warning: {error:#}")),
            Ok(()) => {}
        }
    }

    Ok(tally)
}

/// A skill's file that differs from the last commit. Outside git there is nothing to differ from.
fn uncommitted(workspace: &Workspace) -> Option<String> {
    let (changes, view) = (system::git::changes(workspace.root()).ok()?, workspace.view());

    let changed = changes.into_iter().find(|change| {
        if change.is_untracked {
            Kind::of(&change.file) == Some(Kind::Skill) && view.document_at(&change.file).is_some()
        } else {
            view.skill_around(&change.file).is_some()
        }
    });
    changed.map(|change| change.file.to_string())
}

fn seconds(age: &str) -> anyhow::Result<i64> {
    let (count, unit) = age.trim().split_at(age.trim().trim_end_matches(char::is_alphabetic).len());
    let unit = [("m", 60), ("h", 3600), ("d", DAY), ("w", 7 * DAY)]
        .into_iter()
        .find(|(name, _)| unit.eq_ignore_ascii_case(name));
    let (count, (_, unit)) =
        count.trim().parse::<u32>().ok().zip(unit).context("give a number and m, h, d or w, such as 24h")?;
    ensure!(count > 0, "give more than nothing");

    Ok(i64::from(count) * unit)
}
