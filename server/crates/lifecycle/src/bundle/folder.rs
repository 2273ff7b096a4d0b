//! Reads the files that may leave a tree: no secrets, no caches, nothing from outside it.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Context;

use super::withheld::{self, Exceptions, is_cache};
use super::{Bundle, File};
use analysis::disk::Disk;
use syntax::text::secrets::names::is_secret_folder;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// What to do about a link that leads out of the tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    LeaveOut,
    Refuse,
    /// Also refuses one that stays in the tree, but leads out of its skill.
    Confine,
}

pub struct Reader<'a> {
    pub disk: &'a Disk,
    pub escapes: Escapes,
    pub exceptions: &'a Exceptions,
}

impl Reader<'_> {
    /// Puts a file, or all of a folder, into the bundle as `name`. Returns the paths that it read.
    pub(super) fn copy(
        &self,
        from: &WorkspacePath,
        name: &str,
        bundle: &mut Bundle,
    ) -> anyhow::Result<Vec<WorkspacePathBuf>> {
        let name_of = |file: &WorkspacePath| {
            let rest = file.below(from).filter(|rest| !rest.is_empty());
            rest.map_or(name.to_owned(), |rest| path::child(name, rest))
        };

        let files = self.sift(
            from,
            |_| false,
            |file, note| {
                bundle.left_out.insert(name_of(file));
                bundle.notes.insert(note);
            },
        )?;
        for file in &files {
            let (saved, failure) = (self.disk.resolve(file), || format!("cannot read `{file}`"));
            let found = fs::metadata(&saved).with_context(failure)?;
            bundle.files.require_room(file, found.len())?;

            let bytes = fs::read(&saved).with_context(failure)?;
            let is_executable = is_executable(&found, &bytes);
            bundle.files.insert(&name_of(file), File { bytes, is_executable })?;
        }

        Ok(files)
    }

    /// Puts a skill's folder into the bundle, unless its `SKILL.md` must stay behind.
    pub(super) fn copy_skill(
        &self,
        main: &WorkspacePath,
        name: &str,
        bundle: &mut Bundle,
    ) -> anyhow::Result<Vec<WorkspacePathBuf>> {
        self.require(main).with_context(|| format!("`{main}` cannot be packed"))?;
        bundle.folders_there.insert(name.to_owned(), main.parent().to_owned());
        self.copy(main.parent(), name, bundle)
    }

    /// For a file that the work cannot do without.
    pub fn require(&self, file: &WorkspacePath) -> anyhow::Result<()> {
        let mut notes = BTreeSet::new();
        let files = self.files(file, |_| false, &mut notes)?;
        anyhow::ensure!(!files.is_empty(), notes.pop_first().unwrap_or_else(|| "It is in a cache.".into()));
        Ok(())
    }

    /// The files at or below a path that may leave, in order. `notes` gets the rest, but for caches and
    /// the paths that the caller has no use for.
    pub fn files(
        &self,
        from: &WorkspacePath,
        is_unwanted: impl Fn(&WorkspacePath) -> bool,
        notes: &mut BTreeSet<String>,
    ) -> anyhow::Result<Vec<WorkspacePathBuf>> {
        self.sift(from, is_unwanted, |_, note| _ = notes.insert(note))
    }

    fn sift(
        &self,
        from: &WorkspacePath,
        is_unwanted: impl Fn(&WorkspacePath) -> bool,
        mut leave_out: impl FnMut(&WorkspacePath, String),
    ) -> anyhow::Result<Vec<WorkspacePathBuf>> {
        let is_skill = |folder: &&WorkspacePath| self.disk.root().join(folder).join("SKILL.md").is_file();
        let real = self.disk.real_path(from).unwrap_or_default();
        let asked_for = real.ancestors().find(is_skill).map(|skill| self.disk.ignores().asking_for(skill));
        let ignores = asked_for.as_ref().unwrap_or(self.disk.ignores());

        let confines = (is_skill(&from) && self.escapes == Escapes::Confine).then_some(&*real);

        let mut files = Vec::new();
        let mut waiting = vec![(from.to_owned(), Vec::<WorkspacePathBuf>::new())];
        while let Some((file, mut above)) = waiting.pop() {
            if file.below(from).is_some_and(is_cache) || is_unwanted(&file) {
                continue;
            }

            let Some(real) = self.disk.real_path(&file) else {
                anyhow::ensure!(self.escapes == Escapes::LeaveOut, "the link `{file}` leaves the folder");
                leave_out(&file, format!("Left out {file}: it is outside the workspace."));
                continue;
            };

            let stays = confines.is_none_or(|skill| real.is_within(skill));
            anyhow::ensure!(stays, "the link `{file}` leaves its skill");
            if is_cache(&real) {
                continue;
            }

            let (saved, failure) = (self.disk.root().join(&real), || format!("cannot read `{file}`"));
            let is_named = self.exceptions.covers(&file) || self.exceptions.leads_into(&file);
            let fault = |cause: &str| format!("Left out {file}: {cause}.");

            leave_out(
                &file,
                match fs::metadata(&saved) {
                    Err(_) => fault("it leads nowhere"),
                    Ok(found) if !is_named && ignores.is_ignored(&real, found.is_dir()) => {
                        withheld::note(&file, "git ignores it")
                    }
                    Ok(_) if above.iter().any(|folder| folder.is_within(&real)) => {
                        fault("it leads in a circle")
                    }
                    Ok(found) if found.is_dir() && !is_named && is_secret_folder(&real) => {
                        withheld::note(&file, "it may hold secrets")
                    }
                    Ok(found) if found.is_dir() => {
                        above.push(real);
                        for entry in fs::read_dir(&saved).with_context(failure)? {
                            let entry = entry?.file_name();
                            let entry =
                                entry.to_str().with_context(|| format!("a name in `{file}` is not UTF-8"))?;
                            waiting.push((file.child(entry), above.clone()));
                        }

                        continue;
                    }
                    Ok(found) if found.is_file() => {
                        match self.exceptions.secret(&file, &real, self.disk.root()).with_context(failure)? {
                            Some(cause) => withheld::note(&file, &cause),
                            None => {
                                files.push(file.clone());
                                continue;
                            }
                        }
                    }
                    Ok(_) => fault("it is not a regular file"),
                },
            );
        }

        files.sort();
        Ok(files)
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
