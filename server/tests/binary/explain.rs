//! `check --explain`, and the hover that says the same.

use serde_json::{Value, json};

use crate::support::Scratch;
use crate::support::client::Client;

const FILE: &str = "skills/tides/SKILL.md";
const SKILL: &str = "---\nname: tides\ndescription: Reads tide tables.\n---\n\
    Read `references/ports.md`.\nRead `references/datum.md`.\nRead `references/local.md` if it exists.\nEdit `src/main.rs`.\n";

fn harbour() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("skillsight.toml", "");
    scratch.write(FILE, SKILL);
    scratch.write("skills/tides/references/ports.md", "# Ports\n");
    scratch
}

#[test]
fn each_reference_has_a_line_a_verdict_and_a_reason() {
    let scratch = harbour();
    let run = scratch.run(&["check", "--explain", FILE, "--format", "json"]);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();

    let rows =
        report["references"].as_array().unwrap().iter().map(|row| json!([row["line"], row["verdict"]]));
    let expected = json!([[2, "found"], [5, "found"], [6, "missing"], [7, "excused"], [8, "unknown"]]);
    assert_eq!((run.code, Value::from_iter(rows)), (0, expected));

    let printed = scratch.run(&["check", "--explain", FILE]).stdout;
    assert!(printed.contains(&format!("{FILE}:7:7: excused: `references/local.md`")), "{printed}");
    assert!(
        printed.contains("\"if it exists\"") && printed.ends_with("5 references, 1 missing.\n"),
        "{printed}"
    );
}

#[test]
fn it_says_when_a_file_is_not_checked_and_refuses_a_folder() {
    let scratch = harbour();
    scratch.write("CHANGELOG.md", "Call `Skill(ebb)`.\n");
    assert!(
        scratch
            .run(&["check", "--explain", "CHANGELOG.md"])
            .stdout
            .contains("Nothing is reported in this file")
    );

    let run = scratch.run(&["check", "--explain", "skills"]);
    assert!(run.code == 2 && run.stderr.contains("`skills`"), "{}", run.stderr);
}

#[test]
fn the_hover_gives_the_same_reason() {
    let scratch = harbour();
    let mut client = Client::start(&scratch);
    client.open(FILE, SKILL);

    let hover = client.request("textDocument/hover", client.position(FILE, [6, 10])).to_string();
    assert!(hover.contains("excused") && hover.contains("if it exists"), "{hover}");
}
