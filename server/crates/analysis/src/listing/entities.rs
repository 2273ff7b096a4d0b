//! Subagents and slash commands: how each host comes across them, and reads one.

use std::path::Path;

use super::claude_code;
use super::entry::{Entry, Origin};
use super::obstacle::{Cause, Obstacle, Stage};
use super::skill_file::{Repeats, SkillFile};
use super::survey::Survey;
use crate::facts::toml_page;
use crate::hosts::entities::{EntityKind, Home, IN_PROJECTS};

const MAX_DEPTH: usize = 8;

/// Adds what lies in one of the host's own folders, such as `.opencode`.
pub fn add_within(survey: &mut Survey, folder: &Path, origin: Origin) {
    let host = survey.host.id;
    for home in IN_PROJECTS.iter().filter(|home| home.host == host) {
        let name = home.folder.rsplit('/').next().unwrap_or(home.folder);
        add(survey, home, &folder.join(name), origin, None);
    }
}

/// Adds a file, or the files below a folder.
pub fn add(survey: &mut Survey, home: &Home, path: &Path, origin: Origin, plugin: Option<&str>) {
    let is_file = survey.machine.files.is_file(path);
    let top = path.parent().filter(|_| is_file).unwrap_or(path);
    let mut pending = vec![path.to_path_buf()];

    while let Some(path) = pending.pop() {
        let parts = path.strip_prefix(top).into_iter().flatten().map(|part| part.to_string_lossy());
        let parts = Vec::from_iter(parts);
        let below = parts.join("/");

        if survey.machine.files.is_folder(&path) {
            pending.extend(survey.children(&path).into_iter().rev().filter(|_| parts.len() < MAX_DEPTH));
        } else if home.takes(&below) && survey.entities.iter().all(|it| it.file.as_ref() != Some(&path)) {
            let entry =
                survey.add_file(&path, origin, &|file, entry| read(home, &below, plugin, file, entry));
            entry.kind = Some(home.kind);
            entry.name.insert_str(0, &plugin.map(|plugin| format!("{plugin}:")).unwrap_or_default());

            let entry = survey.entries.pop();
            survey.entities.extend(entry);
        }
    }
}

/// `below` is the file's path from the folder that the host searches.
pub fn read(
    home: &Home,
    below: &str,
    plugin: Option<&str>,
    file: &SkillFile,
    entry: &mut Entry,
) -> Result<(), Obstacle> {
    entry.kind = Some(home.kind);
    entry.name = home.name(below, file.meant.text("name"));

    match (home.host, home.kind) {
        ("claude-code", EntityKind::Subagent) => {
            claude_code::subagents::read(plugin, file, entry)?;
            if entry.flaws.iter().any(|flaw| flaw.cause == Cause::Syntax) {
                entry.name = home.name(below, None);
            }
            Ok(())
        }
        ("claude-code", EntityKind::Command) => claude_code::read_command(file, entry),
        _ if home.extension == ".toml" => from_toml(home, below, file, entry),
        ("gemini", _) => {
            let keys = file.keys(&format!("{}\n", file.fenced()?), Repeats::AreErrors);
            let keys = keys.map_err(|_| file.unparsed())?;

            keys["name"].as_str().ok_or_else(|| file.lacks("name"))?;
            entry.description = keys["description"].as_str().ok_or_else(|| file.lacks("description"))?.into();
            Ok(())
        }
        _ => {
            entry.description = file.meant.text("description").unwrap_or_default().into();
            Ok(())
        }
    }
}

fn from_toml(home: &Home, below: &str, file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    let keys = toml_page::read(file.decoded);
    entry.name = home.name(below, keys.text("name"));
    entry.description = keys.text("description").unwrap_or_default().into();

    match keys.faults.first() {
        Some(fault) => {
            let obstacle = Obstacle::new(Stage::Parsed, "It is not valid TOML.", "Correct this line.");
            Err(file.blame(fault.span, Cause::Syntax, obstacle))
        }
        None if home.kind == EntityKind::Command && keys.field("prompt").is_none() => {
            Err(file.lacks("prompt"))
        }
        None => Ok(()),
    }
}
