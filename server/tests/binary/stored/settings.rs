//! `skillsight.toml` with every key, on a tree in which each key changes what is shown.

use serde_json::Value;

use super::{assert_shows, text};
use crate::support::{Scratch, tree};

fn configured() -> Scratch {
    let scratch = tree::one("settings");
    scratch.write("skillsight.toml", &text("skillsight.toml"));
    scratch
}

/// Each item of a list in a JSON report, as its values under `keys`.
fn listed(scratch: &Scratch, arguments: &[&str], list: &str, keys: [&str; 3]) -> Vec<String> {
    let run = scratch.run(&[arguments, &["--format", "json"]].concat());
    let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);

    let line = |item: &Value| keys.map(|key| item[key].as_str().unwrap()).join(" ");
    report[list].as_array().unwrap().iter().map(line).collect()
}

fn findings(scratch: &Scratch) -> Vec<String> {
    listed(scratch, &["check"], "findings", ["path", "severity", "rule"])
}

#[test]
fn the_findings_follow_it() {
    let by_default = [
        "skills/drafts/cranes/SKILL.md error frontmatter-missing",
        "skills/floods/SKILL.md warning trigger-overlap",
        "skills/floods/SKILL.md error missing-file",
        "skills/lookout/SKILL.md warning name-mismatch",
        "skills/lookout/SKILL.md warning trigger-overlap",
        "skills/tides/SKILL.md warning trigger-overlap",
        "skills/tides/SKILL.md warning trigger-overlap",
        "skills/tides/SKILL.md error missing-file",
        "skills/tides/routing-eval.jsonl warning routing-ambiguous",
    ];
    assert_eq!(findings(&tree::one("settings")), by_default);

    let with_settings = [
        "docs/paths.md error dead-route",
        "skills/floods/SKILL.md warning missing-file",
        "skills/lookout/SKILL.md warning invalid-field",
        "skills/tides/SKILL.md warning host-compat",
        "skills/tides/SKILL.md info missing-file",
        "tests/skills/tugs/SKILL.md error frontmatter-missing",
    ];
    assert_eq!(findings(&configured()), with_settings);
}

#[test]
fn the_tests_follow_it() {
    let arguments = ["test", "tides", "--kind", "unit,integration,e2e"];
    let results = listed(&configured(), &arguments, "results", ["skill", "kind", "status"]);

    assert_eq!(results, ["tides unit passed", "tides integration failed", "tides e2e passed"]);
}

#[test]
fn the_evals_follow_it() {
    let scratch = configured();

    assert_shows(&scratch.run(&["eval", "--dry-run"]).stderr, "would call stand-in {skill_path} {prompt}");
    assert_shows(
        &scratch.run(&["eval", "--routing", "--dry-run"]).stderr,
        "would call acme:judge at model.invalid",
    );
}
