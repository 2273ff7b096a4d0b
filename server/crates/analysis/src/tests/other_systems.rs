//! Trees as macOS and Windows hold them.

use unicode_normalization::UnicodeNormalization;

use crate::testing::{Entry, Tree, check, described, entries};
use crate::workspace::Mode;

const CAFE: &str = r#"
-- skills/café-menu/ --
---
Read [it](references/crème.md#brûlée), `references/pâte.md` and [more](références/). Run `python3 scripts/purée.py`.
-- skills/café-menu/references/crème.md --
# Brûlée

Run `scripts/flambé.py`.
-- skills/café-menu/references/pâte.md --
-- skills/café-menu/références/sauces.md --
-- skills/café-menu/scripts/purée.py --
-- skills/café-menu/scripts/flambé.py --
-- skills/thé-vert/ --
---
See [the menu](../café-menu/SKILL.md), [this](../caf%C3%A9-menu/references/crème.md) and `skills/café-menu/references/pâte.md`.
Run `~/.claude/skills/café-menu/scripts/purée.py`.
-- skills/한글/ --
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "plan a menu" | `skills/café-menu/SKILL.md` |
| "brew some tea" | `thé-vert` |
| "write in Korean" | [it](한글/SKILL.md) |
-- .claude-plugin/plugin.json --
{"name": "kitchen", "skills": ["./skills/café-menu", "./skills/thé-vert", "./skills/한글"]}
"#;

type Form = fn(&str) -> String;
const FORMS: [Form; 2] = [|text| text.nfc().collect(), |text| text.nfd().collect()];

fn in_forms(files: &str, on_disk: Form, in_text: Form) -> Tree {
    let tree = Tree::new("");
    for (file, entry) in entries(files) {
        let Entry::File(text) = entry else { panic!("{file} is a link") };
        tree.write(&on_disk(&file), in_text(&text));
    }
    tree
}

#[test]
fn composed_and_decomposed_names_are_the_same() {
    for (on_disk, in_text) in FORMS.into_iter().flat_map(|one| FORMS.map(|other| (one, other))) {
        assert_eq!(in_forms(CAFE, on_disk, in_text).findings(), [""; 0]);

        // A missing accent is still a mistake, and a heading is still looked for.
        let slips = CAFE.replace("`references/pâte.md`", "`references/pate.md`").replace("#brûlée", "#glace");
        assert_eq!(
            in_forms(&slips, on_disk, in_text).findings(),
            [
                on_disk("info dead-anchor skills/café-menu/SKILL.md: glace"),
                on_disk("warning missing-file skills/café-menu/SKILL.md: references/pate.md"),
            ]
        );
    }
}

#[test]
fn a_composed_link_notices_a_decomposed_file_come_and_go() {
    let tree = Tree::new("-- skills/menu/ --\n---\nRead [it](references/crème.md).\n");
    let mut workspace = tree.open(Mode::Live);
    let missing = ["error missing-file skills/menu/SKILL.md: references/crème.md"];
    assert_eq!(described(&workspace), missing);

    let file = "skills/menu/references/cre\u{300}me.md";
    tree.write(file, "# Cream\n");
    workspace.refresh(&tree.root.join(file));
    workspace.update();
    assert_eq!(described(&workspace), [""; 0]);

    tree.files.remove(&tree.root.join(file));
    workspace.refresh(&tree.root.join(file));
    workspace.update();
    assert_eq!(described(&workspace), missing);
}

#[test]
fn a_link_that_was_checked_out_as_text_is_the_only_finding() {
    check(
        r#"
-- AGENTS.md --
| Trigger | Skill |
|---|---|
| "high water" | `.claude/skills/tides/SKILL.md` |
| "low water" | `skills/tides/SKILL.md` |
| "star map" | `skills/stars/SKILL.md` |
| "sun rise" | `skills/sun/SKILL.md` |
-- CLAUDE.md --
AGENTS.md
-- .claude/skills/tides --
../../skills/tides
-- skills/tides/ --
---
See [the units](references/units.md#metres) and [the map](../stars/SKILL.md).
-- skills/tides/references/units.md --
../../../shared/units.md
-- skills/stars --
../shared/stars
-- skills/sun/SKILL.md --
../../shared/sun.md
-- shared/stars/ --
-- shared/sun.md --
-- shared/units.md --
# Metres
"#,
        &[
            "warning skill-file-name .claude/skills/tides:",
            "warning skill-file-name skills/stars:",
            "warning skill-file-name skills/sun/SKILL.md:",
        ],
    );
}
