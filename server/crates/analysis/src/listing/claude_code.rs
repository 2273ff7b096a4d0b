//! Claude Code: its roots, commands and instructions, and the settings that hide a skill.

mod contents;
pub mod misreadings;
mod permissions;
mod plugins;
mod reading;
mod settings;
pub mod subagents;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::budget::first_units;
use super::config::{Config, deciding, last, strings};
use super::entry::{Entry, Origin, State};
use super::instructions;
use super::machine::Machine;
use super::obstacle::{Obstacle, Stage};
use super::skill_file::SkillFile;
use super::survey::{Reader, Survey};
use crate::hosts::homes;
pub use permissions::allows_any_command;
pub use reading::command as read_command;
use settings::Settings;

const MAX_COMMAND_DEPTH: usize = 8;

pub fn list(survey: &mut Survey) {
    let machine = survey.machine;
    let personal = machine.personal(homes::CLAUDE_CODE);
    let managed = machine.managed(
        "/etc/claude-code",
        "/Library/Application Support/ClaudeCode",
        r"C:\Program Files\ClaudeCode",
    );
    let settings = Settings::read(survey, personal.as_deref(), managed.as_deref());

    let roots = |name: &str| {
        let mut roots =
            Vec::from_iter(managed.iter().map(|it| (it.join(".claude").join(name), Origin::Managed)));
        roots.extend(personal.iter().map(|folder| (folder.join(name), Origin::Personal)));

        let is_personal = |root: &PathBuf| root.parent() == personal.as_deref();
        let projects = project_roots(machine, name).into_iter().filter(|root| !is_personal(root));
        roots.extend(projects.map(|root| (root, Origin::Project)));
        roots
    };

    let omits_managed = settings.is_switched_on(machine, "CLAUDE_CODE_DISABLE_POLICY_SKILLS");
    for (root, origin) in roots("skills").into_iter().filter(|it| !(omits_managed && it.1 == Origin::Managed))
    {
        survey.add_root(root, origin, &reading::skill);
    }

    for (root, origin) in roots("commands") {
        add_commands(survey, &root, "", origin, &reading::command);
    }

    // Unlike a skill, a project's subagent wins over a personal one.
    let mut for_subagents = roots("agents");
    for_subagents.sort_by_key(|&(_, origin)| (origin != Origin::Managed, origin));
    for (root, origin) in for_subagents {
        subagents::add_root(survey, &root, origin);
    }

    plugins::add_loose(survey, personal.as_deref(), &settings.layers);
    apply_lock(survey, &settings);
    plugins::add_trial(survey);
    if let Some(personal) = &personal {
        plugins::add_installed(survey, personal, &settings.layers);
    }

    survey.add_bundled();
    apply_overrides(survey, &settings.layers);
    survey.merge_links();
    survey.settle_clashes(&[State::Listed]);

    permissions::apply(survey, &settings);
    drop_taken_aliases(&mut survey.entries);
    apply_limits(survey, &settings);
    survey.instructions = standing_instructions(machine, personal.iter().chain(&managed), &settings);
}

/// A linked worktree that has no such folder borrows the main checkout's.
fn project_roots(machine: &Machine, name: &str) -> Vec<PathBuf> {
    let root_in = |folder: &Path| folder.join(".claude").join(name);
    let main = machine.main_checkout().filter(|_| machine.user.is_some());
    let borrowed = main.filter(|_| !machine.files.is_folder(&root_in(machine.top())));

    machine.up_to_repository_or_home().into_iter().chain(borrowed.as_deref()).map(root_in).collect()
}

