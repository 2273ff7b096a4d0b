//! Any run of edits must end where a cold check of the same files does.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::session::{START, Session, step};
use crate::index::FileId;
use crate::index::document::Document;
use crate::index::references::Followed;
use crate::rules::RuleId;
use crate::settings::HOSTS;
use crate::testing::Tree;
use crate::workspace::{Mode, Workspace};
use syntax::text::{Span, WorkspacePath};

/// By file, with everything that a user would see.
fn described(workspace: &Workspace) -> BTreeMap<String, Vec<String>> {
    let index = workspace.index();
    let mut files = BTreeMap::<String, Vec<String>>::new();
    for finding in workspace.findings() {
        let related: Vec<_> = finding
            .related
            .iter()
            .map(|related| (index.path(related.file), related.span, &related.message))
            .collect();

        let line =
            format!("{:?}", (finding.rule.id, finding.severity, finding.span, &finding.message, related));
        files.entry(index.path(finding.file).to_string()).or_default().push(line);
    }

    files
}

/// The verdict on each reference of each file.
fn verdicts(workspace: &Workspace) -> BTreeMap<String, Vec<String>> {
    let view = workspace.view();
    let of_file = |(id, document): (FileId, &Document)| {
        let text = view.text(&document.path).unwrap_or_default();
        let describe = |it: Followed| {
            format!("{:?} {} {}", it.reference.span, it.verdict.name(), it.verdict.reason(&view, &text))
        };
        let all = view.referrer(id).explained(&[Span::new(0, text.len())]);
        (document.path.to_string(), all.into_iter().map(describe).collect())
    };
    workspace.index().documents().map(of_file).collect()
}

/// Each step of a session takes a cold check, which is slow in a debug build. `tests/run` asks for more sessions.
fn sessions() -> u32 {
    std::env::var("SKILLSIGHT_TEST_SESSIONS").map_or(6, |count| count.parse().expect("a number of sessions"))
}

proptest! {
    #![proptest_config(Config { cases: sessions(), rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_end_where_a_cold_check_does(steps in prop::collection::vec(step(), 1..30), has_hosts: bool) {
        let tree = Tree::new(START);

        // A random step seldom puts a `hosts` line in the settings.
        if has_hosts {
            tree.write("skillsight.toml", format!("hosts = {HOSTS:?}\n{}", tree.read("skillsight.toml")));
        }

        let mut session = Session::new(tree);
        let mut before = described(&session.live);
        for step in &steps {
            session.take(step);
            let reported = session.live.update();
            let after = described(&session.live);

            prop_assert_eq!(&after, &described(&session.cold()));
            prop_assert!(after.values().flatten().all(|line| !line.contains("hit a bug")));

            for file in before.keys().chain(after.keys()).filter(|file| before.get(*file) != after.get(*file)) {
                prop_assert!(reported.contains(WorkspacePath::new(file)), "{file} changed unreported");
            }
            before = after;
        }

        prop_assert_eq!(verdicts(&session.live), verdicts(&session.cold()));
    }
}

#[test]
fn an_edit_reaches_only_its_dependants() {
    let tree =
        Tree::new("-- skills/a/ --\n-- skills/b/ --\ntriggers: [shared]\n-- skills/c/ --\nmutating: maybe");
    let mut workspace = tree.open(Mode::Live);
    let file = tree.root.join("skills/a/SKILL.md");
    workspace.set_buffer(&file, Some("---\nname: a\ndescription: A.\ntriggers: [shared]\n---\n".into()));
    assert_eq!(Vec::from_iter(workspace.update()), ["skills/a/SKILL.md", "skills/b/SKILL.md"]);
}

#[test]
fn typing_in_a_resolver_checks_no_orphan_again() {
    let tree = Tree::new(
        "-- skills/RESOLVER.md --\n| Trigger | Skill |\n|---|---|\n| \"high tide\" | `a` |\n-- skills/a/ --\n-- skills/b/ --",
    );
    let (mut workspace, file) = (tree.open(Mode::Live), tree.root.join("skills/RESOLVER.md"));
    let text = tree.read("skills/RESOLVER.md");
    workspace.set_buffer(&file, Some(text.as_str().into()));

    workspace.update();
    workspace.set_buffer(&file, Some(text.replace("high", "low").into()));
    assert!(workspace.update().is_empty());
    assert_eq!(
        workspace.findings_in(WorkspacePath::new("skills/b/SKILL.md"))[0].rule.id,
        RuleId::OrphanSkill
    );
}

#[test]
fn in_a_crowd_only_the_holders_that_are_named_reach_the_others() {
    for key in ["triggers", "lanes"] {
        let skills = (10..60).map(|number| format!("-- skills/s{number}/ --\n{key}: [shared]\n"));
        let tree = Tree::new(&skills.collect::<String>());
        let mut session = Session::new(tree);

        for (file, reached) in [("skills/s50/SKILL.md", 1), ("skills/s12/SKILL.md", 49)] {
            let text = session.tree.read(file).replace("shared", file);
            session.set(file, Some(text));

            assert_eq!(session.live.update().len(), reached, "{key} in {file}");
            assert_eq!(described(&session.live), described(&session.cold()));
        }
    }
}

#[test]
fn typing_in_any_dialect_ends_where_a_cold_check_does() {
    for (file, head, entry) in [
        (
            "skills/RESOLVER.md",
            "# Routes\n",
            "## NAME\n\n**File:** `skills/NAME/SKILL.md` \n**Triggers:**\n- go NAME\n- tide\n\n",
        ),
        ("skills/RESOLVER.md", "<available_skills>\n", "<skill><name>NAME</name></skill>\n"),
        ("skills/RESOLVER.md", "# Routes\n", "- \"go NAME\", \"tide\" -> `NAME`\n"),
        ("skills/resolver.yaml", "routes:\n", "- skill: NAME\n  triggers: [go NAME, tide]\n"),
    ] {
        let tail = if head.starts_with('<') { "</available_skills>\n" } else { "" };
        let whole = format!(
            "{head}{}{tail}",
            ["a", "gone", "b", "c"].map(|name| entry.replace("NAME", name)).concat()
        );
        let tree =
            Tree::new(&format!("-- skills/a/ --\n-- skills/b/ --\n-- skills/c/ --\n-- {file} --\n{whole}"));
        let mut session = Session::new(tree);

        for at in 0..whole.len() {
            session.set(file, Some(format!("{}{}", &whole[..at], &whole[at + 1..])));
            session.live.update();
            assert_eq!(described(&session.live), described(&session.cold()), "without byte {at} of {whole}");
        }
    }
}

#[test]
fn an_edit_that_reaches_hundreds_has_its_own_findings_first() {
    let tree = Tree::new(&String::from_iter(
        (100..400).map(|number| format!("-- skills/s{number}/ --\ntriggers: [shared]\n")),
    ));
    let mut session = Session::new(tree);
    let file = "skills/s100/SKILL.md";
    session.set(file, Some(session.text(file).replace("shared", "high tide")));
    let cold = described(&session.cold());

    assert!(session.live.update_ahead(&session.tree.root.join(file)));
    assert_eq!(described(&session.live).get(file), cold.get(file));

    assert_eq!(session.live.update().len(), 300);
    assert_eq!(described(&session.live), cold);
}
