//! Faults that need a hand inside the program. The rest are in `tests/binary/faults`.

use crate::testing::Tree;
use crate::workspace::Mode;

#[test]
fn a_panic_costs_one_rule_on_one_file_and_is_reported() {
    let tree = Tree::new(
        "-- skills/b/ --\n---\n[x](gone.md)\n-- skills/panics-in-missing-file/ --\nmutating: maybe\n---\n[y](lost.md)",
    );

    assert_eq!(
        tree.findings(),
        [
            "error missing-file skills/b/SKILL.md: gone.md",
            "error input-limit skills/panics-in-missing-file/SKILL.md:",
            "warning invalid-field skills/panics-in-missing-file/SKILL.md: maybe",
        ]
    );
    assert!(tree.open(Mode::Live).findings()[1].message.contains("`missing-file` hit a bug"));
}

#[test]
fn a_panic_while_reading_costs_one_file_and_is_reported() {
    let tree = Tree::new("-- skills/b/ --\n---\n[x](gone.md)\n-- skills/panics-in-reading/ --");
    assert_eq!(
        tree.findings(),
        [
            "error missing-file skills/b/SKILL.md: gone.md",
            "error input-limit skills/panics-in-reading/SKILL.md:"
        ]
    );
}
