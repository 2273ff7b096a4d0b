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
