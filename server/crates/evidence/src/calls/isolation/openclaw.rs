//! The temporary home of OpenClaw.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::files_in;
use crate::calls::scene::Scene;
use crate::homes::{self, OPENCLAW};
use system::scratch::link;

const SETTINGS_VARIABLE: &str = "OPENCLAW_CONFIG_PATH";

pub fn settings() -> Vec<PathBuf> {
    let usual = || files_in(homes::folder(OPENCLAW), &["openclaw.json"]);
    homes::variable(SETTINGS_VARIABLE).map_or_else(usual, |file| vec![file])
}

pub fn isolate(scene: &mut Scene) -> anyhow::Result<()> {
    let home = scene.replace(OPENCLAW)?;
    fs::create_dir(scene.work.join(".openclaw"))?;

    // In its own place, since it may include files beside it.
    scene.command.envs(settings().into_iter().map(|file| (SETTINGS_VARIABLE, file)));

    if let Some(own) = homes::folder(OPENCLAW) {
        scene.lend_logins(
            &own,
            &home,
            &["state/openclaw.sqlite", "agents/main/agent/openclaw-agent.sqlite"],
        )?;
        for name in [".env", "credentials", "extensions", "npm", "exec-approvals.json"] {
            link(&own.join(name), &home.join(name))?;
        }
    }

    // The workspace's skill wins, so one that the model is not told of hides every other copy.
    if !scene.folder.exists() {
        let name = json!(scene.name);
        let blank = format!("---\nname: {name}\ndescription: Empty.\ndisable-model-invocation: true\n---\n");
        fs::create_dir_all(scene.skills.join("blank"))?;
        fs::write(scene.skills.join("blank/SKILL.md"), blank)?;
    }
    Ok(())
}

pub fn locks() -> std::io::Result<PathBuf> {
    system::scratch::own_folder_in_tmp("openclaw-state-locks")
}
