//! Claude Code's settings: which files count, and how much room they give the listing.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::listing::config::{Config, last, pairs};
use crate::listing::machine::{Machine, is_on};
use crate::listing::skill_file::scalar_text;
use crate::listing::survey::Survey;
use syntax::text::pattern;

const OVERRIDES: [&str; 4] = ["on", "name-only", "user-invocable-only", "off"];

pub struct Settings {
    /// The last has the final word.
    pub layers: Vec<Config>,
    first_managed: usize,
}

impl Settings {
    pub fn read(survey: &mut Survey, personal: Option<&Path>, managed: Option<&Path>) -> Settings {
        let machine = survey.machine;
        let mut files = Vec::from_iter(personal.map(|folder| folder.join("settings.json")));
        files.push(machine.folder.join(".claude/settings.json"));

        // Local settings are the user's own, and so differ by machine. All checkouts share those of the main one.
        if machine.user.is_some() {
            let top = machine.main_checkout().unwrap_or_else(|| machine.top().into());
            files.extend([&machine.folder, &top].map(|folder| folder.join(".claude/settings.local.json")));
        }

        let mut layers: Vec<Config> = files.into_iter().map(|file| own_layer(survey, file)).collect();
        let first_managed = layers.len();

        if let Some(managed) = managed {
            let mut files = survey.children(&managed.join("managed-settings.d"));
            files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
            files.insert(0, managed.join("managed-settings.json"));
            layers.extend(files.into_iter().map(|file| managed_layer(survey, file)));
        }
        Settings { layers, first_managed }
    }

    pub fn managed(&self) -> &[Config] {
        &self.layers[self.first_managed..]
    }

    /// The settings' `env` wins over the environment.
    pub fn variable(&self, machine: &Machine, name: &str) -> Option<String> {
        scalar_text(last(&self.layers, &format!("/env/{name}")))
            .or_else(|| machine.variable(name)?.into_string().ok())
    }

    pub fn is_switched_on(&self, machine: &Machine, name: &str) -> bool {
        self.variable(machine, name).is_some_and(is_on)
    }

    /// In characters: a share of the model's context window, unless a variable fixes it.
    pub fn room(&self, machine: &Machine) -> usize {
        let fixed = self.variable(machine, "SLASH_COMMAND_TOOL_CHAR_BUDGET");
        let share = last(&self.layers, "/skillListingBudgetFraction").as_f64().unwrap_or(0.01);

        let model = self.variable(machine, "ANTHROPIC_MODEL").or(scalar_text(last(&self.layers, "/model")));
        let model = model.unwrap_or_default().to_ascii_lowercase();
        let is_before_4_7 = pattern!(r"claude-(?:3|[a-z]+-4(?:-[0-6]\b|-\d{8}|[@\[]|$))").is_match(&model);
        let is_wide = (!is_before_4_7 || model.ends_with("[1m]"))
            && !self.is_switched_on(machine, "CLAUDE_CODE_DISABLE_1M_CONTEXT");

        let tokens = if is_wide { 1_000_000.0 } else { 200_000.0 };
        let characters_in_a_token = if is_before_4_7 { 4.0 } else { 3.0 };
        let scaled = (tokens * characters_in_a_token * share).round() as usize;
        fixed.and_then(|fixed| fixed.parse().ok()).unwrap_or(scaled)
    }
}

/// One bad value voids the whole file.
fn own_layer(survey: &mut Survey, file: PathBuf) -> Config {
    let layer = survey.config(file);
    let Some((key, _)) = pairs(&layer.values).find(|(key, value)| !is_valid(key, value)) else {
        return layer;
    };

    survey.complain(&layer.file, format!("Claude Code ignores all of it, since `{key}` has a wrong value"));
    Config::default()
}

/// Here a bad value voids only its own key.
fn managed_layer(survey: &mut Survey, file: PathBuf) -> Config {
    let mut layer = survey.config(file);
    if let Some(values) = layer.values.as_object_mut() {
        values.retain(|key, value| is_valid(key, value));
    }
    layer
}

/// Only the keys that bear on the listing are judged.
fn is_valid(key: &str, value: &Value) -> bool {
    let has_only =
        |is_fine: fn(&Value) -> bool| value.as_object().is_some_and(|map| map.values().all(is_fine));

    match key {
        "skillOverrides" => has_only(|mode| mode.as_str().is_some_and(|mode| OVERRIDES.contains(&mode))),
        "enabledPlugins" => has_only(|switch| switch.is_boolean() || switch.is_array()),
        "permissions" => value.get("deny").is_none_or(Value::is_array),
        "model" => value.is_string(),
        "disableBundledSkills" => value.is_boolean(),
        "skillListingBudgetFraction" => value.as_f64().is_some_and(|share| share > 0.0 && share <= 1.0),
        _ => true,
    }
}
