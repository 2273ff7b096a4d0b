//! The files of standing instructions that each host puts before its model as a conversation starts.

use std::path::{Path, PathBuf};

use super::machine::Machine;

/// Those of these names in each of the folders.
pub fn all<'a>(
    machine: &Machine,
    folders: impl IntoIterator<Item = &'a Path>,
    names: &[&str],
) -> Vec<PathBuf> {
    let files = folders.into_iter().flat_map(|folder| names.iter().map(|name| folder.join(name)));
    files.filter(|file| machine.files.is_file(file)).collect()
}

/// The same, but only of the first name that any of the folders has.
pub fn first(machine: &Machine, folders: &[&Path], names: &[&str]) -> Vec<PathBuf> {
    let mut found = names.iter().map(|name| all(machine, folders.iter().copied(), &[name]));
    found.find(|files| !files.is_empty()).unwrap_or_default()
}

/// The Markdown files in a folder of rules, and in its subfolders.
pub fn rules(machine: &Machine, folder: &Path) -> Vec<PathBuf> {
    let inside = |folder: &Path| -> Vec<PathBuf> {
        machine.files.entries(folder).into_iter().flatten().map(|(name, _)| folder.join(name)).collect()
    };

    let mut files: Vec<PathBuf> =
        inside(folder).into_iter().flat_map(|path| [inside(&path), vec![path]].concat()).collect();
    files.retain(|file| {
        file.extension().is_some_and(|it| it == "md" || it == "mdc") && machine.files.is_file(file)
    });
    files.sort();
    files
}
