//! What is said about hosts with no settings.

use crate::testing::check;

const DEEP: &str = "warning host-compat .claude/skills/sea/a/SKILL.md: a";

#[test]
fn a_root_or_a_plugin_says_which_host_is_meant() {
    check("-- .claude/skills/sea/a/ --\n-- .agents/skills/sea/b/ --\n-- skills/sea/c/ --", &[DEEP]);

    let plugin = "-- .claude-plugin/plugin.json --\n{\"name\": \"deck\"}\n-- skills/sea/a/ --";
    check(plugin, &["warning host-compat skills/sea/a/SKILL.md: a"]);
    check(&plugin.replace("\"}", "\", \"skills\": [\"./skills/sea\"]}"), &[]);
}

#[test]
fn nothing_is_said_of_other_hosts_or_of_keys_that_leave_loading_alone() {
    check("-- .claude/skills/a/ --\n-- .agents/skills/b/ --\ncontext: fork\ntriggers: [lunch menu]", &[]);
}

#[test]
fn many_skills_in_groups_are_one_finding_and_a_routed_one_is_none() {
    check(
        &["a", "b", "c", "d", "e"].map(|name| format!("-- .claude/skills/sea/{name}/ --\n")).concat(),
        &[DEEP],
    );
    check(
        "-- .claude/skills/sea/a/ --\n-- CLAUDE.md --\n| When | Skill |\n|-|-|\n| tides | `.claude/skills/sea/a/SKILL.md` |",
        &[],
    );
}

#[test]
fn amounts_and_shell_parameters_but_not_arguments_that_are_meant() {
    let skill = |keys: &str, body: &str| format!("-- .claude/skills/a/ --\n{keys}---\n{body}\n");
    let hint = "argument-hint: port\n";

    check(&skill(hint, "A shower costs $2."), &["warning host-compat .claude/skills/a/SKILL.md: $2"]);
    check(&skill("", "A shower costs $2."), &["info host-compat .claude/skills/a/SKILL.md: $2"]);
    check(
        &skill(hint, "```sh\nmoor() {\n  echo \"$1\"\n}\n```"),
        &["warning host-compat .claude/skills/a/SKILL.md: $1"],
    );

    check(
        &skill(
            hint,
            "It costs \\$2, $2.50, $20 or US$2.\n\nLook up the price of $0 on $1.\n\n```sh\ntide \"$1\"\n```",
        ),
        &[],
    );
}

#[test]
fn only_a_dollar_that_the_shell_expands_is_a_parameter() {
    let skill = |code: &str| {
        format!("-- .claude/skills/a/ --\nargument-hint: port\n---\n```sh\nmoor() {{\n{code}\n}}\n```\n")
    };

    for code in [
        "awk '\n  /^port / { name = substr($0, 6) }'",
        "perl -pe 's/(a)/$1/'",
        "awk -f - <<'END'\n{ print $2 }\nEND",
        "cat >x <<'END'\n#!/usr/bin/perl\nprint $1;\nEND",
    ] {
        check(&skill(code), &[]);
    }

    for code in [
        "awk -v code=\"$3\" '\n  { print $0 }'",
        "echo \"it's $3\"",
        "cat <<END\nit's $3\nEND",
        "cat >x <<'END'\n#!/bin/sh\necho $3\nEND",
    ] {
        check(&skill(code), &["warning host-compat .claude/skills/a/SKILL.md: $3"]);
    }
}

#[test]
fn examples_of_commands_but_not_commands_that_are_meant() {
    let skill = |body: &str| format!("-- .claude/skills/a/ --\n---\n{body}\n");
    let found = ["warning host-compat .claude/skills/a/SKILL.md: !`rm log`"];

    check(&skill("```md\nClear it: !`rm log`\n```"), &found);
    check(&skill("Write `` !`rm log` `` there."), &found);
    check(&skill("Today is !`date`.\n\n```\n!`git status`\n```\n\n```md\n\\!`rm log`\n```"), &[]);
}

#[test]
fn names_that_claude_code_has_taken_or_does_not_know() {
    check("-- .claude/skills/clear/ --", &["warning host-compat .claude/skills/clear/SKILL.md: clear"]);
    check("-- .claude-plugin/plugin.json --\n{\"name\": \"deck\"}\n-- skills/clear/ --", &[]);
    check(
        "-- .claude/skills/a/ --\nallowed-tools: Read, WebFecth, Bash(git reed *), mcp__sea__read, MultiEdit",
        &["warning host-compat .claude/skills/a/SKILL.md: WebFecth"],
    );
}

#[test]
fn a_policy_that_only_one_of_two_hosts_obeys() {
    let files = "-- .agents/skills/a/ --\n-- .agents/skills/a/agents/openai.yaml --\npolicy:\n  allow_implicit_invocation: false\n";

    check(files, &[]);
    let shared =
        crate::testing::Tree::new(&format!("{files}-- .claude/skills/a -> ../../.agents/skills/a --"));
    assert_eq!(shared.findings(), ["warning host-compat .agents/skills/a/SKILL.md: a"]);
}

#[test]
fn platforms_that_hermes_does_not_know() {
    let with =
        |platforms| format!("-- skills/a/ --\nplatforms: {platforms}\nmetadata:\n  hermes:\n    tags: [sea]");

    check(&with("[all]"), &["warning host-compat skills/a/SKILL.md: all"]);
    check(&with("[osx, linux]"), &["warning host-compat skills/a/SKILL.md: osx"]);
    check(&with("[macOS, Linux, wsl]"), &[]);
    check("-- skills/a/ --\nplatforms: [all]", &[]);
}

#[test]
fn an_emptied_manifest_is_no_fault() {
    check("-- .claude-plugin/plugin.json --\n\n-- skills/a/ --", &[]);
}
