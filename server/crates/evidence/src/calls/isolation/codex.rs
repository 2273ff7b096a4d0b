//! The temporary home of Codex, and the profile that its preset names.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use serde_json::{Value, json};

use super::{files_in, text_of};
use crate::calls::guard::Guard;
use crate::calls::scene::Scene;
use crate::homes::{self, CODEX};
use system::scratch::mirror;

pub fn settings() -> Vec<PathBuf> {
    files_in(homes::folder(CODEX), &["config.toml", "rules/default.rules", "AGENTS.md"])
}

pub fn has_own_permissions() -> anyhow::Result<bool> {
    Ok(own_settings()?.get("default_permissions").is_some())
}

pub fn isolate(scene: &mut Scene) -> anyhow::Result<()> {
    let home = scene.replace(CODEX)?;

    if let Some(own) = homes::folder(CODEX) {
        scene.lend_logins(&own, &home, &["auth.json"])?;
        fs::write(home.join("config.toml"), text_of(&own.join("config.toml"))?)?;

        // The settings may name files beside them.
        let is_setting =
            |name: &str| [".env", ".md", ".txt", "rules", "agents"].iter().any(|end| name.ends_with(end));
        mirror(&own, &home, is_setting)?;
    }

    let mut profile = sandbox(scene.guard, &own_settings()?);
    for key in ["log_dir", "sqlite_home"] {
        profile[key] = json!(home.to_string_lossy());
    }

    // Codex lists every copy. Of these two rules, the later one wins.
    profile["skills"] = json!({ "config": [
        { "name": scene.name, "enabled": false },
        { "path": scene.folder.join("SKILL.md").to_string_lossy(), "enabled": true },
    ] });
    Ok(fs::write(home.join("skillsight.config.toml"), toml::to_string(&profile)?)?)
}

fn sandbox(guard: &Guard, own: &Value) -> Value {
    let has_network = own["sandbox_mode"] == "danger-full-access"
        || (own["sandbox_mode"] == "workspace-write"
            && own["sandbox_workspace_write"]["network_access"] == true);

    match guard {
        // Its usual sandbox cannot start inside Landlock. This leaves the files to us, and the network to it.
        Guard::System => json!({
            "default_permissions": "skillsight",
            "permissions": { "skillsight": {
                "filesystem": { ":root": "write" },
                "network": { "enabled": has_network },
            } },
        }),
        Guard::Agent => json!({
            "sandbox_mode": "workspace-write",
            "approval_policy": "never",
            "sandbox_workspace_write": { "writable_roots": [], "exclude_slash_tmp": true, "network_access": has_network },
        }),
        Guard::Absent(_) => json!({}),
    }
}

fn own_settings() -> anyhow::Result<Value> {
    let Some(file) = settings().into_iter().next() else { return Ok(Value::Null) };
    toml::from_str(&text_of(&file)?).with_context(|| format!("cannot read `{}`", file.display()))
}
