//! Scaffolded tests, in a whole workspace.

use super::Editor;
use crate::fixes::{Fix, scaffold_tests};
use analysis::testing::Tree;
use analysis::workspace::Mode;
use syntax::text::WorkspacePath;

fn offered(tree: &Tree) -> Option<Fix> {
    let workspace = tree.open(Mode::Once);
    scaffold_tests(&workspace, workspace.view().skill_in(WorkspacePath::new("skills/rooms")).unwrap())
}

#[test]
fn tests_are_scaffolded_once_from_all_the_skills_triggers() {
    let tree = Tree::new(
        "
-- RESOLVER.md --
- \"free rooms\" → `/rooms`
-- skills/rooms/ --
triggers: [book a room]
-- skills/rooms/scripts/book.py --
def reserve(room):
    return room
",
    );

    let fix = offered(&tree).unwrap();
    tree.apply(&fix);
    let cases = tree.read("skills/rooms/routing-eval.jsonl");

    assert!(
        cases.contains("book a room") && cases.contains("free rooms") && cases.contains("null"),
        "{cases}"
    );

    assert!(format!("{fix:?}").contains("def test_reserve"));
    assert!(offered(&tree).is_none());
}
