//! The requests that a tree knows, and the short cut by which their winners are found.

use crate::routing::answer::Router;
use crate::routing::rank::Profiles;
use crate::routing::requests;
use crate::testing::{Tree, check};
use crate::workspace::Mode;

const TREE: &str = r#"
-- skills/hull/SKILL.md --
---
name: hull
description: 'Inspects planking and seams. Takes an hour. Use when the user asks to survey a hull, or when paint blisters. Also on "is she sound". Triggers on: find leaks, rot. Not for engine trouble.'
---
-- skills/hull/routing-eval.jsonl --
{"intent": "Find leaks!", "expected_skill": "hull"}
{"intent": "engine paint", "expected_skill": null}
-- skills/hull/evals/evals.json --
{"evals": [{"prompt": "check the seams"}, {"prompt": "it smokes", "expected_output": "Should defer to the engine skill."}]}
-- skills/engine/SKILL.md --
---
name: engine
description: Mends engine trouble and leaks of oil.
triggers: [change the oil]
keywords: [diesel]
---
Check the seams of the paint.
"#;

#[test]
fn each_source_gives_its_requests_once() {
    let workspace = Tree::new(TREE).open(Mode::Once);
    let view = workspace.view();

    let mut found =
        Vec::from_iter(requests::of(workspace.index(), &Vec::from_iter(view.skills())).iter().map(|it| {
            format!("{} {}: {}", it.skill.map_or("-", |id| view.label(id)), it.source.name(), it.intent)
        }));
    found.sort();

    let expected = [
        "- fixture: engine paint",
        "engine description: Mends engine trouble and leaks of oil",
        "engine eval: it smokes",
        "engine trigger: change the oil",
        "hull description: Inspects planking and seams",
        "hull description: is she sound",
        "hull description: paint blisters",
        "hull description: rot",
        "hull description: survey a hull",
        "hull eval: check the seams",
        "hull fixture: Find leaks!",
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_short_cut_finds_the_winner_that_a_whole_ranking_does() {
    let workspace = Tree::new(TREE).open(Mode::Once);
    let skills = Vec::from_iter(workspace.view().skills());
    let router = Router::new(workspace.index(), skills.clone(), None, &Profiles::default());

    for request in requests::of(workspace.index(), &skills) {
        let answer = router.answer(&request.intent);
        for meant in [None, Some(skills[0]), Some(skills[1])] {
            let first = answer.ranked.first().map(|first| first.skill).filter(|&id| Some(id) == meant);
            assert_eq!(
                router.winners(&[(&request.intent, meant)]),
                [answer.winner().or(first)],
                "{}",
                request.intent
            );
        }
    }
}

#[test]
fn names_are_compared_with_their_abbreviations_written_out() {
    let tree = |other: &str| {
        format!(
            "-- skills/pr-review/ --\ndescription: Reads a diff.\n-- skills/{other}/ --\ndescription: Leaves remarks.\n"
        )
    };
    let found = [
        "info similar-skill skills/pr-review/SKILL.md: pr-review",
        "info similar-skill skills/review-pull-requests/SKILL.md: review-pull-requests",
    ];

    check(&tree("review-pull-requests"), &found);
    check(&tree("review-mr"), &[]);
}

#[test]
fn lanes_are_similar_only_where_they_mean_the_same() {
    for (one, other, count) in [
        ("db-migrations", "migration database", 2),
        ("unit-tests", "unittest", 2),
        ("colour-check", "color-check", 2),
        ("staging-to-prod", "prod-to-staging", 0),
        ("before-deploy", "after-deploy", 0),
    ] {
        let tree =
            Tree::new(&format!("-- skills/a/ --\nblocks: [{one}]\n-- skills/b/ --\nblocks: [{other}]\n"));
        assert_eq!(tree.findings().iter().filter(|it| it.contains("similar-lane")).count(), count, "{one}");
    }
}
