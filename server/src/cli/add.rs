//! `skillsight add`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use super::route::against;
use super::shown::{Report, Selection};
use super::{check, note, print, terminal};
use analysis::routing::moves;
use analysis::workspace::known::Known;
use lifecycle::bundle::choice::Choice;
use lifecycle::bundle::install::{self, Plan};
use lifecycle::bundle::lacking;
use lifecycle::bundle::source::{Location, Offer, Source};
use lifecycle::bundle::withheld::Exceptions;

use lifecycle::system::root;

use analysis::settings::Severity;
use analysis::workspace::Mode;
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted};

#[derive(Args)]
pub struct Options {
    /// A git URL, a bundle, the folder of a skill, repository, plugin or gbrain pack, or `skillify` for the
    /// skill that comes with skillsight
    path: PathBuf,
    /// The branch, tag or full commit hash to fetch [default: the repository's default branch]
    #[arg(long = "ref", value_name = "REF")]
    revision: Option<String>,
    /// Look only in this folder of the source
    #[arg(long, value_name = "DIR")]
    folder: Option<String>,
    /// Add only these skills, by name or folder
    #[arg(long, value_name = "SKILL", value_delimiter = ',')]
    skill: Vec<String>,
    /// Leave these skills out, by name or folder
    #[arg(long, value_name = "SKILL", value_delimiter = ',')]
    skip: Vec<String>,
    /// Add only the skills of these plugins of a marketplace
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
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
    /// Show the files, routes and findings, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Show findings of the info level too
    #[arg(long)]
    verbose: bool,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let failure = || format!("cannot add `{}`", options.path.display());
    let location = Location {
        given: &options.path,
        revision: options.revision.as_deref(),
        folder: options.folder.as_deref(),
    };
    let choice = Choice {
        skills: options.skill.clone(),
        skipped: options.skip.clone(),
        plugins: options.plugin.clone(),
    };

    let mut source = Source::open(&location, &choice).with_context(failure)?;
    if options.list {
        let offers = source.list(&choice);
        source.notes().for_each(|text| note(text));
        print(&terminal::harmless(&listing(&offers.with_context(failure)?)))?;
        return Ok(ExitCode::SUCCESS);
    }

    let exceptions = Exceptions::including(&options.include);
    let bundle = source.bundle(&choice, &exceptions);
    source.notes().for_each(|text| note(text));
    let bundle = bundle.with_context(failure)?;
    drop(source);

    let (root, _) = check::locate(&[])?;
    let writer = (!options.dry_run).then(|| check::writer(&root)).transpose()?;
    let saved = check::open(root.clone(), Mode::Once)?;
    let catalog = match &options.into {
        Some(folder) => inside(&root, folder)?,
        None => install::default_catalog(&saved),
    };

    let mut trial = check::open(root, Mode::Live)?;
    let plan = install::plan(&mut trial, &bundle, &catalog, &exceptions).with_context(failure)?;
    bundle.notes.iter().chain(&plan.notes).for_each(|text| note(text));

    let suggest_fewer = || {
        if bundle.skills.len() > 1 {
            note("To add only some of the skills, use --skill or --skip.");
        }
    };

    if !plan.taken.is_empty() {
        plan.taken.iter().for_each(|file| note(&format!("{file} exists already.")));
        note("Nothing was added, since add never overwrites. Move or remove what is in the way.");
        suggest_fewer();
        return Ok(ExitCode::FAILURE);
    }

    let mut report = Report::new(&trial, &Selection::under(vec![WorkspacePathBuf::default()]));
    report.findings = Known::of(&saved).new_in(&trial);
    lacking::excuse(&trial, &plan.left_out, &mut report.findings).iter().for_each(|text| note(text));
    print(&terminal::harmless(&changes(&plan)))?;
    print(&terminal::findings(&report, options.verbose))?;

    let moved = moves::between(saved.index(), trial.index(), WorkspacePath::ROOT).moves;
    if !moved.is_empty() {
        let count = counted(moved.len(), "request");
        print(&terminal::harmless(&format!(
            "{count} would go to another skill:\n\n{}",
            against::describe(&moved)
        )))?;
    }

    let skills = counted(bundle.skills.len(), "skill");
    let errors = report.count(Severity::Error);
    if errors > 0 {
        note(&format!("Nothing was added: {skills} would cause {}.", counted(errors, "new error")));
        suggest_fewer();
        return Ok(ExitCode::FAILURE);
    }

    if let Some(writer) = writer {
        writer.apply(&saved, &plan.files, &plan.operations()).with_context(failure)?;
    }

    let verb = if options.dry_run { "Would add" } else { "Added" };
    let warnings = counted(report.count(Severity::Warning), "new warning");
    let place = saved.root().join(&catalog);
    print(&terminal::harmless(&format!("{verb} {skills} to {}, with {warnings}.\n", place.display())))?;
    Ok(ExitCode::SUCCESS)
}

fn inside(root: &Path, folder: &Path) -> anyhow::Result<WorkspacePathBuf> {
    let inside = WorkspacePath::from_root(root, &root::resolve(&std::path::absolute(folder)?));
    let inside = inside.and_then(|inside| WorkspacePath::ROOT.join(&inside));
    inside.with_context(|| format!("`{}` is outside the workspace {}", folder.display(), root.display()))
}

fn listing(offers: &[Offer]) -> String {
    let width = offers.iter().map(|offer| offer.name.chars().count()).max().unwrap_or(0);
    let line = |Offer { name, folder, plugin }: &Offer| {
        let folder = if folder.is_empty() { "." } else { folder.as_str() };
        let plugin = plugin.as_ref().map_or(String::new(), |plugin| format!("  (plugin {plugin})"));
        format!("{name:width$}  {folder}{plugin}\n")
    };
    offers.iter().map(line).collect()
}

fn changes(plan: &Plan) -> String {
    let mut page = String::new();
    for file in &plan.files {
        page += &format!("create {}{}\n", file.path, if file.is_executable { " (executable)" } else { "" });
    }

    for (file, (before, after)) in &plan.edited {
        page += &format!("edit   {file}\n");
        let lines = similar::TextDiff::from_lines(&**before, after.as_str());
        for added in lines.iter_all_changes().filter(|line| line.tag() == similar::ChangeTag::Insert) {
            page += &format!("     + {}\n", added.value().trim_end());
        }
    }

    page + "\n"
}
