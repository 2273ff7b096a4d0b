//! Gemini CLI: its roots, extensions and trust, and how it reads one file.

use std::path::Path;

use super::config::{Config, last, pairs, strings};
use super::entry::{Entry, Link, Obstacle, Origin, State};
use super::skill_file::{Repeats, SkillFile, fences, parse_yaml};
use super::survey::{Survey, switched_off};
use syntax::text::pattern;

const ROOTS: [&str; 2] = [".agents/skills", ".gemini/skills"];

pub fn list(survey: &mut Survey) {
    let machine = survey.machine;
    let home = machine.personal("GEMINI_CLI_HOME", "");
    let in_home = |path| home.as_ref().map(|home| home.join(path));

    let mut settings = vec![survey.config(in_home(".gemini/settings.json"))];
    let trust = survey.config(in_home(".gemini/trustedFolders.json"));
    let is_trusted = machine.user.is_none()
        || machine.is_switched_on("GEMINI_CLI_TRUST_WORKSPACE")
        || last(&settings, "/security/folderTrust/enabled") == false
        || trusts(survey, &trust);

    if home.as_ref() != Some(&machine.folder) {
        for root in ROOTS {
            survey.add_root(machine.folder.join(root), Origin::Project, &read);
        }
    }

    if is_trusted {
        settings.push(survey.config(machine.folder.join(".gemini/settings.json")));
    } else {
        let reason = "Gemini CLI reads a project's skills only once you have trusted its folder.";
        let stop = Obstacle::new(Link::Found, reason, "Start `gemini` here, and choose to trust the folder.");
        survey.entries.iter_mut().for_each(|entry| entry.stop = Some(stop.clone()));
    }

    for root in ROOTS {
        survey.add_root(in_home(root), Origin::Personal, &read);
    }
    if let Some(extensions) = in_home(".gemini/extensions") {
        add_extensions(survey, &extensions);
    }

    survey.add_bundled();
    survey.settle_clashes(&[State::Listed]);

    survey.switch_off("skills.disabled", |entry| {
        settings.iter().find_map(|layer| {
            let name =
                strings(layer.get("/skills/disabled")).find(|name| name.eq_ignore_ascii_case(&entry.name))?;
            Some((layer, name.into()))
        })
    });
}

/// The rule for the nearest folder decides.
fn trusts(survey: &Survey, trust: &Config) -> bool {
    let rules = pairs(&trust.values).filter_map(|(folder, level)| {
        let folder = survey.machine.files.resolve(folder.as_ref());
        let covered = if level == "TRUST_PARENT" { folder.parent()? } else { &folder };
        survey.machine.folder.starts_with(covered).then(|| (folder.iter().count(), level != "DO_NOT_TRUST"))
    });
    rules.max().is_some_and(|(_, is_trusted)| is_trusted)
}

fn add_extensions(survey: &mut Survey, extensions: &Path) {
    let machine = survey.machine;
    let switches = survey.config(extensions.join("extension-enablement.json"));

    for folder in survey.children(extensions) {
        let manifest = survey.config(folder.join("gemini-extension.json"));
        let Some(name) = manifest.get("/name").as_str() else { continue };

        let covers =
            |rule: &&str| machine.folder.starts_with(rule.trim_start_matches('!').trim_end_matches('*'));
        let is_off = strings(&switches.values[name]["overrides"])
            .filter(covers)
            .last()
            .is_some_and(|rule| rule.starts_with('!'));

        for entry in
            survey.add_root(folder.join("skills"), Origin::Plugin, &read).iter_mut().filter(|_| is_off)
        {
            entry.stop_at(switched_off(machine, "overrides", &switches, name));
        }
    }
}

fn read(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    let yaml = fences()
        .captures(&file.decoded)
        .and_then(|found| found.get(1))
        .ok_or_else(|| file.unparsed())?
        .as_str();
    let keys = parse_yaml(&format!("{yaml}\n"), Repeats::AreErrors).unwrap_or_default();

    let (name, description) = match (keys["name"].as_str(), keys["description"].as_str()) {
        (Some(name), Some(description)) => (name.into(), description.into()),
        _ => (
            from_lines(yaml, "name").ok_or_else(|| file.lacks("name"))?,
            from_lines(yaml, "description").ok_or_else(|| file.lacks("description"))?,
        ),
    };

    entry.name = name.replace([':', '\\', '/', '<', '>', '*', '?', '"', '|'], "-");
    entry.description = description;
    Ok(())
}

/// Where the YAML fails, the last line with the key counts, at any depth.
fn from_lines(yaml: &str, key: &str) -> Option<String> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let lines: Vec<&str> = yaml.split('\n').collect();
    let at = lines.iter().rposition(|line| {
        line.split_once(':').is_some_and(|(name, _)| name.trim().eq_ignore_ascii_case(key))
    })?;

    let goes_on = |line: &&&str| {
        let is_next_key = indent(line) <= indent(lines[at]) && pattern!(r"^\s*[\w-]+\s*:").is_match(line);
        key == "description" && !line.trim().is_empty() && !line.trim_start().starts_with('#') && !is_next_key
    };
    let first = Some(lines[at].split_once(':')?.1.trim())
        .filter(|first| !pattern!(r"^(?:[>|][-+]?)?$").is_match(first));
    let value = Vec::from_iter(
        first.into_iter().chain(lines[at + 1..].iter().take_while(goes_on).map(|line| line.trim())),
    )
    .join(" ");

    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Some(unquoted.unwrap_or(&value).into())
}
