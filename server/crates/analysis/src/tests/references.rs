//! References to skills from places other than a resolver.

use crate::testing::{Tree, check};

#[test]
fn a_name_in_frontmatter_or_a_titled_list_must_resolve() {
    check(
        "
-- skills/agenda/ --
metadata:
  office:
    related_skills: [lunch, old-rooms]
---
## Related skills

- `lunch`: food.
- `old-desks`: seats.
- `far-away` (from the travel plugin)
- `scribe`: a subagent.
-- skills/lunch/ --
-- agents/scribe.md --
Takes notes.
",
        &[
            "warning unknown-skill skills/agenda/SKILL.md: old-rooms",
            "warning unknown-skill skills/agenda/SKILL.md: old-desks",
        ],
    );
}

#[test]
fn a_list_of_other_peoples_skills_is_left_alone_but_for_a_near_miss() {
    check(
        "
-- skills/agenda/ --
related_skills: [pdf, docx, book-rom]
-- skills/book-room/ --
",
        &["warning unknown-skill skills/agenda/SKILL.md: book-rom"],
    );
}

#[test]
fn explicit_calls_are_checked_and_prose_is_not() {
    check(
        r#"
-- .claude-plugin/plugin.json --
{"name": "office"}
-- skills/agenda/ --
---
Call `Skill(old-rooms)`, then `office:old-desks` and `office:lunch`.
Type /old-lifts, or try the old-stairs skill, `travel:book-train` and the tool `office:get_room`.
-- skills/lunch/ --
"#,
        &[
            "warning unknown-skill skills/agenda/SKILL.md: old-rooms",
            "warning unknown-skill skills/agenda/SKILL.md: old-desks",
        ],
    );
}

#[test]
fn callers_are_checked() {
    check(
        r#"
-- .claude/skills/agenda/ --
-- .claude/agents/scribe.md --
---
name: scribe
description: Takes the minutes.
skills: [agenda, old-notes]
---
-- .claude/commands/day.md --
Read `.claude/skills/agenda/references/day.md`.
-- .claude/settings.json --
{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "bash .claude/skills/agenda/scripts/stop.sh"}]}]}}
-- HEARTBEAT.md --
Run `bash ~/.claude/skills/agenda/scripts/beat.sh` and `bash ~/.claude/skills/theirs/scripts/beat.sh`.
"#,
        &[
            "warning unknown-skill .claude/agents/scribe.md: old-notes",
            "warning missing-file .claude/commands/day.md: .claude/skills/agenda/references/day.md",
            "warning missing-file .claude/settings.json: .claude/skills/agenda/scripts/stop.sh",
            "warning missing-file HEARTBEAT.md: agenda/scripts/beat.sh",
        ],
    );
}

#[test]
fn a_skills_own_pages_are_checked_for_depth_case_and_anchors() {
    check(
        "
-- skills/agenda/ --
---
See [rooms](references/rooms.md#small-rooms) and [desks](references/Desks.md).
-- skills/agenda/references/desks.md --
-- skills/agenda/references/rooms.md --
## Large rooms

Order [lunch](../lunch/SKILL.md).
-- skills/lunch/ --
",
        &[
            "info dead-anchor skills/agenda/SKILL.md: small-rooms",
            "error missing-file skills/agenda/SKILL.md: references/Desks.md",
            "warning missing-file skills/agenda/references/rooms.md: ../lunch/SKILL.md",
        ],
    );
}

#[test]
fn a_manifests_entry_must_exist_unless_it_is_the_usual_folder() {
    check(
        r#"
-- desk/.claude-plugin/plugin.json --
{"name": "desk", "skills": ["./skills/agenda", "./skills/gone"]}
-- desk/skills/agenda/ --
-- tools/.codex-plugin/plugin.json --
{"name": "tools", "skills": "./skills/"}
"#,
        &["error dead-route desk/.claude-plugin/plugin.json: ./skills/gone"],
    );
}

#[test]
fn one_removed_skill_is_one_finding_however_many_name_it() {
    let skills =
        ["a", "b", "c", "d"].map(|name| format!("-- skills/{name}/ --\ndepends_on: [e, old-rooms]\n"));
    let tree = Tree::new(&format!("{}-- skills/e/ --", skills.concat()));
    assert_eq!(tree.findings(), ["warning unknown-skill skills/a/SKILL.md: old-rooms"]);

    let workspace = tree.open(crate::workspace::Mode::Once);
    assert_eq!(workspace.findings()[0].related.len(), 3);
}

#[test]
fn a_list_that_may_hold_packages_is_left_alone() {
    check(
        "-- skills/agenda/ --\ndependencies: [lunch, date-fns]\nsee_also: [lunch, agenda, pandas]\n-- skills/lunch/ --",
        &[],
    );
}

#[test]
fn a_hooks_path_may_follow_a_quoted_variable() {
    check(
        r#"
-- .claude/skills/agenda/ --
-- .claude/settings.json --
{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/skills/gone/scripts/stop.sh"}]}]}}
"#,
        &["warning missing-file .claude/settings.json: .claude/skills/gone/scripts/stop.sh"],
    );
}

#[test]
fn a_manifest_that_does_not_parse_is_reported() {
    check(
        "-- skills/agenda/ --\n-- .claude-plugin/plugin.json --\n{\"skills\": [}",
        &["warning input-limit .claude-plugin/plugin.json: {\"skills\": [}"],
    );
}

#[test]
fn a_column_that_is_headed_as_one_of_skills_is_read_wherever_it_stands() {
    check(
        "
-- skills/book-room/ --
-- skills/book-desk/ --
-- skills/agenda/ --
---
| Need | Page | Related skills |
|---|---|---|
| `quiet-room` | none | `book-room`, `book-booth` |
| `open-plan` | none | `book-desk` |
",
        &["warning unknown-skill skills/agenda/SKILL.md: book-booth"],
    );
}
