//! The temporary home of Claude Code.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use serde_json::{Map, Value};

use super::{files_in, text_of};
use crate::calls::scene::Scene;
use crate::homes::{self, CLAUDE_CODE};

pub fn settings() -> Vec<PathBuf> {
    files_in(homes::folder(CLAUDE_CODE), &["settings.json"])
}

pub fn has_sandbox() -> anyhow::Result<bool> {
    Ok(own_settings()?.get("sandbox").is_some_and(|sandbox| sandbox["enabled"] == true))
}

pub fn isolate(scene: &mut Scene) -> anyhow::Result<()> {
    scene.command.env_remove("CLAUDECODE").env_remove("CLAUDE_CODE_SIMPLE");
    let home = scene.replace(CLAUDE_CODE)?;
    let chosen = homes::variable(CLAUDE_CODE.variable);

    if let Some(own) = homes::folder(CLAUDE_CODE) {
        scene.lend_logins(&own, &home, &[".credentials.json"])?;
    }
    if let Some(beside) = chosen.clone().or_else(std::env::home_dir) {
        scene.lend_logins(&beside, &home, &[".claude.json"])?;
    }

    // The login is in the keychain there, under a name that would follow the new folder.
    const KEYCHAIN: &str = "CLAUDE_SECURESTORAGE_CONFIG_DIR";
    if cfg!(target_os = "macos") && std::env::var_os(KEYCHAIN).is_none() {
        scene.command.env(KEYCHAIN, chosen.unwrap_or_default());
    }

    // Personal skills can be turned off only together with personal settings, so those are handed back.
    let mut settings = own_settings()?;
    settings.retain(|key, _| !matches!(key.as_str(), "enabledPlugins" | "skillOverrides"));

    let copy = scene.scratch.path().join("settings.json");
    fs::write(&copy, Value::Object(settings).to_string())?;
    scene.command.arg("--settings").arg(copy);
    Ok(())
}

fn own_settings() -> anyhow::Result<Map<String, Value>> {
    let Some(file) = settings().pop() else { return Ok(Map::new()) };

    match text_of(&file)?.trim() {
        "" => Ok(Map::new()),
        text => serde_json::from_str(text).with_context(|| format!("cannot read `{}`", file.display())),
    }
}
