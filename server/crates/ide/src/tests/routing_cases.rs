//! The fixes for routing fixtures.

use super::Editor;
use analysis::testing::Tree;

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
fn a_trigger_is_added_in_the_style_of_the_list() {
    for (before, after) in [
        ("triggers: [my day]\n", "triggers: [my day, meetings are left]\n"),
        (
            "triggers:\n    - \"my day\" # note\n",
            "triggers:\n    - \"my day\" # note\n    - \"meetings are left\"\n",
        ),
        ("triggers: my day, today\n", "triggers: [my day, today, meetings are left]\n"),
        ("trigger: [my day]\n", "trigger: [my day]\ntriggers:\n  - meetings are left\n"),
        ("triggers:\ntrigger: [my day]\n", "triggers: [meetings are left]\ntrigger: [my day]\n"),
    ] {
        let tree = Tree::new(&format!(
            "-- skills/a/ --\ndescription: Lists meetings.\n{before}-- skills/a/routing-eval.jsonl --\n{}",
            r#"{"intent": "So, which meetings are left?", "expected_skill": "a"}"#
        ));

        tree.fix("Add the trigger");
        assert!(
            tree.read("skills/a/SKILL.md").ends_with(&format!("{after}---\n")),
            "{}",
            tree.read("skills/a/SKILL.md")
        );
        assert_eq!(tree.findings(), [""; 0]);
    }
}

#[test]
fn an_ambiguity_can_be_allowed() {
    for listed in [
        "",
        r#", "ambiguous_with": []"#,
        r#", "ambiguous_with": "notes""#,
        r#", "ambiguous_with": ["notes"]"#,
    ] {
        let line = format!(r#"{{"intent": "morning prep in a room", "expected_skill": "agenda"{listed} }}"#);
        let tree = Tree::new(&with_fixtures(&line));
        tree.fix("Allow `rooms`");
        assert_eq!(tree.findings(), [""; 0]);
    }
}
