//! Hooks: the scripts that they run, and the entries that Claude Code ignores.

use super::Manifest;
use super::flaws::{Flaw, is_list, is_number, is_object, opening, string};
use crate::facts::references::{Form, Reference, References};
use syntax::parse::yaml::Node;
use syntax::text::spelling::near_miss;
use syntax::text::{excerpt, pattern};

#[rustfmt::skip]
const EVENTS: &[&str] = &[
    "ConfigChange", "CwdChanged", "DirectoryAdded", "Elicitation", "ElicitationResult", "FileChanged",
    "InstructionsLoaded", "MessageDisplay", "Notification", "PermissionDenied", "PermissionRequest", "PostCompact",
    "PostModelSwitch", "PostToolBatch", "PostToolUse", "PostToolUseFailure", "PreCompact", "PreModelSwitch",
    "PreToolUse", "SessionEnd", "SessionStart", "Setup", "Stop", "StopFailure", "SubagentStart", "SubagentStop",
    "TaskCompleted", "TaskCreated", "TeammateIdle", "UserPromptExpansion", "UserPromptSubmit", "WorktreeCreate",
    "WorktreeRemove",
];
/// Each type of hook, with the key that it cannot do without.
const TYPES: [(&str, &str); 5] = [
    ("command", "command"),
    ("prompt", "prompt"),
    ("agent", "prompt"),
    ("http", "url"),
    ("mcp_tool", "tool"),
];

/// Whose files a hook can be known to mean. A plugin's hook runs in a project that is not this tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    Plugin,
    Project,
}

/// Adds the scripts that the commands under `hooks` run.
pub fn find(holder: &Node, text: &str, home: Home, manifest: &mut Manifest, references: &mut References) {
    let events = holder.get("hooks").into_iter().flat_map(Node::items).flat_map(Node::entries);
    let groups = events.flat_map(|(_, groups)| groups.items());
    let hooks = groups.flat_map(|group| group.get("hooks").unwrap_or(group).items());

    for command in hooks.filter_map(|hook| hook.get("command")) {
        for (script, is_direct) in scripts(command.text().unwrap_or(""), home) {
            let span = command.locate(script, text);
            manifest.run_directly.extend(is_direct.then_some(span));

            // A path through a catalog has been found already.
            if !references.all.iter().any(|known| known.span.touches(span)) {
                references.all.push(Reference::at(span, script, Form::Hook));
            }
        }
    }
}

/// Each script that a command line runs, and whether it runs with no interpreter before it.
fn scripts(line: &str, home: Home) -> impl Iterator<Item = (&str, bool)> {
    let call = pattern!(
        r#"(?x-u) (?:^|&&|[;|]) \s* (?:\w+=[\w.-]*\s+)*
        (?<runner> (?:bash|sh|zsh|node|bun|deno|tsx|python3?|ruby|perl|php|pwsh|uv|source) (?:\s+run)? \s+ )?
        "? (?: \$\{? (?<variable>\w+) \}? "? / )? (?<path> [\w.-]+ (?:/[\w.-]+)* ) "? (?:\s|$)"#
    );
    // Such a line provides for the script's absence, or runs somewhere else.
    let is_guarded = pattern!(r"(?-u)\|\||\[ |\b(?:if|test|cd|chmod) ").is_match(line);

    call.captures_iter(line).filter(move |_| !is_guarded).filter_map(move |found| {
        let path = found.name("path")?.as_str();
        let meant = match found.name("variable").map(|variable| variable.as_str()) {
            Some("CLAUDE_PLUGIN_ROOT" | "CURSOR_PLUGIN_ROOT" | "PLUGIN_ROOT" | "extensionPath") => {
                Home::Plugin
            }
            Some("CLAUDE_PROJECT_DIR" | "GEMINI_PROJECT_DIR") => Home::Project,
            None if path.contains('/') => Home::Project,
            _ => return None,
        };
        (meant == home).then_some((path, found.name("runner").is_none()))
    })
}

