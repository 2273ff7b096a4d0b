//! Claude Code's plugins: which are installed for this folder, and what each one ships.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{add_commands, reading, refuse_loose_file};
use crate::listing::config::{Config, pairs, strings};
use crate::listing::entry::{Link, Obstacle, Origin};
use crate::listing::survey::{Survey, switched_off};

const MANIFEST: &str = ".claude-plugin/plugin.json";

pub fn add(survey: &mut Survey, personal: &Path, settings: &[Config]) {
    let installed = survey.config(personal.join("plugins/installed_plugins.json"));
    let markets = survey.config(personal.join("plugins/known_marketplaces.json"));

    let mentioned =
        settings.iter().map(|layer| layer.get("/enabledPlugins")).chain([installed.get("/plugins")]);
    let mut ids: Vec<&String> = Vec::new();
    for (id, _) in mentioned.flat_map(pairs) {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }

    for id in ids {
        let Some((name, market)) = id.split_once('@') else { continue };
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
        let switch = settings.iter().rev().find(|layer| !layer.get("/enabledPlugins")[id].is_null());
        let is_enabled = switch.is_some_and(|layer| layer.get("/enabledPlugins")[id] == true);

        let Some(folder) = live.or_else(|| installed_here(survey, records)) else {
            if is_enabled {
                let cause = format!("it has no usable record of `{id}`, which is enabled here");
                survey.complain_of_part(&personal.join("plugins/installed_plugins.json"), cause);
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
                Obstacle::new(Link::NotHidden, "Its plugin is installed, but not in `enabledPlugins`.", fix)
                    .at(installed.spot_of(id))
            }
        };
        survey.entries[first..].iter_mut().for_each(|entry| entry.stop_at(stop.clone()));
    }

    // A plugin may also simply lie among the personal skills.
    for folder in survey.children(&personal.join("skills")) {
        if survey.machine.files.is_file(&folder.join(MANIFEST)) {
            survey.entries.retain(|entry| {
                entry.file.as_ref().is_none_or(|file| !file.starts_with(folder.join("skills")))
            });
            add_plugin(
                survey,
                &folder,
                &folder.file_name().unwrap_or_default().to_string_lossy(),
                &Value::Null,
            );
        }
    }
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

/// `offer` is the plugin's entry in its marketplace.
fn add_plugin(survey: &mut Survey, folder: &Path, name: &str, offer: &Value) {
    if !survey.machine.files.is_folder(folder) {
        return survey.complain(folder, format!("the plugin `{name}` should be there, but is not"));
    }

    let (manifest, first) = (survey.config(folder.join(MANIFEST)), survey.entries.len());
    add_commands(survey, &folder.join("commands"), "", Origin::Plugin, &reading::in_plugin);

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
            survey
                .add_root(path.clone(), Origin::Plugin, &reading::in_plugin)
                .iter_mut()
                .for_each(|entry| refuse_loose_file(entry, &path));
            continue;
        }

        survey.add_file(&own, Origin::Plugin, &|file, entry| {
            // The plugin's own folder is named after its version, so there the frontmatter gives the name.
            if path == folder {
                entry.name = file.meant.text("name").unwrap_or(name).into();
            }
            reading::in_plugin(file, entry)
        });
    }

    // A skill that the manifest lists is also met in the search of `skills`.
    let mut added = survey.entries.split_off(first);
    added.sort_by_key(|entry| !entry.is_listed());
    for mut entry in added {
        if survey.entries[first..].iter().all(|known| known.file != entry.file) {
            entry.name = format!("{}:{}", manifest.get("/name").as_str().unwrap_or(name), entry.name);
            survey.entries.push(entry);
        }
    }
}

/// Without any `./`, so that paths can be compared and shown.
fn inside(folder: &Path, written: &str) -> PathBuf {
    folder.join(written).components().collect()
}
