//! Finds everything below a root that was meant as a skill, and says which of it the host passes over.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::entry::{Link, Obstacle, Spot};
use super::machine::Machine;
use super::skill_file::SkillFile;
use crate::disk::EntryKind;
use crate::disk::folders::{Search, is_version_control};
use crate::hosts::{Host, Skip};
use syntax::text::decode::Encoding;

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
            && SkillFile::read(&*self.machine.files, path)
                .is_ok_and(|file| file.meant.text("description").is_some())
    }

    /// Whether the host opens this file at all. `waived` are the rules that do not hold in this root.
    pub fn admit(&self, file: &SkillFile, waived: &[Skip]) -> Result<(), Obstacle> {
        let refuse = |link, cause: String, fix: &str| {
            let reason = format!("{} skips it because {cause}.", self.host.name);
            Err(Obstacle::new(link, reason, fix).at(Spot::start_of(&file.path)))
        };

        if !file.path.ends_with("SKILL.md") {
            let fix = "Make it `SKILL.md`, in capitals, in a folder of its own.";
            return refuse(Link::Found, "the file is not named `SKILL.md`".into(), fix);
        }

        let folders: Vec<&Path> =
            file.path.ancestors().skip(1).take_while(|&folder| folder != self.root).collect();
        if self.host.depth.is_some_and(|depth| folders.len() > depth) {
            let cause = self.host.too_deep(&format!("`{}`", self.machine.show(self.root)));
            return refuse(Link::Found, cause, "Move the skill up.");
        }

        let mut rules = self.host.skips.iter().filter(|skip| !waived.contains(skip));
        let Some(&skip) = rules.find(|&&skip| self.is_skipped(file, &folders, skip)) else { return Ok(()) };
        let (cause, fix) = skip.cause_and_fix();
        refuse(if skip == Skip::ByteOrderMark { Link::Parsed } else { Link::Found }, cause, fix)
    }

    /// `folders` lead from the file's own up to the root, which is not among them.
    fn is_skipped(&self, file: &SkillFile, folders: &[&Path], skip: Skip) -> bool {
        let files = &self.machine.files;
        let is_skill = |folder: &Path| files.is_file(&folder.join("SKILL.md"));
        let mut names = folders.iter().filter_map(|folder| folder.file_name()?.to_str());

        match skip {
            Skip::ByteOrderMark => file.encoding == Encoding::Utf8Bom,
            Skip::BytesOver(limit) => file.bytes > limit,
            Skip::LinkedFile => files.kind_at(&file.path) == Some(EntryKind::Link),
            Skip::LinkOutOfRoot => !files.resolve(&file.path).starts_with(files.resolve(self.root)),
            Skip::HiddenFolder => names.any(|name| name.starts_with('.')),
            Skip::ReservedFolder(reserved) => {
                names.next_back().is_some_and(|top| top.eq_ignore_ascii_case(reserved))
            }
            Skip::Below(skipped) => names.any(|name| name == skipped),
            Skip::Nested => folders.iter().skip(1).any(|folder| is_skill(folder)),
            Skip::NestedIn(support) => folders.iter().any(|folder| {
                support.iter().any(|name| folder.ends_with(name)) && folder.parent().is_some_and(is_skill)
            }),
        }
    }
}
