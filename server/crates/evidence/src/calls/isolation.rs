//! Keeps the user's own copy of a skill out of a run, while their login, model and permissions stay in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use serde_json::{Map, Value, json};

use crate::homes;
use syntax::text::{pattern, without_bom};
use system::read_text;

pub(super) type Isolate = fn(&mut Command, &Scene) -> anyhow::Result<()>;

pub(super) struct Scene<'a> {
    /// Only the user can open it.
    pub scratch: &'a Path,
    pub work: &'a Path,
    pub skills: &'a Path,
    pub name: &'a str,
    /// The skill's folder, which is not there in a run without the skill.
    pub folder: &'a Path,
}

/// Personal skills can be turned off only together with personal settings, so those are handed back.
pub(super) fn claude_code(command: &mut Command, scene: &Scene) -> anyhow::Result<()> {
    command.env_remove("CLAUDECODE").env_remove("CLAUDE_CODE_SIMPLE");
    let Some(own) = existing(homes::claude_code(), "settings.json") else { return Ok(()) };

    let text = text_of(&own)?;
    if text.trim().is_empty() {
        return Ok(());
    }

    let mut settings: Map<String, Value> =
        serde_json::from_str(&text).with_context(|| format!("cannot read `{}`", own.display()))?;
    settings.retain(|key, _| !matches!(key.as_str(), "enabledPlugins" | "skillOverrides"));

    let copy = scene.scratch.join("settings.json");
    fs::write(&copy, Value::Object(settings).to_string())?;
    command.arg("--settings").arg(copy);
    Ok(())
}

/// Codex lists every copy. Of these two rules, the later one wins.
pub(super) fn codex(command: &mut Command, scene: &Scene) -> anyhow::Result<()> {
    let (name, path) = (json!(scene.name), json!(scene.folder.join("SKILL.md").to_string_lossy()));
    command
        .arg("-c")
        .arg(format!("skills.config=[{{name={name},enabled=false}},{{path={path},enabled=true}}]"));
    Ok(())
}

pub(super) fn gemini(command: &mut Command, scene: &Scene) -> anyhow::Result<()> {
    const LEFT_OUT: [&str; 6] = ["skills", "extensions", "policies", "tmp", "history", "projects.json"];
    // With nobody to ask, the tool is not even offered. Any rule of the user's outranks this one.
    const MAY_LOAD: &str = "[[rule]]\ntoolName = \"activate_skill\"\ndecision = \"allow\"\npriority = 0\n";

    let home = scene.scratch.join("home");
    let policies = home.join(".gemini/policies");
    fs::create_dir_all(&policies)?;

    if let Some(own) = homes::gemini() {
        mirror(&own, &home.join(".gemini"), &LEFT_OUT)?;
        link(&own.with_file_name(".env"), &home.join(".env"))?;

        for policy in homes::children(&own.join("policies")).filter(|policy| policy.is_file()) {
            fs::copy(&policy, policies.join(policy.file_name().unwrap_or_default()))
                .with_context(|| format!("cannot read `{}`", policy.display()))?;
        }
    }

    fs::write(policies.join("skillsight-loads-skills.toml"), MAY_LOAD)?;
    // It reads no skills in a folder that it does not trust.
    command.env("GEMINI_CLI_HOME", home).env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    Ok(())
}

