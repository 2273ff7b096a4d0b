//! Hooks: the scripts that they run, and the entries that Claude Code ignores.

use super::Manifest;
use super::commands::{self, Home, Script};
use super::flaws::{Flaw, is_list, is_number, is_object, opening, string};
use crate::facts::references::{Form, Reference, References};
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::yaml::Node;
use syntax::text::spelling::near_miss;
use syntax::text::{Span, excerpt};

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

/// Adds the scripts that the commands under `hooks` run.
pub fn find(holder: &Node, text: &str, home: Home, manifest: &mut Manifest, references: &mut References) {
    for (script, span) in scripts(holder.get("hooks"), text).filter(|(script, _)| script.home == home) {
        manifest.run_directly.extend(script.is_direct.then_some(span));

        // A path through a catalog has been found already.
        if !references.all.iter().any(|known| known.span.touches(span)) {
            references.all.push(Reference::at(span, script.path, Form::Hook));
        }
    }
}

/// For the hooks of a skill or a subagent. The qualifier `plugin` says that the path leads from a plugin's folder.
pub fn in_frontmatter(head: &Frontmatter, text: &str) -> Vec<Reference> {
    let reference = |(script, span): (Script, Span)| {
        Reference::at(span, script.path, Form::Hook)
            .qualified((script.home == Home::Plugin).then_some("plugin"))
    };
    scripts(head.get("hooks"), text).map(reference).collect()
}

fn scripts<'a>(hooks: Option<&'a Node>, text: &'a str) -> impl Iterator<Item = (Script<'a>, Span)> {
    let events = hooks.into_iter().flat_map(Node::items).flat_map(Node::entries);
    let groups = events.flat_map(|(_, groups)| groups.items());
    let hooks = groups.flat_map(|group| group.get("hooks").unwrap_or(group).items());

    hooks.filter_map(|hook| hook.get("command")).flat_map(move |command| {
        commands::scripts(command.text().unwrap_or("")).into_iter().map(move |script| {
            let span = command.locate(script.path, text);
            (script, span)
        })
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
