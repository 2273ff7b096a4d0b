//! Routing fixtures, judged by triggers.

use crate::testing::check;

const SKILLS: &str = r#"
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| Morning prep, day planning | `agenda` |
| "ship it" | `tests` + `notes` |
| "a room" | `rooms` |
-- skills/agenda/ --
triggers: ["invite [name] to lunch", 予定表, 일정, /today]
-- skills/rooms/ --
description: Finds space. Use on "any seats".
keywords: [desk]
-- skills/tests/ --
-- skills/notes/ --
"#;

fn with_fixtures(lines: &str) -> String {
    format!("{SKILLS}-- skills/agenda/routing-eval.jsonl --\n{lines}")
}

#[test]
fn fixtures_that_pass() {
    check(
        &with_fixtures(
            r#"# a comment
{"intent": "Some DAY-planning \ud83c\udf0a, please", "expected_skill": "agenda"}
{"intent": "invite the new hire to lunch at my desk, any seats?", "expected_skill": "agenda"}
{"intent": "今日の予定表を見せて", "expected_skill": "agenda"}
{"intent": "오늘 일정은 어때", "expected_skill": "agenda"}
{"intent": "not today", "expected_skill": null}
{"intent": "ship it now", "expected_skill": "notes"}
{"intent": "a roomy desk for day planning", "expected_skill": null}
"#,
        ),
        &[],
    );
}

#[test]
fn fixtures_that_fail() {
    let file = "skills/agenda/routing-eval.jsonl";
    check(
        &with_fixtures(
            r#"{"intent": "any seats left", "expected_skill": "rooms"}
{"intent": "to lunch, invite nobody", "expected_skill": "agenda"}
{"intent": "morning prep in a room", "expected_skill": "agenda"}
{"intent": "make a room", "expected_skill": null}
{"intent": "x", "expected_skill": "agneda"}
{"intent": "x"}
// skillsight: ignore[routing-miss]
{"intent": "silenced", "expected_skill": "agenda"}
"#,
        ),
        &[
            &format!("warning routing-miss {file}: any seats left"),
            &format!("warning routing-miss {file}: to lunch, invite nobody"),
            &format!("warning routing-ambiguous {file}: morning prep in a room"),
            &format!("warning routing-false-positive {file}: make a room"),
            &format!("warning invalid-routing-fixture {file}: agneda"),
            &format!(r#"warning invalid-routing-fixture {file}: {{"intent": "x"}}"#),
        ],
    );
}

#[test]
fn a_skill_picked_by_description_is_not_judged_and_a_mirror_is_judged_once() {
    let fixture = r#"{"intent": "anything", "expected_skill": "a"}"#;
    check(&format!("-- skills/a/ --\n-- skills/a/routing-eval.jsonl --\n{fixture}"), &[]);
    let copy =
        |at: &str| format!("-- {at}/a/ --\ntriggers: [my day]\n-- {at}/a/routing-eval.jsonl --\n{fixture}\n");
    check(
        &(copy("skills") + &copy("plugin/skills")),
        &["warning routing-miss skills/a/routing-eval.jsonl: anything"],
    );
}

#[test]
fn a_short_trigger_is_reported_once_and_only_for_whole_words() {
    check(
        "-- skills/a/ --\ntriggers: [room, /go, do it, 茶]\n-- skills/b/ --\ntriggers: [book a room, room service]\n-- skills/c/ --\ntriggers: [mushrooms, room key]",
        &[
            "info trigger-shadowed skills/a/SKILL.md: room",
            "info weak-trigger skills/a/SKILL.md: do it",
            "info weak-trigger skills/a/SKILL.md: 茶",
        ],
    );
}

#[test]
fn a_resolver_that_is_not_valid_text_is_one_finding() {
    let tree = crate::testing::Tree::new("-- skills/a/ --\n-- skills/b/ --");
    tree.write(
        "skills/RESOLVER.md",
        b"| Trigger | Skill |\n|-|-|\n| \"caf\xe9 noir\" | `a` |\n| \"caf\xe8 noir\" | `b` |\n",
    );

    assert_eq!(tree.findings(), ["warning file-encoding skills/RESOLVER.md:"]);
}

#[test]
fn an_array_of_cases_is_one_finding() {
    let array = "[\n  {\"intent\": \"tides\", \"expected_skill\": \"a\"},\n  {\"intent\": \"ebb\", \"expected_skill\": null}\n]";
    check(
        &format!("-- skills/a/ --\n-- skills/a/routing-eval.jsonl --\n{array}"),
        &["warning invalid-routing-fixture skills/a/routing-eval.jsonl: ["],
    );
}
