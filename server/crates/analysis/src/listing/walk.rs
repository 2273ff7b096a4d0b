//! Finds everything below a root that was meant as a skill, and says which of it the host passes over.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::machine::Machine;
use super::obstacle::{Cause, Obstacle, Spot, Stage};
use super::placement::Placement;
use super::skill_file::SkillFile;
use crate::disk::EntryKind;
use crate::disk::folders::{Search, is_version_control};
use crate::hosts::{Host, Skip};

/// Links can make a small folder lead to the whole disk.
const MAX_FOLDERS: usize = 50_000;
const MAX_DEPTH: usize = 16;

pub struct Walk<'a> {
    host: &'a Host,
    machine: &'a Machine,
    root: &'a Path,
    /// The real paths of the folders that lead to the one being read.
    trail: Vec<PathBuf>,
    folders_read: usize,
    /// In the order of their paths.
    pub files: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, io::Error)>,
}

impl<'a> Walk<'a> {
    pub fn below(host: &'a Host, machine: &'a Machine, root: &'a Path) -> Walk<'a> {
        let mut walk = Walk {
            host,
            machine,
            root,
            trail: Vec::new(),
            folders_read: 0,
            files: Vec::new(),
            unreadable: Vec::new(),
        };
        walk.enter(root);
        walk
    }

    fn enter(&mut self, folder: &Path) {
        let files = &self.machine.files;
        let real = files.resolve(folder);
        if self.trail.contains(&real) || self.trail.len() > MAX_DEPTH || self.folders_read > MAX_FOLDERS {
            return;
        }

        self.folders_read += 1;
        if self.folders_read > MAX_FOLDERS {
            return self.unreadable.push((self.root.into(), io::Error::other("it holds too many folders")));
        }

        let mut entries = match files.entries(folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == ErrorKind::NotFound => return,
            Err(error) => return self.unreadable.push((folder.into(), error)),
        };
        entries.sort_by(|a, b| a.0.cmp(&b.0));

        self.trail.push(real);
        for (name, kind) in entries {
            let (path, name) = (folder.join(&name), name.to_string_lossy());

            if kind == EntryKind::Folder || (kind == EntryKind::Link && files.is_folder(&path)) {
                if self.is_worth_entering(&name) {
                    self.enter(&path);
                }
            } else if name.eq_ignore_ascii_case("SKILL.md")
                || (folder == self.root && self.is_flat_skill(&path))
            {
                self.files.push(path);
            }
        }
        self.trail.pop();
    }

    /// What tools keep is not searched merely to say that the host does not search it either.
    fn is_worth_entering(&self, name: &str) -> bool {
        let host_enters = self.host.depth.is_none_or(|depth| self.trail.len() <= depth)
            && !self.host.skips.iter().any(|skip| match skip {
                Skip::Below(skipped) => *skipped == name,
                Skip::HiddenFolder => name.starts_with('.'),
                _ => false,
            });

        // Codex unpacks its bundled skills into `.system`.
        !is_version_control(name) && name != ".system" && (host_enters || !Search::Skills.passes_over(name))
    }

    fn is_flat_skill(&self, path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension == "md")
            && SkillFile::open(&*self.machine.files, path, |file| file.meant.text("description").is_some())
                .unwrap_or(false)
    }

    /// Whether the host opens this file at all.
    pub fn admit(&self, file: &SkillFile, allows_links: bool) -> Result<(), Obstacle> {
        let (files, path) = (&self.machine.files, file.path);
        let refuse = |stage, cause: String, fix: &str| {
            let reason = format!("{} skips it because {cause}.", self.host.name);
            Obstacle::new(stage, reason, fix).at(Spot::start_of(path))
        };

        if !path.ends_with("SKILL.md") {
            let fix = "Make it `SKILL.md`, in capitals, in a folder of its own.";
            return Err(refuse(Stage::Found, "the file is not named `SKILL.md`".into(), fix));
        }

        let folders = path.ancestors().skip(1).take_while(|&folder| folder != self.root);
        let placement = Placement {
            folders: Some(folders.map(name_of).collect()),
            home: self.root.parent().map_or("", name_of),
            encoding: file.encoding,
            bytes: file.portability.bytes,
            is_linked_file: &|| files.kind_at(path) == Some(EntryKind::Link),
            leaves_root: &|| !allows_links && !files.resolve(path).starts_with(files.resolve(self.root)),
            is_skill: &|up| {
                path.ancestors().nth(up + 1).is_some_and(|it| files.is_file(&it.join("SKILL.md")))
            },
        };

        let Some(bar) = placement.bar(self.host) else { return Ok(()) };
        let (cause, fix) = match bar {
            Cause::Skip(skip) => skip.cause_and_fix(),
            _ => (self.host.too_deep(&format!("`{}`", self.machine.show(self.root))), "Move the skill up."),
        };
        let stage = if bar == Cause::Skip(Skip::ByteOrderMark) { Stage::Parsed } else { Stage::Found };
        Err(refuse(stage, cause, fix).of(bar))
    }
}

fn name_of(folder: &Path) -> &str {
    folder.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
