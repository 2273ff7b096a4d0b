//! `skillsight rename`.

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
