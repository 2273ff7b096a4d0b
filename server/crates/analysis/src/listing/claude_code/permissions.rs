//! The rules under `permissions.deny` that bear on skills. No `allow` undoes one, and `ask` stops nothing.

use serde_json::Value;

use super::misreadings::grants_bash;
use super::reading;
use super::settings::Settings;
use crate::listing::config::{Config, fits, last, strings};
use crate::listing::entry::{Entry, Origin};
use crate::listing::obstacle::{Cause, Obstacle, Stage};
use crate::listing::survey::Survey;

const KEY: &str = "permissions.deny";

pub fn apply(survey: &mut Survey, settings: &Settings) {
    let is_locked = last(settings.managed(), "/allowManagedPermissionRulesOnly") == true;
    let layers = if is_locked { settings.managed() } else { &settings.layers };
    let rules: Vec<(&Config, &str)> = layers
        .iter()
        .flat_map(|layer| strings(layer.get("/permissions/deny")).map(move |rule| (layer, rule)))
        .collect();

    // Without its tool, the model is told of no skill.
    let of_tool = rules.iter().find(|(_, rule)| *rule == "Skill(*)" || fits(rule, "Skill"));
    survey.switch_off(KEY, |_| of_tool.map(|&(layer, rule)| (layer, rule.into())));

    let allows_commands = layers.iter().any(|layer| allows_any_command(&layer.values));
    for entry in &mut survey.entries {
        entry.refusal.take_if(|refusal| allows_commands && refusal.cause == Cause::RefusedCommand);
        let Some((layer, rule)) = rules.iter().find(|(_, rule)| denies(rule, entry)) else { continue };

        let file = survey.machine.show(&layer.file);
        let reason =
            format!("It is listed, but a rule of `{KEY}` in `{file}` keeps the model from loading it.");
        let refusal = Obstacle::new(Stage::NotHidden, reason, "Remove or narrow that rule.");
        entry.refusal = Some(refusal.at(layer.spot_of(rule)));
    }
}

/// Whether a file of settings lets even a command run that cannot be checked.
pub fn allows_any_command(settings: &Value) -> bool {
    let permissions = &settings["permissions"];
    permissions["defaultMode"] == "bypassPermissions" || strings(&permissions["allow"]).any(grants_bash)
}

fn denies(rule: &str, entry: &Entry) -> bool {
    let Some(named) = rule.strip_prefix("Skill(").and_then(|rest| rest.strip_suffix(')')) else {
        return false;
    };
    let own = || std::iter::once(&*entry.name).chain(reading::other_name(entry));

    // This form names the tool's parameter, and is the only one in which a star may stand anywhere.
    if let Some(pattern) = named.strip_prefix("skill:") {
        return own().any(|name| fits(pattern.trim(), name));
    }

    // The others also go by a name without its plugin's.
    let short =
        own().filter(|_| entry.origin == Origin::Plugin).filter_map(|name| Some(name.split_once(':')?.1));
    let mut names = own().chain(short);

    let named = named.strip_prefix('/').unwrap_or(named);
    match named.strip_suffix(":*").or(named.strip_suffix(" *")) {
        Some(start) => names.any(|name| name.starts_with(start)),
        None => names.any(|name| name == named),
    }
}
