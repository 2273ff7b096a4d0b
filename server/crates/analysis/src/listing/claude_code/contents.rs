//! The skills and commands that one plugin of Claude Code ships.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{add_commands, reading, subagents};
use crate::hosts::entities::EntityKind;
use crate::listing::config::{pairs, strings};
use crate::listing::entry::{Entry, Origin};
use crate::listing::obstacle::Stage;
use crate::listing::shipped::Shipped;
use crate::listing::survey::Survey;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";

/// `offer` is the plugin's entry in its marketplace.
pub fn add_plugin(survey: &mut Survey, folder: &Path, name: &str, offer: &Value) {
    if !survey.machine.files.is_folder(folder) {
        return survey.complain(folder, format!("the plugin `{name}` should be there, but is not"));
    }

    let (manifest, first) = (survey.config(folder.join(MANIFEST)), survey.entries.len());
    let commands = Some(manifest.get("/commands")).filter(|own| !own.is_null()).unwrap_or(&offer["commands"]);
    add_plugin_commands(survey, folder, commands);

    let agents = Some(manifest.get("/agents")).filter(|own| !own.is_null()).unwrap_or(&offer["agents"]);
    subagents::add_shipped(survey, folder, manifest.get("/name").as_str().unwrap_or(name), agents);

    let mut listed: Vec<PathBuf> = strings(manifest.get("/skills"))
        .chain(strings(&offer["skills"]))
        .map(|path| inside(folder, path))
        .collect();
    let is_whole_marketplace =
        offer["source"].as_str().is_some_and(|source| inside(folder, source) == folder);
    let ships_only_its_list = is_whole_marketplace && !offer["skills"].is_null();

    if !ships_only_its_list {
        let has_folder = survey.machine.files.is_folder(&folder.join("skills"));
        let is_one_skill = !has_folder && survey.machine.files.is_file(&folder.join("SKILL.md"));
        listed.insert(0, if is_one_skill { folder.into() } else { folder.join("skills") });
    }

    for path in listed {
        let own = path.join("SKILL.md");
        if !survey.machine.files.is_file(&own) || path.ends_with("skills") {
            survey.add_root(path, Origin::Plugin, &reading::plugin_skill);
            continue;
        }

        survey.add_file(&own, Origin::Plugin, &|file, entry| {
            // The plugin's own folder is named after its version, so there the frontmatter gives the name.
            if path == folder {
                entry.name = file.meant.text("name").unwrap_or(name).into();
            }
            reading::plugin_skill(file, entry)
        });
    }

    // A skill that the manifest lists is also met in the search of `skills`.
    let mut added = survey.entries.split_off(first);
    added.sort_by_key(|entry| !entry.is_listed());

    let prefix = format!("{}:", manifest.get("/name").as_str().unwrap_or(name));
    for mut entry in added {
        if entry.file.is_some() && survey.entries[first..].iter().any(|known| known.file == entry.file) {
            continue;
        }

        entry.name.insert_str(0, &prefix);
        if let Some(other) = reading::other_name(&entry).filter(|other| !other.starts_with(&prefix)) {
            entry.aside = reading::alias(&format!("{prefix}{other}"));
        }
        survey.entries.push(entry);
    }

    let manifest = Some(folder.join(MANIFEST));
    Shipped { name: name.into(), folder: folder.into(), manifest, marketplace: None }.admit(survey, first);
}

/// What the manifest lists takes the place of the `commands` folder. It gives paths, or a map from names.
fn add_plugin_commands(survey: &mut Survey, folder: &Path, listed: &Value) {
    let (files, read) = (&survey.machine.files, &reading::plugin_command);

    for path in strings(listed).chain(listed.is_null().then_some("commands")).map(|path| inside(folder, path))
    {
        if !files.is_file(&path) {
            add_commands(survey, &path, "", Origin::Plugin, read);
        } else if path.extension().is_some_and(|extension| extension == "md") {
            survey.add_file(&path, Origin::Plugin, read);
        }
    }

    for (name, command) in pairs(listed) {
        let entry = match command["source"].as_str().map(|source| inside(folder, source)) {
            Some(file) if files.is_file(&file) => survey.add_file(&file, Origin::Plugin, read),
            None if command["content"].is_string() && command["description"].is_string() => {
                survey.entries.push_mut(Entry::new(name, String::new(), Origin::Plugin))
            }
            _ => continue,
        };

        entry.name = name.clone();
        entry.kind = Some(EntityKind::Command);
        if let Some(description) = command["description"].as_str() {
            entry.description = description.into();
            entry.stop.take_if(|stop| stop.stage == Stage::Parsed);
        }
    }
}

/// Without any `./`, so that paths can be compared and shown.
pub fn inside(folder: &Path, written: &str) -> PathBuf {
    folder.join(written).components().collect()
}
