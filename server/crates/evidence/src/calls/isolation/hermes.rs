//! The temporary home of Hermes.

use std::fs;
use std::path::PathBuf;

use super::{files_in, text_of};
use crate::calls::scene::Scene;
use crate::homes::{self, HERMES};
use syntax::text::pattern;
use system::scratch::link;

const LOGINS: [&str; 4] =
    ["auth.json", "auth/google_oauth.json", "shared/nous_auth.json", ".anthropic_oauth.json"];

pub fn settings() -> Vec<PathBuf> {
    files_in(homes::hermes_profile().map(|(_, profile)| profile), &["config.yaml"])
}

pub fn isolate(scene: &mut Scene) -> anyhow::Result<()> {
    // It reads skills only in its home, so that is where the run's skill is.
    let home = scene.work.join(HERMES.usual);
    scene.command.env(HERMES.variable, &home);
    let Some((root, profile)) = homes::hermes_profile() else { return Ok(()) };

    // `bin` holds the scanner with which Hermes vets commands.
    for name in [".env", "bin"] {
        link(&profile.join(name), &home.join(name))?;
    }
    for name in LOGINS {
        let own = if profile.join(name).exists() { &profile } else { &root };
        scene.lend_logins(own, &home, &[name])?;
    }

    let text = text_of(&profile.join("config.yaml"))?;
    let text = pattern!(r#"\bexternal_dirs(["']?\s*:)"#).replace_all(&text, "unused_dirs$1");
    Ok(fs::write(home.join("config.yaml"), text.as_bytes())?)
}
