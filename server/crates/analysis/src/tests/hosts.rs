//! What each host skips, cuts or ignores.

use crate::facts::fields::KEYS;
use crate::hosts::readers_of;
use crate::rules::RuleId;
use crate::testing::Tree;
use crate::workspace::Mode;

fn tree(hosts: &str, files: &str) -> Tree {
    let hosts: Vec<&str> = hosts.split_whitespace().collect();
    Tree::new(&format!("-- skillsight.toml --\nhosts = {hosts:?}\n{files}"))
}

fn messages(tree: &Tree) -> Vec<String> {
    let workspace = tree.open(Mode::Once);
    let ours = workspace.findings().into_iter();
    let ours = ours.filter(|finding| [RuleId::HostCompat, RuleId::ListingBudget].contains(&finding.rule.id));
    ours.map(|finding| finding.message.clone()).collect()
}

/// One finding for each of `expected`, whose message holds it.
#[track_caller]
fn says(hosts: &str, files: &str, expected: &[&str]) {
    let found = messages(&tree(hosts, files));
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    assert!(found.iter().zip(expected).all(|(message, part)| message.contains(part)), "{found:#?}");
}

#[test]
fn depth_counts_only_in_a_root_and_not_when_hosts_are_off() {
    let deep = "-- .claude/skills/sea/tides/ --\n-- skills/sea/knots/ --";
    says("", deep, &[]);
    says("claude-code", deep, &["Claude Code will skip this file because it is more than one folder below"]);
    says("codex gemini", "-- .agents/skills/sea/tides/ --", &["Gemini CLI will skip"]);
}

#[test]
fn another_hosts_root_is_one_finding_until_the_host_has_its_own() {
    let files = "-- .claude/skills/a/ --\n-- .claude/skills/b/ --\ncontext: fork\n";
    says("codex gemini", files, &["Codex and Gemini CLI will not find the skills in `.claude/skills`"]);
    says("codex", &format!("{files}-- .agents/skills/b/ --"), &["into `.agents/skills`"]);
}

#[test]
fn hermes_does_not_look_in_another_hosts_root() {
    says(
        "hermes",
        "-- .claude/skills/a/ --\n-- .agents/skills/b/ --\n-- skills/c/ --",
        &["Hermes will not find"],
    );
}

#[test]
fn what_an_upload_to_claude_ai_refuses() {
    let files = "-- skills/claude-tips/ --\ndescription: Tides for <port>.\nmodel: opus\nmetadata: {a: b}";
    says("claude-ai", files, &["a name may not hold", "no `<` or `>`", "`model` is not a standard key"]);
}

#[test]
fn systems_that_openclaw_does_not_know() {
    let with = |systems| format!("-- skills/a/ --\nmetadata:\n  openclaw:\n    os: {systems}");

    says("openclaw", &with("[macos, linux]"), &["Write `darwin`"]);
    says("openclaw", &with("[darwin, macos]"), &[]);
}

#[test]
fn hidden_reserved_and_nested_folders() {
    says("codex", "-- .agents/skills/.mine/a/ --\n-- skills/.curated/b/ --", &["hidden folder"]);
    says("claude-code", "-- .claude/skills/synced/ --", &["reserved"]);
    says("openclaw hermes", "-- skills/a/ --\n-- skills/a/b/ --", &["OpenClaw will skip"]);
    says("openclaw hermes", "-- skills/a/ --\n-- skills/a/scripts/b/ --", &["OpenClaw and Hermes will skip"]);
    says("openclaw", "-- skills/a/ --\n---\nRead [b](b/SKILL.md).\n-- skills/a/b/ --", &[]);
}

#[test]
fn links() {
    says("claude-code", "-- .claude/skills/sea/a/ --\n-- .claude/skills/a -> sea/a --", &[]);
    let file = "-- skills/a/ --\n-- .agents/skills/a/SKILL.md -> ../../../skills/a/SKILL.md --";
    says(
        "codex openclaw",
        file,
        &["Codex will skip `.agents/skills/a/SKILL.md` because it is a symbolic link"],
    );

    says("codex openclaw", "-- skills/a/ --\n-- .agents/skills/a -> ../../skills/a --", &[]);
    says("openclaw", "-- lib/a/ --\n-- skills/a -> ../lib/a --", &["leads out of"]);
    says("codex openclaw", "-- .claude/skills/a/ --\n-- .agents/skills -> ../.claude/skills --", &[]);
}

