//! Carries a baseline's entries along when files move and names are rewritten.

use std::collections::BTreeMap;

use super::edit::Operation;
use analysis::workspace::fingerprint::{Change, NoChange};
use analysis::workspace::known::{Entry, Known};
use analysis::workspace::{Workspace, baseline};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// The operations, after an edit that keeps the baseline hiding what it hides now. `moves` are those that
/// somebody else is about to make.
pub(super) fn carried(
    workspace: &Workspace,
    mut operations: Vec<Operation>,
    moves: &[(WorkspacePathBuf, WorkspacePathBuf)],
) -> Vec<Operation> {
    let own_moves = operations.iter().filter_map(|operation| match operation {
        Operation::Move { file, to } | Operation::Relink { file, to, .. } => Some((&**file, &**to)),
        _ => None,
    });
    let moves = own_moves.chain(moves.iter().map(|(from, to)| (&**from, &**to))).collect();

    let planned = Planned { operations: &operations, moves };
    if let Some(edit) = edit(workspace, |known| known.carried(workspace, &planned)) {
        operations.retain(|other| !matches!(other, Operation::Edit { file, .. } if **file == *edit.file()));
        operations.insert(0, edit);
    }
    operations
}

/// The edit that also drops the entries which a removal leaves with nothing to hide. `after` is the tree by then.
pub(super) fn pruned(
    workspace: &Workspace,
    after: &Workspace,
    operations: &[Operation],
) -> Option<Operation> {
    let unused = |known: &Known, tree: &Workspace| -> BTreeMap<Entry, usize> {
        let mut known = known.clone();
        known.sift(tree, tree.findings());
        known.counts().map(|(entry, count)| (entry.clone(), count)).collect()
    };
    let goes = |path: &WorkspacePath| workspace.is_taken(path) && !after.is_taken(path);

    edit(workspace, |known| {
        let idle = unused(&known, workspace);
        let known = after_edits(workspace, known, operations);
        let spare = unused(&known, after);

        // One that hides nothing here may do so on a teammate's machine.
        let staying = known.counts().filter(|(entry, _)| !goes(&entry.fingerprint.path));
        Known::from_counts(staying.map(|(entry, count)| {
            let [idle, spare] = [&idle, &spare].map(|counts| counts.get(entry).copied().unwrap_or(0));
            (entry.clone(), count - spare.saturating_sub(idle))
        }))
    })
}

/// What will know the same findings once the text edits among `operations` are made.
pub(super) fn after_edits(workspace: &Workspace, known: Known, operations: &[Operation]) -> Known {
    known.carried(workspace, &Planned { operations, moves: Vec::new() })
}

fn edit(workspace: &Workspace, change: impl FnOnce(Known) -> Known) -> Option<Operation> {
    // A team that hides findings only in CI keeps the file without naming it in the settings.
    let file = workspace.index().settings.baseline.as_deref().unwrap_or(WorkspacePath::new(baseline::FILE));
    let file = workspace.disk().real_path(file)?;
    let text = workspace.current_text(&file).ok()?;

    let known = baseline::parse(&text).ok()?;
    let before = baseline::render(&known.clone().carried(workspace, &NoChange));
    let after = baseline::render(&change(known));
    let after = (after != before).then(|| after.replace('\n', syntax::text::lines::line_ending(&text)))?;
    Some(Operation::rewrite(&file, &text, &after))
}

struct Planned<'a> {
    operations: &'a [Operation],
    moves: Vec<(&'a WorkspacePath, &'a WorkspacePath)>,
}

impl Change for Planned<'_> {
    fn path(&self, old: &WorkspacePath) -> WorkspacePathBuf {
        self.moves.iter().find_map(|(from, to)| Some(to.child(old.below(from)?))).unwrap_or(old.into())
    }

    fn text(&self, file: &WorkspacePath, text: &str, whole: Span) -> String {
        let inside = self.operations.iter().filter_map(|operation| match operation {
            Operation::Edit { file: edited, span, text } if **edited == *file => {
                (whole.start() <= span.start() && span.end() <= whole.end()).then_some((*span, text))
            }
            _ => None,
        });
        let mut inside: Vec<_> = inside.collect();
        inside.sort();

        let mut words = whole.slice(text).to_owned();
        for (span, new) in inside.into_iter().rev() {
            words.replace_range(span.start() - whole.start()..span.end() - whole.start(), new);
        }
        words
    }
}
