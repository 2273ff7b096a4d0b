//! Gives each agent a temporary home. The user's login, model and permissions are in it, but their own copy of
//! the skill is not.

pub mod claude_code;
pub mod codex;
pub mod crush;
pub mod gemini;
pub mod hermes;
pub mod openclaw;
pub mod opencode;

use std::path::{Path, PathBuf};

use anyhow::Context;

use syntax::text::without_bom;
use system::read_text;

fn files_in(folder: Option<PathBuf>, names: &[&str]) -> Vec<PathBuf> {
    folder.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))).collect()
}

/// Empty if there is no such file.
fn text_of(file: &Path) -> anyhow::Result<String> {
    if !file.exists() {
        return Ok(String::new());
    }

    let (text, _) = read_text(file).with_context(|| format!("cannot read `{}`", file.display()))?;
    Ok(without_bom(&text).into())
}
