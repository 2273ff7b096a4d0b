//! The user's leave for a command or host that a workspace file names. Kept outside the workspace.

use std::collections::BTreeSet;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::User;
use super::journal::digest;
use system::atomic::{self, Access};
use system::read_text;
use system::root::resolve;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Approvals {
    version: u32,
    /// Hashes of a root and a text.
    approved: BTreeSet<String>,
}

pub(super) fn require(user: &dyn User, root: &Path, what: &str, text: &str) -> anyhow::Result<()> {
    static ASKING: Mutex<()> = Mutex::new(());
    let _one_at_a_time = ASKING.lock();

    // A workspace that holds the file could approve itself.
    let file = file().filter(|file| !resolve(file).starts_with(root));
    let mut approvals = match file.as_deref().filter(|file| file.exists()) {
        Some(file) => read(file).with_context(|| format!("cannot read `{}`", file.display()))?,
        None => Approvals { version: VERSION, approved: BTreeSet::new() },
    };
    if !approvals.approved.insert(digest(&format!("{}\0{text}", root.display()))) {
        return Ok(());
    }

    // Escaped, so that no line of it can scroll another out of sight.
    let request = format!("{what}: {text:?}");
    let question =
        format!("{request}\nApprove this, in this workspace, for as long as the text stays the same?");
    let Some(is_approved) = user.confirm(&question)? else {
        bail!(
            "{request}, which you have not approved. Run this in a terminal to approve it, or pass --approve"
        );
    };
    ensure!(is_approved, "not approved");
    let Some(file) = file else { return Ok(()) };

    std::fs::create_dir_all(file.parent().unwrap_or(&file))?;
    atomic::replace(&file, &serde_json::to_vec_pretty(&approvals)?, Access::OwnerOnly)
        .with_context(|| format!("cannot write `{}`", file.display()))
}

fn read(file: &Path) -> anyhow::Result<Approvals> {
    let approvals: Approvals = serde_json::from_str(&read_text(file)?.0)?;
    ensure!(approvals.version == VERSION, "this release reads version {VERSION} of it");
    Ok(approvals)
}

fn file() -> Option<PathBuf> {
    let configured =
        std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(
        configured.or_else(|| Some(std::env::home_dir()?.join(".config")))?.join("skillsight/approvals.json"),
    )
}
