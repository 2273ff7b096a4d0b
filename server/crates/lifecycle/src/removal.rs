//! Plans a removal that git can take back, and works out what it would leave to do.

use std::collections::BTreeSet;

use anyhow::{Context, bail};

use analysis::disk::{Disk, EntryKind};
use analysis::index::FileId;
use analysis::routing::moves::{self, Effect, Move};
use analysis::workspace::Workspace;
use ide::fixes::edit::Operation;
use ide::fixes::remove::{self, Removal};
use ide::mentions;
use syntax::text::{WorkspacePath, WorkspacePathBuf, pattern};
use system::git;

const MAX_NAMED: usize = 5;

pub struct Plan {
    pub removal: Removal,
    /// The known requests that will no longer reach their skill. Those of the old one are now the heir's.
    pub failing: Vec<Move>,
}

pub fn plan(workspace: &Workspace, id: FileId, heir: Option<FileId>) -> anyhow::Result<Plan> {
    let removal = remove::plan(workspace, id, heir)?;
    require_restorable(workspace, &removal.operations)?;

    let (view, old, new) = (workspace.view(), workspace.index(), removal.after.index());
    let mut failing = match heir {
        _ if view.skill(id).is_none() => Vec::new(),
        Some(heir) => moves::after_merging(old, new, &mentions::copies_of(&view, id), view.label(heir)).moves,
        None => moves::between(old, new, WorkspacePath::ROOT).moves,
    };

    failing.retain(|moved| moved.effect <= Effect::Withdrawn);
    Ok(Plan { removal, failing })
}

/// Each file that goes must be as the last commit has it, and so must each line that is cut from another file.
fn require_restorable(workspace: &Workspace, operations: &[Operation]) -> anyhow::Result<()> {
    let root = workspace.root();
    let mut safe =
        git::restorable(root).context("git could not restore it, since it finds no repository here")?;
    for change in git::changes(root)? {
        safe.remove(change.file.as_str());
    }

    let mut lost = BTreeSet::new();
    for operation in operations {
        match operation {
            Operation::Remove { file } | Operation::Relink { file, .. } => {
                list_files(workspace.disk(), file, &mut lost)?;
            }
            Operation::Edit { file, span, text } if text.is_empty() && !safe.contains(file.as_str()) => {
                let source = workspace.source(file).with_context(|| format!("`{file}` is changing"))?;
                let (cut, committed) =
                    (span.slice(&source.text), git::committed_text(root, file).unwrap_or_default());

                // A name that goes from within a line is no loss.
                let is_a_name = !cut.contains('\n') && pattern!(r"^\W*[\w:/.-]*\W*$").is_match(cut);
                let is_committed = |line: &str| committed.contains(line.trim().trim_matches(','));
                if !is_a_name && !cut.lines().all(is_committed) {
                    lost.insert(file.clone());
                }
            }
            _ => {}
        }
    }

    lost.retain(|file| !safe.contains(file.as_str()));
    if lost.is_empty() {
        return Ok(());
    }

    let mut named: Vec<String> = lost.iter().take(MAX_NAMED).map(|file| format!("`{file}`")).collect();
    named.extend((lost.len() > MAX_NAMED).then(|| format!("and {} more", lost.len() - MAX_NAMED)));
    bail!(
        "git could not restore {}. Commit what is changed or untracked there, and move or delete what is ignored",
        named.join(", ")
    )
}

/// Ignored and hidden ones too. No link is followed.
fn list_files(
    disk: &Disk,
    path: &WorkspacePath,
    found: &mut BTreeSet<WorkspacePathBuf>,
) -> anyhow::Result<()> {
    // Of a repository of its own, the one name says enough.
    if disk.kind_at(path) != Some(EntryKind::Folder) || path.file_name() == ".git" {
        found.insert(path.into());
        return Ok(());
    }

    let entries =
        disk.files().entries(&disk.root().join(path)).with_context(|| format!("`{path}` cannot be read"))?;
    entries.iter().try_for_each(|(name, _)| list_files(disk, &path.child(&name.to_string_lossy()), found))
}
