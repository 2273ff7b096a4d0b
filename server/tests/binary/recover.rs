//! What each way in does after a command was killed, with a journal of version 1.

use std::fs;
use std::os::unix::fs::MetadataExt;

use serde_json::json;

use crate::support::client::Client;
use crate::support::{Run, Scratch};

const SKILL: &str = "skills/tides/SKILL.md";
const JOURNAL: &str = ".skillsight-pending/journal.json";
const OLD: &str = "---\nname: tides\ndescription: Looks up tides.\n---\n";
const NEW: &str = "---\nname: ebb\ndescription: Looks up tides.\n---\n";

/// `rename tides ebb` has changed the name, and has yet to move the folder. A journal is tied to the disk that it
/// was written on, so it cannot be a fixture.
fn half_renamed() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(SKILL, NEW);
    scratch.write(".skillsight-pending/1.old", OLD);
    scratch.write(".skillsight-pending/.gitignore", "*\n");

    let mark = fs::metadata(scratch.root.join(".skillsight-pending/.gitignore")).unwrap();
    let birthmark = format!("{}{:09}-{}", mark.mtime(), mark.mtime_nsec(), mark.ino());
    let (before, after) = ("19c9f330b537cf309900d107f842fbc0", "ee2699209518e1b2e5d1135931c348de");
    let steps = json!([
        { "step": "replace", "path": SKILL, "draft": 1, "before": before, "after": after },
        { "step": "move", "path": "skills/tides", "to": "skills/ebb" },
    ]);
    scratch.write(JOURNAL, &json!({ "version": 1, "birthmark": birthmark, "steps": steps }).to_string());
    scratch
}

#[test]
fn commands_that_report_say_once_what_is_pending_and_change_nothing() {
    let scratch = half_renamed();
    let commands: [&[&str]; 9] = [
        &["check"],
        &["check", "--diff"],
        &["list"],
        &["why", "tides"],
        &["audit"],
        &["rivals"],
        &["route", "tides"],
        &["rename", "tides", "flood", "--diff"],
        &["new", "knots", "--description", "Ties knots.", "--dry-run"],
    ];

    for command in commands {
        let said = scratch.run(command).stderr;
        assert_eq!(said.matches("move skills/tides to skills/ebb").count(), 1, "{command:?}: {said}");
        assert!(said.contains("`skillsight recover --undo`"), "{said}");
        assert!(scratch.read(SKILL) == NEW && scratch.root.join(JOURNAL).exists(), "{command:?}");
    }
}

#[test]
fn the_hook_says_it_once_and_goes_on_checking() {
    let scratch = half_renamed();
    let told_of = |file: &str| {
        scratch.write(file, "No frontmatter.");
        let event = scratch.home.path().join("event.json");
        fs::write(&event, json!({ "session_id": "a", "tool_input": { "file_path": file } }).to_string())
            .unwrap();

        let mut hook = scratch.command(&["hook"]);
        Run::of(hook.env("TMPDIR", scratch.home.path()).stdin(fs::File::open(event).unwrap())).stdout
    };

    let [first, second] = ["skills/keel/SKILL.md", "skills/mast/SKILL.md"].map(told_of);
    assert!(first.contains("skillsight recover") && first.contains("skills/keel"), "{first}");
    assert!(!second.contains("skillsight recover") && second.contains("skills/mast"), "{second}");
    assert_eq!(scratch.read(SKILL), NEW);
}

#[test]
fn the_editor_says_it_once_and_goes_on_checking() {
    let scratch = half_renamed();
    let mut client = Client::start(&scratch);
    client.shows(SKILL, "name-mismatch");
    client.open(SKILL, OLD);
    client.clears(SKILL, "name-mismatch");

    assert_eq!(client.seen.iter().filter(|it| it.to_string().contains("skillsight recover")).count(), 1);
    assert_eq!(scratch.read(SKILL), NEW);
}

#[test]
fn it_is_finished_or_undone_on_request_and_finished_by_the_next_writer() {
    let cases: [(&[&str], &str, &str); 3] = [
        (&["recover"], "skills/ebb/SKILL.md", NEW),
        (&["check", "--fix"], "skills/ebb/SKILL.md", NEW),
        (&["recover", "--undo"], SKILL, OLD),
    ];

    for (command, file, text) in cases {
        let scratch = half_renamed();
        scratch.succeeds(command);

        assert_eq!(scratch.read(file), text);
        assert!(!scratch.root.join(".skillsight-pending").exists());
        assert_eq!(scratch.succeeds(&["recover"]), "Nothing is pending.\n");
    }
}
