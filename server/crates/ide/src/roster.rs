//! Which agent gets which skills, and who guards each lane for it.

use std::collections::BTreeMap;

use analysis::facts::skill::is_every_agent;
use analysis::index::agents::{Agent, misspelt_as};
use analysis::index::{FileId, View};
use analysis::routing::answer::scope;
use syntax::text::WorkspacePath;

pub struct Roster<'a> {
    /// Those of the tree, and any other that an `applies-to` names and `invalid-field` accepts.
    pub agents: Vec<Agent<'a>>,
    /// Each once, in order of path.
    skills: Vec<FileId>,
    /// In order of name.
    pub lanes: Vec<Lane<'a>>,
}

pub struct Lane<'a> {
    pub name: &'a str,
    /// For any agent or none, planned ones too.
    pub owners: Vec<FileId>,
}

pub struct Gate {
    pub skill: FileId,
    /// The agent's directives name other gates, but not this one.
    pub is_unwired: bool,
}

impl<'a> Roster<'a> {
    pub fn of(view: &View<'a>) -> Roster<'a> {
        let mut skills = scope(view, WorkspacePath::ROOT);
        skills.retain(|&id| !view.is_set_aside(id));
        skills.sort_by_key(|&id| view.path(id));

        let (mut agents, mut lanes) = (view.agents().all(), BTreeMap::<&str, Lane>::new());
        let may_quote = |file| view.document(file).is_some_and(|document| !document.is_outside());

        // An agent may live outside the tree, unless the settings list them all.
        let own = agents.len();
        let is_another = |name: &str, agents: &[Agent]| {
            view.settings().agents.is_empty()
                && !is_every_agent(name)
                && !agents.iter().any(|agent| agent.name.eq_ignore_ascii_case(name))
                && misspelt_as(name, &agents[..own]).is_none()
        };

        for &id in skills.iter().filter(|&&id| may_quote(id)) {
            for name in view.skill(id).into_iter().flat_map(|(_, skill)| skill.agents()) {
                if is_another(name, &agents) {
                    agents.push(Agent { name, files: Vec::new(), folder: None });
                }
            }

            for claim in view.lanes().of(id).into_iter().filter(|claim| may_quote(claim.file)) {
                let lane = lanes
                    .entry(&claim.lane.normal)
                    .or_insert(Lane { name: &claim.lane.text, owners: Vec::new() });
                lane.owners.extend((!lane.owners.contains(&id)).then_some(id));
            }
        }

        agents.sort_by_key(|agent| agent.name.to_lowercase());
        Roster { agents, skills, lanes: lanes.into_values().collect() }
    }

    pub fn find(&self, name: &str) -> Option<&Agent<'a>> {
        self.agents.iter().find(|agent| agent.name.eq_ignore_ascii_case(name))
    }

    /// Gates included.
    pub fn skills(&self, view: &View, agent: &Agent) -> Vec<FileId> {
        self.skills.iter().copied().filter(|&id| view.agents().is_given(id, agent, &self.agents)).collect()
    }

    pub fn gates(&self, view: &View, agent: &Agent) -> Vec<Gate> {
        let named = view.agents().named_by(agent);
        let gates = self
            .skills(view, agent)
            .into_iter()
            .filter(|&id| view.skill(id).is_some_and(|(_, it)| it.is_gate()));
        gates
            .map(|skill| Gate { skill, is_unwired: view.agents().is_unwired(skill, agent, &named) })
            .collect()
    }

    /// The skills that own a lane for this agent. None is a gap, and several are a collision.
    pub fn guards(&self, view: &View, lane: &Lane, agent: &Agent) -> Vec<FileId> {
        lane.owners.iter().copied().filter(|&id| view.agents().is_given(id, agent, &self.agents)).collect()
    }
}