#[test]
fn size_and_byte_order_mark() {
    says("openclaw codex", &format!("-- skills/a/ --\n---\n{}", "word\n".repeat(52_000)), &["256000 bytes"]);
    let marked = "-- skills/a/SKILL.md --\n\u{feff}---\nname: a\ndescription: A.\n---";
    says("claude-code codex gemini", marked, &["Codex will skip this file because it starts"]);
}

#[test]
fn ignored_keys() {
    let files = "-- skills/a/ --\ndisable-model-invocation: true\nmodel: inherit\n";
    says("claude-code codex", files, &["Codex will ignore `disable-model-invocation`"]);
    says("codex", &format!("{files}-- skills/a/agents/openai.yaml --"), &["Codex will ignore"]);
    says(
        "codex",
        &format!("{files}-- skills/a/agents/openai.yaml --\npolicy:\n  allow_implicit_invocation: false"),
        &[],
    );
    says("codex", &files.replace("true", "false"), &[]);
}

#[test]
fn the_specification_leaves_other_rules_their_findings() {
    let files = "-- skills/a/ --\nberth: 4\nallowed_tools: Read\nmetadata:\n  tags: [x]\ncompatibility: [y]";
    assert_eq!(
        tree("spec", files).findings(),
        [
            "warning host-compat skills/a/SKILL.md: berth",
            "warning misspelled-field skills/a/SKILL.md: allowed_tools",
            "warning host-compat skills/a/SKILL.md: [x]",
            "warning invalid-field skills/a/SKILL.md: compatibility",
        ]
    );
}

#[test]
fn folder_variables() {
    let files = "-- skills/a/ --\n---\nRun ${CLAUDE_SKILL_DIR}/x, ${CLAUDE_SKILL_DIR}/y and ${baseDir}/z.\n";
    says("claude-code codex openclaw", files, &["Codex and OpenClaw will leave `${CLAUDE_SKILL_DIR}`"]);
    says("claude-code openclaw", &format!("{files}Or {{baseDir}}/x."), &[]);
}

#[test]
fn triggers_that_nothing_shows_to_the_model() {
    let files = "-- skills/a/ --\ndescription: Books rooms.\ntriggers: [book a desk, lunch, the menu]\n";
    says("codex cursor", files, &["never see `lunch` and 1 other trigger."]);
    says("claude-code codex", &format!("{files}when_to_use: For lunch menus."), &["Codex will pick"]);
    says("codex", &format!("{files}-- AGENTS.md --\n| Trigger | Skill |\n|-|-|\n| lunch | `a` |"), &[]);
}

#[test]
fn hermes_shows_sixty_characters() {
    let files = |length| format!("-- skills/a/ --\ndescription: {}", "é".repeat(length));
    says("hermes", &files(60), &[]);
    assert_eq!(tree("hermes", &files(61)).findings(), ["warning host-compat skills/a/SKILL.md: éééé"]);
    assert_eq!(tree("hermes codex", &files(61)).findings(), ["info host-compat skills/a/SKILL.md: éééé"]);
}

#[test]
fn the_listing_is_one_finding_that_follows_any_description() {
    let skill = |folder: &str, n| format!("-- {folder}/s{n}/ --\ndescription: {}\n", "x".repeat(900));
    let nine = |folder| (0..9).map(|n| skill(folder, n)).collect::<String>();
    let mirrored = nine(".claude/skills") + &nine(".agents/skills") + &nine("skills");
    let found = messages(&tree("claude-code codex vscode", &mirrored));
    assert!(matches!(&found[..], [one] if one.contains("Codex") && !one.contains("VS Code")), "{found:?}");

    let tree = tree("claude-code", &nine("skills"));
    assert!(messages(&tree)[0].starts_with("Claude Code needs about 8118 characters to list the 9 skills"));
    let mut workspace = tree.open(Mode::Live);
    let shorter = "---\nname: s8\ndescription: Short.\n---\n";
    workspace.set_buffer(&tree.root.join("skills/s8/SKILL.md"), Some(shorter.into()));
    workspace.update();
    assert!(workspace.findings().is_empty());
}

#[test]
fn every_key_is_explained_and_has_a_reader() {
    assert_eq!(readers_of("context"), ["Claude Code", "VS Code"]);
    assert_eq!(readers_of("triggers"), ["gbrain", "skillsight"]);
    for key in KEYS {
        assert!(key.meaning.ends_with('.') && !readers_of(key.name).is_empty(), "{}", key.name);
        assert!(key.values.iter().all(|value| !value.contains(' ')), "{}", key.name);
    }
}
