//! What `add` shows and asks, what it records, and `add --update`.

use std::fs;

use serde_json::{Value, json};

use crate::bundle::{expect, receiver, sender, skill};
use crate::support::client::Client;
use crate::support::{Run, Scratch};

const MAIN: &str = "skills/tides/SKILL.md";
const SCRIPT: &str = "skills/tides/scripts/tides.py";
const LOCK: &str = "skills-lock.json";

fn add(to: &Scratch, from: &Scratch, flags: &[&str]) -> Run {
    Run::of(to.command(&["add"]).arg(&from.root).args(flags))
}

fn installed() -> (Scratch, Scratch) {
    let (from, to) = (sender(), receiver());
    expect(add(&to, &from, &["-v"]), 0, "Scripts           scripts/tides.py");
    (from, to)
}

fn append(tree: &Scratch, file: &str, text: &str) {
    tree.write(file, &(tree.read(file) + text));
}

fn lock(tree: &Scratch) -> Value {
    serde_json::from_str(syntax::text::without_bom(&tree.read(LOCK))).unwrap()
}

#[test]
fn a_skill_that_acts_unasked_needs_approval() {
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sync"}]}]}}"#;
    let plugin = [(".claude-plugin/plugin.json", r#"{"name": "horn"}"#), ("hooks/hooks.json", hooks)];

    for (rest, files, shown) in [
        ("---\nToday is !`date`.", &[][..], "Runs as it loads  date"),
        ("allowed-tools: Read Bash(git *)\n---", &[], "Granted unasked   Bash(git *), Read"),
        ("hooks: {Stop: [{hooks: [{type: command, command: sync}]}]}\n---", &[], "Stop: sync"),
        ("---", &plugin, "Stop: sync"),
        ("---", &[(".notes/a.md", "Hi\u{e0041}")], "1 character in .notes/a.md"),
    ] {
        let (from, to) = (Scratch::empty(), receiver());
        from.write("skills/horn/SKILL.md", &skill("horn", rest));
        files.iter().for_each(|(file, text)| from.write(&format!("skills/horn/{file}"), text));

        expect(add(&to, &from, &["--dry-run"]), 0, shown);
        expect(add(&to, &from, &[]), 1, "pass --approve");
        assert!(!to.root.join("skills/horn").exists() && !to.root.join(LOCK).exists());
        expect(add(&to, &from, &["--approve"]), 0, "Added 1 skill");
    }
}

#[test]
fn an_update_shows_the_difference_and_keeps_edits() {
    let (from, to) = (sender(), receiver());
    from.write("skills/tides/old/chart.md", "Chart\n");
    expect(add(&to, &from, &[]), 0, "create skills-lock.json");
    expect(add(&to, &from, &["--update"]), 0, "1 skill is up to date");

    append(&from, MAIN, "Mind the bar.\n");
    append(&from, "skills/conventions/time.md", "Or UTC.\n");
    from.write("skills/tides/chart.bin", "\0\u{1}");
    from.write("skills/knots/SKILL.md", &skill("knots", "---"));
    fs::remove_dir_all(from.root.join("skills/tides/old")).unwrap();

    append(&to, SCRIPT, "# Mine\n");
    to.write("skills/tides/notes.md", "Mine\n");
    to.write(MAIN, &to.read(MAIN).replace('\n', "\r\n"));
    let routes = to.read("skills/resolver.yaml");

    expect(add(&to, &from, &["--update", "--dry-run"]), 0, "     +Mind the bar.\n");
    assert!(!to.read(MAIN).contains("Mind"));
    expect(add(&to, &from, &["--update"]), 0, "keep   skills/tides/scripts/tides.py");

    for file in [MAIN, "skills/conventions/time.md", "skills/tides/chart.bin"] {
        assert_eq!(to.read(file), from.read(file));
    }
    assert!(to.read(SCRIPT).ends_with("# Mine\n") && to.read("skills/tides/notes.md") == "Mine\n");
    assert!(!to.root.join("skills/tides/old").exists() && !to.root.join("skills/knots").exists());
    assert_eq!(to.read("skills/resolver.yaml"), routes);

    // The edit is still known for one, and now both sides have changed the file.
    append(&from, SCRIPT, "# Theirs\n");
    append(&from, MAIN, "Later.\n");
    expect(
        add(&to, &from, &["--update", "--approve"]),
        1,
        "tides.py was changed both here and in the source",
    );
    assert!(to.read(SCRIPT).ends_with("# Mine\n") && !to.read(MAIN).contains("Later"));
}

#[test]
fn an_update_asks_only_about_what_is_new() {
    let (from, to) = installed();
    append(&from, MAIN, "Now: !`python3 scripts/tides.py`\n");
    expect(to.run(&["add", "--update"]), 1, "New capabilities of tides:\n  Runs as it loads  python3");
    expect(to.run(&["add", "--update", "--approve"]), 0, "Updated 1 skill");

    append(&from, MAIN, "Mind the bar.\n");
    expect(to.run(&["add", "--update", "--skill", "tides"]), 0, "Updated 1 skill");

    append(&from, SCRIPT, "print(7)\n");
    expect(to.run(&["add", "--update"]), 1, "tides needs approval");
}

#[test]
fn an_update_that_breaks_a_link_is_refused_in_a_hosts_folder_too() {
    let (from, to) = (sender(), Scratch::empty());
    to.write(".claude/skills/lunch/SKILL.md", &skill("lunch", "---"));
    append(&from, MAIN, "See [the chart](chart.md).\n");
    from.write("skills/tides/chart.md", "Chart\n");
    expect(add(&to, &from, &[]), 0, "Added 1 skill");

    fs::remove_file(from.root.join("skills/tides/chart.md")).unwrap();
    expect(add(&to, &from, &["--update"]), 1, "1 new error");
    assert!(to.root.join(".claude/skills/tides/chart.md").exists());
}

#[test]
fn what_other_installers_recorded_stays() {
    let (from, to) = (sender(), receiver());
    let theirs = json!({"source": "o/r", "sourceType": "github", "computedHash": "0", "more": [1]});
    let saved = json!({"version": 1, "skills": {"lunch": theirs, "yarn": theirs}, "extra": true});
    to.write(LOCK, &format!("\u{feff}{saved:#}\n").replace("  ", "\t").replace('\n', "\r\n"));

    expect(add(&to, &from, &[]), 0, "edit   skills-lock.json");
    let mut now = lock(&to);
    assert!(now["skills"].as_object().unwrap().keys().eq(["lunch", "tides", "yarn"]));
    let ours = now["skills"].as_object_mut().unwrap().shift_remove("tides").unwrap();
    assert_eq!((&ours["sourceType"], &ours["skillPath"], now), (&json!("local"), &json!(MAIN), saved));
    assert!(to.read(LOCK).starts_with("\u{feff}{\r\n\t\"version\""));
}

#[test]
fn a_lock_file_that_cannot_be_read_is_left_alone() {
    for (text, code, said) in
        [("<<<<<<< HEAD\n", 2, "`skills-lock.json` is not JSON"), ("{\"version\": 9}", 0, "another format")]
    {
        let (from, to) = (sender(), receiver());
        to.write(LOCK, text);
        expect(add(&to, &from, &[]), code, said);
        assert_eq!(to.read(LOCK), text);
    }
}

#[test]
fn without_our_record_a_skill_is_updated_only_if_its_hash_shows_no_edit() {
    let (from, to) = installed();
    let mut theirs = lock(&to);
    theirs["skills"]["tides"].as_object_mut().unwrap().remove("skillsight");
    theirs["skills"]["tides"]["sourceType"] = "github".into();
    theirs["skills"]["tides"]["source"] = "o/r".into();
    to.write(LOCK, &theirs.to_string());
    append(&from, MAIN, "Mind the bar.\n");

    let script = to.read(SCRIPT);
    append(&to, SCRIPT, "# Mine\n");
    expect(add(&to, &from, &["--update", "--approve"]), 1, "does not show that you left it unedited");

    to.write(SCRIPT, &script);
    expect(add(&to, &from, &["--update"]), 1, "came from another source, o/r");
    expect(add(&to, &from, &["--update", "--approve"]), 0, "Updated 1 skill");
}

#[test]
fn the_report_and_the_hover_list_capabilities_as_text() {
    let tree = Scratch::empty();
    tree.write("skills/horn/SKILL.md", &skill("horn", "---\nIt is !`echo <b>`."));
    let page = tree.succeeds(&["report", "--output", "-"]);
    assert!(page.contains("Runs as it loads: ") && page.contains("echo &lt;b&gt;"));

    let manifest = "deck/.claude-plugin/plugin.json";
    tree.write(manifest, "{\n\"name\": \"deck\",\n\"mcpServers\": {\"a\": {\"command\": \"sync\"}}}");
    let mut client = Client::start(&tree);
    for (file, shown) in [("skills/horn/SKILL.md", "echo <b>"), (manifest, "MCP server a: sync")] {
        client.open(file, &tree.read(file));
        let hover = client.request("textDocument/hover", client.position(file, [1, 7])).to_string();
        assert!(hover.contains("Runs as it loads") && hover.contains(shown), "{hover}");
    }
}