pub fn check_file(text: &str, root: &Node, is_settings: bool) -> Vec<Flaw> {
    let (span, fault) = match root.get("hooks") {
        Some(events) if is_object(events) => return check_events(text, events),
        Some(other) => (opening(other), "`hooks` is not an object"),
        None if is_settings || root.get("modules").is_some() => return Vec::new(),
        None => (opening(root), "There is no `hooks` key"),
    };

    let advice = "Write `{\"hooks\": {\"EVENT\": […]}}`";
    vec![Flaw::ignored(
        span,
        "hooks",
        format!("{fault}, so Claude Code runs no hook of this file. {advice}."),
    )]
}

pub fn check_events(text: &str, events: &Node) -> Vec<Flaw> {
    let mut flaws = Vec::new();

    for (key, groups) in events.entries() {
        let event = key.text().unwrap_or("");
        if EVENTS.contains(&event) {
            flaws.extend(check_groups(text, event, groups));
        } else if !groups.items().is_empty() && groups.items().iter().all(is_object) {
            // Anything else under an unknown key is a comment, or holds nothing that could be lost.
            flaws.push(unknown_event(key, event));
        }
    }
    flaws
}

fn unknown_event(key: &Node, event: &str) -> Flaw {
    let meant = near_miss(event, EVENTS.iter().copied());
    let advice = match meant {
        Some(meant) => format!("Did you mean `{meant}`?"),
        None if event == "hooks" => "Move its events up one level.".into(),
        None => "Use an event such as `PostToolUse`, or remove it.".into(),
    };

    let message =
        format!("Claude Code has no event `{}`, so these hooks never run. {advice}", excerpt(event));
    let mut flaw = Flaw::ignored(key.inner(), event, message);
    flaw.mend_with(meant.map(String::from), false);
    flaw
}

fn check_groups(text: &str, event: &str, groups: &Node) -> Vec<Flaw> {
    let ignored = |node: &Node, fault: &str, advice: &str| {
        let span = if node.text().is_some() { node.span } else { opening(node) };
        Flaw::ignored(span, fault, format!("{fault}, so Claude Code ignores the hook. {advice}."))
    };
    if !is_list(groups) {
        return vec![ignored(groups, &format!("`{event}` is not a list"), "Write `[{\"hooks\": […]}]`")];
    }

    let check_hook = |hook: &Node| {
        let kind = hook.get("type").and_then(string);
        let Some((kind, key)) = TYPES.iter().find(|(known, _)| Some(*known) == kind) else {
            let advice = "Use `command`, `prompt`, `agent`, `http` or `mcp_tool`";
            return Some(ignored(hook.get("type").unwrap_or(hook), "This has no known `type`", advice));
        };
        if hook.get(key).and_then(string).is_none() {
            return Some(ignored(
                hook,
                &format!("This `{kind}` hook has no string under `{key}`"),
                "Add one",
            ));
        }

        let timeout = hook.get("timeout").filter(|timeout| !is_number(timeout))?;
        let mut flaw = ignored(timeout, "`timeout` is not a number", "Write the seconds without quotes");
        let seconds = timeout.inner().slice(text).parse::<u32>().ok();
        flaw.mend_with(seconds.map(|seconds| seconds.to_string()), false);
        Some(flaw)
    };

    let check_group = |group: &Node| match (group.get("hooks"), group.get("matcher")) {
        (_, Some(matcher)) if string(matcher).is_none() => {
            vec![ignored(matcher, "`matcher` is not a string", "Write a pattern such as `Edit|Write`")]
        }
        (Some(hooks), _) if is_list(hooks) => hooks.items().iter().filter_map(check_hook).collect(),
        _ => {
            vec![ignored(group, "This entry has no list of `hooks`", "Write `{\"hooks\": [{\"type\": …}]}`")]
        }
    };
    groups.items().iter().flat_map(check_group).collect()
}