/// Of two skills with one name, OpenCode keeps whichever it happens to read last.
pub(super) fn opencode(command: &mut Command, scene: &Scene) -> anyhow::Result<()> {
    const SKILLS: [&str; 2] = ["skill", "skills"];

    for copy in SKILLS.iter().filter_map(|skills| Some(std::env::home_dir()?.join(".opencode").join(skills)))
    {
        let copy = copy.join(scene.name);
        ensure!(!copy.exists(), "OpenCode cannot be kept from loading `{}`; move it away", copy.display());
    }

    if let Some(own) = homes::folder("XDG_CONFIG_HOME", ".config") {
        let config = scene.scratch.join("config");
        mirror(&own, &config, &["opencode"])?;
        mirror(&own.join("opencode"), &config.join("opencode"), &SKILLS)?;
        command.env("XDG_CONFIG_HOME", config);
    }

    if let Some(own) = homes::variable("OPENCODE_CONFIG_DIR") {
        let config = scene.scratch.join("more-config");
        mirror(&own, &config, &SKILLS)?;
        command.env("OPENCODE_CONFIG_DIR", config);
    }

    let settings = json!({ "skills": { "paths": [scene.skills.to_string_lossy()], "urls": [] } });
    fs::write(scene.work.join("opencode.json"), settings.to_string())?;
    command.env("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1").env_remove("OPENCODE_DISABLE_PROJECT_CONFIG");
    Ok(())
}

/// The workspace's skill wins, so one that the model is not told of hides every other copy.
pub(super) fn openclaw(_: &mut Command, scene: &Scene) -> anyhow::Result<()> {
    fs::create_dir(scene.work.join(".openclaw"))?;

    if !scene.folder.exists() {
        let name = json!(scene.name);
        let blank = format!("---\nname: {name}\ndescription: Empty.\ndisable-model-invocation: true\n---\n");
        fs::create_dir_all(scene.skills.join("blank"))?;
        fs::write(scene.skills.join("blank/SKILL.md"), blank)?;
    }
    Ok(())
}

pub(super) fn hermes(command: &mut Command, scene: &Scene) -> anyhow::Result<()> {
    // Linked, because Hermes replaces a token when it uses it.
    const LOGINS: [&str; 5] = ["auth.json", "auth.lock", "auth", "shared", ".anthropic_oauth.json"];

    let home = scene.work.join(".hermes");
    command.env("HERMES_HOME", &home);
    let Some((root, profile)) = homes::hermes_profile() else { return Ok(()) };

    // `bin` holds the scanner with which Hermes vets commands.
    for name in [".env", "bin"] {
        link(&profile.join(name), &home.join(name))?;
    }
    for name in LOGINS {
        let own = if profile.join(name).exists() { &profile } else { &root };
        link(&own.join(name), &home.join(name))?;
    }

    if let Some(config) = existing(Some(profile), "config.yaml") {
        let text = text_of(&config)?;
        let text = pattern!(r#"\bexternal_dirs(["']?\s*:)"#).replace_all(&text, "unused_dirs$1");
        fs::write(home.join("config.yaml"), text.as_bytes())?;
    }
    Ok(())
}

/// This takes the place of the personal folders.
pub(super) fn crush(command: &mut Command, scene: &Scene) -> anyhow::Result<()> {
    command.env("CRUSH_SKILLS_DIR", scene.skills);
    Ok(())
}

fn existing(folder: Option<PathBuf>, name: &str) -> Option<PathBuf> {
    Some(folder?.join(name)).filter(|file| file.exists())
}

fn text_of(file: &Path) -> anyhow::Result<String> {
    let (text, _) = read_text(file).with_context(|| format!("cannot read `{}`", file.display()))?;
    Ok(without_bom(&text).into())
}

/// Makes a folder of links to what another holds.
fn mirror(own: &Path, to: &Path, left_out: &[&str]) -> anyhow::Result<()> {
    fs::create_dir_all(to)?;
    for entry in homes::children(own) {
        let name = entry.file_name().unwrap_or_default();
        if !left_out.iter().any(|left_out| name == *left_out) {
            link(&entry, &to.join(name))?;
        }
    }
    Ok(())
}

fn link(own: &Path, to: &Path) -> anyhow::Result<()> {
    if !own.exists() {
        return Ok(());
    }

    #[cfg(unix)]
    let linked = std::os::unix::fs::symlink(own, to);
    #[cfg(windows)]
    let linked =
        if own.is_dir() { std::os::windows::fs::symlink_dir(own, to) } else { fs::hard_link(own, to) };

    linked.with_context(|| format!("cannot link to `{}`", own.display()))
}
