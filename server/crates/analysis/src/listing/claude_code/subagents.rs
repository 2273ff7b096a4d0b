//! How Claude Code finds and reads subagents. It is stricter with a project's than with a plugin's.

use std::path::Path;

use serde_json::Value;

use super::contents::inside;
use super::misreadings::misspelled_tools;
use super::reading;
use crate::hosts::entities::{CLAUDE_SUBAGENTS, PLUGIN_SUBAGENTS};
use crate::listing::config::strings;
use crate::listing::entities;
use crate::listing::entry::{Entry, Origin};
use crate::listing::obstacle::Obstacle;
use crate::listing::skill_file::{SkillFile, scalar_text};
use crate::listing::survey::Survey;
use syntax::text::{Span, excerpt};

pub fn add_root(survey: &mut Survey, root: &Path, origin: Origin) {
    entities::add(survey, &CLAUDE_SUBAGENTS, root, origin, None);
}

/// What the manifest lists takes the place of the `agents` folder.
pub fn add_shipped(survey: &mut Survey, folder: &Path, plugin: &str, listed: &Value) {
    for path in strings(listed).chain(listed.is_null().then_some("agents")) {
        entities::add(survey, &PLUGIN_SUBAGENTS, &inside(folder, path), Origin::Plugin, Some(plugin));
    }
}

pub fn read(plugin: Option<&str>, file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    let described = reading::keys(file).and_then(|keys| {
        let text =
            |key| scalar_text(&keys[key]).filter(|it| !it.trim().is_empty()).ok_or_else(|| file.lacks(key));
        if plugin.is_none() {
            text("name")?;
        }

        entry.misreadings.extend(key_of_a_skill(file, &keys));
        for key in ["tools", "disallowedTools"] {
            match unclosed_list(file, &keys, key) {
                Some(list) => entry.misreadings.push(list),
                None => entry.misreadings.extend(misspelled_tools(file, key)),
            }
        }
        text("description")
    });

    match (described, plugin) {
        (Ok(description), _) => entry.description = description.trim().replace("\\n", "\n"),
        (Err(fault), None) => return Err(fault),
        (Err(mut fault), Some(plugin)) => {
            entry.description = format!("Agent from {plugin} plugin");
            fault.reason += &format!(" The model is told only \"{}\".", entry.description);
            entry.flaws.push(fault);
        }
    }
    Ok(())
}

fn key_of_a_skill(file: &SkillFile, keys: &Value) -> Option<Obstacle> {
    let mut fields =
        ["allowed-tools", "allowedTools", "allowed_tools"].iter().filter_map(|key| file.meant.field(key));
    let field = fields.next().filter(|_| keys.get("tools").is_none())?;

    let reason = format!("Claude Code ignores `{}` on a subagent, so this one gets every tool.", field.key);
    Some(file.misspelled(field.key_span, "key", reason, "tools"))
}

/// The host's repair makes a string of it, and the bracket becomes part of the first name.
fn unclosed_list(file: &SkillFile, keys: &Value, key: &str) -> Option<Obstacle> {
    let list = keys[key].as_str().filter(|list| list.starts_with('[') && !list.contains(']'))?;
    let first = list.split(',').next().unwrap_or(list);

    let reason = format!(
        "The list under `{key}` is never closed, so Claude Code takes `{}` for a tool.",
        excerpt(first)
    );
    let span = file.meant.field(key).map_or(Span::at(0), |field| field.key_span);
    Some(file.misread(span, "tool", reason, "End it with `]`."))
}
