//! The temporary home of OpenCode.

use std::fs;
use std::path::PathBuf;

use anyhow::ensure;
use serde_json::json;

use super::files_in;
use crate::calls::scene::Scene;
use crate::homes::{self, CACHE, CONFIG, DATA, STATE};
use system::scratch::mirror;

const SKILLS: [&str; 2] = ["skill", "skills"];

pub fn settings() -> Vec<PathBuf> {
    files_in(
        homes::folder(CONFIG),
        &["opencode/opencode.json", "opencode/opencode.jsonc", "opencode/AGENTS.md"],
    )
}

pub fn isolate(scene: &mut Scene) -> anyhow::Result<()> {
    hide_skills(scene)?;

    // The login, the model that was used last, and the list of models.
    for (home, file) in [(DATA, "auth.json"), (STATE, "model.json"), (CACHE, "models.json")] {
        let folder = scene.replace(home)?;
        if let Some(own) = homes::folder(home) {
            scene.lend_logins(&own.join("opencode"), &folder.join("opencode"), &[file])?;
        }
    }

    if let Some(own) = homes::folder(DATA) {
        mirror(&own, &scene.replace(DATA)?, |name| name != "opencode")?;
    }

    // Otherwise each run would download ripgrep and the providers' packages again.
    if let Some(own) = homes::folder(CACHE) {
        let cache = scene.replace(CACHE)?;
        for name in ["opencode/bin", "opencode/packages"] {
            mirror(&own.join(name), &cache.join(name), |_| true)?;
        }
    }

    scene.command.env_remove("OPENCODE_DB");
    Ok(())
}

/// Of two skills with one name, OpenCode keeps whichever it happens to read last.
fn hide_skills(scene: &mut Scene) -> anyhow::Result<()> {
    for skills in files_in(std::env::home_dir().map(|home| home.join(".opencode")), &SKILLS) {
        let copy = skills.join(scene.name);
        ensure!(!copy.exists(), "OpenCode cannot be kept from loading `{}`; move it away", copy.display());
    }

    let config = scene.replace(CONFIG)?;
    if let Some(own) = homes::folder(CONFIG) {
        mirror(&own, &config, |name| name != "opencode")?;
        mirror(&own.join("opencode"), &config.join("opencode"), |name| !SKILLS.contains(&name))?;
    }

    if let Some(own) = homes::variable("OPENCODE_CONFIG_DIR") {
        let config = scene.scratch.path().join("more-config");
        mirror(&own, &config, |name| !SKILLS.contains(&name))?;
        scene.command.env("OPENCODE_CONFIG_DIR", config);
    }

    let settings = json!({ "skills": { "paths": [scene.skills.to_string_lossy()], "urls": [] } });
    fs::write(scene.work.join("opencode.json"), settings.to_string())?;
    scene.command.env("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1").env_remove("OPENCODE_DISABLE_PROJECT_CONFIG");
    Ok(())
}
