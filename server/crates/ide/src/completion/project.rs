//! In the code of a project's own skill, subagent or command: the paths of that project, one folder at a time.

use super::{Completions, Cursor, Item, Kind};
use analysis::disk::folders::is_version_control;
use analysis::facts::references::project;

pub(super) fn complete(cursor: &Cursor) -> Option<Completions> {
    let project = project::around(cursor.file)?;
    let word = cursor.trailing(|c| c.is_alphanumeric() || "-_./@+${}".contains(c));
    let leads = ["$CLAUDE_PROJECT_DIR/", "${CLAUDE_PROJECT_DIR}/", "@", "./"];
    let typed = leads.iter().fold(word, |rest, lead| rest.strip_prefix(lead).unwrap_or(rest));

    // A word with no slash is seldom a path, and a command's `@src/x` is one even in prose.
    let is_wanted = match word.contains('/') {
        true => cursor.is_in_code() || word.starts_with('@'),
        false => cursor.trigger.is_none() && cursor.is_in_a_span() && cursor.before(word).ends_with('`'),
    };
    if !is_wanted || typed.starts_with('/') {
        return None;
    }

    // The disk, since the index leaves out tests and much else.
    let (disk, written) = (cursor.workspace.disk(), &typed[..typed.rfind('/').map_or(0, |at| at + 1)]);
    let folder = if written.is_empty() { project.to_owned() } else { project.join(written)? };
    let entries = disk.files().entries(&disk.root().join(disk.real_path(&folder)?)).ok()?;

    let item = |name: &str| {
        let (file, label) = (folder.child(name), format!("{written}{name}"));
        let is_folder = disk.files().is_folder(&disk.root().join(&file));
        let is_shared = !is_version_control(name) && !disk.ignores().is_ignored(&file, is_folder);
        is_shared.then(|| Item::new(if is_folder { Kind::Folder } else { Kind::File }, &label, ""))
    };
    let mut items: Vec<Item> = entries.iter().filter_map(|(name, _)| item(name.to_str()?)).collect();
    items.sort_by(|a, b| a.label.cmp(&b.label));
    (!items.is_empty()).then(|| cursor.offer(typed, items))
}
