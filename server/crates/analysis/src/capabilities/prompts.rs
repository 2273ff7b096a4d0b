//! What a skill, a subagent or a command asks for in its own text, and what a skill's folder holds.

use super::{Found, Kind, contacts, grants, hooks};
use crate::disk::Presence;
use crate::facts::references::project;
use crate::facts::substitutions;
use crate::facts::test_files::{is_code, is_support, is_test};
use crate::index::entities::EntityKind;
use crate::index::{FileId, View};
use crate::suite::scripts::may_hold_scripts;
use syntax::parse::frontmatter::{self, Frontmatter};
use syntax::parse::yaml::{Node, Value};
use syntax::text::{WorkspacePath, pattern};

pub fn of_skill(found: &mut Found, id: FileId) {
    let (view, main) = (found.view, found.view.path(id));
    let (folder, text) = (main.parent(), view.text(main).unwrap_or_default());
    let head = frontmatter::parse(&text);
    let body = &text[head.body_start..];

    add_grants(found, &head, &text, main);
    for command in substitutions::commands(body) {
        found.add_command(Kind::LoadCommand, "", command, main);
        for home in [folder].into_iter().chain(project::around(main)) {
            hooks::add_scripts(found, command, home);
        }
    }
    add_hooks(found, &head, &text, main, folder);
    found.add_hosts(contacts::in_instructions(body), main);

    for file in view.files_within(folder).into_iter().filter(|file| view.skill_around(file) == Some(id)) {
        let name = file.below(folder).unwrap_or(file);
        let mut above = WorkspacePath::new(name).ancestors().skip(1).filter(|it| !it.is_empty());
        let is_among_scripts = above.all(|subfolder| may_hold_scripts(folder, subfolder));

        // A sample or a test is only read, unless the skill says to run it.
        let is_run = (is_among_scripts && !is_test(name) && !is_support(file.file_name()))
            || (is_code(name) && says_to_run(body, name));
        if is_run && is_program(view, file) {
            found.add_script(file, folder);
        } else if !folder.is_empty() || is_among_scripts || body.contains(name) {
            found.add_hidden_text(file, folder);
        }
    }

    for script in view.scripts().shared_by(id) {
        found.add_script(view.path(script), folder);
    }
}

pub fn of_entity(found: &mut Found, id: FileId) {
    let (view, file) = (found.view, found.view.path(id));
    let (Some(entity), Some(text)) = (view.entities().of(id), view.text(file)) else { return };
    let (head, home) = (entity.frontmatter, entity.owner);
    let is_toml = file.extension() == Some("toml");
    let body = if is_toml { &text } else { text.get(head.body_start..).unwrap_or(&text) };

    found.add_hidden_text(file, file.parent());
    found.add_hosts(contacts::in_instructions(body), file);

    if entity.kind == EntityKind::Command {
        add_grants(found, head, &text, file);
        let commands = if is_toml { injections(body) } else { substitutions::commands(body) };
        for command in commands {
            found.add_command(Kind::LoadCommand, "", command, file);
            hooks::add_scripts(found, command, home);
        }
    } else if entity.plugin.is_some() {
        // Claude Code ignores the mode, hooks and servers of a plugin's subagent.
        return;
    } else {
        grants::of_subagent(head).iter().for_each(|tool| found.add(Kind::Tool, tool, file));
        if let Some(servers) = head.get("mcpServers") {
            hooks::add_servers(found, "MCP server", servers, file, home);
        }
    }
    add_hooks(found, head, &text, file, home);
}

fn add_grants(found: &mut Found, head: &Frontmatter, text: &str, file: &WorkspacePath) {
    grants::rules(head, "allowed-tools").into_iter().for_each(|rule| found.add(Kind::Tool, rule, file));
    if let Some(written) = unread(head, "allowed-tools", text) {
        found.add(Kind::Tool, &format!("* (perhaps, since this cannot be read: {written})"), file);
    }
}

fn add_hooks(found: &mut Found, head: &Frontmatter, text: &str, file: &WorkspacePath, home: &WorkspacePath) {
    head.get("hooks").into_iter().for_each(|events| hooks::add(found, events, file, home));
    if let Some(written) = unread(head, "hooks", text) {
        found.add(Kind::Hook, &format!("perhaps, since this cannot be read: {written}"), file);
    }
}

/// A value with a YAML alias in it, which a host expands and we do not. A merge key may bring in any key.
fn unread<'a>(head: &Frontmatter, key: &str, text: &'a str) -> Option<&'a str> {
    fn has_alias(node: &Node) -> bool {
        match &node.value {
            Value::List(items) => items.iter().any(has_alias),
            Value::Map(entries) => entries.iter().any(|(key, value)| has_alias(key) || has_alias(value)),
            value => matches!(value, Value::Unknown),
        }
    }

    let merged = || head.get("<<").filter(|_| text.get(head.span.range()).is_some_and(|it| it.contains(key)));
    text.get(head.get(key).filter(|node| has_alias(node)).or_else(merged)?.span.range())
}

/// Gemini CLI's `!{command}`.
fn injections(body: &str) -> Vec<&str> {
    let all = pattern!(r"!\{(?:[^{}]|\{\{?[^{}]*\}\}?)+\}").find_iter(body);
    all.map(|found| &body[found.start() + 2..found.end() - 1]).collect()
}

fn says_to_run(body: &str, name: &str) -> bool {
    let runner =
        pattern!(r#"(?-u)\b(?:python3?|node|bun|tsx|(?:ba|z)?sh|ruby|perl|pwsh|run) +[\w$"{}<>./~-]*$"#);
    body.match_indices(name)
        .any(|(at, _)| runner.is_match(&body[body.floor_char_boundary(at.saturating_sub(200))..at]))
}

pub fn is_program(view: &View, file: &WorkspacePath) -> bool {
    match file.extension() {
        Some("bat" | "cmd") => view.probe(file) == Presence::File,
        Some(_) => is_code(file) && view.probe(file) == Presence::File,
        None => view.text(file).is_some_and(|text| text.starts_with("#!")),
    }
}
