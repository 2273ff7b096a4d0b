//! `skillsight optimize description`.

use anyhow::Context;
use clap::{Args, value_parser};

use super::is_wanted;
use crate::cli::{calls, check, fix, note, one_of, print, skills};
use analysis::workspace::Workspace;
use evidence::calls::Caller;
use evidence::optimize::description::{self, Round, Scoring};
use ide::fixes::bulk::Change;
use ide::fixes::copies;
use ide::fixes::edit::Operation;
use syntax::text::WorkspacePath;

const SCORINGS: [(&str, Scoring); 3] =
    [("ranker", Scoring::Ranker), ("model", Scoring::Model), ("agent", Scoring::Agent)];

#[derive(Args)]
pub struct Options {
    /// A skill, by name or path
    skill: String,
    /// Who says where a request goes [default: the agent if you name one, else the local ranker]
    #[arg(long, value_parser = one_of(SCORINGS))]
    score: Option<Scoring>,
    /// The most descriptions to try
    #[arg(long, default_value_t = 4, value_parser = value_parser!(u8).range(1..))]
    rounds: u8,
    /// How often a model or an agent is asked about each request
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    repeats: u8,
    /// Replace the description, after asking
    #[arg(long)]
    install: bool,
    /// Do not ask first
    #[arg(long, requires = "install")]
    yes: bool,
    #[command(flatten)]
    calls: calls::Options,
}

/// Returns whether a better description was found, and was not declined.
pub fn run(mut workspace: Workspace, options: &Options) -> anyhow::Result<bool> {
    let id = skills::choose_one(&workspace, &options.skill)?;
    let file = workspace.view().path(id).to_owned();

    let call_options = options.calls.to_calls();
    let usual = if call_options.given.agent.is_some() { Scoring::Agent } else { Scoring::Ranker };
    let (rounds, repeats) = (options.rounds.into(), options.repeats.into());
    let settings = description::Options { rounds, repeats, scoring: options.score.unwrap_or(usual) };

    let caller = Caller::new(&workspace, &call_options)?;
    let source = workspace.current_text(&file).with_context(|| format!("cannot read `{file}`"))?;
    let outcome = match description::search(&mut workspace, id, &caller, &settings, tell) {
        Err(error) if calls::is_dry_run(&error) => return Ok(true),
        outcome => outcome?,
    };
    if options.calls.dry_run() {
        return Ok(true);
    }

    let [before, after] = outcome.right;
    note(&format!(
        "Of {} held-out requests, {before} reached the skill, and now {after} do.",
        outcome.held_out
    ));
    if after > before {
        print(&fix::diff(&[(file.clone(), Change::new(source.clone(), outcome.text.clone()))].into()))?;
    }
    outcome.setback.map_or(Ok(()), Err)?;

    if after == before {
        note("No description was kept.");
    } else if !options.install {
        // The replies stay stored, so that what is installed is what was read.
        note("To accept this, run the same command with --install.");
        return Ok(true);
    } else if is_wanted(&file, options.yes)? {
        install(workspace, &file, &source, &outcome.text)?;
    } else {
        return Ok(false);
    }

    caller.finish();
    Ok(after > before)
}

fn tell(round: &Round) {
    let verdict = if round.objections.is_empty() {
        "kept".into()
    } else {
        format!("rejected: {}", round.objections.join("; "))
    };
    note(&format!("{}\n  {verdict}", round.description));
}

/// In every identical copy. The writer refuses a file that has changed meanwhile.
fn install(mut workspace: Workspace, file: &WorkspacePath, old: &str, new: &str) -> anyhow::Result<()> {
    workspace.set_buffer(&workspace.disk().resolve(file), Some(old.into()));
    workspace.update();

    let edits = copies::spread(&workspace, vec![Operation::rewrite(file, old, new)]);
    let edits = edits.with_context(|| format!("`{file}` cannot be written back"))?;
    check::writer(workspace.root())?.apply(&workspace, &[], &edits)?;

    note(&format!("Replaced the description in {file}."));
    Ok(())
}
