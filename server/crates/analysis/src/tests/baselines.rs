//! A baseline hides exactly what it recorded.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::session::{START, Session, step};
use crate::rules::Finding;
use crate::testing::Tree;
use crate::workspace::known::Known;
use crate::workspace::{Mode, Workspace, baseline};

fn recorded(workspace: &Workspace) -> Known {
    baseline::parse(&baseline::render(&Known::of(workspace))).unwrap()
}

/// The messages of what is new after `change` is added to the files.
fn news(files: &str, change: &str) -> Vec<String> {
    let tree = Tree::new(files);
    let mut known = recorded(&tree.open(Mode::Once));
    tree.add(change);

    let after = tree.open(Mode::Once);
    let sifted = known.sift(&after, after.findings());
    sifted.new.iter().map(|news| news.shown(&after.view()).message).collect()
}

fn each(names: &str, file: impl Fn(&str) -> String) -> String {
    names.split(' ').map(file).collect()
}

#[test]
fn another_problem_at_the_same_text_is_new() {
    let skill = |keys: &str| format!("-- skills/keel/SKILL.md --\n---\nlicense: MIT\n{keys}\n---\n");
    let new = news(&skill("description: Keel."), &skill(""));
    assert!(matches!(&new[..], [only] if only.contains("no `description`")), "{new:?}");
}

#[test]
fn a_graver_finding_is_new_and_a_milder_one_is_not() {
    let resolver = "-- skills/RESOLVER.md --\n| Trigger | Skill |\n|---|---|\n| \"tie it\" | `knots` |\n-- skills/knots/ --\n";
    let (warning, error) = ("-- skills/tides/ --\ntriggers: [high water]\n", "-- skills/tides/ --\n");
    assert_eq!(news(&[resolver, warning].concat(), error).len(), 1);
    assert!(news(&[resolver, error].concat(), warning).is_empty());
}

#[test]
fn each_place_of_a_shared_finding_counts_by_itself() {
    let caller = |name: &str| format!("-- skills/{name}/ --\n---\nCall Skill(bilge-pump).\n");
    let nameless = |name: &str| format!("-- skills/{name}/SKILL.md --\n---\ndescription: On {name}.\n---\n");
    let buried = |name: &str| format!("-- .claude/skills/deck/{name}/ --\n");

    for (faulty, names) in [
        (&caller as &dyn Fn(&str) -> String, "anchor berth cleat davit"),
        (&nameless, "anchor berth cleat davit engine"),
        (&buried, "anchor berth cleat davit"),
    ] {
        let files = each(names, faulty);
        assert_eq!(Tree::new(&files).findings().len(), 1, "{files}");

        let new = news(&files, &faulty("yard"));
        assert!(matches!(&new[..], [only] if only.contains("yard/SKILL.md` is new")), "{new:?}");
        assert_eq!(news(&files, &faulty("aft")).len(), 1);

        let known = recorded(&Tree::new(&files).open(Mode::Once));
        for left in ["berth cleat davit", "anchor berth davit", "davit"] {
            assert!(
                known.new_in(&Tree::new(&each(left, faulty)).open(Mode::Once)).is_empty(),
                "{left} of {files}"
            );
        }
    }
}

#[test]
fn a_place_past_those_that_are_shown_is_still_new() {
    let caller = |number: usize| format!("-- skills/s{number}/ --\n---\nCall Skill(bilge-pump).\n");
    assert_eq!(news(&String::from_iter((100..250).map(caller)), &caller(999)).len(), 1);
}

#[test]
fn a_skill_that_joins_an_ambiguous_request_is_new() {
    let files = "-- skills/tides/ --\ntriggers: [high water]\n-- skills/ports/ --\ntriggers: [at dover]\n\
        -- skills/tides/routing-eval.jsonl --\n{\"intent\": \"high water at dover next friday\", \"expected_skill\": \"tides\"}\n";
    let new = news(files, "-- skills/dates/ --\ntriggers: [next friday]\n");
    assert!(matches!(&new[..], [only] if only.contains("`dates`")), "{new:?}");
}

/// For each rule and file, how many places are to be mended at each level or a graver one. This is counted from
/// what a user is shown, with no fingerprint.
fn counted(workspace: &Workspace, findings: &[&Finding]) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for finding in findings {
        let more = finding
            .related
            .iter()
            .filter(|it| it.message.starts_with("also") || it.message.starts_with("nor "));
        for (file, span) in more.map(|it| (it.file, it.span)).chain([(finding.file, finding.span)]) {
            let path = workspace.index().path(file);
            let text = workspace
                .source(path)
                .map(|source| span.slice(&source.text).split_whitespace().collect::<String>());
            for level in 0..=finding.severity as usize {
                *counts.entry(format!("{} {path} {text:?} {level}", finding.rule.id)).or_default() += 1;
            }
        }
    }
    counts
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() })]

    #[test]
    fn nothing_that_a_later_edit_adds_is_hidden(
        earlier in prop::collection::vec(step(), 0..20),
        later in prop::collection::vec(step(), 1..10),
    ) {
        let mut session = Session::new(Tree::new(START));
        earlier.iter().for_each(|step| session.take(step));
        session.live.update();

        let known = recorded(&session.live);
        let before = counted(&session.live, &session.live.findings());
        prop_assert!(known.new_in(&session.live).is_empty());

        for step in &later {
            session.take(step);
            session.live.update();

            let hidden = known.clone().sift(&session.live, session.live.findings()).old;
            for (place, count) in counted(&session.live, &hidden) {
                prop_assert!(before.get(&place).is_some_and(|&old| count <= old), "{place} is hidden");
            }
        }
    }
}
