//! Paths that a skill points to, and the folders that it files pages in.

use crate::testing::check;

#[test]
fn the_form_of_a_reference_sets_its_level() {
    check(
        "
-- skills/a/ --
---
See [rooms](references/big%20rooms.md#top), [desks](desks.md) and [desks again](./desks.md).
Read `references/floors.md` and `references/shared.md`, with `assets/map.png`.

```sh
python3 $SKILL_DIR/scripts/find.py
python3 scripts/book.py scripts/here.py
```
-- skills/a/references/big rooms.md --
-- skills/a/scripts/here.py --
-- skills/b/ --
-- skills/b/references/shared.md --
",
        &[
            "error missing-file skills/a/SKILL.md: desks.md",
            "warning missing-file skills/a/SKILL.md: references/floors.md",
            "info missing-file skills/a/SKILL.md: references/shared.md",
            "error missing-file skills/a/SKILL.md: scripts/find.py",
            "warning missing-file skills/a/SKILL.md: scripts/book.py",
        ],
    );
}

#[test]
fn outputs_examples_and_patterns_are_not_references() {
    check(
        "
-- skills/a/ --
---
Save it to `references/today.md`. Later, read `references/today.md`.
Read `references/<room>.md`, `src/main.rs`, [up](../../../outside.md) and [it](url).
Read `references/extra.md` if it exists.

Create these:
- `references/new.md`

```markdown
[in a template](plan.md)
```
<!-- [old](old.md) -->
## Example
Read `references/sample.md`.
",
        &[],
    );
}

#[test]
fn filing_follows_the_catalogs_own_rules() {
    check(
        r#"
-- skills/_brain-filing-rules.json --
{"rules": [{"directory": "people/"}], "sources_dir": {"directory": "raw/"}}
-- skills/a/ --
writes_pages: true
writes_to: [/people/staff, raw, teams/]
---
Save the page to `teams/{name}.md`, and write each guest's page under `guests/`.
Never file a page in `misc/{name}.md`. Write the log to `runs/today.md`.
"#,
        &[
            "warning filing-unknown-directory skills/a/SKILL.md: teams/",
            "warning filing-hardcoded-path skills/a/SKILL.md: guests/",
        ],
    );
}

#[test]
fn filing_rules_may_be_a_table_or_absent() {
    let skill = "-- skills/a/ --\nwrites_pages: true\nwrites_to: [people/, teams/]\n";
    check(skill, &[]);
    check(
        &format!(
            "{skill}-- brain/RESOLVER.md --\n| Page | Folder |\n|---|---|\n| a person | `people/{{slug}}.md` |\n"
        ),
        &["warning filing-unknown-directory skills/a/SKILL.md: teams/"],
    );
}

#[test]
fn a_path_of_thousands_of_folders_is_not_looked_for() {
    check(&format!("-- RESOLVER.md --\n- `skills/{}SKILL.md` — x", "q/".repeat(8000)), &[]);
}
