//! `skillsight add`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use super::shown::{Report, Selection};
use super::{check, note, print, terminal};
use analysis::workspace::known::Known;
use lifecycle::bundle::install::{self, Plan};
use lifecycle::bundle::source;

use lifecycle::system::root;

use analysis::settings::Severity;
use analysis::workspace::Mode;
use syntax::text::{WorkspacePath, WorkspacePathBuf, counted};

#[derive(Args)]
pub struct Options {
    /// A bundle, a gbrain pack, a skill's folder, or `skillify` for the skill that comes with skillsight
    path: PathBuf,
    /// The folder of skills to add to [default: the one that a resolver governs, else the fullest]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    /// Show the files, routes and findings, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Show findings of the info level too
    #[arg(long)]
    verbose: bool,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let failure = || format!("cannot add `{}`", options.path.display());
    let bundle = source::read(&options.path).with_context(failure)?;
    let (root, _) = check::locate(&[])?;
    let writer = (!options.dry_run).then(|| check::writer(&root)).transpose()?;
    let saved = check::open(root.clone(), Mode::Once)?;
    let catalog = match &options.into {
        Some(folder) => inside(&root, folder)?,
        None => install::default_catalog(&saved),
    };

    let mut trial = check::open(root, Mode::Live)?;
    let plan = install::plan(&mut trial, &bundle, &catalog).with_context(failure)?;
    bundle.notes.iter().chain(&plan.notes).for_each(|text| note(text));

    if !plan.taken.is_empty() {
        plan.taken.iter().for_each(|file| note(&format!("{file} exists already.")));
        note("Nothing was added, since add never overwrites. Move or remove what is in the way.");
        return Ok(ExitCode::FAILURE);
    }

    let mut report = Report::new(&trial, &Selection::under(vec![WorkspacePathBuf::default()]));
    report.findings = Known::of(&saved).new_in(&trial);
    print(&terminal::harmless(&changes(&plan)))?;
    print(&terminal::findings(&report, options.verbose))?;

    let skills = counted(bundle.skills.len(), "skill");
    let errors = report.count(Severity::Error);
    if errors > 0 {
        note(&format!("Nothing was added: {skills} would cause {}.", counted(errors, "new error")));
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
