//! The short notes that code lenses and inlay hints both show.

use super::cost::{Cost, about};
use super::entities;
use analysis::facts::resolver::Route;
use analysis::index::link::Outcome;
use analysis::index::{FileId, View};
use syntax::text::{Span, counted, excerpt};

/// For a skill: its routes and its cost, at its name.
pub fn of_skill(view: &View, id: FileId) -> Option<(Span, String)> {
    let (document, skill) = view.skill(id)?;
    let routes = match view.routes().distinct_to(id).len() {
        0 if skill.is_for_people_only() => "started only by name".into(),
        0 if view.routes().resolvers_of(document.catalog()).is_empty() => "picked by description".into(),
        0 if view.routes().is_reached(id) => "reached without a route".into(),
        count => counted(count, "route"),
    };
    Some((skill.anchor, format!("{routes} · {}", Cost::of(document))))
}

/// For a subagent or a command: what its host calls it, its callers and its cost, at its name.
pub fn of_entity(view: &View, id: FileId) -> Option<(Span, String)> {
    let entity = view.entities().of(id)?;
    let (title, calls) = (excerpt(&entities::title(&entity)), counted(view.calls_of(id).len(), "reference"));
    let tokens = about(Cost::of(view.document(id)?).loaded);
    Some((
        entities::anchor(&entity),
        format!("{} {title} · {calls} · {tokens} tokens loaded", entity.kind.noun()),
    ))
}

/// For a resolver: what following each route loads, at the route's end.
pub fn of_routes(view: &View, id: FileId, within: Span) -> Vec<(usize, String)> {
    let routes = view
        .document(id)
        .into_iter()
        .flat_map(|document| document.facts.resolver())
        .flat_map(|resolver| &resolver.routes);

    let linked = routes.zip(view.routes().links(id).into_iter().flat_map(|links| &links.outcomes));
    let note = |(route, outcomes): (&Route, &[Outcome])| {
        let found = route
            .targets
            .iter()
            .zip(outcomes)
            .filter(|(target, outcome)| !target.is_aside && matches!(outcome, Outcome::Found(_)));

        let mut skills: Vec<FileId> = found.map(|(_, outcome)| outcome.skills()[0]).collect();
        skills.dedup();
        let tokens: usize = skills
            .into_iter()
            .filter_map(|skill| view.document(skill))
            .map(|skill| Cost::of(skill).loaded)
            .sum();
        (tokens > 0).then(|| (route.span.end(), format!("{} tokens", about(tokens))))
    };

    linked
        .filter(|(route, _)| route.span.touches(within))
        .filter_map(|(route, outcomes)| note((route, outcomes)))
        .collect()
}
