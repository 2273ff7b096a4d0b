//! A private folder for one run of a program. It stands in for the user's own files, and is gone afterwards.

mod login;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use login::Login;

pub struct Scratch {
    leftovers: Leftovers,
}

/// All that must be done when the run is over, in a form that another process can be given.
#[derive(Clone, Serialize, Deserialize)]
pub struct Leftovers {
    folder: PathBuf,
    logins: Vec<Login>,
}

impl Scratch {
    /// Only the user can open it, since it comes to hold their settings and logins.
    pub fn new() -> std::io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));

        // Agents compare real paths.
        let folder = dunce::canonicalize(builder.prefix("skillsight-").tempdir()?.keep())?;
        Ok(Scratch { leftovers: Leftovers { folder, logins: Vec::new() } })
    }

    pub fn path(&self) -> &Path {
        &self.leftovers.folder
    }

    pub fn leftovers(&self) -> Leftovers {
        self.leftovers.clone()
    }

    /// Copies a file that holds a login, if it exists. The tokens that the program renews are copied back.
    pub fn lend_login(&mut self, own: &Path, copy: &Path) -> anyhow::Result<()> {
        if own.is_file() {
            fs::create_dir_all(copy.parent().unwrap_or(copy))?;
            let login = Login::lend(own, copy).with_context(|| format!("cannot copy `{}`", own.display()))?;
            self.leftovers.logins.push(login);
        }
        Ok(())
    }

    /// As dropping it does, but tells of a login that could not be kept or removed.
    pub fn close(mut self) -> anyhow::Result<()> {
        let outcome = self.leftovers.tidy();
        self.leftovers.logins.clear();
        outcome
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        _ = self.leftovers.tidy();
    }
}

impl Leftovers {
    pub(crate) fn tidy(&self) -> anyhow::Result<()> {
        let outcomes = Vec::from_iter(self.logins.iter().map(|login| login.take_back(&self.folder)));
        outcomes.into_iter().chain([self.remove_folder()]).collect()
    }

    fn remove_folder(&self) -> anyhow::Result<()> {
        if fs::remove_dir_all(&self.folder).is_ok() || !self.folder.exists() {
            return Ok(());
        }

        // Some tools, such as Go, leave folders that are read-only.
        #[cfg(unix)]
        make_writable(&self.folder);
        fs::remove_dir_all(&self.folder)
            .with_context(|| format!("cannot remove `{}`, which may hold a login", self.folder.display()))
    }
}

#[cfg(unix)]
fn make_writable(folder: &Path) {
    let mut waiting = vec![folder.to_owned()];
    while let Some(folder) = waiting.pop() {
        _ = fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        waiting
            .extend(entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir())).map(|it| it.path()));
    }
}

/// Makes `/tmp/NAME-UID`, for a program that insists on that place.
pub fn own_folder_in_tmp(name: &str) -> std::io::Result<PathBuf> {
    #[cfg(unix)]
    {
        let folder =
            fs::canonicalize("/tmp")?.join(format!("{name}-{}", rustix::process::geteuid().as_raw()));
        std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), 0o700)
            .recursive(true)
            .create(&folder)?;

        // Anyone can write in `/tmp`, and a link there would open up the folder that it leads to.
        match folder.is_symlink() {
            true => Err(std::io::Error::other(format!("`{}` is a link", folder.display()))),
            false => Ok(folder),
        }
    }
    #[cfg(windows)]
    Ok(std::env::temp_dir().join(name))
}

/// Makes a folder of links to what another holds. What is already there stays.
pub fn mirror(own: &Path, to: &Path, is_wanted: impl Fn(&str) -> bool) -> anyhow::Result<()> {
    fs::create_dir_all(to)?;

    for entry in fs::read_dir(own).into_iter().flatten().flatten() {
        let place = to.join(entry.file_name());
        if is_wanted(&entry.file_name().to_string_lossy()) && !place.exists() {
            link(&entry.path(), &place)?;
        }
    }
    Ok(())
}

/// Lets a program read the user's file or folder at another path, if it exists.
pub fn link(own: &Path, to: &Path) -> anyhow::Result<()> {
    if !own.exists() {
        return Ok(());
    }

    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(own, to);
    // A symbolic link would need a privilege.
    #[cfg(windows)]
    let linked = if own.is_dir() { junction::create(own, to) } else { fs::copy(own, to).map(drop) };

    linked.with_context(|| format!("cannot link to `{}`", own.display()))
}
