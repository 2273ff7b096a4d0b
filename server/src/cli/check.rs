//! `skillsight check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use clap::{Args, ValueEnum};
use serde_json::Value;

use super::shown::{Report, Selection};
use super::{against, baseline, fix, github, hosts, json, markdown, recover, sarif, terminal, watch};
use analysis::disk::Disk;
use analysis::personal::{self, WithPersonal};
use analysis::rules::{Finding, RuleId};
use analysis::settings::Severity;
use analysis::workspace::known::Known;
use analysis::workspace::{Mode, Workspace};
use lifecycle::change::Base;
use syntax::text::spelling::nearest;
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted};
use system::git::Revision;
use system::save::{WriteError, Writer};
use system::{require_settings, root};

#[derive(Args)]
pub struct Options {
    /// Show only what is in these files or folders; the whole workspace is analysed either way
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Show only this rule's findings, at any level; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = rule_named)]
    rule: Vec<RuleId>,
    /// List each reference in this file, with its verdict and the reason for it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "watch", "write_baseline", "fix", "unsafe_fixes", "diff"])]
    explain: Option<PathBuf>,
    /// Show only what has changed since this branch left a commit: findings, routing, rivals and capabilities
    #[arg(long, value_name = "GIT_REF", conflicts_with_all = ["explain", "personal", "watch", "write_baseline", "fix", "unsafe_fixes", "diff"])]
    against: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Show info findings instead of counting them
    #[arg(short, long)]
    verbose: bool,
    /// Also check your personal skills, and whether they or your plugins displace the project's
    #[arg(long, conflicts_with_all = ["watch", "write_baseline", "fix", "unsafe_fixes", "diff"])]
    personal: bool,
    /// Leave out the files that have not been added to git, as a clone would
    #[arg(long, conflicts_with = "watch")]
    tracked: bool,
    /// Keep running, and print the findings again when they change
    #[arg(long)]
    watch: bool,
    /// Hide the findings that this file records
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Show what the baseline in the settings would hide
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
    /// Record the present findings in this file, for --baseline
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "watch"])]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    fixing: fix::Options,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Concise,
    Json,
    Sarif,
    Github,
    Markdown,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    check(options).map_err(|error| options.defuse(error))
}

fn check(options: &Options) -> anyhow::Result<ExitCode> {
    if let Some(file) = &options.explain {
        return super::explain::run(file, matches!(options.format, Format::Json)).map(|()| ExitCode::SUCCESS);
    }

    let (root, mut paths) = locate(&options.paths)?;
    if options.personal && options.paths.is_empty() {
        // An agent that starts in a subfolder still gets the skills above it.
        paths = vec![WorkspacePath::ROOT.into()];
    }
    let shown = Selection { paths, rules: options.rule.clone() };

    // Read first, so that a mistyped name fails at once, even under `--watch`.
    let given = options.read_baseline()?;
    if options.watch {
        let page = |workspace: &Workspace| {
            require_settings(workspace)?;
            let known = options.or_that_of(workspace, options.read_baseline()?)?;
            Ok(baseline::without(known, Report::new(workspace, &shown), &shown, |report| {
                options.render(report)
            }))
        };

        recover::note_pending(&root);
        watch::run(root, options.baseline.as_deref(), |workspace| {
            page(workspace).map_err(|error| options.defuse(error))
        })?;
        return Ok(ExitCode::SUCCESS);
    }

    if let Some(name) = &options.against {
        return review(options, name, root, &shown, given);
    }

    crate::work_in_the_pool();
    let mut is_written = true;
    if options.fixing.is_wanted() {
        let writer = (!options.fixing.diff).then(|| writer(&root)).transpose()?;
        let mut workspace = open(root.clone(), Mode::Live)?;
        let plan = options.fixing.plan(&mut workspace, &shown);

        let Some(writer) = writer else {
            super::print(&fix::diff(&plan.files))?;
            return Ok(ExitCode::from(u8::from(!plan.files.is_empty())));
        };
        is_written = fix::apply(&writer, &plan);
    }

    let mut workspace = if options.tracked { open_tracked(root)? } else { open(root, Mode::Once)? };
    let displaced = if options.personal { add_personal(&mut workspace) } else { Vec::new() };

    if options.verbose && workspace.lacks_history() {
        super::note(
            "Git has no history here, or only a shallow one, so paths and names that have moved are not reported.",
        );
    }

    let mut report = Report::new(&workspace, &shown);
    report.findings.extend(displaced.iter().filter(|finding| shown.has(&workspace.view(), finding)));

    let known = match &options.write_baseline {
        Some(file) => Some(baseline::write(file, &report, &shown)?),
        None => options.or_that_of(&workspace, given)?,
    };
    let failed = baseline::without(known, report, &shown, |report| options.print(report))?;

    // Freeing a large index takes longer than the process has left to live.
    std::mem::forget(workspace);
    Ok(ExitCode::from(if is_written { u8::from(failed) } else { 2 }))
}

