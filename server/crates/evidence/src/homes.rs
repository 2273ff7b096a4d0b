//! Where each agent keeps what belongs to its user.

use std::path::{Path, PathBuf};

pub use analysis::hosts::homes::*;

pub const WINDOWS_DATA: Home = Home { variable: "LOCALAPPDATA", usual: "AppData/Local" };

/// The path in an environment variable, made absolute because agents start in another folder.
pub fn variable(name: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(name)?).ok()
}

/// What the variable names, or else a folder in the user's home.
pub fn folder(home: Home) -> Option<PathBuf> {
    variable(home.variable).or_else(|| Some(std::env::home_dir()?.join(home.usual)))
}

pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub fn gemini() -> Option<PathBuf> {
    Some(folder(GEMINI)?.join(".gemini"))
}

pub fn hermes() -> Option<PathBuf> {
    if cfg!(windows) {
        variable(HERMES.variable).or_else(|| Some(folder(WINDOWS_DATA)?.join("hermes")))
    } else {
        folder(HERMES)
    }
}

/// The folder that all of Hermes' profiles share, and that of the profile in use.
pub fn hermes_profile() -> Option<(PathBuf, PathBuf)> {
    let home = hermes()?;
    if let Some(profiles) = home.parent().filter(|parent| parent.ends_with("profiles")) {
        return Some((profiles.parent()?.into(), home));
    }

    let active = std::fs::read_to_string(home.join("active_profile")).unwrap_or_default();
    let profile = home.join("profiles").join(active.trim());
    let profile = if !active.trim().is_empty() && profile.is_dir() { profile } else { home.clone() };
    Some((home, profile))
}
