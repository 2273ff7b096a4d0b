//! Moving a repeated passage into one file.

use super::Editor;
use crate::fixes::Safety;
use analysis::testing::Tree;
use analysis::workspace::Mode;

const FIRST_LINE: &str =
    "Before you answer, read the calendar again, since an invitation may have arrived in the meantime.";
const REST: &str =
    "Give every time in the reader's own zone, name the room and the floor, and say who has not yet replied,
so that nobody walks to an empty room. When two meetings collide, put the one with outside guests first.";

fn skill(name: &str, body: &str) -> String {
    format!("-- skills/{name}/ --\n---\n## Times\n\n{body}\n")
}

fn passage() -> String {
    format!("{FIRST_LINE}\n{REST}")
}

#[test]
fn only_an_identical_copy_of_a_convention_is_replaced_in_bulk() {
    for (copy, safety) in [
        (passage().replace(", ", ",\n"), Safety::Unsafe),
        (passage().replace("floor", "wing"), Safety::Manual),
    ] {
        let tree = Tree::new(&format!(
            "-- skills/conventions/times.md --\n## Zones\n\n{}\n{}",
            passage(),
            skill("a", &copy)
        ));

        let workspace = tree.open(Mode::Once);
        let fix = &super::built_fixes(&workspace, workspace.findings()[0])[0];
        assert_eq!(fix.safety, safety);

        tree.apply(fix);
        assert!(tree.read("skills/a/SKILL.md").ends_with(
            "\n\n> **Convention:** read and follow \"Zones\" in [times.md](../conventions/times.md).\n"
        ));
        assert_eq!(tree.findings(), [""; 0]);
    }
}

#[test]
fn extraction_keeps_a_copy_that_differs() {
    let differing = passage().replace("floor", "wing");
    let routes = ["a", "b", "c"]
        .map(|name| format!("| \"open {name}{name}\" | `skills/{name}/SKILL.md` |\n"))
        .concat();
    let resolver = format!("-- skills/RESOLVER.md --\n| Trigger | Skill |\n|-|-|\n{routes}");
    let tree = Tree::new(
        &[resolver, skill("a", &passage()), skill("b", &passage()), skill("c", &differing)].concat(),
    );
    tree.fix("Extract");
    assert_eq!(tree.read("skills/conventions/times.md"), format!("# Times\n\n{}\n", passage()));
    assert!(tree.read("skills/b/SKILL.md").contains("(../conventions/times.md)"));
    assert_eq!(tree.findings(), [format!("info duplicate-block skills/c/SKILL.md: {FIRST_LINE}")]);
}
