//! `skillsight list --agent`.

use anyhow::bail;
use serde_json::{Value, json};

use crate::cli::Format;
use crate::cli::terminal::harmless;
use analysis::index::agents::Agent;
use analysis::index::{FileId, View};
use analysis::listing::Listing;
use analysis::why::entry_of;
use analysis::workspace::Workspace;
use ide::roster::{Gate, Roster};
use syntax::text::{counted, excerpt, one_line};

/// What one agent gets.
struct Share<'a> {
    agent: &'a Agent<'a>,
    skills: Vec<FileId>,
    gates: Vec<Gate>,
    /// The lanes that no skill owns for it.
    unguarded: Vec<&'a str>,
}

/// With a listing, only the skills that its host lists.
pub fn page(
    workspace: &Workspace,
    name: &str,
    listing: Option<&Listing>,
    format: Format,
) -> anyhow::Result<String> {
    let view = workspace.view();
    let roster = Roster::of(&view);
    let Some(agent) = roster.find(name) else {
        match &Vec::from_iter(roster.agents.iter().map(|agent| agent.name))[..] {
            [] => bail!("this workspace has no agents of its own; for a program such as Codex, use --host"),
            names => bail!("there is no agent `{}`; there are {}", excerpt(name), names.join(", ")),
        }
    };

    let is_listed =
        |id| listing.is_none_or(|it| entry_of(workspace, it, id).is_some_and(|entry| entry.is_listed()));
    let unguarded = roster.lanes.iter().filter(|lane| roster.guards(&view, lane, agent).is_empty());
    let share = Share {
        agent,
        skills: roster.skills(&view, agent).into_iter().filter(|&id| is_listed(id)).collect(),
        gates: roster.gates(&view, agent).into_iter().filter(|gate| is_listed(gate.skill)).collect(),
        unguarded: unguarded.map(|lane| lane.name).collect(),
    };

    Ok(match format {
        Format::Text => harmless(&share.describe(&view)),
        Format::Json => format!("{:#}\n", share.to_json(&view)),
    })
}

impl Share<'_> {
    fn describe(&self, view: &View) -> String {
        let Share { agent, skills, gates, unguarded } = self;
        let files = Vec::from_iter(agent.files.iter().map(|&file| view.path(file).as_str())).join(", ");
        let mut page =
            format!("{} ({})\n", agent.name, if files.is_empty() { "no directives here" } else { &files });

        let names = skills.iter().copied().chain(gates.iter().map(|gate| gate.skill));
        let width = names.map(|id| view.title(id).chars().count()).max().unwrap_or(0);

        page += &format!("\n{}\n", counted(gates.len(), "gate"));
        for gate in gates {
            let flaw = if gate.is_unwired { "  (its directives do not name it)" } else { "" };
            page += &format!(
                "  {:width$}  blocks {}{flaw}\n",
                view.title(gate.skill),
                lanes_of(view, gate.skill).join(", ")
            );
        }

        let others = Vec::from_iter(skills.iter().filter(|&&id| gates.iter().all(|gate| gate.skill != id)));
        page += &format!("\n{}\n", counted(others.len(), "other skill"));
        page.extend(others.iter().map(|&&id| format!("  {:width$}  {}\n", view.title(id), view.path(id))));

        page.extend(
            (!unguarded.is_empty())
                .then(|| format!("\nNot guarded for it: {}\n", one_line(&unguarded.join(", ")))),
        );
        page
    }

    fn to_json(&self, view: &View) -> Value {
        let skill = |&id: &FileId| {
            let description =
                view.skill(id).filter(|(it, _)| !it.is_outside()).map(|(_, skill)| skill.description());
            json!({ "name": view.label(id), "path": view.path(id), "source": "project", "state": "listed", "description": description })
        };
        let gate = |&Gate { skill: id, is_unwired }: &Gate| json!({ "name": view.label(id), "path": view.path(id), "lanes": lanes_of(view, id), "unwired": is_unwired });

        json!({
            "version": 1,
            "agent": self.agent.name,
            "directives": self.agent.files.iter().map(|&file| view.path(file).as_str()).collect::<Value>(),
            "skills": self.skills.iter().map(skill).collect::<Value>(),
            "gates": self.gates.iter().map(gate).collect::<Value>(),
            "unguarded": self.unguarded,
        })
    }
}

fn lanes_of(view: &View, id: FileId) -> Vec<String> {
    let skill = view.skill(id).filter(|(document, _)| !document.is_outside());
    skill.into_iter().flat_map(|(_, skill)| &skill.lanes).map(|lane| one_line(&lane.text)).collect()
}
