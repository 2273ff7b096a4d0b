//! Claude Code: its roots, commands and settings.

mod plugins;
mod reading;

use std::path::Path;

use rustc_hash::FxHashSet;

use super::budget::first_units;
use super::config::{Config, last};
use super::entry::{Entry, Link, Obstacle, Origin, Spot, State};
use super::skill_file::scalar_text;
use super::survey::{Reader, Survey};

const BUDGET_VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
const MAX_COMMAND_DEPTH: usize = 8;

pub fn list(survey: &mut Survey) {
    let machine = survey.machine;
    let personal = machine.personal("CLAUDE_CONFIG_DIR", ".claude");

    let mut settings = vec![survey.config(personal.as_ref().map(|folder| folder.join("settings.json")))];
    settings.push(survey.config(machine.folder.join(".claude/settings.json")));

    // Local settings count at the top of the repository too. They are the user's own, and so differ by machine.
    let ends = [machine.up_to_repository().last().copied(), Some(&machine.folder)];
    for folder in ends.into_iter().flatten().filter(|_| machine.user.is_some()) {
        settings.push(survey.config(folder.join(".claude/settings.local.json")));
    }

    let projects = machine
        .up_to_repository_or_home()
        .into_iter()
        .map(|folder| (folder.join(".claude"), Origin::Project));
    let mut homes: Vec<_> = personal.iter().map(|folder| (folder.clone(), Origin::Personal)).collect();
    homes.extend(projects.filter(|(folder, _)| Some(folder) != personal.as_ref()));

    for (home, origin) in &homes {
        let root = home.join("skills");
        for entry in survey.add_root(root.clone(), *origin, &reading::skill) {
            refuse_loose_file(entry, &root);
        }
    }

    for (home, origin) in &homes {
        add_commands(survey, &home.join("commands"), "", *origin, &reading::command);
    }

    if let Some(personal) = &personal {
        plugins::add(survey, personal, &settings);
    }

    survey.add_bundled();
    apply_overrides(survey, &settings);
    survey.merge_links();
    survey.settle_clashes(&[State::Listed]);

    drop_taken_aliases(&mut survey.entries);
    apply_limits(survey, &settings);
}

fn refuse_loose_file(entry: &mut Entry, root: &Path) {
    if entry.file.as_deref() == Some(&root.join("SKILL.md")) {
        let reason = "Claude Code skips it because it is not in a folder of its own.";
        let stop = Obstacle::new(Link::Found, reason, "Move it into a folder with the skill's name.");
        entry.stop = Some(stop.at(Spot::start_of(&root.join("SKILL.md"))));
    }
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
    let layer = settings
        .iter()
        .rev()
        .find(|layer| !layer.values[key].is_null())
        .filter(|layer| layer.values[key] == true);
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
            Obstacle::new(Link::DescriptionWhole, reason, "Change that setting.")
                .at(layer.spot_of(&entry.name)),
        );
    }
}

fn drop_taken_aliases(entries: &mut [Entry]) {
    let taken: FxHashSet<String> = entries.iter().map(|entry| reading::alias(&entry.name)).collect();
    entries.iter_mut().filter(|entry| taken.contains(&entry.aside)).for_each(|entry| entry.aside.clear());
}

fn apply_limits(survey: &mut Survey, settings: &[Config]) {
    let from_settings = scalar_text(last(settings, &format!("/env/{BUDGET_VARIABLE}")));
    let fixed = from_settings.or_else(|| survey.machine.variable(BUDGET_VARIABLE)?.into_string().ok());
    let percent = last(settings, "/skillListingBudgetFraction").as_f64().map_or(1.0, |share| share * 100.0);

    let scaled = survey.limit.map(|usual| (usual as f64 * percent).round() as usize);
    survey.limit = fixed.and_then(|fixed| fixed.parse().ok()).or(scaled);

    let longest = last(settings, "/skillListingMaxDescChars").as_u64().map(|longest| longest as usize);
    let Some(longest) = longest.or(survey.host.shown) else { return };

    for entry in survey.entries.iter_mut().filter(|entry| entry.description.encode_utf16().count() > longest)
    {
        let kept = format!("{}…", first_units(&entry.description, longest.saturating_sub(1)));
        let reason = format!(
            "Claude Code shows only {longest} characters of `description` and `when_to_use` together."
        );
        entry.cut_to(kept, reason, "Shorten them.");
    }
}
