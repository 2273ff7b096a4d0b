//! Checks each part of a plan, and writes its new text where it harms nothing. The tree is not touched.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::journal::{Journal, Step, digest, is_listed};
use super::{Cause, Failure, Swap};
use crate::{atomic, read_bytes};
use analysis::disk::Disk;
use ide::fixes::bulk::Change;
use ide::fixes::edit::Conversion;
use syntax::text::decode::{Encoding, decode, encode};
use syntax::text::{WorkspacePath, WorkspacePathBuf};

pub struct Staging<'a> {
    disk: &'a Disk,
    journal: Journal,
    /// New links, which go in last because their folders may move.
    links: Vec<Step>,
}

impl<'a> Staging<'a> {
    pub fn new(disk: &'a Disk) -> Staging<'a> {
        Staging { disk, journal: Journal::new(disk.root()), links: Vec::new() }
    }

    pub fn into_journal(mut self) -> Journal {
        self.journal.steps.append(&mut self.links);
        self.journal
    }

    /// A new folder is built whole, so that it appears with all its files at once.
    pub fn create(&mut self, file: &WorkspacePath, bytes: &[u8], is_executable: bool) -> Result<(), Failure> {
        about(file, || {
            let real = self.place_of(file)?;
            let top = real
                .ancestors()
                .take_while(|path| self.disk.kind_at(path).is_none())
                .last()
                .ok_or(Cause::Taken)?;
            if !self.disk.root().join(top.parent()).is_dir() {
                return Err(Cause::Taken);
            }

            let staged = self.journal.steps.iter().find_map(|step| match step {
                Step::Add { path, draft } if **path == *top => Some(*draft),
                _ => None,
            });
            let draft = match staged {
                Some(draft) => draft,
                None => {
                    let draft = self.journal.next_draft()?;
                    self.journal.steps.push(Step::Add { path: top.into(), draft });
                    draft
                }
            };

            let below = real.below(top).unwrap_or("").split('/').filter(|part| !part.is_empty());
            let path = below.fold(self.journal.draft(draft), |path, part| path.join(part));
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            Ok(write_new(&path, bytes, if is_executable { 0o777 } else { 0o666 }).map(drop)?)
        })
    }

    /// In the file's own encoding, and only if it is still what was read.
    pub fn replace(&mut self, file: &WorkspacePath, change: &Change) -> Result<(), Failure> {
        about(file, || {
            let path = self.disk.real_path(file).ok_or(Cause::Outside)?;
            let real = self.disk.root().join(&path);
            let old = read_bytes(&real)?;
            let (_, encoding) =
                decode(&old).filter(|(text, _)| **text == *change.before).ok_or(Cause::Changed)?;

            let as_utf8 = change.conversions.contains(&Conversion::Utf8);
            if as_utf8 || *change.before != change.after {
                let encoding =
                    if as_utf8 && encoding != Encoding::Invalid { Encoding::Utf8 } else { encoding };
                let new = encode(&change.after, encoding).ok_or(Cause::InvalidText)?;
                self.overwrite(&path, &old, &new)?;
            }

            if change.conversions.contains(&Conversion::Executable) {
                self.journal.steps.push(Step::MakeExecutable { path });
            }
            Ok(())
        })
    }

    /// Only if the file still has the bytes that were read.
    pub fn swap(&mut self, Swap { path: file, before, after }: &Swap) -> Result<(), Failure> {
        let Some(before) = before else {
            return after.iter().try_for_each(|new| self.create(file, &new.bytes, new.is_executable));
        };

        let path = about(file, || {
            let path = self.disk.real_path(file).ok_or(Cause::Outside)?;
            (fs::read(self.disk.root().join(&path))? == *before).then_some(path).ok_or(Cause::Changed)
        })?;
        let Some(new) = after else { return self.remove(&path) };

        about(file, || self.overwrite(&path, before, &new.bytes))?;
        self.journal.steps.extend(new.is_executable.then_some(Step::MakeExecutable { path }));
        Ok(())
    }

    fn overwrite(&mut self, path: &WorkspacePath, old: &[u8], new: &[u8]) -> Result<(), Cause> {
        let real = self.disk.root().join(path);
        let metadata = fs::metadata(&real)?;
        require_replaceable(&metadata)?;
        atomic::require_not_held(&real)?;

        let draft = self.journal.next_draft()?;
        for (copy, bytes) in [(self.journal.draft(draft), new), (self.journal.backup(draft), old)] {
            atomic::keep_access(&write_new(&copy, bytes, 0o600)?, &metadata)?;
        }
        self.journal.steps.push(Step::Replace {
            path: path.into(),
            draft,
            before: digest(old),
            after: digest(new),
        });
        Ok(())
    }

    pub fn relocate(&mut self, file: &WorkspacePath, to: &WorkspacePath) -> Result<(), Failure> {
        let path = about(file, || self.place_of(file))?;

        about(to, || {
            let to = self.place_of(to)?;
            if is_listed(&self.disk.root().join(&to)) {
                return Err(Cause::Taken);
            }

            // The file may move into a folder that is yet to be made.
            if self.disk.kind_at(to.parent()).is_none() {
                let draft = self.journal.next_draft()?;
                fs::create_dir(self.journal.draft(draft))?;
                self.journal.steps.push(Step::Add { path: to.parent().into(), draft });
            }

            self.journal.steps.push(Step::Move { path, to });
            Ok(())
        })
    }

    /// Replaces the link `file` with one at `to`.
    pub fn relink(&mut self, file: &WorkspacePath, to: &WorkspacePath, target: &Path) -> Result<(), Failure> {
        about(file, || {
            let (old, new) = (self.place_of(file)?, self.place_of(to)?);
            if !self.disk.is_link(&old) {
                return Err(Cause::Changed);
            }

            let draft = self.journal.next_draft()?;
            link(target, &self.journal.draft(draft), self.disk.root().join(&old))?;

            self.journal.steps.push(Step::RemoveLink { path: old, draft });
            self.links.push(Step::Add { path: new, draft });
            Ok(())
        })
    }

    pub fn remove(&mut self, file: &WorkspacePath) -> Result<(), Failure> {
        about(file, || {
            let path = self.place_of(file)?;
            self.disk.kind_at(&path).ok_or(Cause::Changed)?;

            let draft = self.journal.next_draft()?;
            self.journal.steps.push(Step::Remove { path, draft });
            Ok(())
        })
    }

    /// With the links above it resolved. What is at the path itself is not followed.
    fn place_of(&self, file: &WorkspacePath) -> Result<WorkspacePathBuf, Cause> {
        let is_plain = !file.split('/').any(|part| ["", ".", ".."].contains(&part));
        let folder = self.disk.real_path(file.parent()).filter(|_| is_plain).ok_or(Cause::Outside)?;
        Ok(folder.child(file.file_name()))
    }
}

fn about<T>(file: &WorkspacePath, work: impl FnOnce() -> Result<T, Cause>) -> Result<T, Failure> {
    work().map_err(|cause| (file.to_string(), cause))
}

fn require_replaceable(metadata: &fs::Metadata) -> Result<(), Cause> {
    if metadata.permissions().readonly() {
        return Err(Cause::ReadOnly);
    }
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(metadata) > 1 {
        return Err(Cause::HardLinked);
    }
    Ok(())
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn write_new(file: &Path, bytes: &[u8], mode: u32) -> io::Result<File> {
    #[cfg(test)]
    super::tests::fail_on_cue()?;

    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode);

    let mut created = options.write(true).create_new(true).open(file)?;
    created.write_all(bytes)?;
    created.sync_data()?;
    Ok(created)
}

#[cfg(unix)]
fn link(target: &Path, link: &Path, _like: PathBuf) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Windows has one kind of link for folders and another for files.
#[cfg(windows)]
fn link(target: &Path, link: &Path, like: PathBuf) -> io::Result<()> {
    use std::os::windows::fs::{FileTypeExt, symlink_dir, symlink_file};

    if fs::symlink_metadata(like)?.file_type().is_symlink_dir() {
        symlink_dir(target, link)
    } else {
        symlink_file(target, link)
    }
}