fn review(
    options: &Options,
    name: &str,
    root: PathBuf,
    shown: &Selection,
    given: Option<Known>,
) -> anyhow::Result<ExitCode> {
    // Each scan spends part of its time waiting for git.
    let (base, workspace) = std::thread::scope(|scope| {
        let root = &root;
        let base = std::thread::Builder::new()
            .stack_size(8 << 20)
            .spawn_scoped(scope, move || Base::open(root, name, evidence::ledger::field_notes));
        let workspace =
            if options.tracked { open_tracked(root.clone()) } else { open(root.clone(), Mode::Once) };
        anyhow::Ok((base?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, workspace?))
    })?;

    let (mut review, report) = (base.review(&workspace)?, Report::new(&workspace, shown));
    against::narrow(&mut review, &report, shown);

    // What the change has added to a baseline, its author has accepted.
    let accepted = options.or_that_of(&workspace, given)?.unwrap_or_default();
    let known = accepted.with(std::mem::take(&mut review.known));

    let failed = baseline::without(Some(known), report, shown, |report| {
        let report = &Report { findings: report.findings.clone(), baseline: None, ..*report };
        let page = against::Page {
            name,
            commit: &base.commit,
            review: &review,
            report,
            verbose: options.is_verbose(),
        };

        super::print(&match options.format {
            Format::Text => page.text(false),
            Format::Concise => page.text(true),
            Format::Json => json::render(report, page.json()),
            Format::Sarif => sarif::render(report),
            Format::Github => page.github(),
            Format::Markdown => page.markdown(),
        })?;
        anyhow::Ok(options.is_failed_by(report) || review.moved.iter().any(|it| it.fails_a_fixture()))
    })?;

    std::mem::forget((base, workspace));
    Ok(ExitCode::from(u8::from(failed)))
}

fn open_tracked(root: PathBuf) -> anyhow::Result<Workspace> {
    recover::note_pending(&root);

    let files = Revision::without_untracked(&root).context("cannot tell which files git tracks")?;

    // Otherwise a finding that a file is missing would puzzle someone who can see it.
    let left_out: Vec<_> = files.added().filter_map(|path| WorkspacePath::from_root(&root, path)).collect();
    if let Some(first) = left_out.first() {
        let count = counted(left_out.len(), "path");
        super::note(&github::plain(&format!("Left out {count} not added to git, such as `{first}`.")));
    }

    let workspace = Workspace::new(Disk::new(Arc::new(files), root), Mode::Once)
        .with_field_notes(evidence::ledger::field_notes);
    require_settings(&workspace)?;
    Ok(workspace.scanned())
}

/// Opens the workspace again with the user's own skills in it, and returns what those do to the project's.
fn add_personal(workspace: &mut Workspace) -> Vec<Finding> {
    let root = workspace.root().to_owned();
    let mut machine = system::machine(root.clone(), true);
    machine.files = workspace.disk().files().clone();
    let Some(user) = &machine.user else { return Vec::new() };

    let listings = personal::listings(workspace, &machine);
    listings.iter().for_each(|listing| hosts::warn_of(&listing.problems));

    let files = Arc::new(WithPersonal::new(&machine, &root, &user.home, &listings));
    *workspace = Workspace::new(Disk::new(files, root), Mode::Once)
        .with_field_notes(evidence::ledger::field_notes)
        .scanned();
    personal::findings(workspace, &machine, &listings)
}

impl Options {
    fn read_baseline(&self) -> anyhow::Result<Option<Known>> {
        self.baseline.as_deref().map(baseline::read).transpose()
    }

