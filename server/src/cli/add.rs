//! `skillsight add`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use super::fingerprint::Fingerprint;
use super::report::Report;
use super::{check, note, print, terminal};
use crate::bundle::install::{self, Plan};
use crate::bundle::source;
use crate::disk::root;
use crate::fixes::transaction;
use crate::rules::Finding;
use crate::settings::Severity;
use crate::text::{counted, path};
use crate::workspace::Mode;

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
    let mut report = Report::new(&trial, &[String::new()]);
    report.findings = caused(&Report::new(&saved, &[String::new()]), &report);
    print(&terminal::harmless(&changes(&plan)))?;
    print(&terminal::findings(&report, options.verbose))?;
    let skills = counted(bundle.skills.len(), "skill");
    let errors = report.count(Severity::Error);
    if errors > 0 {
        note(&format!("Nothing was added: {skills} would cause {}.", counted(errors, "new error")));
        return Ok(ExitCode::FAILURE);
    }
    if !options.dry_run {
        transaction::apply(&saved, &plan.files, &plan.operations())
            .map_err(anyhow::Error::msg)
            .with_context(failure)?;
    }
    let verb = if options.dry_run { "Would add" } else { "Added" };
    let warnings = counted(report.count(Severity::Warning), "new warning");
    let place = saved.root().join(&catalog);
    print(&terminal::harmless(&format!("{verb} {skills} to {}, with {warnings}.\n", place.display())))?;
    Ok(ExitCode::SUCCESS)
}

fn inside(root: &Path, folder: &Path) -> anyhow::Result<String> {
    let inside = path::from_root(root, &root::resolve(&std::path::absolute(folder)?));
    let inside = inside.and_then(|inside| path::join("", &inside));
    inside.with_context(|| format!("`{}` is outside the workspace {}", folder.display(), root.display()))
}

/// The findings that were not there before, or were milder.
fn caused<'a>(before: &Report, after: &Report<'a>) -> Vec<&'a Finding> {
    let identity = |report: &Report, finding: &Finding| (Fingerprint::of(report, finding), finding.severity);
    let mut known: BTreeMap<_, usize> = BTreeMap::new();
    before.findings.iter().for_each(|finding| *known.entry(identity(before, finding)).or_default() += 1);
    let is_new = |finding: &&Finding| match known.get_mut(&identity(after, finding)) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    };
    after.findings.iter().copied().filter(is_new).collect()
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
