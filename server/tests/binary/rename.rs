//! `skillsight rename`.

use serde_json::json;

use crate::support::client::{Client, uri};
use crate::support::{Scratch, tree};

fn office() -> Scratch {
    let scratch = tree::one("references");
    scratch.succeeds(&["check", "--strict"]);
    scratch
}

#[test]
fn nothing_is_left_behind() {
    let scratch = office();
    scratch.succeeds(&["rename", "book-room", "reserve"]);
    scratch.succeeds(&["check", "--strict"]);

    assert!(!scratch.root.join("skills/book-room").exists());
    let files = [
        ".claude-plugin/marketplace.json",
        "agents/scribe.md",
        "HEARTBEAT.md",
        "skills/agenda/SKILL.md",
        "skills/reserve/SKILL.md",
    ];
    for file in files {
        let text = scratch.read(file);
        assert!(text.contains("reserve") && !text.contains("book-room"), "{file}: {text}");
    }

    assert_eq!(scratch.read("site/resume.json"), "{\"skills\": [\"book-room\"]}\n");
}

#[test]
fn a_diff_writes_nothing() {
    let scratch = office();
    let run = scratch.run(&["rename", "book-room", "reserve", "--diff"]);

    assert_eq!(run.code, 1);
    assert!(run.stdout.contains("+name: reserve"), "{}", run.stdout);
    assert!(scratch.read("skills/book-room/SKILL.md").contains("name: book-room"));
}

#[test]
fn a_taken_or_unknown_name_is_refused() {
    let scratch = office();
    for (old, new, cause) in [("book-room", "agenda", "`agenda`"), ("book-rom", "reserve", "`book-room`")] {
        let run = scratch.run(&["rename", old, new]);
        assert_eq!(run.code, 2);
        assert!(run.stderr.contains(cause), "{}", run.stderr);
    }
}

#[cfg(unix)]
#[test]
fn links_follow_a_rename_in_an_editor_and_its_undoing() {
    use crate::support::client::Client;
    use std::fs;

    let scratch = Scratch::empty();
    scratch.write("skills/tides/SKILL.md", "---\nname: tides\ndescription: Looks up tides.\n---\n");
    scratch.write(".claude/skills/.keep", "");
    std::os::unix::fs::symlink("../../skills/tides", scratch.root.join(".claude/skills/tides")).unwrap();

    let mut client = Client::start(&scratch);
    let mut params = client.position("skills/tides/SKILL.md", [1, 8]);
    params["newName"] = "almanac".into();
    client.request("textDocument/rename", params);

    for (from, to) in [("tides", "almanac"), ("almanac", "tides")] {
        let [old, new] = [from, to].map(|name| scratch.root.join("skills").join(name));
        fs::rename(&old, &new).unwrap();

        let changes = [(&old, 3), (&new, 1)].map(
            |(path, kind)| serde_json::json!({ "uri": crate::support::client::uri(path), "type": kind }),
        );
        client.notify("workspace/didChangeWatchedFiles", serde_json::json!({ "changes": changes }));
        client.request("skillsight/overview", serde_json::json!({}));

        assert!(scratch.read(&format!(".claude/skills/{to}/SKILL.md")).contains("Looks up tides."));
        assert!(!scratch.root.join(".claude/skills").join(from).is_symlink());
    }
}

fn with_an_endpoint() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write(
        "skills/health/SKILL.md",
        "---\nname: health\ndescription: Scores.\n---\nThe `health` skill.\n",
    );
    scratch.write(
        "skills/radio/SKILL.md",
        "---\nname: radio\ndescription: Tests.\n---\nRun `/health`.\nIs `/health` up?\n",
    );
    scratch
}

#[test]
fn loose_mentions_are_listed_and_rewritten_only_on_request() {
    let scratch = with_an_endpoint();
    let printed = scratch.run(&["rename", "health", "hull"]).stdout;

    assert!(scratch.read("skills/radio/SKILL.md").ends_with("Run `/hull`.\nIs `/health` up?\n"));
    assert!(printed.contains("skills/radio/SKILL.md:6: Is `/health` up?"), "{printed}");
    assert!(printed.contains("skills/hull/SKILL.md:5: The `health` skill."), "{printed}");

    let scratch = with_an_endpoint();
    scratch.succeeds(&["rename", "health", "hull", "--loose"]);
    assert!(scratch.read("skills/hull/SKILL.md").ends_with("The `hull` skill.\n"));
}

#[test]
fn an_editor_is_asked_to_confirm_the_loose_mentions() {
    let scratch = with_an_endpoint();
    let edit =
        json!({ "documentChanges": true, "resourceOperations": ["rename"], "changeAnnotationSupport": {} });
    let mut client = Client::with(
        &scratch,
        json!({ "rootUri": uri(&scratch.root), "capabilities": { "workspace": { "workspaceEdit": edit } } }),
    );

    let mut params = client.position("skills/health/SKILL.md", [1, 8]);
    params["newName"] = json!("hull");
    let answer = client.request("textDocument/rename", params);

    let steps = answer["documentChanges"].as_array().unwrap();
    let radio = steps.iter().find(|step| step["textDocument"].to_string().contains("radio")).unwrap();
    assert_eq!([0, 1].map(|at| radio["edits"][at]["annotationId"].as_str()), [None, Some("loose")]);
    assert_eq!(answer["changeAnnotations"]["loose"]["needsConfirmation"], true);
}
