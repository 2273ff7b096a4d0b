//! The files that commands keep under `.skillsight/`.

use std::fs;

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use serde::de::DeserializeOwned;

use crate::atomic::{self, Access};
use crate::read_text;
use syntax::text::{WorkspacePath, without_bom};

pub use analysis::workspace::STATE_FOLDER as FOLDER;

/// `None` if there is no such file, or a link leads out of the root.
pub fn text(root: &Path, name: &str) -> anyhow::Result<Option<String>> {
    let file = root.join(FOLDER).join(name);
    if !dunce::canonicalize(&file).is_ok_and(|real| real.starts_with(root)) {
        return Ok(None);
    }
    Ok(Some(read_text(&file).map_err(|cause| anyhow!("cannot read `{FOLDER}/{name}`: {cause}"))?.0))
}

/// JSON with this `version`. Anything else is an error, so that it is never overwritten unread.
pub fn load<T: DeserializeOwned + Default>(root: &Path, name: &str, version: u64) -> anyhow::Result<T> {
    let Some(text) = text(root, name)? else { return Ok(T::default()) };
    let parse = || {
        let value: serde_json::Value = serde_json::from_str(without_bom(&text))?;
        ensure!(value["version"] == version, "this release reads version {version} of it");
        Ok(serde_json::from_value(value)?)
    };
    parse().with_context(|| format!("cannot read `{FOLDER}/{name}`"))
}

/// For git to ignore. It goes by name, since other files in the folder are meant to be committed.
pub fn save_private(root: &Path, name: &str, content: &str) -> anyhow::Result<()> {
    match text(root, ".gitignore")? {
        None => save(root, ".gitignore", &format!("/.gitignore\n/{name}\n"))?,
        Some(listed) if listed.lines().any(|line| line.trim().trim_start_matches('/') == name) => {}
        Some(listed) => save(root, ".gitignore", &format!("{}\n/{name}\n", listed.trim_end()))?,
    }
    save(root, name, content)
}

pub fn save(root: &Path, name: &str, content: &str) -> anyhow::Result<()> {
    let write = || {
        let file = root.join(FOLDER).join(name);
        let folder = file.parent().unwrap_or(root);
        let inside = WorkspacePath::new(FOLDER).child(name).parent().to_owned();
        ensure!(
            crate::disk(root.to_owned()).real_path(&inside).is_some(),
            "`{inside}` is not a folder inside the workspace"
        );

        fs::create_dir_all(folder)?;
        Ok(atomic::replace(&file, content.as_bytes(), Access::OwnerOnly)?)
    };
    write().with_context(|| format!("cannot write `{FOLDER}/{name}`"))
}
