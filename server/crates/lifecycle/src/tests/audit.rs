//! The checklist, and the actions for its missing items.

use crate::audit::actions::for_missing_items;
use crate::audit::{Audit, Auditor, Requirement, Status, receipts};
use crate::test_run::results::evals;
use analysis::suite::cases;
use analysis::workspace::Mode;
use syntax::text::WorkspacePath;
use system::testing::Folder;

const WHOLE: &str = r#"
-- skills/a/ --
triggers: [my day]
---
## Contract
Lists all.
## Steps
Ask.
## Output format
A list.
-- skills/a/routing-eval.jsonl --
{"intent": "show my day", "expected_skill": "a"}
-- skills/a/evals/a.yaml --
cases: [{prompt: Show my day, output_contains: Standup}]
-- tests/e2e/a.test.js --
"#;

/// After an eval that passed.
fn audit(tree: &Folder) -> Audit {
    let workspace = tree.open(Mode::Once);
    let id = workspace.view().skill_in(WorkspacePath::new("skills/a")).unwrap();
    let subject = evals::subject(&workspace, id, &cases::of_skill(&workspace, id).unwrap().all, &[]);
    evals::record(&workspace, vec![(id, subject, [(1, evals::Status::Passed)].into())]).unwrap();

    Auditor::new(&workspace, Some(tree.root.join("home"))).audit(id).unwrap()
}

#[test]
fn what_cannot_apply_is_not_counted() {
    let whole = audit(&Folder::new(WHOLE));
    assert_eq!((whole.score(), whole.conclusion().as_str()), ((5, 5), "properly skilled"));

    let exempt =
        whole.items.iter().filter(|(_, item)| item.status == Status::NotApplicable).map(|(link, _)| *link);
    assert_eq!(
        exempt.collect::<Vec<_>>(),
        [
            Requirement::Code,
            Requirement::UnitTests,
            Requirement::IntegrationTests,
            Requirement::Route,
            Requirement::Filing
        ]
    );
}

#[test]
fn each_broken_link_is_named() {
    for (change, conclusion) in [
        ("-- skills/a/evals/a.yaml --\n# SKILLIFY_STUB: x\ncases: [prompt: y]", "close — create: LLM evals"),
        ("-- tests/e2e/a.test.js --\n// SKILLIFY_STUB: x", "close — create: Smoke test"),
        (
            "-- skills/a/routing-eval.jsonl --\n{\"intent\": \"no\", \"expected_skill\": \"a\"}",
            "close — create: Routing evals",
        ),
        (
            "-- skills/RESOLVER.md --\n| Trigger | Skill |\n|-|-|",
            "close — create: Resolver route, No conflicts",
        ),
        ("-- skills/a/scripts/x.py --", "close — create: Unit tests, Integration tests"),
        ("-- skills/a/scripts/x.py --\n# SKILLIFY_STUB: x", "needs skillify"),
        ("-- skills/a/ --\ntriggers: [my day]\nwrites_pages: true", "close — create: SKILL.md, Filing"),
    ] {
        let tree = Folder::new(WHOLE);
        tree.add(change);
        assert_eq!(audit(&tree).conclusion(), conclusion, "{change}");
    }
}

#[test]
fn a_receipt_counts_only_if_it_passes_the_current_text() {
    let tree = Folder::new(WHOLE);
    let state = || audit(&tree).items[2].1.state.unwrap();
    let text = tree.read("skills/a/SKILL.md");
    let receipt = |suffix: &str, verdict: &str| {
        tree.write(
            &format!("home/a-{}{suffix}.json", receipts::hash(&text)),
            format!(r#"{{"aggregate": {{"verdict": "{verdict}"}}}}"#),
        );
    };

    assert_eq!(receipts::hash("abc"), "ba7816bf");
    assert_eq!(state(), "missing");

    receipt("", "fail");
    assert_eq!((state(), audit(&tree).verdict()), ("failed", "properly skilled"));

    receipt(".cycle2", "pass");
    tree.write("skills/a/SKILL.md", text.replace('\n', "\r\n"));
    assert_eq!(state(), "found");

    tree.write("skills/a/SKILL.md", format!("{text}More.\n"));
    assert_eq!(state(), "stale");

    tree.write("skills/a/SKILL.md", text.replace("triggers", "review-waiver: tiny\ntriggers"));
    assert_eq!(state(), "waived");
}

#[test]
fn each_missing_item_has_an_action_once() {
    let tree = Folder::new(
        "-- skills/RESOLVER.md --\n| Trigger | Skill |\n|-|-|\n-- skills/a/ --\ntriggers: [my day]",
    );

    for title in ["Add a section", "Waive", "Scaffold an LLM eval", "Add a to the resolver", "Scaffold tests"]
    {
        let offered = || {
            let workspace = tree.open(Mode::Once);
            let id = workspace.view().skill_in(WorkspacePath::new("skills/a")).unwrap();
            for_missing_items(&workspace, &Auditor::new(&workspace, None), id)
                .into_iter()
                .find(|offer| offer.title().starts_with(title))?
                .build(&workspace)
        };

        tree.apply(&offered().expect(title));
        assert!(offered().is_none(), "{title}");
    }

    assert_eq!(
        audit(&tree).missing().collect::<Vec<_>>(),
        [Requirement::SkillFile, Requirement::LlmEvals, Requirement::SmokeTest]
    );
}
