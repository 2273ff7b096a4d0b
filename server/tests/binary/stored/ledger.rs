//! What `reflect` keeps: `digest.json`, `decisions.json` and `DIGEST.md`.

use serde_json::{Value, json};

use super::{SKILL, assert_shows, made_today, text, workspace};
use crate::support::Scratch;
use crate::support::client::Client;

const DIGEST: &str = ".skillsight/digest.json";
const DECISIONS: &str = ".skillsight/decisions.json";
const PAGE: &str = ".skillsight/DIGEST.md";

const OPEN: &str = "d8de5a61";
const ACCEPTED: &str = "f43ec155";
const DONE: &str = "73f8da9d";

fn ledger() -> Scratch {
    let scratch = workspace();
    scratch.write(DECISIONS, &made_today(&scratch.read(DECISIONS)));
    scratch
}

fn findings(scratch: &Scratch) -> Vec<Value> {
    let report: Value = serde_json::from_str(&scratch.succeeds(&["check", "--format", "json"])).unwrap();
    report["findings"].as_array().unwrap().iter().map(|it| json!([it["line"], it["message"]])).collect()
}

#[test]
fn only_the_undecided_proposal_is_reported() {
    let message = "Replace `--day` with `--date`, which worked in a later call. \
                   Seen in 1 conversation, first at /tmp/harbour/talk.jsonl:3 (proposal d8de5a61).";
    assert_eq!(findings(&ledger()), [json!([14, message])]);
}

#[test]
fn a_tick_in_the_page_decides() {
    let scratch = ledger();
    scratch
        .write(PAGE, &scratch.read(PAGE).replace(&format!("[ ] Drop {OPEN}"), &format!("[x] Drop {OPEN}")));

    assert_eq!(findings(&scratch), [Value::Null; 0]);
}

#[test]
fn checks_still_run() {
    let scratch = ledger();
    let verdicts = [ACCEPTED, DONE].map(|id| scratch.run(&["reflect", "--check", id]).stdout);

    assert_eq!(
        verdicts,
        [
            "Not done: Replace `--quay` with `--berth`, which worked in a later call.\n",
            "Done: Replace `--buoy` with `--mark`, which worked in a later call.\n",
        ]
    );
}

#[test]
fn a_hover_shows_the_use() {
    let scratch = ledger();
    let mut client = Client::start(&scratch);

    let hover = client.request("textDocument/hover", client.position(SKILL, [1, 7]));
    assert_shows(hover["contents"]["value"].as_str().unwrap(), "Loaded: 1 time, last on 2026-05-04");
}

#[test]
fn writing_it_again_loses_nothing() {
    let scratch = ledger();
    for file in [DIGEST, PAGE] {
        scratch.write(file, &format!("{}\n", scratch.read(file)));
    }

    // The same decision again changes nothing but the blank lines just added.
    scratch.succeeds(&["reflect", "--accept", ACCEPTED]);
    for file in [DIGEST, PAGE, ".skillsight/.gitignore"] {
        let stored = text(&format!("workspace/{}", file.replace(".gitignore", "gitignore")));
        assert_eq!(scratch.read(file), stored, "{file}");
    }
}
