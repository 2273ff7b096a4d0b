//! Gemini CLI: its roots, extensions and trust, and how it reads one file.

use std::path::{Path, PathBuf};

use super::config::{Config, deciding, last, pairs, strings};
use super::entry::{Entry, Origin, State};
use super::obstacle::{Obstacle, Stage};
use super::skill_file::{Repeats, SkillFile, fenced, plain};
use super::survey::{Survey, switched_off};
use super::{entities, instructions};
use crate::hosts::entities::IN_EXTENSIONS;
use crate::hosts::homes;
use syntax::text::pattern;

const ROOTS: [&str; 2] = [".agents/skills", ".gemini/skills"];

pub fn list(survey: &mut Survey) {
    let machine = survey.machine;
    let home = machine.personal(homes::GEMINI);
    let in_home = |path| home.as_ref().map(|home| home.join(path));

    let managed = machine.variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH").map(PathBuf::from).or_else(|| {
        let folder = machine.managed(
            "/etc/gemini-cli",
            "/Library/Application Support/GeminiCli",
            r"C:\ProgramData\gemini-cli",
        );
        Some(folder?.join("settings.json"))
    });
    let defaults = managed.as_ref().map(|file| file.with_file_name("system-defaults.json"));

    let mut settings =
        Vec::from([defaults, in_home(".gemini/settings.json"), managed].map(|file| survey.config(file)));
    let trust = survey.config(in_home(".gemini/trustedFolders.json"));
    let is_trusted = machine.user.is_none()
        || machine.is_switched_on("GEMINI_CLI_TRUST_WORKSPACE")
        || last(&settings, "/security/folderTrust/enabled") == false
        || trusts(survey, &trust);

    if home.as_ref() != Some(&machine.folder) {
        for root in ROOTS {
            survey.add_root(machine.folder.join(root), Origin::Project, &read);
        }
        entities::add_within(survey, &machine.folder.join(".gemini"), Origin::Project);
    }

    if is_trusted {
        // Only the managed settings win over the project's.
        settings.insert(settings.len() - 1, survey.config(machine.folder.join(".gemini/settings.json")));
    } else {
        let reason = "Gemini CLI reads a project's skills only once you have trusted its folder.";
        let stop =
            Obstacle::new(Stage::Found, reason, "Start `gemini` here, and choose to trust the folder.");
        survey
            .entries
            .iter_mut()
            .chain(&mut survey.entities)
            .for_each(|entry| entry.stop = Some(stop.clone()));
    }

    for root in ROOTS {
        survey.add_root(in_home(root), Origin::Personal, &read);
    }
    if let Some(extension) = &machine.trial {
        let first = survey.entries.len();
        survey.add_root(extension.folder.join("skills"), Origin::Plugin, &read);
        for home in IN_EXTENSIONS {
            entities::add(survey, home, &extension.folder.join(home.folder), Origin::Plugin, None);
        }
        extension.admit(survey, first);
    }
    if let Some(personal) = in_home(".gemini") {
        entities::add_within(survey, &personal, Origin::Personal);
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

    let off = deciding(&settings, "/skills/enabled").filter(|layer| layer.get("/skills/enabled") == false);
    survey.switch_off("skills.enabled", |_| Some((off?, "skills".into())));

    let names: Vec<&str> = strings(last(&settings, "/context/fileName")).chain(["GEMINI.md"]).collect();
    let personal = in_home(".gemini");
    let projects = machine.up_to_repository().into_iter().filter(|_| is_trusted);
    survey.instructions = instructions::all(machine, projects.chain(personal.as_deref()), &names);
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
        // `gemini extensions link` leaves only this record here.
        let record = survey.config(folder.join(".gemini-extension-install.json"));
        let linked = record.get("/source").as_str().filter(|_| record.get("/type") == "link");
        let folder = linked.map_or(folder, PathBuf::from);

        let manifest = survey.config(folder.join("gemini-extension.json"));
        let Some(name) = manifest.get("/name").as_str().filter(|name| !machine.is_on_trial(name)) else {
            continue;
        };

        let covers =
            |rule: &&str| machine.folder.starts_with(rule.trim_start_matches('!').trim_end_matches('*'));
        let is_off = strings(&switches.values[name]["overrides"])
            .filter(covers)
            .last()
            .is_some_and(|rule| rule.starts_with('!'));

        for home in IN_EXTENSIONS.iter().filter(|_| !is_off) {
            entities::add(survey, home, &folder.join(home.folder), Origin::Plugin, None);
        }
        for entry in
            survey.add_root(folder.join("skills"), Origin::Plugin, &read).iter_mut().filter(|_| is_off)
        {
            entry.stop_at(switched_off(machine, "overrides", &switches, name));
        }
    }
}

pub fn read(file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    let text = plain(file.decoded);
    let yaml = fenced(&text).filter(|yaml| !yaml.is_empty()).ok_or_else(|| file.unparsed())?;
    let keys = file.keys(&format!("{yaml}\n"), Repeats::AreErrors).unwrap_or_default();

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
