//! `skillsight add`.

mod preview;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use super::calls::confirm;
use super::route::against;
use super::shown::{Report, Selection};
use super::{check, note, print, terminal};
use analysis::settings::Severity;
use analysis::workspace::Mode;
use lifecycle::bundle::choice::Choice;
use lifecycle::bundle::install::Plan;
use lifecycle::bundle::lock::{self, Lock};
use lifecycle::bundle::recorded::{self, Request};
use lifecycle::bundle::source::{Location, Source};
use lifecycle::bundle::trial::{self, Outcome, Trial, Wish};
use lifecycle::bundle::withheld::Exceptions;
use syntax::text::{WorkspacePathBuf, counted};

#[derive(Args)]
pub struct Options {
    /// A git URL, a bundle, the folder of a skill, repository, plugin or gbrain pack, or `skillify` for the
    /// skill that comes with skillsight [default with --update: each source in skills-lock.json]
    #[arg(required_unless_present = "update")]
    path: Option<PathBuf>,
    /// The branch, tag or full commit hash to fetch [default: the repository's default branch]
    #[arg(long = "ref", value_name = "REF", requires = "path")]
    revision: Option<String>,
    /// Look only in this folder of the source
    #[arg(long, value_name = "DIR", requires = "path")]
    folder: Option<String>,
    /// Add only these skills, by name or folder
    #[arg(long, value_name = "SKILL", value_delimiter = ',')]
    skill: Vec<String>,
    /// Leave these skills out, by name or folder
    #[arg(long, value_name = "SKILL", value_delimiter = ',')]
    skip: Vec<String>,
    /// Add only the skills of these plugins of a marketplace
    #[arg(long, value_name = "NAME", value_delimiter = ',', requires = "path")]
    plugin: Vec<String>,
    /// List the skills that would be taken, and write nothing
    #[arg(long)]
    list: bool,
    /// The folder of skills to add to [default: the one that a resolver governs, else the fullest]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Take a file that would be left out, by the path that the note gives
    #[arg(long, value_name = "PATH")]
    include: Vec<String>,
    /// Take a newer version of skills that were added before, and keep your edits to them
    #[arg(long)]
    update: bool,
    /// Accept skills that run something by themselves, are granted a shell or hide text, without being asked
    #[arg(long)]
    approve: bool,
    /// Show the files, routes, capabilities and findings, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Show findings of the info level too
    #[arg(short, long)]
    verbose: bool,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let choice = Choice {
        skills: options.skill.clone(),
        skipped: options.skip.clone(),
        plugins: options.plugin.clone(),
    };
    let take = |request: Request| {
        let verb = if options.update { "update from" } else { "add" };
        let failure = format!("cannot {verb} `{}`", request.given.display());
        take(options, request).context(failure)
    };

    if let Some(given) = options.path.clone() {
        let (revision, folder) = (options.revision.clone(), options.folder.clone());
        let is_done = take(Request { given, revision, folder, choice, recorded: None })?;
        return Ok(ExitCode::from(u8::from(!is_done)));
    }

    // A source that is gone does not hold up the others.
    let mut status = 0;
    for request in recorded::requests(&check::open(check::locate(&[])?.0, Mode::Once)?, &choice, note)? {
        let outcome = take(request).inspect_err(|error| note(&format!("error: {error:#}")));
        status = status.max(outcome.map_or(2, |is_done| u8::from(!is_done)));
    }
    Ok(ExitCode::from(status))
}

