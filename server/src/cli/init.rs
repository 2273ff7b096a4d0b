//! `skillsight init`.

use std::process::ExitCode;

use anyhow::Context;
use clap::Args;

use super::check::{locate, open, writer};
use super::{note, one_of, print, terminal};
use analysis::settings;
use analysis::workspace::baseline::{self, FILE as BASELINE};
use analysis::workspace::known::Known;
use analysis::workspace::{Mode, Workspace};
use ide::fixes::edit::Operation;
use lifecycle::hook::{Agent, install};
use syntax::text::{WorkspacePath, counted};

const COMMENTED: &str = include_str!("init/settings.toml");

#[derive(Args)]
pub struct Options {
    /// Only add `skillsight hook` to this agent's settings. Run it in the folder where you start the agent
    #[arg(long, value_name = "HOST", value_parser = one_of(Agent::BY_ID))]
    hook: Option<Agent>,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    options.hook.map_or_else(write_settings, add_hook)?;
    Ok(ExitCode::SUCCESS)
}

fn add_hook(agent: Agent) -> anyhow::Result<()> {
    let (root, here) = locate(&[])?;
    let writer = writer(&root)?;
    let workspace = crate::workspace_at(root, Mode::Once);

    let folder = install::folder(&workspace, agent, here.first().map_or(WorkspacePath::ROOT, |here| here));
    let file = folder.child(agent.settings_file());
    let added = install::plan(&workspace, agent, &file)?;

    let (mut operations, mut page) = (Vec::new(), String::new());
    for settings in folder.ancestors().map(|above| above.child(agent.settings_file())) {
        if let Some(update) =
            install::update(&workspace, agent, &settings).filter(|_| added.is_none() || settings != file)
        {
            operations.push(update);
            page += &format!("Brought the hook in {settings} up to date.\n");
        }
    }

    if let Some(added) = added {
        let place = if folder.is_empty() { String::new() } else { format!(" that starts in {folder}") };
        operations.push(added);
        page += &format!("Added the hook to {file}. It takes effect in the agent's next session{place}.\n");
    }

    if operations.is_empty() {
        return print(&terminal::harmless(&format!("{file} has the hook already.\n")));
    }
    writer.apply(&workspace, &[], &operations)?;
    print(&terminal::harmless(&page))?;

    if agent == Agent::Codex {
        note("Codex skips a new or changed hook until you trust it with /hooks.");
    }
    if which::which("skillsight").is_err() {
        note("warning: the hook runs `skillsight`, which is not on your PATH. Install it there.");
    }
    Ok(())
}

fn write_settings() -> anyhow::Result<()> {
    let (root, _) = locate(&[])?;
    let writer = writer(&root)?;
    let workspace = open(root, Mode::Once)?;
    let (mut operations, mut page) = (Vec::new(), String::new());

    let named = workspace.index().settings.baseline.as_deref();
    if named.is_none() {
        let (operation, report) = name_the_baseline(&workspace)?;
        operations.push(operation);
        page += report;
    }

    let file = named.unwrap_or(WorkspacePath::new(BASELINE));
    if workspace.is_taken(file) {
        baseline::parse(&workspace.current_text(file)?).with_context(|| format!("`{file}` is in the way"))?;
        page += &format!(
            "Kept {file}. To record the present findings, run `skillsight check --write-baseline {file}`.\n"
        );
    } else {
        operations
            .push(Operation::Create { file: file.into(), text: baseline::render(&Known::of(&workspace)) });
        let count = counted(workspace.findings().len(), "finding");
        page += &format!(
            "Recorded {count} in {file}. From now on only new ones show; `skillsight check --no-baseline` shows all.\n"
        );
    }

    writer.apply(&workspace, &[], &operations)?;
    print(&terminal::harmless(&page))
}

/// The change to the settings, and what to tell the user of it.
fn name_the_baseline(workspace: &Workspace) -> anyhow::Result<(Operation, &'static str)> {
    let (file, line) = (WorkspacePath::new(settings::FILE), format!("baseline = \"{BASELINE}\"\n"));
    if !workspace.is_taken(file) {
        let text = COMMENTED.replace("# baseline\n", &line);
        return Ok((Operation::Create { file: file.into(), text }, "Wrote skillsight.toml.\n"));
    }

    let operation = ide::fixes::name_baseline(workspace, BASELINE)
        .with_context(|| format!("cannot add `baseline` to `{file}`, which cannot be read as TOML"))?;
    Ok((operation, "Added `baseline` to skillsight.toml.\n"))
}
