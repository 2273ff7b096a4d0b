//! Cursor and VS Code, which cannot be run without an account. This follows their documentation.

use super::entry::{Entry, Origin, State};
use super::instructions;
use super::obstacle::Obstacle;
use super::skill_file::SkillFile;
use super::survey::Survey;
use crate::hosts::Host;

pub fn list(survey: &mut Survey) {
    let (host, machine) = (survey.host, survey.machine);
    let read = |file: &SkillFile, entry: &mut Entry| read(host, file, entry);

    for root in host.roots {
        survey.add_root(machine.folder.join(root), Origin::Project, &read);
    }
    for root in host.roots {
        survey.add_root(machine.in_home(&root.replace(".github", ".copilot")), Origin::Personal, &read);
    }

    survey.settle_clashes(&[State::Listed]);

    let (own, rules) = match host.id {
        "cursor" => (".cursorrules", ".cursor/rules"),
        _ => (".github/copilot-instructions.md", ".github/instructions"),
    };
    survey.instructions = instructions::all(machine, [&*machine.folder], &["AGENTS.md", "CLAUDE.md", own]);
    survey.instructions.extend(instructions::rules(machine, &machine.folder.join(rules)));
}

pub fn read(host: &Host, file: &SkillFile, entry: &mut Entry) -> Result<(), Obstacle> {
    file.fenced()?;
    file.meant.text("name").ok_or_else(|| file.lacks("name"))?;
    entry.description = file.meant.text("description").ok_or_else(|| file.lacks("description"))?.into();

    if let Some(longest) = host.shown.filter(|&longest| entry.description.chars().count() > longest) {
        let reason = format!("{} shows only {longest} characters of a description.", host.name);
        entry.cut_to(entry.description.chars().take(longest).collect(), reason, "Shorten it.");
    }

    if file.meant.is_true("disable-model-invocation") {
        return Err(file.hidden_by("disable-model-invocation", "only a person can start it"));
    }

    match ["paths", "globs"]
        .into_iter()
        .find(|key| host.reads(key) && file.meant.listed(key).next().is_some())
    {
        Some(key) => Err(file.hidden_by(key, "it is listed only once the agent touches a matching file")),
        None => Ok(()),
    }
}
