//! Picks the table or list whose skills are most like the new one.

use rustc_hash::{FxHashMap, FxHashSet};

use analysis::cues;
use analysis::facts::resolver::{Dialect, Group, Route};
use analysis::index::link::Outcome;
use analysis::index::{FileId, View};
use syntax::text::WorkspacePath;
use syntax::text::phrase::normalize;

type Model<'a> = Option<(&'a Route, &'a [Outcome])>;

struct Candidate<'a> {
    resolver: FileId,
    /// The resolver's place among the resolvers.
    rank: usize,
    group: &'a Group,
    model: Model<'a>,
    members: Vec<FileId>,
    has_triggers: bool,
}

pub(super) fn choose<'a>(
    view: &View<'a>,
    skill: FileId,
    always_on: bool,
) -> Option<(FileId, &'a Group, Model<'a>)> {
    let catalog = view.catalog_of(skill);
    let resolvers = view.routes().resolvers_of(catalog).into_iter().enumerate();
    let candidates = resolvers.flat_map(|(rank, id)| candidates_in(view, id, rank, catalog));
    let candidates: Vec<Candidate> = candidates.filter(|candidate| is_open(candidate, always_on)).collect();
    let fitness = |candidate: &Candidate| {
        (candidate.has_triggers, candidate.model.is_some(), std::cmp::Reverse(candidate.rank))
    };

    let best = candidates.iter().map(fitness).max()?;
    let fit: Vec<&Candidate> = candidates.iter().filter(|candidate| fitness(candidate) == best).collect();
    let scores = if fit.len() > 1 { similarity(view, skill, &fit) } else { vec![0.0] };
    let is_catch_all = |candidate: &Candidate| cues::routes::MISCELLANY.is_match(&candidate.group.heading);
    let (chosen, _) = fit.into_iter().zip(scores).max_by(|(a, one), (b, other)| {
        one.total_cmp(other)
            .then(is_catch_all(a).cmp(&is_catch_all(b)))
            .then(a.members.len().cmp(&b.members.len()))
    })?;
    Some((chosen.resolver, chosen.group, chosen.model))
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

/// For each group: the rare words that the skill shares with its heading and its three nearest members.
fn similarity(view: &View, skill: FileId, candidates: &[&Candidate]) -> Vec<f64> {
    let own = words_of(view, skill);
    let mut shared: FxHashMap<FileId, Vec<&str>> = FxHashMap::default();
    let mut spread: FxHashMap<&str, usize> = FxHashMap::default();

    for &member in candidates.iter().flat_map(|candidate| &candidate.members) {
        shared.entry(member).or_insert_with(|| {
            let mut common: Vec<&str> =
                words_of(view, member).iter().filter_map(|word| Some(own.get(word)?.as_str())).collect();
            common.sort_unstable();
            common.iter().for_each(|word| *spread.entry(word).or_default() += 1);
            common
        });
    }

    let weight =
        |word: &str| ((shared.len() + 1) as f64 / spread.get(word).copied().unwrap_or(1) as f64).ln().powi(2);
    let score = |candidate: &&Candidate| {
        let members: FxHashSet<&FileId> = candidate.members.iter().collect();
        let mut scores: Vec<f64> =
            members.into_iter().map(|member| shared[member].iter().map(|word| weight(word)).sum()).collect();
        scores.sort_by(|a, b| b.total_cmp(a));
        let heading: f64 =
            words(&candidate.group.heading).filter(|word| own.contains(word)).map(|word| weight(&word)).sum();
        heading + scores.iter().zip([1.0, 0.5, 0.25]).map(|(score, share)| score * share).sum::<f64>()
    };
    candidates.iter().map(score).collect()
}

fn words_of(view: &View, id: FileId) -> FxHashSet<String> {
    let Some((document, skill)) = view.skill(id) else { return FxHashSet::default() };
    let folders = document.folder().below(document.catalog()).unwrap_or("");
    let triggers = skill.triggers.iter().map(|trigger| &*trigger.normal);
    [folders, skill.description()].into_iter().chain(triggers).flat_map(words).collect()
}

/// Cut to five characters, which is stemming enough to choose a section.
fn words(text: &str) -> impl Iterator<Item = String> + use<> {
    let normal = normalize(text);
    let is_filler = |word: &&str| {
        word.is_ascii()
            && (word.len() < 3
                || "the and for use when with that this from you".split(' ').any(|filler| filler == *word))
    };

    let stems = normal
        .split(' ')
        .filter(|word| !is_filler(word))
        .map(|word| word.trim_end_matches('s').chars().take(5).collect());
    stems.collect::<Vec<String>>().into_iter()
}
