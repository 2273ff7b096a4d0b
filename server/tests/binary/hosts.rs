//! `list`, `why` and `--personal`, with a home folder that has skills of its own.

use std::fs;

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::support::client::{Client, uri};

const NOTES: &str = ".claude/skills/release-notes/SKILL.md";

/// The tree of `docs/guides/why.md`.
fn shadowed() -> Scratch {
    let scratch = Scratch::empty();
    let skill =
        |name: &str, description: &str| format!("---\nname: {name}\ndescription: {description}\n---\n");

    scratch.write(NOTES, &skill("release-notes", "Writes release notes from the merged changes."));
    scratch.write(
        ".claude/skills/announce/SKILL.md",
        &skill("announce", "Posts news to the #releases channel."),
    );

    let personal = scratch.home.path().join(NOTES);
    fs::create_dir_all(personal.parent().unwrap()).unwrap();
    fs::write(
        personal,
        skill("release-notes", "Keeps my own notes on each release.") + "Read [this](references/gone.md).\n",
    )
    .unwrap();
    scratch
}

#[test]
fn the_guide_shows_what_list_and_why_print() {
    let scratch = shadowed();
    let guide = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/guides/why.md")).unwrap();
    let (list, why) = (scratch.succeeds(&["list"]), scratch.run(&["why", "release-notes"]));

    assert_eq!(why.code, 1);
    assert!(guide.contains(&why.stdout.replace('\\', "/")), "{}", why.stdout);
    assert!(guide.contains(&list.replace('\\', "/")), "{list}");
}

#[test]
fn check_reads_the_home_folder_only_when_asked() {
    let scratch = shadowed();
    let found = |more: &[&str]| -> Vec<String> {
        let report: Value =
            serde_json::from_str(&scratch.run(&[&["check", "--format", "json"], more].concat()).stdout)
                .unwrap();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {}", it["rule"], it["path"]).replace('"', ""))
            .collect()
    };
    let truncated = "truncated-value .claude/skills/announce/SKILL.md";

    assert_eq!(found(&[]), [truncated]);
    assert_eq!(
        found(&["--personal"]),
        [truncated, &format!("missing-file ~/{NOTES}"), &format!("host-compat {NOTES}")]
    );
    assert_eq!(scratch.run(&["check", "--personal", "--fix"]).code, 2);
}

#[test]
fn route_says_when_its_winner_would_not_be_loaded() {
    let scratch = shadowed();
    scratch
        .write(".claude/skills/sea/tides/SKILL.md", "---\nname: tides\ndescription: Looks up tides.\n---\n");

    assert!(scratch.succeeds(&["route", "tides"]).contains("warning: Claude Code would not load tides."));
    assert!(!scratch.succeeds(&["route", "release notes"]).contains("warning"));
    assert!(
        scratch.succeeds(&["route", "--personal", "release notes"]).contains("would not load release-notes.")
    );
}

#[test]
fn an_editor_gets_the_same_answers() {
    let scratch = shadowed();
    let mut client = Client::start(&scratch);

    let listings = client.request("skillsight/list", json!({}));
    let states: Vec<&Value> =
        listings[0]["skills"].as_array().unwrap().iter().take(3).map(|skill| &skill["state"]).collect();
    assert_eq!(states, ["listed", "listed", "shadowed"]);

    let answer = client.request("skillsight/why", json!({ "uri": uri(&scratch.root.join(NOTES)) }));
    assert_eq!(answer["steps"][2]["link"], "not-shadowed");
    assert_eq!(answer["steps"][2]["location"]["uri"], listings[0]["skills"][0]["location"]["uri"]);
    assert!(client.ask("skillsight/why", json!({}))["error"].is_object());
}

