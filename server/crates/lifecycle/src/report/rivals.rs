//! The pairs of skills that compete for requests.

use maud::{Markup, html};

use super::Scope;
use super::skills::Skills;
use super::widgets::{Tone, badge, chips, section, table};
use analysis::routing::{answer, rivals};
use syntax::text::{WorkspacePath, counted, excerpt};

pub fn draw(scope: &Scope, skills: &Skills) -> Markup {
    let view = &scope.view;
    let mut found = rivals::among(scope.workspace.index(), &answer::scope(view, WorkspacePath::ROOT));
    found.pairs.retain(|pair| pair.skills.iter().any(|&id| scope.shows(id)));

    let rows = found.pairs.iter().filter_map(|pair| {
        let (closest, [one, other]) = (pair.evidence.first()?, pair.skills.map(|id| skills.link(view, id)));
        let tone = if pair.is_weak() { Tone::Neutral } else { Tone::Info };
        Some(vec![
            badge(tone, &format!("{:.2}", pair.strength)),
            html! { (one) " ↔ " (other) },
            html! { (view.title(closest.rival)) " " (closest.verb()) " “" (excerpt(&closest.request.intent)) "”" },
            chips(&closest.words),
        ])
    });

    let lead = match (found.known, found.pairs.len()) {
        (0, _) => "No requests are known for these skills.".into(),
        (known, 0) => format!("No two skills compete for the {}.", counted(known, "known request")),
        (_, count) => format!(
            "{} in which one skill wins, or nearly wins, the other's requests.",
            counted(count, "pair")
        ),
    };
    section("rivals", "Rivals", &lead, table(&["Strength", "Pair", "Closest request", "By the words"], rows))
}
