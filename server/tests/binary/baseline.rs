use serde_json::{Value, json};

use crate::support::Scratch;
use crate::support::client::Client;

const FILE: &str = "skills/tides/SKILL.md";
const SKILL: &str =
    "---\nname: tides\ndescription: Reads tide tables.\n---\nSee [ports](references/ports.md).\n";
/// Users have files like this one. Never write it again; add a sample for each new version.
const VERSION_1: &str = include_str!("../../../fixtures/stored/v1/baseline-v1.json");
const VERSION_2: &str = include_str!("../../../fixtures/stored/v2/baseline-v2.json");

fn recorded() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(FILE, SKILL);
    assert_eq!(scratch.run(&["check"]).code, 1);
    assert_eq!(scratch.run(&["check", "--write-baseline", "known.json"]).code, 0);
    scratch
}

/// The exit status, and the counts of hidden findings and stale entries.
fn effect(scratch: &Scratch, path: &str) -> Value {
    let run = scratch.run(&["check", path, "--baseline", "known.json", "--format", "json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    json!([run.code, report["baseline"]["hidden"], report["baseline"]["stale"]])
}

#[test]
fn each_version_is_read_and_survives_moved_lines_and_crlf() {
    let scratch = recorded();
    assert_eq!(scratch.read("known.json"), VERSION_2.replace('\r', ""));
    scratch.write(FILE, &SKILL.replace("See", "\n# Tides\n\nFirst see").replace('\n', "\r\n"));

    for stored in [VERSION_1, VERSION_2] {
        scratch.write("known.json", stored);
        assert_eq!(effect(&scratch, "."), json!([0, 1, 0]));
    }
}

#[test]
fn a_rename_carries_the_entries_of_each_version_along() {
    for stored in [VERSION_1, VERSION_2] {
        let scratch = recorded();
        scratch.write("skillsight-baseline.json", stored);
        scratch.succeeds(&["rename", "tides", "ebb"]);

        scratch.write("known.json", &scratch.read("skillsight-baseline.json"));
        assert_eq!(effect(&scratch, "."), json!([0, 1, 0]));
    }
}

#[test]
fn a_rename_keeps_hidden_what_underlines_the_old_name_and_hides_nothing_more() {
    let scratch = Scratch::empty();
    scratch.write(FILE, SKILL);
    scratch.write(
        "skills/knots/SKILL.md",
        "---\nname: knots\ndescription: Knots.\n---\n[a](../tides/gone.md)\n",
    );
    scratch.write("skills/RESOLVER.md", "| Trigger | Skill |\n|---|---|\n| \"tie it\" | `knots` |\n");
    scratch.succeeds(&["init"]);

    scratch.write(FILE, &format!("{SKILL}And [docks](references/docks.md).\n"));
    scratch.succeeds(&["rename", "tides", "ebb"]);

    let printed = scratch.run(&["check", "--format", "concise"]).stdout;
    assert!(printed.lines().count() == 1 && printed.contains("docks.md"), "{printed}");
}

#[test]
fn other_text_is_new_and_leaves_a_stale_entry() {
    let scratch = recorded();
    scratch.write(FILE, &SKILL.replace("ports.md", "docks.md"));
    assert_eq!(effect(&scratch, "."), json!([1, 0, 1]));
    assert!(scratch.run(&["check", "--baseline", "known.json"]).stdout.contains("1 entry is stale"));
}

#[test]
fn a_second_equal_finding_is_new() {
    let scratch = recorded();
    let (head, row) = (
        "| Trigger | Skill |\n|---|---|\n| tide | `skills/tides/SKILL.md` |\n",
        "| go | `skills/gone/SKILL.md` |\n",
    );

    scratch.write("skills/RESOLVER.md", &[head, row].concat());
    scratch.run(&["check", "--write-baseline", "known.json"]);
    scratch.write("skills/RESOLVER.md", &[head, row, row].concat());

    assert_eq!(effect(&scratch, "."), json!([1, 2, 0]));

    scratch.run(&["check", "--write-baseline", "known.json"]);
    assert_eq!(effect(&scratch, "."), json!([0, 3, 0]));
}

#[test]
fn entries_for_other_paths_are_neither_stale_nor_dropped() {
    let scratch = recorded();
    scratch.write("skills/moon/SKILL.md", "No frontmatter.\n");
    assert_eq!(effect(&scratch, "skills/moon"), json!([1, 0, 0]));
    scratch.run(&["check", "skills/moon", "--write-baseline", "known.json"]);
    assert_eq!(effect(&scratch, "."), json!([0, 2, 0]));
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_never_overwritten() {
    let scratch = recorded();
    let missing = scratch.run(&["check", "--baseline", "absent.json"]);
    assert!(missing.code == 2 && missing.stderr.contains("`absent.json`"), "{}", missing.stderr);

    for (text, cause) in [
        ("# Notes\n", "not valid JSON"),
        (r#"{"version": 1, "entries": []}"#, "not a skillsight baseline"),
        (&VERSION_1.replace("\"version\": 1", "\"version\": 3"), "version 3"),
        (&VERSION_1.replace("\"count\": 1", "\"count\": -1"), "entry 1"),
    ] {
        scratch.write("other.json", text);
        for flag in ["--baseline", "--write-baseline"] {
            let run = scratch.run(&["check", flag, "other.json"]);
            assert!(run.stderr.contains("`other.json`") && run.stderr.contains(cause), "{}", run.stderr);
            assert_eq!((run.code, &*scratch.read("other.json")), (2, text));
        }
    }
}

#[cfg(unix)]
#[test]
fn text_outside_the_root_leaves_no_trace() {
    let scratch = recorded();
    let outside = scratch.home.path().join("moon");
    std::fs::create_dir(&outside).unwrap();
    std::os::unix::fs::symlink(&outside, scratch.root.join("skills/moon")).unwrap();

    let [first, second] = ["private", "secret"].map(|name| {
        std::fs::write(outside.join("SKILL.md"), format!("---\nname: {name}\ndescription: Phases.\n---\n"))
            .unwrap();
        scratch.run(&["check", "--write-baseline", "known.json"]);
        scratch.read("known.json")
    });

    assert!(first.contains("name-mismatch") && first == second, "{first}{second}");
}

#[test]
fn init_hides_what_is_there_from_the_command_line_and_the_editor() {
    let scratch = Scratch::empty();
    scratch.write(FILE, SKILL);
    scratch.succeeds(&["init"]);
    scratch.succeeds(&["check"]);
    assert_eq!(scratch.run(&["check", "--no-baseline"]).code, 1);

    let mut client = Client::start(&scratch);
    client.open(FILE, &format!("{SKILL}And [docks](references/docks.md).\n"));
    assert!(client.shows(FILE, "missing-file")["message"].as_str().unwrap().contains("docks.md"));
}

#[test]
fn init_keeps_the_settings_that_exist() {
    for (above, gap, below) in [
        ("# Ours.\n", "\n", "[rules]\nweak-trigger = \"off\"\n"),
        ("#:schema x.json\n# Ours.\nversion = 1\n", "", "\n[rules]\n"),
    ] {
        let scratch = Scratch::empty();
        scratch.write(FILE, SKILL);
        scratch.write("skillsight.toml", &format!("{above}{below}"));
        scratch.succeeds(&["init"]);

        let added = format!("baseline = \"{}\"\n", analysis::workspace::baseline::FILE);
        assert_eq!(scratch.read("skillsight.toml"), format!("{above}{added}{gap}{below}"));
        scratch.succeeds(&["check"]);
    }
}
