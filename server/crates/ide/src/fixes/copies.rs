//! Makes a fix reach every identical copy of a file, and no file outside the root.

use std::collections::BTreeSet;

use super::edit::Operation;
use analysis::facts::Kind;
use analysis::index::document::Document;
use analysis::workspace::Workspace;
use syntax::text::decode::Encoding;
use syntax::text::lines::Unit;
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// The operations by real path, in the order to apply them. `None` if one is of a file outside the root,
/// or of one that is not valid text and so cannot be written back.
pub fn spread(workspace: &Workspace, operations: Vec<Operation>) -> Option<Vec<Operation>> {
    let disk = workspace.disk();
    let mut spread = BTreeSet::new();
    for operation in operations {
        let with_file = |file: WorkspacePathBuf| match operation.clone() {
            Operation::Create { text, .. } => Operation::Create { file, text },
            Operation::Edit { file: original, span, text } => in_copy(workspace, &original, file, span, text),
            Operation::Convert { to, .. } => Operation::Convert { file, to },
            placed @ (Operation::Move { .. } | Operation::Relink { .. } | Operation::Remove { .. }) => placed,
        };
        if matches!(operation, Operation::Move { .. } | Operation::Relink { .. } | Operation::Remove { .. }) {
            disk.real_path(operation.file().parent())?;
            spread.insert(operation);
            continue;
        }
        if is_invalid_text(workspace, operation.file()) {
            return None;
        }

        spread.insert(with_file(disk.real_path(operation.file())?));
        spread.extend(
            copies_of(workspace, operation.file())
                .into_iter()
                .filter_map(|copy| disk.real_path(&copy.path))
                .map(with_file),
        );
    }
    // Two copies can ask for different edits at one place; the first stands for both.
    let mut spread: Vec<Operation> = spread.into_iter().collect();
    spread.dedup_by(|next, kept| match (next, kept) {
        (Operation::Edit { file, span, .. }, Operation::Edit { file: same, span: earlier, .. }) => {
            file == same && span.start() < earlier.end()
        }
        _ => false,
    });
    Some(spread)
}

/// The same edit for a copy, which may have other line endings than the original.
fn in_copy(
    workspace: &Workspace,
    original: &WorkspacePath,
    file: WorkspacePathBuf,
    span: Span,
    text: String,
) -> Operation {
    let both =
        (*file != *original).then(|| workspace.source(original).zip(workspace.source(&file))).flatten();
    let Some((from, to)) = both.filter(|(from, to)| from.text != to.text) else {
        return Operation::Edit { file, span, text };
    };

    let moved = |offset| {
        let (line, column) = from.position(offset, Unit::Bytes);
        to.offset(line, column, Unit::Bytes)
    };
    Operation::edit(
        &file,
        &to.text,
        Span::new(moved(span.start()), moved(span.end())),
        &text.replace("\r\n", "\n"),
    )
}

pub fn is_invalid_text(workspace: &Workspace, file: &WorkspacePath) -> bool {
    let known = workspace.index().id(file).and_then(|id| workspace.index().document(id));
    let encoding =
        known.map(|document| document.encoding).or_else(|| Some(workspace.disk().read(file).ok()?.1));
    encoding == Some(Encoding::Invalid)
}

fn copies_of<'a>(workspace: &'a Workspace, file: &WorkspacePath) -> Vec<&'a Document> {
    let (index, view) = (workspace.index(), workspace.view());
    let Some((id, document)) = index.id(file).and_then(|id| Some((id, index.document(id)?))) else {
        return Vec::new();
    };
    if document.kind == Kind::Skill {
        return view.copies(id).into_iter().filter_map(|copy| index.document(copy)).collect();
    }
    // A skill's own file has its copies in the skill's.
    if let Some(skill) =
        view.owner(id).filter(|_| matches!(document.kind, Kind::Page | Kind::Prompt | Kind::Script))
    {
        let inside = document.path.relative_to(view.path(skill).parent());
        let twins = view
            .copies(skill)
            .into_iter()
            .filter_map(|copy| index.document(index.id(&view.path(copy).parent().child(&inside))?));
        return twins.filter(|twin| twin.copy_hash == document.copy_hash).collect();
    }
    if matches!(document.kind, Kind::Script | Kind::Page) {
        return Vec::new();
    }

    // The same routes mean other skills in another folder, so only `CLAUDE.md` beside `AGENTS.md` is a copy.
    let twins = index
        .documents()
        .map(|(_, twin)| twin)
        .filter(|twin| twin.copy_hash == document.copy_hash && twin.kind == document.kind);
    twins.filter(|twin| document.kind == Kind::FilingRules || twin.folder() == document.folder()).collect()
}
