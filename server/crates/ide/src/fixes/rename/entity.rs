//! What is particular to renaming a subagent or a command: it is one file, and no folder.

use super::RenameError;
use crate::fixes::relocate::Move;
use analysis::facts::fields::require_valid_name;
use analysis::index::entities::{Entity, EntityKind};
use analysis::index::{FileId, View};
use analysis::workspace::Workspace;

/// Each of its files that bears the old name, with the new one.
pub fn moves_for(workspace: &Workspace, entity: &Entity, new: &str) -> Result<Vec<Move>, RenameError> {
    let view = workspace.view();
    check_name(&view, entity, new)?;
    let mut moves: Vec<Move> = Vec::new();

    for twin in view.entities().twins(entity.id) {
        let file = workspace.disk().real_path(view.path(twin)).ok_or(RenameError::Outside)?;
        let Some((stem, extension)) = file.file_name().rsplit_once('.') else { continue };

        let to = file.parent().child(&format!("{new}.{extension}"));
        if stem != view.entities().word(twin) || file == to || moves.iter().any(|(from, _)| *from == file) {
            continue;
        }

        // Where case is ignored, the file seems to be in its own way.
        let is_itself = file.to_lowercase() == to.to_lowercase() && workspace.disk().is_in_other_case(&to);
        if workspace.is_taken(&to) && !is_itself {
            return Err(RenameError::FolderTaken(to.to_string()));
        }

        moves.push((file, to));
    }

    Ok(moves)
}

/// The one that takes its name from its file, and the name that the user's own move gives it.
pub fn renamed_by<'m>(view: &View, (from, to): &'m Move) -> Option<(FileId, &'m str)> {
    let entity = view.entities().of(view.document_at(from)?)?;
    let (new, _) = to.file_name().rsplit_once('.')?;

    let is_renamed = entity.name_span.is_none()
        && (from.parent(), from.extension()) == (to.parent(), to.extension())
        && view.entities().twins(entity.id).len() == 1;
    (is_renamed && check_name(view, &entity, new).is_ok()).then_some((entity.id, new))
}

fn check_name(view: &View, entity: &Entity, new: &str) -> Result<(), RenameError> {
    require_valid_name(new)?;

    let (entities, twins) = (view.entities(), view.entities().twins(entity.id));
    let folders = entity.name.strip_suffix(entities.word(entity.id)).unwrap_or("");
    let name = format!("{folders}{new}");

    let is_rival = |other: &Entity| {
        (other.kind, other.owner, &other.name) == (entity.kind, entity.owner, &name)
            && !twins.contains(&other.id)
    };
    let rival = entities.named(new).find(|&other| entities.of(other).is_some_and(|it| is_rival(&it)));

    // A skill hides a command of its name.
    let hides =
        |&skill: &FileId| entity.kind == EntityKind::Command && view.path(skill).is_within(entity.owner);
    match rival.or_else(|| view.named(&name).find(hides)) {
        Some(other) => Err(RenameError::NameTaken { name, holder: view.path(other).to_string() }),
        None => Ok(()),
    }
}
