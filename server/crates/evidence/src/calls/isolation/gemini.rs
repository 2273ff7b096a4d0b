//! The temporary home of Gemini CLI.

use std::fs;
use std::path::PathBuf;

use anyhow::Context;

use super::files_in;
use crate::calls::scene::Scene;
use crate::homes::{self, GEMINI};
use system::scratch::{link, mirror};

const LEFT_OUT: [&str; 6] = ["skills", "extensions", "policies", "tmp", "history", "projects.json"];
/// With nobody to ask, the tool is not even offered. Any rule of the user's outranks this one.
const MAY_LOAD: &str = "[[rule]]\ntoolName = \"activate_skill\"\ndecision = \"allow\"\npriority = 0\n";

pub fn settings() -> Vec<PathBuf> {
    [files_in(homes::gemini(), &["settings.json", "GEMINI.md"]), policies()].concat()
}

pub fn isolate(scene: &mut Scene) -> anyhow::Result<()> {
    let home = scene.replace(GEMINI)?;
    let folder = home.join(".gemini");
    fs::create_dir_all(folder.join("policies"))?;

    if let Some(own) = homes::gemini() {
        scene.lend_logins(&own, &folder, &["oauth_creds.json", "google_accounts.json"])?;
        mirror(&own, &folder, |name| !LEFT_OUT.contains(&name))?;
        link(&own.with_file_name(".env"), &home.join(".env"))?;
    }

    for policy in policies() {
        fs::copy(&policy, folder.join("policies").join(policy.file_name().unwrap_or_default()))
            .with_context(|| format!("cannot read `{}`", policy.display()))?;
    }
    fs::write(folder.join("policies/skillsight-loads-skills.toml"), MAY_LOAD)?;

    // It reads no skills in a folder that it does not trust.
    scene.command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    Ok(())
}

fn policies() -> Vec<PathBuf> {
    let own = homes::gemini().into_iter().flat_map(|own| homes::children(&own.join("policies")));
    let mut policies = Vec::from_iter(own.filter(|policy| policy.is_file()));
    policies.sort();
    policies
}
