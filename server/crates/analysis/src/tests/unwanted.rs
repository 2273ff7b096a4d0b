//! Things that are true, but that no author would change.

use crate::testing::{Tree, check};

#[test]
fn archives_translations_and_templates_are_not_live() {
    check(
        "
-- skills/agenda/ --
-- skills/_archive/lunch/ --
---
See [the menu](references/menu.md).
-- docs/zh-CN/skills/agenda/ --
---
See [the rooms](references/rooms.md).
-- skills/_template/SKILL.md --
No frontmatter.
",
        &[],
    );
}

#[test]
fn a_path_that_is_past_private_or_tested_for_is_not_missing() {
    check(
        "
-- .gitignore --
local.md
-- skills/agenda/ --
---
Version 1 shipped `references/old.md`. Read `references/local.md`.

```sh
[ -f scripts/extra.sh ] && bash scripts/extra.sh
```

## Examples

Read `references/sample-day.md`.
-- skills/agenda/scripts/notes.txt --
",
        &[],
    );
}

#[test]
fn highlights_leave_no_skill_out_of_a_hosts_reach() {
    let skills =
        ["a", "b", "c", "d", "e", "f"].map(|name| format!("-- .claude/skills/{name}/ --\n")).concat();
    let hints = r#"{"skills": {"a": {"promptTriggers": {"keywords": ["tea"]}}}}"#;

    let tree = Tree::new(&format!("{skills}-- .claude/skills/skill-rules.json --\n{hints}"));
    assert_eq!(tree.findings(), ["info orphan-skill .claude/skills/b/SKILL.md: b"]);
}

#[test]
fn many_shared_triggers_are_one_finding_for_each_skill() {
    check(
        "
-- skills/a/ --
triggers: [add, divide, solve, plot]
-- skills/b/ --
triggers: [add, divide, solve, plot]
",
        &["warning trigger-overlap skills/a/SKILL.md: add", "warning trigger-overlap skills/b/SKILL.md: add"],
    );
}

#[test]
fn shared_topics_and_open_questions_are_no_fault() {
    check(
        r#"
-- skills/a/ --
description: Finds people. Use it for "review".
keywords: [meeting rooms]
triggers: [who is, tell me about]
-- skills/b/ --
description: Books seats. Use it for "review".
keywords: [meeting rooms]
"#,
        &[],
    );
}

#[test]
fn many_dark_scripts_are_one_finding_and_a_caller_lights_one() {
    let scripts =
        ["a", "b", "c", "d", "e"].map(|name| format!("-- skills/day/scripts/{name}.py --\npass\n")).concat();
    let tree = Tree::new(&format!(
        "-- skills/day/ --\n{scripts}-- SOUL.md --\nRun `python3 skills/day/scripts/a.py`."
    ));

    assert_eq!(tree.findings(), ["info unreachable-script skills/day/scripts/b.py: pass"]);
}

#[test]
fn a_subagent_that_the_manual_places_in_the_users_home_is_not_missing() {
    check(
        "
-- README.md --
This needs your own `~/.claude/agents/room-finder.md`.
-- .claude/agents/minute-taker.md --
---
name: minute-taker
description: Takes the minutes.
---
-- .claude/skills/agenda/ --
---
Call `Agent(subagent_type=\"room-finder\")`, then `Agent(subagent_type=\"room\")`.
",
        &["warning unknown-skill .claude/skills/agenda/SKILL.md: room"],
    );
}
