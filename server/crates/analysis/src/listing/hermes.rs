//! Hermes: its roots and gates, and how it reads one file.

use serde_json::Value;

use super::config::strings;
use super::entry::{Entry, Origin, State};
use super::instructions;
use super::machine::User;
use super::obstacle::{Obstacle, Stage};
use super::skill_file::{Repeats, SkillFile, scalar_text};
use super::survey::Survey;
use crate::hosts::homes;
use crate::hosts::platforms;
use syntax::text::decode::Encoding;
use syntax::text::pattern;

const LONGEST: usize = 60;

pub fn list(survey: &mut Survey) {
    let names = [".hermes.md", "HERMES.md", "AGENTS.md", "CLAUDE.md", ".cursorrules"];
    survey.instructions = instructions::first(survey.machine, &[&survey.machine.folder], &names);

    let machine = survey.machine;
    let read = |file: &SkillFile, entry: &mut Entry| read(machine.user.as_ref(), file, entry);
    let home = machine.personal(homes::HERMES);
    let settings = survey.config(home.as_ref().map(|home| home.join("config.yaml")));

    survey.add_root(home.as_ref().map(|home| home.join("skills")), Origin::Personal, &read);
    let own = survey.entries.len();

    for written in strings(settings.get("/skills/external_dirs")) {
        let Some(root) = home.as_ref().and_then(|home| machine.expand(written, home)) else { continue };
        let origin = if root.starts_with(&machine.folder) { Origin::Project } else { Origin::Personal };
        survey.add_root(root, origin, &read);
    }

    // Namesakes in its own root all stay.
    let stops: Vec<_> = survey.entries[..own].iter().map(|entry| entry.stop.clone()).collect();
    survey.settle_clashes(&[State::Listed]);
    survey.entries.iter_mut().zip(stops).for_each(|(entry, stop)| entry.stop = stop);

    survey.switch_off("skills.disabled", |entry| {
        let is_it = |name: &&str| *name == entry.name || Some(*name) == entry.folder_name();
        Some((&settings, strings(settings.get("/skills/disabled")).find(is_it)?.into()))
    });

    let reason = format!(
        "Hermes {} reads no skills from a project. Later releases do, once it is trusted.",
        survey.host.release
    );
    let stop = Obstacle::new(
        Stage::Found,
        reason,
        "Add the folder to `skills.external_dirs` in Hermes' `config.yaml`.",
    );
    for root in survey.host.roots {
        for entry in survey
            .add_root(machine.folder.join(root), Origin::Project, &read)
            .iter_mut()
            .filter(|_| machine.user.is_some())
        {
            entry.stop = Some(stop.clone());
        }
    }
}

pub fn read(user: Option<&User>, file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    let yaml = pattern!(r"(?s)^---(.*?)\n---\s*\n")
        .captures(&file.text)
        .filter(|_| file.encoding != Encoding::Invalid);
    let keys = yaml
        .as_ref()
        .map(|found| file.keys(&found[1], Repeats::LastWins).unwrap_or_else(|_| from_lines(&found[1])));
    let keys = keys.unwrap_or_default();

    if let Some(name) = as_python_prints(&keys["name"]) {
        entry.name = name;
    }
    entry.description =
        as_python_prints(&keys["description"]).unwrap_or_default().trim().trim_matches(['"', '\'']).into();

    if entry.description.is_empty() {
        let mut fault = if yaml.is_some() { file.lacks("description") } else { file.unparsed() };
        fault.reason += " The model gets the name alone.";
        entry.flaws.push(fault);
    } else if entry.description.chars().count() > LONGEST {
        let kept: String = entry.description.chars().take(LONGEST - 3).collect();
        entry.cut_to(
            kept + "...",
            format!("Hermes shows only {LONGEST} characters of a description."),
            "Shorten it.",
        );
    }

    let wanted: Vec<&str> = strings(&keys["platforms"]).filter(|platform| !platform.is_empty()).collect();
    let is_here = |system| wanted.iter().any(|platform| platforms::hermes_matches(platform, system));
    if !wanted.is_empty() && user.is_some_and(|user| !is_here(user.system)) {
        return Err(file.hidden_by("platforms", "it is not for this system"));
    }
    Ok(())
}

/// Where the YAML fails, each line is split at its first colon.
fn from_lines(yaml: &str) -> Value {
    yaml.split('\n')
        .filter_map(|line| line.split_once(':'))
        .map(|(key, value)| (key.trim(), value.trim()))
        .collect()
}

fn as_python_prints(value: &Value) -> Option<String> {
    match value {
        Value::Bool(true) => Some("True".into()),
        Value::Array(_) | Value::Object(_) => {
            Some(value.to_string().replace("\",", "\", ").replace("\":", "\": ").replace('"', "'"))
        }
        _ => scalar_text(value),
    }
}
