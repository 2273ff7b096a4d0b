//! OpenCode: its roots and permissions, and how it reads one file.

use std::path::PathBuf;

use globset::Glob;
use serde_json::Value;

use super::config::{Config, fits, last, pairs, strings};
use super::entry::{Entry, Origin, State};
use super::obstacle::Obstacle;
use super::skill_file::{Repeats, SkillFile, rewrite_lines};
use super::survey::Survey;
use super::{entities, instructions};
use crate::hosts::homes;
use syntax::text::pattern;

pub fn list(survey: &mut Survey) {
    let machine = survey.machine;
    let projects = machine.up_to_repository();
    let personal = machine.personal(homes::CONFIG).map(|folder| folder.join("opencode"));

    let in_projects =
        projects.iter().rev().flat_map(|folder| [folder.to_path_buf(), folder.join(".opencode")]);
    let files = personal
        .clone()
        .into_iter()
        .chain(in_projects)
        .flat_map(|folder| ["opencode.json", "opencode.jsonc"].map(|name| folder.join(name)));
    let settings: Vec<Config> = files.map(|file| survey.config(file)).collect();

    // OpenCode reads all its roots at once, so the winner of a clash is only the likeliest.
    for root in strings(last(&settings, "/skills/paths")) {
        survey.add_root(machine.expand(root, &machine.folder), Origin::Project, &read);
    }

    let homes = |name: &str| -> Vec<(PathBuf, Origin)> {
        let in_home = machine.in_home(name);
        let in_projects =
            projects.iter().map(|folder| folder.join(name)).filter(|folder| Some(folder) != in_home.as_ref());
        in_projects
            .map(|folder| (folder, Origin::Project))
            .chain(in_home.clone().map(|folder| (folder, Origin::Personal)))
            .collect()
    };

    for (home, origin) in
        homes(".opencode").into_iter().chain(personal.clone().map(|folder| (folder, Origin::Personal)))
    {
        entities::add_within(survey, &home, origin);
        for name in ["skills", "skill"] {
            survey.add_root(home.join(name), origin, &read);
        }
    }

    let is_on = |name: &&str| {
        !machine.is_switched_on("OPENCODE_DISABLE_EXTERNAL_SKILLS")
            && (*name != ".claude" || !machine.is_switched_on("OPENCODE_DISABLE_CLAUDE_CODE_SKILLS"))
    };
    for (home, origin) in [".agents", ".claude"].into_iter().filter(is_on).flat_map(homes) {
        survey.add_root(home.join("skills"), origin, &read);
    }

    survey.add_bundled();
    survey.settle_clashes(&[State::Listed]);
    survey.switch_off("permission.skill", |entry| denial(&settings, &entry.name));

    survey.instructions = instructions::first(machine, &projects, &["AGENTS.md", "CLAUDE.md"]);
    survey.instructions.extend(instructions::all(machine, personal.as_deref(), &["AGENTS.md"]));
    let added = settings.iter().flat_map(|layer| strings(layer.get("/instructions")));
    survey.instructions.extend(instructions::all(machine, projects, &Vec::from_iter(added)));
}

/// The last rule that matches decides.
fn denial<'a>(settings: &'a [Config], name: &str) -> Option<(&'a Config, String)> {
    let matches = |pattern: &str| Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(name));

    let decide = |tool: &'a str, rules: &'a Value| match rules.as_str() {
        Some(action) => Some((tool, action)),
        None => pairs(rules)
            .rfind(|(pattern, _)| matches(pattern))
            .and_then(|(pattern, action)| Some((pattern.as_str(), action.as_str()?))),
    };

    let (layer, (text, action)) = settings.iter().rev().find_map(|layer| {
        let permission = layer.get("/permission");
        let mut for_skills = pairs(permission).rev().filter(|(tool, _)| fits(tool, "skill"));

        let rule = for_skills.find_map(|(tool, rules)| decide(tool, rules));
        let for_all = permission.as_str().map(|action| ("permission", action));
        let as_tool = (layer.get("/tools/skill") == false).then_some(("skill", "deny"));
        Some((layer, rule.or(for_all).or(as_tool)?))
    })?;
    (action == "deny").then(|| (layer, text.into()))
}

pub fn read(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    let keys = file.parse(&format!("{}\n", file.fenced()?), Repeats::AreErrors, repair)?;
    let text = |key| keys[key].as_str().map(String::from).ok_or_else(|| file.lacks(key));

    entry.name = text("name")?;
    entry.description = text("description")?;
    Ok(())
}

/// Quotes each top-level value that holds a colon, unless its key has a hyphen.
fn repair(yaml: &str) -> String {
    rewrite_lines(yaml, |line| {
        if let Some(rest) = line.strip_prefix('\t') {
            return Some(format!("  {rest}"));
        }

        let (_, [key, value]) = pattern!(r"^([a-zA-Z_]\w*)\s*:\s*(.*?)\s*$").captures(line)?.extract();
        (value.contains(':') && !value.starts_with(['"', '\''])).then(|| format!("{key}: |-\n  {value}"))
    })
}
