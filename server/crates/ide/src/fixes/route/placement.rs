//! Picks the table or list whose skills are most like the new one.

use super::vocabulary::Vocabulary;
use analysis::cues;
use analysis::facts::resolver::{Dialect, Group, Route};
use analysis::index::link::Outcome;
use analysis::index::{FileId, View};
use syntax::text::WorkspacePath;

type Model<'a> = Option<(&'a Route, &'a [Outcome])>;

struct Candidate<'a> {
    resolver: FileId,
    /// The resolver's place among the resolvers.
    rank: usize,
    group: &'a Group,
    model: Model<'a>,
    members: Vec<FileId>,
    has_triggers: bool,
    is_catch_all: bool,
}

/// Where a route goes: the resolver, its group, and the route to imitate.
pub(super) type Choice<'a> = (FileId, &'a Group, Model<'a>);

/// The groups that are fittest for a catalog's new routes. It is worked out once for all of them.
pub(super) struct Placement<'a> {
    fit: Vec<Candidate<'a>>,
    /// Empty unless there is a choice to make.
    vocabulary: Vocabulary,
}

impl<'a> Placement<'a> {
    pub fn new(view: &View<'a>, catalog: &WorkspacePath, always_on: bool) -> Placement<'a> {
        let resolvers = view.routes().resolvers_of(catalog).into_iter().enumerate();
        let candidates = resolvers.flat_map(|(rank, id)| candidates_in(view, id, rank, catalog));
        let mut fit: Vec<Candidate> = candidates.filter(|candidate| is_open(candidate, always_on)).collect();
        let fitness = |candidate: &Candidate| {
            (candidate.has_triggers, candidate.model.is_some(), std::cmp::Reverse(candidate.rank))
        };

        let best = fit.iter().map(fitness).max();
        fit.retain(|candidate| Some(fitness(candidate)) == best);

        let groups = fit.iter().map(|candidate| (&*candidate.group.heading, &*candidate.members));
        let vocabulary = if fit.len() > 1 { Vocabulary::new(view, groups) } else { Vocabulary::default() };
        Placement { fit, vocabulary }
    }

    pub fn choose(&self, view: &View, skill: FileId) -> Option<Choice<'a>> {
        let scores = if self.fit.len() > 1 { self.vocabulary.similarity(view, skill) } else { vec![0.0] };
        let (chosen, _) = self.fit.iter().zip(scores).max_by(|(a, one), (b, other)| {
            one.total_cmp(other)
                .then(a.is_catch_all.cmp(&b.is_catch_all))
                .then(a.members.len().cmp(&b.members.len()))
        })?;
        Some((chosen.resolver, chosen.group, chosen.model))
    }
}

fn candidates_in<'a>(
    view: &View<'a>,
    id: FileId,
    rank: usize,
    catalog: &WorkspacePath,
) -> Vec<Candidate<'a>> {
    let writable = view.document(id).filter(|document| !document.is_outside());
    let Some((resolver, links)) =
        writable.and_then(|document| document.facts.resolver()).zip(view.routes().links(id))
    else {
        return Vec::new();
    };

    let blank = |group: &'a Group| Candidate {
        resolver: id,
        rank,
        group,
        model: None,
        members: Vec::new(),
        has_triggers: group.declares_routing,
        is_catch_all: cues::routes::MISCELLANY.is_match(&group.heading),
    };

    let mut candidates: Vec<Candidate> = resolver.groups.iter().map(blank).collect();
    let mut routed: Vec<(FileId, usize)> =
        links.routed().filter(|&(skill, _)| view.catalog_of(skill) == catalog).collect();
    routed.sort_by_key(|&(_, route)| route);

    // The last of the plainest routes is the one to imitate.
    let plainness = |route: &Route| {
        (!route.is_exempt, !route.triggers.is_empty(), std::cmp::Reverse(route.targets.len()))
    };

    for (skill, position) in routed {
        let (route, outcomes) = (&resolver.routes[position], &links.outcomes[position][..]);
        let candidate = &mut candidates[route.group];
        candidate.members.push(skill);
        candidate.has_triggers |= !route.triggers.is_empty() && !candidate.group.shape.starts_with("arrow");
        if candidate.model.is_none_or(|(model, _)| plainness(route) >= plainness(model)) {
            candidate.model = Some((route, outcomes));
        }
    }

    candidates.retain(|candidate| candidate.group.dialect != Dialect::Prose);
    candidates
}

/// Whether a live route belongs in the group. The wrong side of "Always-on" would change when the skill runs.
fn is_open(candidate: &Candidate, always_on: bool) -> bool {
    let group = candidate.group;
    let is_commentary = cues::routes::NOT_FOR_NEW_ROUTES.is_match(&group.heading) && !group.declares_routing;
    let is_fit = match candidate.model {
        // A cell that lists a whole plugin's skills is an inventory.
        Some((model, _)) => !model.is_exempt && (candidate.has_triggers || model.targets.len() < 3),
        None => group.declares_routing && !cues::absence::IN_TITLE.is_match(&group.heading),
    };

    let is_gate = cues::routes::FOR_EVERY_REQUEST.is_match(&group.heading);
    is_fit && group.always_on == always_on && (always_on || !is_gate) && !is_commentary
}