fn standing_instructions<'a>(
    machine: &Machine,
    homes: impl Iterator<Item = &'a PathBuf>,
    settings: &Settings,
) -> Vec<PathBuf> {
    let homes: Vec<&Path> = homes.map(PathBuf::as_path).collect();
    let in_projects = |names: &[&str]| {
        let mut files = instructions::all(machine, machine.folder.ancestors(), names);
        files.retain(|file| !homes.iter().any(|&home| file.parent() == Some(home)));
        files
    };

    let mut files = in_projects(&["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]);
    if files.is_empty() {
        files = in_projects(&["AGENTS.md", ".claude/AGENTS.md"]);
    }
    files.extend(instructions::all(machine, homes.iter().copied(), &["CLAUDE.md"]));

    let projects = machine.folder.ancestors().map(|folder| folder.join(".claude"));
    for home in projects.chain(homes.iter().map(PathBuf::from)) {
        files.extend(instructions::rules(machine, &home.join("rules")));
    }

    // That file is for a hook on each prompt to read.
    if deciding(&settings.layers, "/hooks/UserPromptSubmit").is_some() {
        files.extend(in_projects(&[".claude/skills/skill-rules.json"]));
    }
    files
}

/// An organisation can allow only its own skills, and those of the plugins that are installed.
fn apply_lock(survey: &mut Survey, settings: &Settings) {
    let key = "strictPluginOnlyCustomization";
    let lock = deciding(settings.managed(), &format!("/{key}")).filter(|layer| {
        layer.values[key] == true || strings(&layer.values[key]).any(|kind| kind == "skills")
    });

    survey.switch_off(key, |entry| Some((lock.filter(|_| entry.origin != Origin::Managed)?, key.into())));
}

/// Commands are listed beside skills. One in a subfolder is named `folder:command`.
fn add_commands(survey: &mut Survey, folder: &Path, prefix: &str, origin: Origin, read: Reader) {
    let files = &survey.machine.files;

    for path in survey.children(folder) {
        let own = path.join("SKILL.md");
        let file = match files.is_folder(&path) {
            true if files.is_file(&own) => own,
            true if prefix.matches(':').count() < MAX_COMMAND_DEPTH => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                add_commands(survey, &path, &format!("{prefix}{name}:"), origin, read);
                continue;
            }
            false if path.extension().is_some_and(|extension| extension == "md") => path,
            _ => continue,
        };
        survey.add_file(&file, origin, read).name.insert_str(0, prefix);
    }
}

fn apply_overrides(survey: &mut Survey, settings: &[Config]) {
    let setting_for = |entry: &Entry| {
        let mut layers = settings.iter().rev().filter(|_| entry.origin != Origin::Plugin);
        layers.find_map(|layer| Some((layer, layer.get("/skillOverrides")[&entry.name].as_str()?)))
    };

    survey.switch_off("skillOverrides", |entry| {
        let (layer, _) =
            setting_for(entry).filter(|(_, mode)| ["off", "user-invocable-only"].contains(mode))?;
        Some((layer, entry.name.clone()))
    });

    let key = "disableBundledSkills";
    let layer = deciding(settings, &format!("/{key}")).filter(|layer| layer.values[key] == true);
    survey.switch_off(key, |entry| {
        Some((
            layer.filter(|_| entry.origin == Origin::Bundled && entry.name != "plugin-authoring")?,
            key.into(),
        ))
    });

    for entry in &mut survey.entries {
        let Some((layer, "name-only")) = setting_for(entry) else { continue };
        let reason =
            format!("`skillOverrides` in `{}` lists it by name alone.", survey.machine.show(&layer.file));

        entry.description.clear();
        entry.flaws.push(
            Obstacle::new(Stage::DescriptionWhole, reason, "Change that setting.")
                .at(layer.spot_of(&entry.name)),
        );
    }
}

fn drop_taken_aliases(entries: &mut [Entry]) {
    let taken: FxHashSet<String> = entries.iter().map(|entry| reading::alias(&entry.name)).collect();
    entries.iter_mut().filter(|entry| taken.contains(&entry.aside)).for_each(|entry| entry.aside.clear());
}

fn apply_limits(survey: &mut Survey, settings: &Settings) {
    survey.limit = Some(settings.room(survey.machine));

    let longest =
        last(&settings.layers, "/skillListingMaxDescChars").as_u64().map(|longest| longest as usize);
    survey.entries.iter_mut().for_each(|entry| cut(entry, longest));
}

/// As a project's skill, with no settings.
pub fn read(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    let outcome = reading::skill(file, entry);
    cut(entry, None);
    outcome
}

fn cut(entry: &mut Entry, longest: Option<usize>) {
    let is_passed =
        |&longest: &usize| first_units(&entry.description, longest).len() < entry.description.len();
    let Some(longest) = longest.or(crate::hosts::CLAUDE_CODE.shown).filter(is_passed) else { return };

    let kept = format!("{}…", first_units(&entry.description, longest.saturating_sub(1)));
    let reason =
        format!("Claude Code shows only {longest} characters of `description` and `when_to_use` together.");
    entry.cut_to(kept, reason, "Shorten them.");
}
