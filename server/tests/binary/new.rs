use serde_json::json;

use crate::support::Scratch;
use crate::support::client::Client;

const NEW: [&str; 6] =
    ["new", "tide-table", "--description", "Predicts tides.", "--triggers", "high water,low water"];

#[test]
fn a_dry_run_shows_what_a_real_one_writes_once() {
    let scratch = Scratch::demo();
    let dry = scratch.run(&[&NEW[..], &["--dry-run"]].concat());
    assert!(
        dry.stdout.contains("+++ b/skills/RESOLVER.md") && dry.stdout.contains("+## Contract"),
        "{}",
        dry.stderr
    );

    assert!(!scratch.root.join("skills/tide-table").exists());
    assert!(scratch.run(&NEW[..2]).stderr.contains("--description"));
    assert!(scratch.run(&NEW).stdout.contains("created skills/tide-table/routing-eval.jsonl"));
    assert!(scratch.read("skills/RESOLVER.md").contains("\"high water\", \"low water\""));
    assert_eq!(scratch.run(&NEW).code, 2);
}

#[test]
fn the_server_waits_for_an_unsaved_resolver() {
    let scratch = Scratch::demo();
    let mut client = Client::start(&scratch);
    client.open("skills/RESOLVER.md", &(scratch.read("skills/RESOLVER.md") + "unsaved\n"));
    let answer =
        client.ask("skillsight/new", json!({ "name": "tide-table", "description": "Predicts tides." }));
    assert!(answer.to_string().contains("save it first"), "{answer}");
    assert!(!scratch.root.join("skills/tide-table").exists());
}
