//! Tests of answers and edits on small trees in memory.

mod add_route;
mod entities;
mod external;
mod fixes;
mod harm;
mod ide;
mod index_entry;
mod namesakes;
mod properties;
mod rename;
mod routing_cases;
mod scaffold;
mod shared_passages;

use std::collections::BTreeSet;

use crate::fixes::edit::{Operation, edited};
use crate::fixes::{Fix, offers};
use analysis::rules::Finding;
use analysis::testing::Tree;
use analysis::workspace::{Mode, Workspace};

fn built_fixes(workspace: &Workspace, finding: &Finding) -> Vec<Fix> {
    offers(workspace, finding).into_iter().filter_map(|offer| offer.build(workspace)).collect()
}

/// Changes a tree as an editor would.
trait Editor {
    /// Applies the first fix of any finding whose title holds `words`.
    fn fix(&self, words: &str);

    fn carry_out(&self, operations: &[Operation]);

    fn apply(&self, fix: &Fix) {
        self.carry_out(&fix.operations);
    }
}

impl Editor for Tree {
    #[track_caller]
    fn fix(&self, words: &str) {
        let workspace = self.open(Mode::Once);
        let offered: Vec<Fix> =
            workspace.findings().into_iter().flat_map(|finding| built_fixes(&workspace, finding)).collect();

        let fix = offered.iter().find(|fix| fix.title.contains(words));
        self.apply(fix.unwrap_or_else(|| panic!("no fix with {words:?} among {offered:?}")));
    }

    fn carry_out(&self, operations: &[Operation]) {
        let edits = operations.iter().filter(|operation| matches!(operation, Operation::Edit { .. }));
        for file in edits.map(Operation::file).collect::<BTreeSet<_>>() {
            self.write(file, edited(file, &self.read(file), operations));
        }

        for operation in operations {
            match operation {
                Operation::Create { file, text } => {
                    assert!(!self.has(file), "{file} would be overwritten");
                    self.write(file, text);
                }
                Operation::Move { file, to } => {
                    assert!(self.files.rename(&self.root.join(file), &self.root.join(to)))
                }
                Operation::Relink { file, to, target } => {
                    self.files.remove(&self.root.join(file));
                    self.files.remove(&self.root.join(to.parent().child(file.file_name())));
                    self.files.link(&self.root.join(to), target);
                }
                Operation::Remove { file } => self.files.remove(&self.root.join(file)),
                Operation::Edit { .. } | Operation::Convert { .. } => {}
            }
        }
    }
}
