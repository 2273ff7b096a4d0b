//! Skills that share a trigger, a lane or a name.

use crate::testing::check;

#[test]
fn an_overlap_stands_in_the_frontmatter_or_else_the_row() {
    check(
        r#"
-- RESOLVER.md --
| Trigger | Skill |
|---|---|
| "free slots" | `agenda` |
| "a room", “FREE  slots” | `rooms` |
-- skills/agenda/ --
triggers: [Free slots?]
-- skills/rooms/ --
"#,
        &[
            "warning trigger-overlap RESOLVER.md: FREE  slots",
            "warning trigger-overlap skills/agenda/SKILL.md: Free slots?",
        ],
    );
}

#[test]
fn descriptions_only_hint_and_their_exclusions_do_not_count() {
    check(
        r#"
-- skills/agenda/ --
description: >
  Use for "my day" or "free
  slots".
-- skills/rooms/ --
description: Use for "free slots". For "my day", see agenda.
"#,
        &[
            "info trigger-overlap skills/agenda/SKILL.md: free\n  slots",
            "info trigger-overlap skills/rooms/SKILL.md: free slots",
        ],
    );
}

#[test]
fn what_only_looks_like_an_overlap() {
    check(
        r#"
-- skillsight.toml --
allow-overlap = [["e", "f"]]
-- skills/RESOLVER.md --
## Always-on
- `watch` — on every message

## Rest
| Trigger | Skill |
|---|---|
| "plan it" | `a` → `b` |
| rooms, desks | `c` |
| lunch, desks | `d` |
| "decide" + an error | `e` |
| "decide" + a design | `a` |
| "c#" | `f` |
-- skills/watch/ --
triggers: [plan it]
-- skills/a/ --
triggers: [ship, c++]
blocks: [tests]
-- skills/b/ --
triggers: [ship]
blocks: [docs]
-- skills/c/ --
triggers: [greet]
applies-to: [host]
blocks: [door]
-- skills/d/ --
triggers: [greet]
applies-to: [guard]
blocks: [door]
-- skills/e/ --
triggers: [both]
-- skills/f/ --
triggers: [both]
-- plugin/skills/g/ --
triggers: [both]
"#,
        &[],
    );
}

#[test]
fn a_matrix_is_found_however_its_header_is_written() {
    for header in [
        "| lAnE | Skill |\n|-|-|",
        "| Lane | Skill |\n|-|-| <!-- sorted -->",
        "**LANES** | Skill\n:-- | --",
        "> | `Lane:` | Skill |\n> | --- | --- |",
    ] {
        let tree =
            format!("-- skills/agenda/ --\n---\n{header}\n| today | this skill |\n| travel | `trips` |\n");
        check(&tree, &["warning unknown-skill skills/agenda/SKILL.md: trips"]);
    }
}

#[test]
fn a_matrix_row_claims_a_lane_for_another_skill() {
    check(
        "
-- skills/agenda/ --
---
| Lane | Skill |
|---|---|
| today | **this skill** |
| Meeting rooms | [rooms](../rooms/SKILL.md) |
| travel | `trips` |
| parking | `cars` (planned) |
-- skills/rooms/ --
triggers: [book]
-- skills/desks/ --
triggers: [book]
blocks: meeting-rooms
",
        &[
            "error lane-collision skills/agenda/SKILL.md: Meeting rooms",
            "warning unknown-skill skills/agenda/SKILL.md: trips",
            "error lane-collision skills/desks/SKILL.md: meeting-rooms",
        ],
    );
}
