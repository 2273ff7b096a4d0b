//! Different skills with one name.

use super::Editor;
use analysis::testing::Tree;
use analysis::workspace::Mode;

const TWO_AGENDAS: &str = "
-- skills/home/agenda/SKILL.md --
---
name: agenda
description: Lists the family's plans.
triggers: [plan my day]
---
-- skills/work/agenda/SKILL.md --
---
name: agenda
description: Lists the day's meetings.
triggers: [plan my day]
---
";

fn messages(tree: &Tree) -> String {
    tree.open(Mode::Once).findings().iter().map(|finding| format!("{}\n", finding.message)).collect()
}

#[test]
fn messages_name_the_folders_until_the_fix_renames_one() {
    let tree = Tree::new(TWO_AGENDAS);
    let before = messages(&tree);
    assert!(
        before.contains("`skills/home/agenda` shares the trigger \"plan my day\" with `skills/work/agenda`"),
        "{before}"
    );

    tree.fix("Rename the skill and its folder to `home-agenda`");
    let after = messages(&tree);
    assert!(after.contains("`home-agenda` shares the trigger \"plan my day\" with `agenda`"), "{after}");
    assert!(!after.contains("is also the name of"), "{after}");
}
