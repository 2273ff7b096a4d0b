//! The skills that a plugin or a marketplace ships. Its hooks, commands and servers are never taken.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use serde_json::Value;

use super::skillpack::read_json;
use analysis::disk::Disk;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

const HOMES: [&str; 4] = [".claude-plugin", ".codex-plugin", ".cursor-plugin", ".agents/plugins"];
const OTHER_PARTS: [&str; 5] = ["agents", "commands", "hooks", ".mcp.json", ".lsp.json"];

pub(super) struct Plugin {
    pub name: String,
    /// Skills, or folders of them.
    pub places: Vec<WorkspacePathBuf>,
    /// What it has besides, what it lacks, or where it is if that is not here.
    pub notes: Vec<String>,
}

/// The plugins of a folder that `wanted` names, or else all. A folder without a manifest has none.
pub(super) fn read(disk: &Disk, folder: &WorkspacePath, wanted: &[String]) -> anyhow::Result<Vec<Plugin>> {
    let (file, market) = match (manifest(disk, folder, "marketplace.json")?, wanted.first()) {
        (Some(found), _) => found,
        (None, first) => match manifest(disk, folder, "plugin.json")? {
            Some((file, own)) => {
                (file, serde_json::json!({"plugins": [{"name": own["name"], "source": "./"}]}))
            }
            None if first.is_some() => anyhow::bail!("it is not a plugin or a marketplace"),
            None => return Ok(Vec::new()),
        },
    };

    let entries =
        market["plugins"].as_array().with_context(|| format!("`{file}` has no list of `plugins`"))?;
    let names: BTreeSet<&str> = entries.iter().map(name_of).collect();
    for name in wanted {
        let known = || names.iter().copied().collect::<Vec<_>>().join(", ");
        ensure!(names.contains(name.as_str()), "it has no plugin `{name}`; it has {}", known());
    }

    let chosen =
        entries.iter().filter(|entry| wanted.is_empty() || wanted.iter().any(|it| it == name_of(entry)));
    let base = market["metadata"]["pluginRoot"].as_str().unwrap_or(".");
    chosen
        .map(|entry| {
            plugin(disk, folder, base, entry)
                .with_context(|| format!("cannot use the plugin `{}` of `{file}`", name_of(entry)))
        })
        .collect()
}

fn name_of(entry: &Value) -> &str {
    entry["name"].as_str().unwrap_or("unnamed")
}

fn manifest(
    disk: &Disk,
    folder: &WorkspacePath,
    name: &str,
) -> anyhow::Result<Option<(WorkspacePathBuf, Value)>> {
    let mut files = HOMES.iter().map(|home| folder.child(home).child(name));
    let file = files.find(|file| disk.root().join(file).exists());
    file.map(|file| read_json(disk, &file).map(|value| (file, value))).transpose()
}

fn plugin(disk: &Disk, market: &WorkspacePath, base: &str, entry: &Value) -> anyhow::Result<Plugin> {
    let (name, source) = (name_of(entry).to_owned(), &entry["source"]);
    let local = source.as_str().or_else(|| source["path"].as_str().filter(|_| source["source"] == "local"));
    let Some(local) = local.filter(|local| !local.contains("://") && !local.starts_with("git@")) else {
        let note =
            format!("Left out the plugin {name}: it is not here, but at {source}. Add that by itself.");
        return Ok(Plugin { name, places: Vec::new(), notes: vec![note] });
    };

    let from = if local.starts_with('.') { market.to_owned() } else { inside(disk, market, base)? };
    let folder = inside(disk, &from, local)?;
    let own = manifest(disk, &folder, "plugin.json")?;
    let is_for_codex = own.as_ref().is_some_and(|(file, _)| file.parent().file_name() == ".codex-plugin");
    let own = own.map_or(Value::Null, |(_, own)| own);

    let lists = [&entry["skills"], &own["skills"]];
    let listed =
        lists.into_iter().flat_map(|list| list.as_array().map_or(std::slice::from_ref(list), |all| all));
    let mut places: Vec<WorkspacePathBuf> = listed
        .filter_map(Value::as_str)
        .map(|listed| inside(disk, &folder, listed))
        .collect::<Result<_, _>>()?;

    let exists = |file: &WorkspacePath| disk.root().join(file).exists();
    let absent = places.iter().chain([&folder]).filter(|place| !exists(place));
    let mut notes: Vec<String> =
        absent.map(|place| format!("The plugin {name} names `{place}`, which is not there.")).collect();

    // A list adds to `skills/`, except in Codex, and where several plugins share the marketplace's own folder.
    let is_whole = is_for_codex || (*folder == *market && !entry["skills"].is_null());
    if !is_whole || !places.iter().any(|place| exists(place)) {
        let is_one_skill = !exists(&folder.child("skills")) && exists(&folder.child("SKILL.md"));
        places.push(if is_one_skill { folder.clone() } else { inside(disk, &folder, "skills")? });
    }

    let others: Vec<&str> = OTHER_PARTS.into_iter().filter(|part| exists(&folder.child(part))).collect();
    if !others.is_empty() {
        notes
            .push(format!("Left out of the plugin {name}, as only skills are added: {}.", others.join(", ")));
    }
    Ok(Plugin { name, places, notes })
}

fn inside(disk: &Disk, folder: &WorkspacePath, written: &str) -> anyhow::Result<WorkspacePathBuf> {
    let is_absolute = written.starts_with('/') || written.contains([':', '\\']);
    let place = folder.join(written.trim_end_matches("SKILL.md")).filter(|_| !is_absolute);
    let place = place.filter(|place| place.is_within(folder) && disk.real_path(place).is_some());
    place.with_context(|| format!("the path `{written}` leaves its folder"))
}
