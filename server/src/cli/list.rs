//! `skillsight list`.

mod agent;

use std::process::ExitCode;

use clap::Args;

use super::Format;
use super::hosts::{self, HostOption, PluginOption};
use super::terminal::harmless;
use analysis::listing::{self, Entry, Listing, Machine, Origin, State};
use analysis::why::entry_of;
use analysis::workspace::Workspace;
use syntax::text::{counted, one_line, secrets};

/// A longer name pushes its own row to the right, and no other.
const WIDEST_NAME: usize = 40;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    host: HostOption,
    #[command(flatten)]
    plugin: PluginOption,
    /// Show the skills and gates of one of this workspace's own agents
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Show each description as the model gets it, and each bundled skill
    #[arg(short, long)]
    verbose: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn run(options: &Options) -> anyhow::Result<ExitCode> {
    let (workspace, mut machine) = hosts::here()?;
    let host = options.plugin.install(&workspace, &mut machine, &options.host)?;
    if let Some(name) = &options.agent {
        let listing = host.map(|host| listing::of(host, &machine));
        super::print(&agent::page(&workspace, name, listing.as_ref(), options.format)?)?;
        return Ok(ExitCode::SUCCESS);
    }

    let likely = workspace.view().hosts().likely_agents();
    let listing = listing::of(host.unwrap_or(likely[0]), &machine);

    hosts::warn_of(&listing.problems);
    if options.format == Format::Json {
        return super::print(&format!("{:#}\n", listing.to_json())).map(|()| ExitCode::SUCCESS);
    }

    let mut page = table(&listing, &machine, options.verbose) + &summary(&listing);
    page.extend(listing.names_only.map(|note| format!("{note}\n")));
    page += &entities(&listing, &machine);
    page.extend(unseen(&workspace, &listing));

    if let (None, [_, other, ..]) = (host, &likely[..]) {
        page += &format!(
            "This workspace has skills for {} too. Add `--host {}` to list those.\n",
            other.name, other.id
        );
    }

    super::print(&harmless(&page))?;
    Ok(ExitCode::SUCCESS)
}

fn table(listing: &Listing, machine: &Machine, is_verbose: bool) -> String {
    let shown = || listing.entries.iter().filter(|entry| is_verbose || entry.origin != Origin::Bundled);
    let width = shown().map(|entry| entry.name.chars().count()).max().unwrap_or(0).min(WIDEST_NAME);
    let whole = listing.budget.limit.unwrap_or(listing.budget.used).max(1) as f64;

    let mut page = String::new();
    for entry in shown() {
        let state = if entry.is_listed() && !entry.flaws.is_empty() { "cut" } else { entry.state().name() };
        let share = if entry.is_listed() {
            format!("{:.1}%", 100.0 * entry.characters as f64 / whole)
        } else {
            String::new()
        };
        let file = entry.file.as_deref().map(|file| one_line(&machine.show(file))).unwrap_or_default();

        page += format!(
            "{state:<8}  {:<width$}  {:<8}  {share:>5}  {file}",
            one_line(&entry.name),
            entry.origin.name()
        )
        .trim_end();
        page += "\n";

        let description = one_line(&secrets::without_keys(&entry.description));
        if is_verbose && entry.is_listed() && !description.is_empty() {
            page += &format!("{:10}\"{description}\"\n", "");
        }
        page.extend(entry.obstacle().map(|obstacle| format!("{:10}{}\n", "", one_line(&obstacle.reason))));
    }

    if page.is_empty() { page } else { page + "\n" }
}

/// The subagents, and the commands that the table of skills does not have.
fn entities(listing: &Listing, machine: &Machine) -> String {
    let width = listing.entities.iter().map(|it| it.name.chars().count()).max().unwrap_or(0).min(WIDEST_NAME);

    let mut page = String::new();
    for entry in &listing.entities {
        let (state, name, origin) = (entry.state().name(), one_line(&entry.name), entry.origin.name());
        let file = entry.file.as_deref().map(|file| one_line(&machine.show(file))).unwrap_or_default();

        page += &format!("{state:<8}  {name:<width$}  {origin:<8}  {:<8}  {file}\n", entry.noun());
        page.extend(entry.obstacle().map(|obstacle| format!("{:10}{}\n", "", one_line(&obstacle.reason))));
    }

    if page.is_empty() { page } else { format!("\n{page}") }
}

fn summary(listing: &Listing) -> String {
    let count = |is_counted: &dyn Fn(&Entry) -> bool| {
        listing.entries.iter().filter(|entry| is_counted(entry)).count()
    };
    let (host, budget) = (listing.host, listing.budget);

    let mut line = format!(
        "{} lists {}",
        host.name,
        counted(count(&|it| it.is_listed() && it.origin != Origin::Bundled), "skill")
    );
    if let bundled @ 1.. = count(&|it| it.is_listed() && it.origin == Origin::Bundled) {
        line += &format!(" and {bundled} of its own");
    }
    line += &budget.limit.map_or(".".into(), |limit| format!(", in {} of {limit} characters.", budget.used));

    if let cut @ 1.. = count(&|it| it.is_listed() && !it.flaws.is_empty() && it.origin != Origin::Bundled) {
        line += &format!(" It cuts {}.", counted(cut, "description"));
    }

    let lost = [State::Shadowed, State::Hidden, State::Skipped]
        .map(|state| (count(&|it| it.state() == state), state.name()));
    let lost: Vec<String> = lost
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, state)| format!("{count} {state}"))
        .collect();
    if !lost.is_empty() {
        line += &format!("\nNot listed: {}. `skillsight why NAME` says more.", lost.join(", "));
    }

    if !host.is_observed {
        line += &format!(
            "\nThis follows the documentation of {}, and has not been tested against it.",
            host.name
        );
    }
    line + "\n"
}

/// Says so if the workspace has skills that neither the host nor a resolver leads to.
fn unseen(workspace: &Workspace, listing: &Listing) -> Option<String> {
    let view = workspace.view();
    let is_unseen = |&id: &_| {
        view.standing(id).is_live()
            && !view.routes().is_routed(id)
            && listing.entries.iter().all(|entry| entry.folder_name() != Some(view.label(id)))
            && entry_of(workspace, listing, id).is_none()
    };

    let example = view.skills().filter(is_unseen).map(|id| view.path(id).parent()).min()?;
    Some(format!(
        "Some skills of this workspace lie where {} does not look, such as `{example}`.\n",
        listing.host.name
    ))
}