    fn or_that_of(&self, workspace: &Workspace, given: Option<Known>) -> anyhow::Result<Option<Known>> {
        if given.is_some() || self.no_baseline { Ok(given) } else { baseline::of(workspace) }
    }

    fn is_verbose(&self) -> bool {
        self.verbose || !self.rule.is_empty()
    }

    /// Returns whether the check failed.
    fn print(&self, report: &Report) -> anyhow::Result<bool> {
        super::print(&self.render(report))?;
        match (self.format, report.baseline) {
            (Format::Sarif, Some(effect)) => super::note(&effect.summary()),
            (Format::Concise, _) => super::note(&terminal::summary(report, self.is_verbose())),
            _ => {}
        }
        Ok(self.is_failed_by(report))
    }

    fn is_failed_by(&self, report: &Report) -> bool {
        report.count(Severity::Error) > 0 || (self.strict && report.count(Severity::Warning) > 0)
    }

    fn render(&self, report: &Report) -> String {
        let verbose = self.is_verbose();
        match self.format {
            Format::Text => terminal::render(report, verbose),
            Format::Concise => terminal::concise(report, verbose),
            Format::Json => json::render(report, Value::Null),
            Format::Markdown => markdown::render(report, verbose),
            Format::Sarif => sarif::render(report),
            Format::Github => github::render(report, verbose),
        }
    }

    /// Errors quote paths and settings, and a CI runner reads commands from stderr too.
    fn defuse(&self, error: anyhow::Error) -> anyhow::Error {
        match self.format {
            Format::Github | Format::Sarif => anyhow!(github::plain(&format!("{error:#}"))),
            Format::Text | Format::Concise | Format::Json | Format::Markdown => error,
        }
    }
}

fn rule_named(id: &str) -> anyhow::Result<RuleId> {
    let closest = || nearest(id, RuleId::NAMES.iter().copied()).unwrap_or("");
    RuleId::named(id).ok_or_else(|| anyhow!("there is no such rule; the nearest is `{}`", closest()))
}

/// Reads and checks a whole workspace.
pub fn open(root: PathBuf, mode: Mode) -> anyhow::Result<Workspace> {
    recover::note_pending(&root);

    let workspace = crate::workspace_at(root, mode);
    require_settings(&workspace)?;
    Ok(workspace.scanned())
}

/// The right to change a workspace. Open the workspace only after this, so that it has the other writers' changes.
pub fn writer(root: &Path) -> Result<Writer, WriteError> {
    let writer = Writer::wait_for(root, recover::note_waiting)?;
    if let Some(recovery) = &writer.recovery {
        super::note(&recovery.to_string());
    }
    Ok(writer)
}

/// The root that the paths share, and each of them relative to it.
pub fn locate(paths: &[PathBuf]) -> anyhow::Result<(PathBuf, Vec<WorkspacePathBuf>)> {
    let here = [PathBuf::from(".")];
    let mut given = Vec::new();
    for path in if paths.is_empty() { &here } else { paths } {
        path.metadata().with_context(|| format!("cannot check `{}`", path.display()))?;
        let climbs = path.components().any(|part| part == std::path::Component::ParentDir);
        given.push(if climbs { dunce::canonicalize(path)? } else { std::path::absolute(path)? });
    }

    let roots: Vec<PathBuf> = given.iter().map(|path| root::find(path)).collect();
    let is_marked = |root: &Path| root::find_marked(root).is_some();
    let shared = roots[0].ancestors().find(|above| roots.iter().all(|root| root.starts_with(above)));
    let is_one_tree = |shared: &&Path| {
        roots.iter().any(|root| root == shared)
            || !(roots.iter().any(|root| is_marked(root)) || root::is_too_wide(shared))
    };
    let Some(root) = shared.filter(is_one_tree) else {
        bail!("these paths are in different workspaces; check each by itself")
    };

    // A path through a link is also shown under its real name, where its findings are reported.
    let spellings = given.iter().flat_map(|path| {
        let linked = path
            .ancestors()
            .find(|above| root::resolve(above) == root)
            .and_then(|above| WorkspacePath::from_root(above, path));
        [WorkspacePath::from_root(root, &root::resolve(path)), linked]
    });
    Ok((root.to_owned(), spellings.flatten().collect()))
}
