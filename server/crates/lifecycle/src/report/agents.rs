//! A grid of lanes by agents.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::Scope;
use super::skills::Skills;
use super::widgets::{Tone, badge, chips, section, table};
use analysis::index::agents::Agent;
use ide::roster::Roster;
use syntax::text::{counted, excerpt};

/// `None` for a tree with no lanes, or no agents to hold to them.
pub fn draw(scope: &Scope, skills: &Skills) -> Option<Markup> {
    let (view, roster) = (&scope.view, Roster::of(&scope.view));

    // A tree may ship hundreds of subagents that have nothing to do with its gates.
    let listed = || roster.lanes.iter().flat_map(|lane| &lane.owners).filter_map(|&id| view.skill(id));
    let takes_part = |agent: &&Agent| {
        agent.folder.is_some()
            || agent.files.is_empty()
            || listed().any(|(_, skill)| skill.agents().any(|name| name.eq_ignore_ascii_case(agent.name)))
    };

    let agents =
        Vec::from_iter(roster.agents.iter().filter(takes_part).map(|it| (it, roster.gates(view, it))));
    let lanes =
        Vec::from_iter(roster.lanes.iter().filter(|lane| lane.owners.iter().any(|&id| scope.shows(id))));
    if agents.is_empty() || lanes.is_empty() {
        return None;
    }

    let (mut rows, mut gaps, mut collisions) = (Vec::new(), 0, 0);
    // A gate that owns several lanes is wired once for each agent.
    let mut unwired = BTreeSet::new();

    for lane in lanes {
        let mut row = vec![chips([excerpt(lane.name)])];
        for (agent, gates) in &agents {
            let guards = roster.guards(view, lane, agent);
            let is_unwired = |id| gates.iter().any(|gate| gate.skill == id && gate.is_unwired);
            gaps += usize::from(guards.is_empty());
            unwired.extend(guards.iter().filter(|&&id| is_unwired(id)).map(|&id| (agent.name, id)));
            collisions += usize::from(guards.len() > 1);

            row.push(html! {
                @if guards.is_empty() { (badge(Tone::Warning, "gap")) }
                @if guards.len() > 1 { (badge(Tone::Error, "collision")) }
                @for &id in &guards {
                    div { (skills.link(view, id)) " " @if is_unwired(id) { (badge(Tone::Warning, "unwired")) } }
                }
            });
        }
        rows.push(row);
    }

    let headings = Vec::from_iter(std::iter::once("Lane").chain(agents.iter().map(|(agent, _)| agent.name)));
    let lead = format!(
        "Who guards each lane for each agent: {}, {} and {}.",
        counted(gaps, "gap"),
        counted(unwired.len(), "unwired gate"),
        counted(collisions, "collision")
    );
    Some(section("agents", "Agents and gates", &lead, table(&headings, rows)))
}
