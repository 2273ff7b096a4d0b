//! `route --against`, and the same comparison in `add`.

use std::fs;

use serde_json::{Value, json};

use crate::rivals::{FIXTURES, add, fixture, harbour};
use crate::support::Scratch;
use crate::support::git::{committed, git};

const THIEF: &str = "Works out how much mooring fees cost for tonight.";

fn moved(scratch: &Scratch, code: i32) -> Vec<Value> {
    let run = scratch.run(&["route", "--against", "HEAD", "--format", "json"]);
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["moved"].as_array().unwrap().clone()
}

#[test]
fn a_new_skill_that_takes_a_request_fails_and_is_named() {
    let scratch = committed(harbour());
    assert_eq!(moved(&scratch, 0).len(), 0);

    add(&scratch, "mooring-fees", THIEF);
    let status = git(&scratch, "status --porcelain --ignored");
    let expected = json!({
        "intent": "how much are the mooring fees tonight", "expected_skill": "berths",
        "before": "berths", "after": "mooring-fees", "effect": "regressed", "source": "fixture", "path": FIXTURES,
        "edits": [{ "skill": "mooring-fees", "path": "skills/mooring-fees/SKILL.md", "changes": ["added"] }],
    });

    assert_eq!(moved(&scratch, 1)[0], expected);
    assert_eq!(git(&scratch, "status --porcelain --ignored"), status);
}

#[test]
fn a_committed_edit_is_compared_with_an_earlier_commit() {
    let scratch = harbour();
    scratch.write(FIXTURES, &fixture("mooring fees | tonight `<b>` @all", "berths"));
    let scratch = committed(scratch);

    add(&scratch, "berths", "Reserves a berth.");
    let scratch = committed(scratch);

    let run = scratch.run(&["route", "--against", "HEAD~1"]);
    let told = "regressed: from berths to no skill, because the description of `berths` changed";
    assert!(run.code == 1 && run.stdout.contains(told), "{}", run.stdout);

    let page = scratch.run(&["route", "--against", "HEAD~1", "--format", "markdown"]).stdout;
    assert!(page.contains("| regressed | `mooring fees \\| tonight '<b>' @all` | `berths` |"), "{page}");
}

#[test]
fn what_an_author_does_on_purpose_does_not_fail() {
    let scratch = committed(harbour());
    add(&scratch, "tides", "Predicts high and low water.");
    add(&scratch, "knots", "Teaches knots. Use when asked how to tie a rope, or planning a passage.");
    assert_eq!(moved(&scratch, 0)[0]["after"], "knots");

    let scratch = committed(harbour());
    scratch.succeeds(&["rename", "berths", "moorings"]);
    fs::remove_dir_all(scratch.root.join("skills/knots")).unwrap();
    assert!(moved(&scratch, 0).is_empty());
}

#[test]
fn a_rename_a_move_or_a_removal_hides_no_regression() {
    let changes: [fn(&Scratch); 3] = [
        |scratch| _ = scratch.succeeds(&["rename", "berths", "slips"]),
        |scratch| {
            fs::rename(scratch.root.join("skills"), scratch.root.join("kept")).unwrap();
            std::os::unix::fs::symlink("kept", scratch.root.join("skills")).unwrap();
        },
        |scratch| fs::remove_dir_all(scratch.root.join("skills/berths")).unwrap(),
    ];

    for change in changes {
        let scratch = harbour();
        fs::rename(scratch.root.join(FIXTURES), scratch.root.join("skills/routing-eval.jsonl")).unwrap();
        let scratch = committed(scratch);

        change(&scratch);
        add(&scratch, "mooring-fees", THIEF);
        assert_eq!(moved(&scratch, 1)[0]["after"], "mooring-fees");
    }
}

#[test]
fn a_broken_fixture_is_named() {
    let scratch = committed(harbour());
    scratch.write(FIXTURES, "{");
    assert!(scratch.run(&["route", "--against", "HEAD"]).stderr.contains(FIXTURES));
}

#[test]
fn a_commit_that_is_not_there_gets_its_cure() {
    let fails = |scratch: &Scratch, name: &str, cure: &str| {
        let run = scratch.run(&["route", &format!("--against={name}")]);
        assert!(run.code == 2 && run.stderr.contains(cure), "{}", run.stderr);
    };

    let scratch = harbour();
    fails(&scratch, "HEAD", "has no history");

    let scratch = committed(scratch);
    fails(&scratch, "mian", "git branch --all");
    fails(&scratch, "--all", "git branch --all");

    scratch.write(".git/shallow", &git(&scratch, "rev-parse HEAD"));
    fails(&scratch, "HEAD~1", "git fetch --unshallow");
}

#[test]
fn add_shows_the_requests_that_would_move() {
    let (from, to) = (Scratch::empty(), harbour());
    add(&from, "mooring-fees", THIEF);

    let printed = to.succeeds(&["add", from.root.to_str().unwrap(), "--dry-run"]);
    assert!(
        printed.contains("regressed: from berths to mooring-fees, because `mooring-fees` was added"),
        "{printed}"
    );
}
