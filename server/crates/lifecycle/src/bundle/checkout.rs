//! Turns a git URL into a folder that can be read like any other.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::address::Address;
use syntax::text::path;
use system::git::download::{Download, Kind};
use system::root;

pub(super) struct Checkout {
    pub top: PathBuf,
    /// The folder that a link to a page names.
    pub folder: Option<String>,
    /// The ref that was asked for, if any.
    pub revision: Option<String>,
    pub commit: String,
    pub notes: Vec<String>,
}

/// `scratch` must be empty and canonical.
pub(super) fn fetch(address: &Address, revision: Option<&str>, scratch: &Path) -> anyhow::Result<Checkout> {
    let is_named_twice = revision.is_some() && (address.revision.is_some() || address.page.is_some());
    ensure!(!is_named_twice, "the URL names a ref already, so leave out --ref");

    let (store, top) = (scratch.join("git"), scratch.join("files").join(address.name()));
    let download = Download::new(&address.url, &store, &top)?;
    let (revision, folder) = match &address.page {
        Some(page) => split_page(page, &download.branches_and_tags()?),
        None => (revision.or(address.revision.as_deref()).unwrap_or("HEAD"), None),
    };

    let commit = download.fetch(revision)?;
    let mut notes = vec![format!("Read commit {commit}.")];
    for (kind, file) in download.check_out(&commit)? {
        notes.extend(
            settle(scratch, &top, kind, &file).with_context(|| format!("cannot check out `{file}`"))?,
        );
    }

    let revision = Some(revision.to_owned()).filter(|revision| revision != "HEAD");
    Ok(Checkout { top, folder: folder.map(str::to_owned), revision, commit, notes })
}

/// A ref may hold slashes, so the longest that the repository has wins. Without one, a commit comes first.
fn split_page<'a>(page: &'a str, refs: &[String]) -> (&'a str, Option<&'a str>) {
    let longest = refs.iter().filter(|name| path::is_within(page, name)).map(String::len).max();
    let (revision, folder) = page.split_at(longest.or_else(|| page.find('/')).unwrap_or(page.len()));
    (revision, folder.strip_prefix('/'))
}

/// Makes one entry fit to be read as part of a folder. Returns a note if it is left out.
#[cfg_attr(not(unix), expect(unused_variables, reason = "git makes no links there"))]
fn settle(scratch: &Path, top: &Path, kind: Kind, file: &str) -> std::io::Result<Option<String>> {
    let saved = top.join(file);

    match kind {
        Kind::Submodule => return Ok(Some(format!("Left out {file}: it is a submodule."))),
        Kind::File => {}
        // Where names differ only in case, a file's way may lead through another entry's link.
        _ if saved.parent().is_none_or(|folder| !root::resolve(folder).starts_with(top)) => {}
        Kind::Link if !saved.is_symlink() && saved.is_file() => {
            fs::remove_file(&saved)?;
            return Ok(Some(format!("Left out {file}: it is a link, and git makes none here.")));
        }
        // The scan follows links. This one still leaves, and is refused, but shows none of the user's files.
        #[cfg(unix)]
        Kind::Link if !root::resolve(&saved).starts_with(top) => {
            let outside = scratch.join("outside");
            fs::write(&outside, "")?;
            fs::remove_file(&saved)?;
            std::os::unix::fs::symlink(outside, &saved)?;
        }
        Kind::Link => {}
    }
    Ok(None)
}
