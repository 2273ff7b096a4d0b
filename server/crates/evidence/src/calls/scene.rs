//! The folders of one run, and the command that is pointed at them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::guard::Guard;
use crate::homes::{self, Home};
use system::scratch::Scratch;

pub(super) struct Scene<'a> {
    pub command: &'a mut Command,
    pub scratch: &'a mut Scratch,
    pub guard: &'a Guard,
    pub work: &'a Path,
    pub skills: &'a Path,
    pub name: &'a str,
    /// The skill's folder, which is not there in a run without the skill.
    pub folder: &'a Path,
}

impl Scene<'_> {
    /// Gives the agent an empty folder in the place of one of the user's.
    pub fn replace(&mut self, home: Home) -> std::io::Result<PathBuf> {
        let folder = self.scratch.path().join("home").join(home.usual);
        fs::create_dir_all(&folder)?;
        self.command.env(home.variable, &folder);
        Ok(folder)
    }

    /// Moves the places in which any program expects to write. `HOME` stays, so that the user's tools still run.
    pub fn replace_common_folders(&mut self) -> std::io::Result<()> {
        self.replace(homes::STATE)?;
        let cache = self.replace(homes::CACHE)?;
        self.command.env("npm_config_cache", cache.join("npm"));

        let temporary = self.scratch.path().join("tmp");
        fs::create_dir(&temporary)?;
        self.command.envs(["TMPDIR", "TMP", "TEMP", "CLAUDE_CODE_TMPDIR"].map(|name| (name, &temporary)));
        // zsh writes here-documents there.
        self.command.env("TMPPREFIX", temporary.join("zsh"));
        Ok(())
    }

    /// The files of these names, from the user's folder to its replacement.
    pub fn lend_logins(&mut self, own: &Path, to: &Path, names: &[&str]) -> anyhow::Result<()> {
        names.iter().try_for_each(|name| self.scratch.lend_login(&own.join(name), &to.join(name)))
    }
}
