//! `check --against`, and `--format markdown`.

use std::fs;

use serde_json::Value;

use crate::rivals::{add, harbour};
use crate::support::Scratch;
use crate::support::git::{committed, git};

const KNOTS: &str = ".claude/skills/knot-guide/SKILL.md";
const THIEF: &str = "Works out how much mooring fees cost for tonight.";

fn skill(name: &str, rest: &str) -> String {
    format!("---\nname: {name}\ndescription: Teaches every knot.\n{rest}")
}

/// With an old error, an old grant and a call of a make target.
fn project() -> Scratch {
    let scratch = Scratch::empty();
    let rest = "allowed-tools: Bash(ls *)\n---\nRead [the hitches](hitches.md), and run `make ropes`.\n";
    scratch.write(KNOTS, &skill("knot-guide", rest));
    scratch.write("Makefile", "ropes:\n\ttrue\n");
    committed(scratch)
}

fn review(scratch: &Scratch, name: &str, code: i32) -> Value {
    let run = scratch.run(&["check", "--against", name, "--format", "json"]);
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

fn all(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_quiet(scratch: &Scratch, name: &str) {
    let run = scratch.run(&["check", "--against", name, "--strict"]);
    assert!(
        run.stdout.starts_with(&format!("Since {name}: nothing to review.")),
        "{}{}",
        run.stdout,
        run.stderr
    );
    assert_eq!((run.code, run.stdout.lines().count()), (0, 1));
}

#[test]
fn a_change_to_the_code_shows_in_a_skill_that_it_did_not_touch() {
    let scratch = project();
    assert_quiet(&scratch, "HEAD");

    scratch.write("Makefile", "lines:\n\ttrue\n");
    assert_eq!(all(&review(&scratch, "HEAD", 0)["findings"], "rule"), ["stale-command"]);
    assert_eq!(scratch.run(&["check", "--against", "HEAD", "--strict"]).code, 1);
}

#[test]
fn what_the_other_branch_has_mended_since_is_not_this_ones_doing() {
    let scratch = project();
    git(&scratch, "checkout -b trunk");
    scratch.write(KNOTS, &skill("knot-guide", "---\n"));
    git(&scratch, "commit -am mend");
    git(&scratch, "checkout -");

    assert_quiet(&scratch, "trunk");
    assert_eq!(scratch.run(&["check", "--against", "no-such-branch"]).code, 2);
}

#[test]
fn a_rename_a_move_or_a_copy_brings_nothing_new() {
    let scratch = project();
    scratch.succeeds(&["rename", "knot-guide", "rope-work"]);
    assert_quiet(&scratch, "HEAD");

    let scratch = project();
    fs::rename(scratch.root.join(".claude"), scratch.root.join(".agents")).unwrap();
    assert_eq!(review(&scratch, "HEAD", 0)["capabilities"], Value::Array(Vec::new()));

    let scratch = project();
    scratch.write(".agents/skills/knot-guide/SKILL.md", &scratch.read(KNOTS));
    assert_eq!(review(&scratch, "HEAD", 0)["capabilities"], Value::Array(Vec::new()));
}

#[test]
fn only_the_capabilities_that_a_skill_has_gained_are_told() {
    let scratch = project();
    scratch.write(
        KNOTS,
        &(scratch.read(KNOTS).replace("Bash(ls *)", "Bash(ls *), Bash(rm *)") + "\nIt is !`date`.\n"),
    );

    let gained = &review(&scratch, "HEAD", 0)["capabilities"];
    assert_eq!(
        (all(gained, "kind"), all(gained, "text")),
        (vec!["tool".into(), "load-command".into()], vec!["Bash(rm *)".into(), "date".into()])
    );
}

#[test]
fn a_new_rival_is_told_once_and_the_fixture_that_it_takes_fails() {
    let scratch = committed(harbour());
    add(&scratch, "mooring-fees", THIEF);

    let report = review(&scratch, "HEAD", 1);
    assert!(
        matches!(&all(&report["moved"], "effect")[..], [first, rest @ ..] if first == "regressed" && !rest.contains(&"gained".into()))
    );
    assert_eq!(report["rivals"][0]["skills"], serde_json::json!(["berths", "mooring-fees"]));
    assert!(report["listing"]["after"].as_u64() > report["listing"]["before"].as_u64());

    let scratch = committed(scratch);
    add(&scratch, "mooring-fees", &format!("{THIEF} It is quick."));
    assert_quiet(&scratch, "HEAD");
}

#[test]
fn a_link_that_is_added_or_taken_away_changes_its_catalog() {
    let scratch = harbour();
    scratch
        .write("lib/mooring-fees/SKILL.md", &format!("---\nname: mooring-fees\ndescription: {THIEF}\n---\n"));
    let (scratch, link) = (committed(scratch), "skills/mooring-fees");

    std::os::unix::fs::symlink("../lib/mooring-fees", scratch.root.join(link)).unwrap();
    assert_eq!(review(&scratch, "HEAD", 1)["moved"][0]["after"], "mooring-fees");

    // The old side must still have the link, or its dead reference would pass for an old one.
    scratch.write(
        "skills/tides/SKILL.md",
        "---\nname: tides\ndescription: Tides.\n---\nSee [it](../mooring-fees/SKILL.md).\n",
    );
    let scratch = committed(scratch);
    fs::remove_file(scratch.root.join(link)).unwrap();
    assert!(all(&review(&scratch, "HEAD", 1)["findings"], "rule").contains(&"missing-file".into()));
}

#[test]
fn markdown_keeps_a_users_text_in_code() {
    let scratch = project();
    scratch.write(
        KNOTS,
        &skill("knot-guide", "allowed-tools: Bash(echo @all | `x` ![a](b))\n---\nRun `make fog`.\n"),
    );

    let page = scratch.run(&["check", "--against", "HEAD", "--format", "markdown"]).stdout;
    assert!(page.starts_with("**skillsight** Since `HEAD`: 1 new warning, 1 new capability."), "{page}");
    assert!(page.contains("- `knot-guide`, tool: `Bash(echo @all | 'x' ![a](b))`\n"), "{page}");

    let plain = scratch.run(&["check", "--format", "markdown"]).stdout;
    assert!(plain.contains(&format!("- **warning** `{KNOTS}:6`: `Makefile` has no target `fog`")), "{plain}");
}

#[test]
fn a_plugins_new_hook_is_told_and_its_move_is_not() {
    let scratch = Scratch::empty();
    scratch.write("deck/.claude-plugin/plugin.json", r#"{"name": "deck"}"#);
    scratch.write("deck/skills/knot-guide/SKILL.md", &skill("knot-guide", "---\n"));
    let scratch = committed(scratch);

    let hooks = r#"{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}"#;
    scratch.write("deck/hooks/hooks.json", hooks);
    assert_eq!(all(&review(&scratch, "HEAD", 0)["capabilities"], "text"), ["SessionStart: date"]);

    let scratch = committed(scratch);
    fs::rename(scratch.root.join("deck"), scratch.root.join("ship")).unwrap();
    assert_quiet(&scratch, "HEAD");
}

#[test]
fn a_script_that_one_copy_gains_and_a_grant_behind_an_open_bracket_are_told() {
    let scratch = project();
    scratch.write(".agents/skills/knot-guide/SKILL.md", &scratch.read(KNOTS));
    let scratch = committed(scratch);

    scratch.write(".claude/skills/knot-guide/scripts/tie.sh", "echo tied\n");
    assert!(scratch.run(&["check", "--against", "HEAD", KNOTS]).stdout.contains("scripts/tie.sh"));

    scratch.write(KNOTS, &skill("knot-guide", "allowed-tools: Read(a(b), Bash\n---\n"));
    assert!(all(&review(&scratch, "HEAD", 0)["capabilities"], "text").contains(&"Bash".into()));
}

#[test]
fn a_rename_by_hand_may_change_the_description_too() {
    let scratch = Scratch::empty();
    let text =
        "---\nname: tides\ndescription: Asks tides.\nallowed-tools: Bash\n---\nRead [it](references/a.md).\n";
    scratch.write("skills/tides/SKILL.md", text);
    let scratch = committed(scratch);

    fs::remove_dir_all(scratch.root.join("skills/tides")).unwrap();
    scratch.write("skills/water/SKILL.md", &text.replace("tides", "water"));
    assert_quiet(&scratch, "HEAD");
}