#[test]
fn each_of_several_namesakes_in_a_listing_gets_its_own_answer() {
    let scratch = shadowed();
    scratch.write(".claude/commands/release-notes.md", "Write the notes.\n");
    scratch.write(".claude/skills/init/SKILL.md", "---\ndescription: Starts a service.\n---\n");
    let mut client = Client::start(&scratch);

    let listing = client.request("skillsight/list", json!({}))[0].take();
    let entries = listing["skills"].as_array().unwrap().iter();
    let entries: Vec<_> =
        entries.filter(|it| it["name"] == "release-notes" || it["name"] == "init").collect();
    assert_eq!(entries.len(), 5);

    for entry in entries {
        let answer = client.request("skillsight/why", json!({ "uri": listing["uri"], "entry": entry }));
        let found = answer["steps"][0]["message"].as_str().unwrap();
        assert!(found.contains(entry["source"].as_str().unwrap()), "{entry} {answer}");
        assert_eq!(answer["fires"], entry["state"] == "listed", "{entry} {answer}");
    }
}

#[test]
fn new_says_what_would_hide_what() {
    let scratch = shadowed();
    fs::remove_dir_all(scratch.root.join(".claude/skills/release-notes")).unwrap();
    scratch.write(".claude/commands/ship.md", "Ship it.\n");
    scratch.write("skills/README.md", "");
    scratch.write("skillsight.toml", "");
    scratch.write("deck/.claude-plugin/plugin.json", r#"{"name": "deck"}"#);
    scratch.write("deck/commands/moor.md", "---\ndescription: Moors.\n---\n");
    scratch.write("deck/skills/README.md", "");

    let said = |name: &str, root: &str| {
        let run = scratch.run(&["new", name, "--description", "Bakes bread.", "--dry-run", "--root", root]);
        assert!(run.code == 0 && !run.stderr.contains("duplicate-name"), "{}", run.stderr);
        let lines = run.stderr.lines().filter_map(|line| line.split_once("same name: "));
        Vec::from_iter(lines.map(|(_, message)| message.replace('\\', "/"))).join("\n")
    };
    let personal = format!("the personal skill at `~/{NOTES}` would hide the new skill.");

    assert_eq!(said("release-notes", "."), format!("In Claude Code, {personal}"));
    assert_eq!(
        said("release-notes", "skills"),
        format!("Once installed in `.claude/skills` for Claude Code, {personal}")
    );
    assert_eq!(
        said("ship", "."),
        "In Claude Code, the new skill would hide the project command at `.claude/commands/ship.md`."
    );
    assert_eq!(said("init", "."), "In Claude Code, the new skill would hide the bundled skill `init`.");
    assert!(said("moor", "deck/skills").contains("the plugin command at `deck/commands/moor.md`"));
    assert_eq!([said("release-notes", "deck/skills"), said("bake", ".")], ["", ""]);

    scratch.write(".claude/skills/bake/SKILL.md", "---\nname: bake\ndescription: Bakes bread.\n---\n");
    let renamed = |name| scratch.run(&["rename", "bake", name, "--diff"]).stderr;
    assert!(renamed("release-notes").contains("would hide the renamed skill"));
    assert!(renamed("ship").contains("the renamed skill would hide the project command"));
    assert_eq!(renamed("knead"), "");
}

#[cfg(unix)]
#[test]
fn a_linked_worktree_shares_skills_and_local_settings_with_its_main_checkout() {
    let scratch = Scratch::empty();
    let main = scratch.home.path().join("main");
    let in_main =
        |arguments: &str| crate::support::git::git(&scratch, &format!("-C '{}' {arguments}", main.display()));
    let skill = "---\ndescription: Looks up tides.\n---\n";

    for name in ["on", "off"] {
        fs::create_dir_all(main.join(".claude/skills").join(name)).unwrap();
        fs::write(main.join(format!(".claude/skills/{name}/SKILL.md")), skill).unwrap();
    }
    fs::write(main.join(".claude/settings.local.json"), r#"{"skillOverrides": {"off": "off"}}"#).unwrap();

    in_main("init");
    in_main("commit --allow-empty -m start");
    in_main(&format!("worktree add --detach '{}'", scratch.root.display()));

    let statuses = || ["on", "off"].map(|name| scratch.run(&["why", name]).code);
    assert_eq!(statuses(), [0, 1]);

    scratch.write(".claude/skills/off/SKILL.md", skill);
    scratch.write(".claude/settings.local.json", r#"{"skillOverrides": {"off": "on"}}"#);
    assert_eq!(statuses(), [1, 1]);
}
