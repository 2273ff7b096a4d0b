//! Reads the files that may leave a tree: no secrets, no caches, nothing from outside it.

use std::fs;

use anyhow::Context;

use super::withheld::{is_cache, is_secret};
use super::{Bundle, File};
use analysis::disk::Disk;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// What to do about a link that leads out of the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    LeaveOut,
    Refuse,
    /// Also refuses one that stays in the tree, but leads out of its skill.
    Confine,
}

pub(super) struct Reader<'a> {
    pub disk: &'a Disk,
    pub escapes: Escapes,
}

impl Reader<'_> {
    /// Puts a file, or all of a folder, into the bundle as `name`. Returns the paths that it read.
    pub fn copy(
        &self,
        from: &WorkspacePath,
        name: &str,
        bundle: &mut Bundle,
    ) -> anyhow::Result<Vec<WorkspacePathBuf>> {
        let main = from.child("SKILL.md");
        let is_skill = self.disk.root().join(&main).is_file();
        let real = self.disk.real_path(from).unwrap_or_default();
        let asked_for = is_skill.then(|| self.disk.ignores().asking_for(&real));
        let ignores = asked_for.as_ref().unwrap_or(self.disk.ignores());

        let confines = (is_skill && self.escapes == Escapes::Confine).then_some(&*real);

        let mut read = Vec::new();
        let mut waiting = vec![(from.to_owned(), name.to_owned(), Vec::<WorkspacePathBuf>::new())];
        while let Some((file, name, mut above)) = waiting.pop() {
            let Some(real) = self.disk.real_path(&file) else {
                anyhow::ensure!(
                    is_cache(&name) || self.escapes == Escapes::LeaveOut,
                    "the link `{file}` leaves the folder"
                );
                bundle.notes.insert(format!("Left out {file}: it is outside the workspace."));
                continue;
            };

            let stays = confines.is_none_or(|skill| real.is_within(skill));
            anyhow::ensure!(stays || is_cache(&name), "the link `{file}` leaves its skill");

            let saved = self.disk.root().join(&real);
            if is_cache(&name) || is_cache(&real) {
                continue;
            }

            let cause = match fs::metadata(&saved) {
                Err(_) => "it leads nowhere",
                Ok(_) if is_secret(&file) || is_secret(&real) => "it may hold secrets",
                Ok(found) if ignores.is_ignored(&real, found.is_dir()) => "git ignores it",
                Ok(_) if above.iter().any(|folder| folder.is_within(&real)) => "it leads in a circle",
                Ok(found) if found.is_dir() => {
                    above.push(real);
                    for entry in fs::read_dir(&saved).with_context(|| format!("cannot read `{file}`"))? {
                        let entry = entry?.file_name();
                        let entry =
                            entry.to_str().with_context(|| format!("a name in `{file}` is not UTF-8"))?;
                        waiting.push((file.child(entry), path::child(&name, entry), above.clone()));
                    }

                    continue;
                }
                Ok(found) if found.is_file() => {
                    bundle.files.require_room(&file, found.len())?;
                    let bytes = fs::read(&saved).with_context(|| format!("cannot read `{file}`"))?;
                    let is_executable = is_executable(&found, &bytes);
                    bundle.files.insert(&name, File { bytes, is_executable })?;
                    read.push(file);
                    continue;
                }
                Ok(_) => "it is not a regular file",
            };
            bundle.notes.insert(format!("Left out {file}: {cause}."));
        }

        Ok(read)
    }
}

#[cfg(unix)]
fn is_executable(file: &fs::Metadata, _: &[u8]) -> bool {
    std::os::unix::fs::MetadataExt::mode(file) & 0o100 != 0
}

/// Windows has no execute bit, and the script will need one on other systems.
#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata, bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!")
}
