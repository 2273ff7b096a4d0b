//! Claude Code's plugins: which are installed for this folder, and which simply lie among the skills.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::contents::{MANIFEST, add_plugin, inside};
use crate::listing::config::{Config, pairs};
use crate::listing::obstacle::{Obstacle, Spot, Stage};
use crate::listing::survey::{Survey, switched_off};

/// The marketplace in the id of a plugin that lies in a skills folder.
const LOOSE: &str = "skills-dir";

/// Claude Code keeps that choice in the file that has the user's keys, so it is not looked up.
const NEEDS_TRUST: &str = "Claude Code loads its plugin only if you have trusted this project.";

pub fn add_trial(survey: &mut Survey) {
    let (Some(plugin), first) = (&survey.machine.trial, survey.entries.len()) else { return };
    let catalog = survey.config(plugin.marketplace.clone());
    let mut offers = catalog.get("/plugins").as_array().into_iter().flatten();
    let offer = offers.find(|offer| offer["name"] == *plugin.name);

    add_plugin(survey, &plugin.folder, &plugin.name, offer.unwrap_or(&Value::Null));
    plugin.admit(survey, first);
}

pub fn add_installed(survey: &mut Survey, personal: &Path, settings: &[Config]) {
    let machine = survey.machine;
    let moved = machine.variable("CLAUDE_CODE_PLUGIN_CACHE_DIR");
    let store = moved.and_then(|folder| machine.expand(folder.to_str()?, &machine.folder));
    let store = store.unwrap_or_else(|| personal.join("plugins"));

    let installed = survey.config(store.join("installed_plugins.json"));
    let markets = survey.config(store.join("known_marketplaces.json"));

    let mentioned =
        settings.iter().map(|layer| layer.get("/enabledPlugins")).chain([installed.get("/plugins")]);
    let mut ids: Vec<&String> = Vec::new();
    for (id, _) in mentioned.flat_map(pairs) {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }

    for id in ids {
        let Some((name, market)) = id.split_once('@').filter(|&(_, market)| market != LOOSE) else {
            continue;
        };
        if machine.is_on_trial(name) {
            continue;
        }

        let market = &markets.values[market];
        let shop = market["installLocation"].as_str().map(PathBuf::from);
        let catalog = survey.config(shop.as_ref().map(|shop| shop.join(".claude-plugin/marketplace.json")));
        let offer =
            catalog.get("/plugins").as_array().into_iter().flatten().find(|offer| offer["name"] == name);
        let offer = offer.unwrap_or(&Value::Null);

        // A marketplace that is a local folder is read where it lies, and not from the cache.
        let live = shop.zip(offer["source"].as_str()).filter(|_| market["source"]["source"] == "directory");
        let live = live.map(|(shop, source)| inside(&shop, source));
        let records = &installed.get("/plugins")[id];
        let switch = switch_of(settings, id);
        let is_enabled = switch.is_some_and(|layer| layer.get("/enabledPlugins")[id] == true);

        let Some(folder) = live.or_else(|| installed_here(survey, records)) else {
            if is_enabled {
                let cause = format!("it has no usable record of `{id}`, which is enabled here");
                survey.complain_of_part(&store.join("installed_plugins.json"), cause);
            }
            continue;
        };

        let first = survey.entries.len();
        add_plugin(survey, &folder, name, offer);

        let stop = match switch {
            _ if is_enabled => continue,
            Some(layer) => switched_off(survey.machine, "enabledPlugins", layer, id),
            None => {
                let fix = format!("Run `claude plugin enable {id}`.");
                Obstacle::new(Stage::NotHidden, "Its plugin is installed, but not in `enabledPlugins`.", fix)
                    .at(installed.spot_of(id))
            }
        };
        survey.entries[first..].iter_mut().for_each(|entry| entry.stop_at(stop.clone()));
    }
}

/// Those among the personal skills, and among the project's in the folder where the agent starts.
pub fn add_loose(survey: &mut Survey, personal: Option<&Path>, settings: &[Config]) {
    let machine = survey.machine;
    let project = Some(machine.folder.join(".claude")).filter(|project| Some(&**project) != personal);
    let homes = [(personal, None), (project.as_deref(), Some(NEEDS_TRUST))];
    let mut loaded: Vec<(String, PathBuf)> = Vec::new();

    for (home, proviso) in homes.into_iter().filter_map(|(home, proviso)| Some((home?, proviso))) {
        let folders = survey.children(&home.join("skills"));
        for folder in folders.into_iter().filter(|folder| machine.files.is_file(&folder.join(MANIFEST))) {
            let manifest = survey.config(folder.join(MANIFEST));
            let Some(name) = manifest.get("/name").as_str() else { continue };

            // The search for plain skills took the plugin's for misplaced ones.
            let own = folder.join("SKILL.md");
            let is_misread = |file: &PathBuf| file.starts_with(folder.join("skills"));
            survey.entries.retain(|entry| !entry.file.as_ref().is_some_and(is_misread));

            let first = survey.entries.len();
            add_plugin(survey, &folder, name, &Value::Null);

            let off = switched_off_by(survey, settings, &manifest, &format!("{name}@{LOOSE}"));
            let namesake = loaded.iter().find(|(known, _)| known == name).map(|(_, winner)| {
                let reason = format!(
                    "The plugin at `{}` has the same name as its own, and wins.",
                    machine.show(winner)
                );
                Obstacle::new(Stage::NotShadowed, reason, "Rename or remove one of the two.")
                    .at(Spot::start_of(&winner.join(MANIFEST)))
            });

            for (at, entry) in survey.entries.iter_mut().enumerate() {
                if at >= first {
                    entry.proviso = proviso;
                    entry.stop = entry.stop.take().or_else(|| namesake.clone().or(off.clone()));
                } else if entry.file.as_ref() == Some(&own) {
                    entry.stop = entry.stop.take().or_else(|| off.clone());
                }
            }
            loaded.push((name.into(), folder));
        }
    }
}

/// A loose plugin is on unless the settings, or else its own manifest, say otherwise.
fn switched_off_by(survey: &Survey, settings: &[Config], manifest: &Config, id: &str) -> Option<Obstacle> {
    let key = "defaultEnabled";
    match switch_of(settings, id) {
        Some(layer) => (layer.get("/enabledPlugins")[id] == false)
            .then(|| switched_off(survey.machine, "enabledPlugins", layer, id)),
        None => (manifest.values[key] == false).then(|| switched_off(survey.machine, key, manifest, key)),
    }
}

fn switch_of<'a>(settings: &'a [Config], id: &str) -> Option<&'a Config> {
    settings.iter().rev().find(|layer| !layer.get("/enabledPlugins")[id].is_null())
}

/// The cache keeps old versions too. Only the one on record counts.
fn installed_here(survey: &Survey, records: &Value) -> Option<PathBuf> {
    let records = records.as_array().map_or(std::slice::from_ref(records), Vec::as_slice);
    let applies = |record: &&Value| {
        let project =
            record["projectPath"].as_str().map(|project| survey.machine.files.resolve(project.as_ref()));
        project.is_none_or(|project| survey.machine.folder.starts_with(project))
    };
    records.iter().find(applies)?["installPath"].as_str().map(PathBuf::from)
}