/// False if the skills were refused.
fn take(options: &Options, request: Request) -> anyhow::Result<bool> {
    let Request { given, revision, folder, mut choice, recorded } = request;
    let location = Location { given: &given, revision: revision.as_deref(), folder: folder.as_deref() };

    let mut source = Source::open(&location, &choice)?;
    if options.list {
        let offers = source.list(&choice);
        source.notes().for_each(|text| note(text));
        print(&terminal::harmless(&preview::offers(&offers?)))?;
        return Ok(true);
    }

    let (root, _) = check::locate(&[])?;
    if options.update && choice.skills.is_empty() {
        let here = check::open(root.clone(), Mode::Once)?;
        let added = recorded::added_before(&here, &Lock::read(&here)?, &source.list(&choice)?)?;
        choice.skills = added.unwrap_or_default();
    }

    let exceptions = Exceptions::including(&options.include);
    let bundle = source.bundle(&choice, &exceptions);
    source.notes().for_each(|text| note(text));
    let (bundle, commit) = (bundle?, source.commit.take());
    let origin = recorded.unwrap_or_else(|| source.origin.clone().seen_from(&root));
    drop(source);

    let writer = (!options.dry_run).then(|| check::writer(&root)).transpose()?;
    let wish = Wish {
        bundle: &bundle,
        origin: &origin,
        commit: commit.as_deref(),
        into: options.into.as_deref(),
        is_update: options.update,
        exceptions: &exceptions,
    };

    let trial = match trial::run(&wish, |mode| check::open(root.clone(), mode))? {
        Outcome::Tried(trial) => trial,
        Outcome::Unrecorded(folders) => {
            let lock = lock::FILE;
            for folder in folders {
                note(&format!(
                    "{folder} differs from the source, and {lock} does not show that you left it unedited."
                ));
            }
            note(
                "Nothing was updated, so that no edit is lost. Move the folder away, and add the skill again.",
            );
            return Ok(false);
        }
    };
    let plan = &trial.plan;
    bundle.notes.iter().chain(&plan.notes).for_each(|text| note(text));

    let verb = if options.update { "updated" } else { "added" };
    let refuse = || {
        if bundle.skills.len() > 1 {
            note("To take only some of the skills, use --skill or --skip.");
        }
        Ok(false)
    };
    if note_obstacles(plan, options.update) {
        return refuse();
    }

    let gains = trial.gains();
    print(&terminal::harmless(&(preview::changes(plan) + &preview::gains(&gains))))?;
    let report = show_effects(&trial, options.verbose)?;

    let errors = report.count(Severity::Error);
    if errors > 0 {
        let skills = counted(bundle.skills.len(), "skill");
        note(&format!("Nothing was {verb}: {skills} would cause {}.", counted(errors, "new error")));
        return refuse();
    }

    let reasons = if options.approve { Vec::new() } else { trial.reasons_to_ask(&gains) };
    reasons.iter().for_each(|reason| note(reason));
    if let Some(writer) = writer {
        if !reasons.is_empty() && !ask(verb)? {
            return refuse();
        }

        trial.save(&writer)?;
    }

    let place = root.join(&trial.catalog);
    print(&terminal::harmless(&summary(options, plan, &place, report.count(Severity::Warning))))?;
    Ok(true)
}

/// Asks at a terminal. Anywhere else the answer is no.
fn ask(verb: &str) -> std::io::Result<bool> {
    let answer = confirm("Do you approve?")?;
    match answer {
        Some(true) => {}
        Some(false) => note(&format!("Nothing was {verb}.")),
        None => {
            note(&format!("Nothing was {verb}. Read what is listed, and pass --approve if you accept it."))
        }
    }
    Ok(answer == Some(true))
}

/// True if there are any.
fn note_obstacles(plan: &Plan, is_update: bool) -> bool {
    plan.conflicts.iter().for_each(|file| note(&format!("{file} was changed both here and in the source.")));
    plan.taken.iter().for_each(|file| note(&format!("{file} exists already.")));

    if !plan.conflicts.is_empty() {
        note(
            "Nothing was updated, so that no edit is lost. Set your edits aside, update, and make them again.",
        );
    } else if !plan.taken.is_empty() {
        let or_update = if is_update { "" } else { ", or take a newer version with --update" };
        note(&format!(
            "Nothing was added, since add never overwrites. Move or remove what is in the way{or_update}."
        ));
    }
    !plan.conflicts.is_empty() || !plan.taken.is_empty()
}

/// Prints the new findings, and the requests that would go to another skill.
fn show_effects(trial: &Trial, verbose: bool) -> anyhow::Result<Report<'_>> {
    let (findings, notes) = trial.new_findings();
    notes.iter().for_each(|text| note(text));

    let mut report = Report::new(&trial.after, &Selection::under(vec![WorkspacePathBuf::default()]));
    report.findings = findings;
    print(&terminal::findings(&report, verbose))?;

    let moved = trial.moves();
    if !moved.is_empty() {
        let count = counted(moved.len(), "request");
        print(&terminal::harmless(&format!(
            "{count} would go to another skill:\n\n{}",
            against::describe(&moved)
        )))?;
    }
    Ok(report)
}

fn summary(options: &Options, plan: &Plan, place: &Path, warnings: usize) -> String {
    let changed = || plan.files.iter().map(|file| &file.path).chain(plan.swaps.iter().map(|swap| &swap.path));
    if changed().next().is_none() {
        let verb = if plan.skills.len() == 1 { "is" } else { "are" };
        return format!("{} {verb} up to date.\n", counted(plan.skills.len(), "skill"));
    }

    // If only shared files changed, each skill has a part in that.
    let skills = plan.skills.values().filter(|folder| changed().any(|file| file.is_within(folder))).count();
    let skills = counted(if skills == 0 { plan.skills.len() } else { skills }, "skill");
    let deed = match (options.update, options.dry_run) {
        (false, false) => format!("Added {skills} to"),
        (false, true) => format!("Would add {skills} to"),
        (true, false) => format!("Updated {skills} in"),
        (true, true) => format!("Would update {skills} in"),
    };
    format!("{deed} {}, with {}.\n", place.display(), counted(warnings, "new warning"))
}
