//! The temporary home of Crush.

use std::path::PathBuf;

use super::files_in;
use crate::calls::scene::Scene;
use crate::homes::{self, CONFIG, DATA, WINDOWS_DATA};
use system::scratch::mirror;

pub fn settings() -> Vec<PathBuf> {
    files_in(homes::folder(CONFIG), &["crush/crush.json"])
}

pub fn isolate(scene: &mut Scene) -> anyhow::Result<()> {
    // This takes the place of the personal folders.
    scene.command.env("CRUSH_SKILLS_DIR", scene.skills);

    let data = scene.replace(DATA)?;
    let usual = if cfg!(windows) {
        homes::variable(DATA.variable).or(homes::folder(WINDOWS_DATA))
    } else {
        homes::folder(DATA)
    };
    let Some(own) = usual else { return Ok(()) };
    mirror(&own, &data, |name| name != "crush" && !cfg!(windows))?;

    let own = homes::variable("CRUSH_GLOBAL_DATA").unwrap_or_else(|| own.join("crush"));
    scene.command.env_remove("CRUSH_GLOBAL_DATA");
    scene.lend_logins(&own, &data.join("crush"), &["crush.json", "providers.json"])
}
