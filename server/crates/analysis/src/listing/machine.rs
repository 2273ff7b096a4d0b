//! Where an agent is started, and by whom.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::shipped::Shipped;
use crate::disk::FileSystem;
use crate::hosts::homes::Home;

pub struct Machine {
    pub files: Arc<dyn FileSystem>,
    /// Where the agent starts. It is canonical.
    pub folder: PathBuf,
    /// Without one, only the project is read, and so the answer is the same on every machine.
    pub user: Option<User>,
    /// A plugin of the workspace that counts as installed and on, in place of any of its name.
    pub trial: Option<Shipped>,
}

pub struct User {
    pub home: PathBuf,
    /// Gives a variable of the environment.
    pub variable: fn(&str) -> Option<OsString>,
    /// As Node and Python call it: `linux`, `darwin` or `win32`.
    pub system: &'static str,
}

impl Machine {
    /// A path as a person would write it: from here, or else from the home folder.
    pub fn show(&self, path: &Path) -> String {
        let from_here = path.strip_prefix(&self.folder).ok().filter(|rest| !rest.as_os_str().is_empty());
        let from_home = self
            .user
            .as_ref()
            .and_then(|user| Some(Path::new("~").join(path.strip_prefix(&user.home).ok()?)));

        let shortest =
            [from_here, from_home.as_deref()].into_iter().flatten().min_by_key(|it| it.iter().count());
        shortest.unwrap_or(path).display().to_string()
    }

    pub(super) fn is_on_trial(&self, plugin: &str) -> bool {
        self.trial.as_ref().is_some_and(|trial| trial.name == plugin)
    }

    pub(super) fn in_home(&self, path: &str) -> Option<PathBuf> {
        Some(self.user.as_ref()?.home.join(path))
    }

    pub(super) fn variable(&self, name: &str) -> Option<OsString> {
        (self.user.as_ref()?.variable)(name).filter(|value| !value.is_empty())
    }

    pub(super) fn is_switched_on(&self, variable: &str) -> bool {
        self.variable(variable).is_some_and(is_on)
    }

    /// The folder that a variable names, or else the usual one in the home folder.
    pub(super) fn personal(&self, home: Home) -> Option<PathBuf> {
        self.variable(home.variable)
            .map(|folder| self.folder.join(folder))
            .or_else(|| self.in_home(home.usual))
    }

    /// Where an organisation keeps a host's files on this system.
    pub(super) fn managed(&self, linux: &str, mac: &str, windows: &str) -> Option<PathBuf> {
        Some(PathBuf::from(match self.user.as_ref()?.system {
            "darwin" => mac,
            "win32" => windows,
            _ => linux,
        }))
    }

    /// A path from a host's files, which may start with `~`.
    pub(crate) fn expand(&self, written: &str, base: &Path) -> Option<PathBuf> {
        written.strip_prefix("~/").map_or_else(|| Some(base.join(written)), |rest| self.in_home(rest))
    }

    /// The start and its parents, up to the top of the repository. Outside one, the start alone.
    pub(super) fn up_to_repository(&self) -> Vec<&Path> {
        self.up_to(&[".git"])
    }

    /// The same, where any of these names marks the top.
    pub(super) fn up_to(&self, markers: &[&str]) -> Vec<&Path> {
        self.folder.ancestors().take(self.folders_to(markers).unwrap_or(0) + 1).collect()
    }

    /// The top of the repository, or else the start.
    pub(super) fn top(&self) -> &Path {
        self.up_to_repository().last().unwrap_or(&&*self.folder)
    }

    /// If the start is in a linked worktree, the checkout that it was made from.
    pub(super) fn main_checkout(&self) -> Option<PathBuf> {
        self.files.git()?.main_checkout(self.top())
    }

    /// Like [`Machine::up_to_repository`], but outside a repository it goes on as far as the home folder.
    pub(super) fn up_to_repository_or_home(&self) -> Vec<&Path> {
        match (&self.user, self.folders_to(&[".git"])) {
            (Some(user), None) => self.folder.ancestors().take_while(|&folder| folder != user.home).collect(),
            _ => self.up_to_repository(),
        }
    }

    fn folders_to(&self, markers: &[&str]) -> Option<usize> {
        let is_top =
            |folder: &Path| markers.iter().any(|name| self.files.kind_at(&folder.join(name)).is_some());
        self.folder.ancestors().position(is_top)
    }

    pub(super) fn has_program(&self, name: &str) -> bool {
        let endings: &[&str] = if cfg!(windows) { &["", ".exe", ".cmd", ".bat"] } else { &[""] };
        std::env::split_paths(&self.variable("PATH").unwrap_or_default()).any(|folder| {
            endings.iter().any(|ending| self.files.is_file(&folder.join(format!("{name}{ending}"))))
        })
    }
}

pub(super) fn is_on(value: impl AsRef<OsStr>) -> bool {
    value.as_ref() == "1" || value.as_ref().eq_ignore_ascii_case("true")
}
