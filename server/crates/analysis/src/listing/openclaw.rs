//! OpenClaw: its roots and gates, and how it reads one file. The start folder is taken as its workspace.

use serde_json::Value;

use super::config::{Config, strings};
use super::entry::{Entry, Origin, State};
use super::instructions;
use super::machine::Machine;
use super::obstacle::{Cause, Obstacle, Stage};
use super::skill_file::{Repeats, SkillFile, quoted, rewrite_lines, scalar_text};
use super::survey::Survey;
use crate::hosts::homes;
use syntax::text::{excerpt, pattern};

pub fn list(survey: &mut Survey) {
    let names = ["AGENTS.md", "SOUL.md", "TOOLS.md", "IDENTITY.md", "USER.md", "MEMORY.md"];
    survey.instructions = instructions::all(survey.machine, [&*survey.machine.folder], &names);

    let machine = survey.machine;
    let personal = machine.personal(homes::OPENCLAW);
    let settings = survey.config(personal.as_ref().map(|folder| folder.join("openclaw.json")));

    let expand =
        |pointer| strings(settings.get(pointer)).filter_map(|path| machine.expand(path, &machine.folder));
    let allows_links = expand("/skills/load/allowSymlinkTargets").next().is_some();
    let read = |file: &SkillFile, entry: &mut Entry| {
        let keys = read(file, entry);
        let from_home = machine.user.as_ref().and_then(|user| file.path.strip_prefix(&user.home).ok());
        entry.aside =
            from_home.map_or_else(|| file.path.display().to_string(), |path| format!("~/{}", path.display()));
        pass_gates(machine, &settings, file, &entry.name, &keys?)
    };

    for root in survey.host.roots {
        survey.add_linked_root(allows_links, machine.folder.join(root), Origin::Project, &read);
    }
    for root in [machine.in_home(".agents/skills"), personal.map(|folder| folder.join("skills"))] {
        survey.add_linked_root(true, root, Origin::Personal, &read);
    }
    for root in expand("/skills/load/extraDirs") {
        let origin = if root.starts_with(&machine.folder) { Origin::Project } else { Origin::Personal };
        survey.add_linked_root(allows_links, root, origin, &read);
    }

    // It picks the winner first, and only then looks at its gates.
    survey.settle_clashes(&[State::Listed, State::Hidden]);
    survey.switch_off("skills.entries", |entry| {
        (settings.get("/skills/entries")[&entry.name]["enabled"] == false)
            .then(|| (&settings, entry.name.clone()))
    });

    let limit = settings.get("/skills/limits/maxSkillsPromptChars").as_u64();
    survey.limit = limit.map(|limit| limit as usize).or(survey.limit);
}

/// Gives the keys, for the gates among them.
pub fn read(file: &SkillFile, entry: &mut Entry) -> Result<Value, Obstacle> {
    let keys = file.parse(file.fenced()?, Repeats::AreErrors, repair)?;
    let text = |key: &str| {
        let value = Some(&keys[key]).filter(|value| !value.is_null())?;
        Some(scalar_text(value).unwrap_or_else(|| value.to_string()).trim().to_owned())
            .filter(|text| !text.is_empty())
    };

    entry.description = text("description").ok_or_else(|| file.lacks("description"))?;
    if let Some(name) = text("name") {
        entry.name = name;
    }

    if text("disable-model-invocation")
        .is_some_and(|it| ["true", "yes", "on", "1"].contains(&it.to_lowercase().as_str()))
    {
        return Err(file.hidden_by("disable-model-invocation", "only a person can start it"));
    }
    Ok(keys)
}

fn pass_gates(
    machine: &Machine,
    settings: &Config,
    file: &SkillFile,
    name: &str,
    keys: &Value,
) -> Result<(), Obstacle> {
    let gates = ["openclaw", "clawdbot"].iter().find_map(|key| keys["metadata"].get(key));
    let Some((key, unmet)) = gates.and_then(|gates| unmet_gate(machine, settings, name, gates)) else {
        return Ok(());
    };

    let reason = format!(
        "Its gate `metadata.openclaw.{key}` asks for `{}`, which this machine lacks.",
        excerpt(&unmet)
    );
    let obstacle = Obstacle::new(Stage::NotHidden, reason, "Provide that, or change the gate.");
    Err(file.blame(file.span_of("metadata"), Cause::Chosen("metadata"), obstacle))
}

fn unmet_gate(
    machine: &Machine,
    settings: &Config,
    name: &str,
    gates: &Value,
) -> Option<(&'static str, String)> {
    let system = machine.user.as_ref()?.system;
    let wanted = |pointer| -> Vec<&str> {
        gates
            .pointer(pointer)
            .into_iter()
            .flat_map(strings)
            .flat_map(|list| list.split(','))
            .map(str::trim)
            .collect()
    };
    let none_of = |pointer, is_met: &dyn Fn(&str) -> bool| {
        Some(wanted(pointer))
            .filter(|all| !all.is_empty() && !all.iter().any(|it| is_met(it)))
            .map(|all| all.join(" or "))
    };
    let missing = |pointer, is_met: &dyn Fn(&str) -> bool| {
        wanted(pointer).into_iter().find(|it| !is_met(it)).map(String::from)
    };

    // Only whether a variable is set is looked at, since it usually holds a key.
    let own = &settings.get("/skills/entries")[name];
    let has_variable = |variable: &str| {
        machine.variable(variable).is_some()
            || !own["env"][variable].is_null()
            || (gates["primaryEnv"] == variable && !own["apiKey"].is_null())
    };
    let has_setting = |path: &str| {
        !matches!(settings.get(&format!("/{}", path.replace('.', "/"))), Value::Null | Value::Bool(false))
    };
    let has_program = |program: &str| machine.has_program(program);

    let unmet = [
        ("os", none_of("/os", &|os| os == system)),
        ("requires.env", missing("/requires/env", &has_variable)),
        ("requires.config", missing("/requires/config", &has_setting)),
        ("requires.bins", missing("/requires/bins", &has_program)),
        ("requires.anyBins", none_of("/requires/anyBins", &has_program)),
    ];
    unmet
        .into_iter()
        .filter(|(key, _)| *key == "os" || gates["always"] != true)
        .find_map(|(key, unmet)| Some((key, unmet?)))
}

/// Quotes the free-text keys, and no others.
fn repair(yaml: &str) -> String {
    rewrite_lines(yaml, |line| {
        let (_, [key, value]) =
            pattern!(r"^(description|read_when|summary):\s*(\S.*?)\s*$").captures(line)?.extract();
        let unquoted =
            ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        (!pattern!(r"^[|>][-+1-9]*$").is_match(value))
            .then(|| format!("{key}: {}", quoted(unquoted.unwrap_or(value))))
    })
}
