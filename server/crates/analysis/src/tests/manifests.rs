//! Manifests, marketplaces and hooks.

use crate::hosts::CLAUDE_CODE;
use crate::listing::{Machine, Stage};
use crate::routing::rank::Profiles;
use crate::testing::{Tree, check};
use crate::why::{self, Question, Subject};
use crate::workspace::Mode;

fn plugin(keys: &str) -> String {
    format!("-- skills/tides/ --\n-- .claude-plugin/plugin.json --\n{{\"name\": \"sea\"{keys}}}\n")
}

fn marketplace(entries: &str) -> String {
    let head = r#""name": "fleet", "owner": {"name": "Quay"}"#;
    format!("-- .claude-plugin/marketplace.json --\n{{{head}, \"plugins\": [{entries}]}}\n")
}

fn hook(file: &str, event: &str, command: &str) -> String {
    let hook = serde_json::json!({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}});
    format!("{}-- {file} --\n{hook}\n", plugin(""))
}

#[test]
fn values_with_one_cause_are_one_finding() {
    let files = plugin(r#", "skills": ["skills/tides", "skills"]"#);
    check(&files, &[r#"warning invalid-manifest .claude-plugin/plugin.json: "skills/tides""#]);
    check(&plugin(r#", "skills": ["./"], "version": "banana", "colour": 3"#), &[]);
}

#[test]
fn paths_that_ship_nothing() {
    check(&plugin(r#", "commands": "./gone/""#), &["error dead-route .claude-plugin/plugin.json: ./gone/"]);
    check(
        &plugin(r#", "skills": "./skills/tides/SKILL.md""#),
        &["error dead-route .claude-plugin/plugin.json: ./skills/tides/SKILL.md"],
    );
    check(
        &marketplace(r#"{"name": "galley", "source": "./galley", "skills": ["./stew"]}"#),
        &["error dead-route .claude-plugin/marketplace.json: ./galley"],
    );
}

#[test]
fn a_hooks_script_is_looked_for_where_it_will_run() {
    let (own, settings) = ("hooks/hooks.json", ".claude/settings.json");
    check(
        &hook(own, "Stop", r#"bash "${CLAUDE_PLUGIN_ROOT}/bell.sh""#),
        &["warning missing-file hooks/hooks.json: bell.sh"],
    );
    check(
        &hook(settings, "Stop", r#""$CLAUDE_PROJECT_DIR"/hooks/bell.sh"#),
        &["warning missing-file .claude/settings.json: hooks/bell.sh"],
    );

    for command in
        ["./hooks/bell.sh", "${CLAUDE_PLUGIN_ROOT}/bell.sh || true", "date > ${CLAUDE_PLUGIN_ROOT}/log"]
    {
        check(&hook(own, "Stop", command), &[]);
    }
}

#[test]
fn a_hooks_command_is_read_as_a_shell_reads_it() {
    let settings = |command| hook(".claude/settings.json", "Stop", command);

    for command in [
        "echo 'Done; docs/notes.md is old'",
        "vendor/bin/pint",
        "$CLAUDE_PROJECT_DIR/target/release/guard",
        "cd web && sh hooks/bell.sh",
        "uv run --directory web/app bell",
    ] {
        check(&settings(command), &[]);
    }
    for command in [
        "python3 -u hooks/bell",
        "uv run --script hooks/bell",
        "npx tsx hooks/bell",
        "/bin/bash 'hooks/bell'",
        "bash -c 'date; hooks/bell'",
        r#"cd "$CLAUDE_PROJECT_DIR" && hooks/bell"#,
    ] {
        check(&settings(command), &["warning missing-file .claude/settings.json: hooks/bell"]);
    }
}

#[test]
fn why_checks_the_plugin_of_a_subagent_that_is_named_without_it() {
    let tree = Tree::new(&(plugin("") + "-- agents/pilot.md --\n---\ndescription: Steers.\n---\n"));
    let workspace = tree.open(Mode::Once);
    let machine =
        Machine { trial: why::shipped(&workspace, CLAUDE_CODE).into_iter().next(), ..tree.machine() };
    let question = Question { skill: Subject::Named("pilot"), request: None, host: Some(CLAUDE_CODE) };

    let steps = why::explain(&workspace, &machine, &Profiles::default(), &question).steps;
    assert!(steps.iter().any(|step| step.stage == Stage::Manifest));
}

#[test]
fn another_hosts_events_are_no_fault() {
    let files = hook("hooks/hooks.json", "AfterTool", "date");
    check(&files, &["warning invalid-manifest hooks/hooks.json: AfterTool"]);
    check(&(files + "-- gemini-extension.json --\n{\"name\": \"sea\", \"version\": \"1\"}"), &[]);
}

#[test]
fn why_stops_where_the_plugin_is_refused() {
    let broken = |files: &str| {
        let tree = Tree::new(files);
        let workspace = tree.open(Mode::Once);
        let machine =
            Machine { trial: why::shipped(&workspace, CLAUDE_CODE).into_iter().next(), ..tree.machine() };
        let question = Question { skill: Subject::Named("tides"), request: None, host: Some(CLAUDE_CODE) };
        why::explain(&workspace, &machine, &Profiles::default(), &question).broken().map(|step| step.stage)
    };
    let offered = |entries: &str| broken(&(plugin("") + &marketplace(entries)));

    assert_eq!(broken(&plugin(r#", "author": "Quay""#)), Some(Stage::Manifest));
    assert_eq!(offered(r#"{"name": "sea", "source": "./"}, {"name": "galley"}"#), None);
    assert_eq!(offered(r#"{"name": "sea", "source": "./", "tags": 3}"#), Some(Stage::Marketplace));
    assert_eq!(offered(r#"{"name": "sea", "source": "./gone"}"#), Some(Stage::Marketplace));
}
