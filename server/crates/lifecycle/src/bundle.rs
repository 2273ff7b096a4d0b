//! Skills on their way from one tree to another. Nothing in here runs what a bundle holds.

mod address;
pub mod archive;
mod built_in;
mod checkout;
pub mod choice;
pub mod collect;
mod digest;
pub mod folder;
pub mod gains;
pub mod install;
pub mod lacking;
pub mod lock;
pub mod origin;
mod pack;
mod placement;
mod plugins;
pub mod recorded;
pub mod skillpack;
pub mod source;
pub mod trial;
pub mod update;
pub mod withheld;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::ensure;

use analysis::facts::Kind;
use analysis::settings;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// What a bundle calls the catalog, wherever that was and will be.
const CATALOG: &str = "skills";
const MAX_BYTES: u64 = 64 << 20;
const MAX_FILES: usize = 10_000;

#[derive(Default)]
pub struct Bundle {
    /// Each skill's folder, with what the routes that led to it said.
    pub skills: BTreeMap<String, Route>,
    /// Where each skill is in its source.
    pub folders_there: BTreeMap<String, WorkspacePathBuf>,
    pub files: Files,
    /// Those of `files` that are tests from outside the skills' folders.
    pub tests: BTreeSet<String>,
    /// What the files and folders that stayed behind would be called.
    pub left_out: BTreeSet<String>,
    /// What was left out, and why.
    pub notes: BTreeSet<String>,
}

#[derive(Default)]
pub struct Route {
    pub triggers: Vec<String>,
    /// The heading that made the skill always-on.
    pub always_on: Option<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct File {
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

/// Files by path, never more than the limits allow.
#[derive(Default)]
pub struct Files {
    by_path: BTreeMap<String, File>,
    bytes: u64,
}

impl Files {
    fn insert(&mut self, name: &str, file: File) -> anyhow::Result<()> {
        require_plain(name)?;
        if let Some(known) = self.by_path.get(name) {
            ensure!(*known == file, "two different files are both called `{name}`");
            return Ok(());
        }

        self.require_room(name, file.bytes.len() as u64)?;
        self.bytes += file.bytes.len() as u64;
        self.by_path.insert(name.to_owned(), file);
        Ok(())
    }

    fn require_room(&self, name: &str, bytes: u64) -> anyhow::Result<()> {
        ensure!(self.by_path.len() < MAX_FILES, "a bundle holds at most {MAX_FILES} files");
        ensure!(bytes <= MAX_BYTES - self.bytes, "`{name}` takes the bundle past {} MiB", MAX_BYTES >> 20);
        Ok(())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &File)> {
        self.by_path.iter().map(|(name, file)| (name.as_str(), file))
    }
}

impl Bundle {
    /// By their paths from the skill's folder.
    fn files_of<'a>(&'a self, skill: &'a str) -> impl Iterator<Item = (&'a str, &'a File)> {
        self.files.iter().filter_map(move |(name, file)| Some((path::below(name, skill)?, file)))
    }

    pub fn is_in_a_skill(&self, name: &str) -> bool {
        WorkspacePath::new(name).ancestors().any(|folder| self.skills.contains_key(folder.as_str()))
    }
}

/// A path that stays below where it is put, on every system.
fn require_plain(name: &str) -> anyhow::Result<()> {
    let climbs = name.starts_with(['/', '\\']) || name.split(['/', '\\']).any(|part| part == "..");
    ensure!(!climbs, "`{name}` climbs out of the target");
    let is_odd = name.contains(|c: char| c.is_control() || c == '\\' || c == ':')
        || name.split('/').any(|part| part.trim_end_matches(['.', ' ']).is_empty());
    ensure!(!is_odd, "`{}` is not a path that every system can hold", name.escape_debug());
    Ok(())
}

/// Outside a skill's folder, such a file would steer the receiving tree's agents, CI or checks.
fn is_configuration(file: &str) -> bool {
    let name = path::file_name(file).to_lowercase();
    let known = [settings::FILE, "manifest.json", "agents.md", "claude.md", "gemini.md", "resolver.md"];
    file.split('/').any(|part| part.starts_with('.') && part != ".gitkeep")
        || known.contains(&name.as_str())
        || matches!(Kind::of(WorkspacePath::new(file)), Some(Kind::Resolver(_) | Kind::LockFile))
}
