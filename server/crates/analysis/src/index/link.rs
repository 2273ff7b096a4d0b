//! Links one resolver to the skills: which entries are routes, which are dead, and what it governs.

mod lookup;
mod posted;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::document::Document;
use super::key::Topic;
use super::{FileId, View, catalog};
use crate::facts::resolver::reuse::Recall;
use crate::facts::resolver::targets::Form;
use crate::facts::resolver::{Dialect, Evidence, Resolver, Role, Route, Target};
use crate::hosts;
pub use lookup::{Lookup, is_built_in};
use posted::Difference;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// More than one where equally near catalogs have the name.
    Found(SmallVec<[FileId; 2]>),
    /// No skill is at the path, but one of that name is.
    Moved(FileId),
    Absent,
    /// Not a skill, or not one that this tree could hold.
    Elsewhere,
}

#[derive(Debug, Default)]
pub struct Links {
    /// For each route, the outcome of each of its targets.
    pub outcomes: Vec<SmallVec<[Outcome; 1]>>,
    /// Route and target of each dead one.
    pub dead: Vec<(usize, usize)>,
    pub governs: Vec<WorkspacePathBuf>,
    /// The folders of skills that it routes to as a whole, and the pages that it sends the agent on to.
    leads_to: Vec<WorkspacePathBuf>,
    /// Skill and route, sorted.
    routed: Vec<(FileId, u32)>,
    posted: posted::Posted,
    /// The routes whose outcomes still hold.
    recall: Recall,
    /// How many edits its oldest outcomes have outlived.
    pub(super) age: usize,
}

impl Links {
    pub(super) fn forget_outcomes(&mut self) {
        self.recall = Recall::default();
    }

    pub fn routes_to(&self, skill: FileId) -> impl Iterator<Item = usize> {
        let from = self.routed.partition_point(|&(routed, _)| routed < skill);
        self.routed[from..]
            .iter()
            .take_while(move |&&(routed, _)| routed == skill)
            .map(|&(_, route)| route as usize)
    }

    /// Each routed skill with the route that leads to it.
    pub fn routed(&self) -> impl Iterator<Item = (FileId, usize)> {
        self.routed.iter().map(|&(skill, route)| (skill, route as usize))
    }
}

impl Outcome {
    pub fn skills(&self) -> &[FileId] {
        match self {
            Outcome::Found(skills) => skills,
            Outcome::Moved(skill) => std::slice::from_ref(skill),
            Outcome::Absent | Outcome::Elsewhere => &[],
        }
    }
}

/// Keeps from `old` the outcomes of the rows that have not changed.
pub(super) fn link(view: &View, id: FileId, mut old: Links) -> (Option<Links>, Difference) {
    let document = view.index.document(id).filter(|document| view.is_first_of_its_links(id, document));
    let Some((document, resolver)) = document.and_then(|it| Some((it, it.facts.resolver()?))) else {
        return (None, old.posted.withdraw(view, id));
    };

    let lookup = Lookup::new(view, document.folder());
    let mut age = 0;
    let outcomes = resolver.routes.iter().map(|route| match old.recall.find(route.digest) {
        Some(at) => {
            age = old.age + 1;
            std::mem::take(&mut old.outcomes[at])
        }
        None => route.targets.iter().map(|target| lookup.find(target)).collect(),
    });

    let outcomes = outcomes.collect();
    let mut links = Links { outcomes, recall: Recall::of(&resolver.routes), age, ..Links::default() };
    let credible = credible_groups(resolver, &links, |_| true);

    // A name that may be prose cannot vouch for a neighbour either.
    let vouched = credible_groups(resolver, &links, |target| target.evidence != Evidence::Doubtful);
    let mut named = Vec::new();
    links.routed.reserve(resolver.routes.len());

    for (position, (route, outcomes)) in resolver.routes.iter().zip(&links.outcomes).enumerate() {
        let by_name = OnceCell::new();
        let is_routing = credible[route.group] || resolver.groups[route.group].declares_routing;
        for (place, (target, outcome)) in route.targets.iter().zip(outcomes).enumerate() {
            if !target.is_aside && (is_routing || target.evidence == Evidence::Certain) {
                links.routed.extend(outcome.skills().iter().map(|&skill| (skill, position as u32)));
            } else {
                named.extend_from_slice(outcome.skills());
            }

            if is_routing
                && outcome.skills().is_empty()
                && let Some(group) = lookup.group(target)
            {
                links.leads_to.push(group);
                continue;
            }

            let is_missing = matches!(outcome, Outcome::Moved(_) | Outcome::Absent) && !route.is_exempt;
            if is_missing
                && is_meant(target, vouched[route.group])
                && !has_better_twin(route, outcomes, place, by_name.get_or_init(|| places_by_name(route)))
                && is_dead(&lookup, resolver, &links, route, target)
            {
                links.dead.push((position, place));
            }
        }
    }

    // Rows mostly come in long runs of order, which this sort makes use of.
    links.routed.sort();
    links.routed.dedup();
    named.extend(links.routed().map(|(skill, _)| skill));
    links.leads_to.extend(pages_led_to(view, &lookup, document));
    links.governs = governed(view, document, resolver, &links);

    let difference = old.posted.update(view, id, resolver, &links, named);
    (Some(Links { posted: old.posted, ..links }), difference)
}

impl View<'_> {
    /// `CLAUDE.md -> AGENTS.md` is one file, read and reported under its real name.
    pub fn is_first_of_its_links(&self, id: FileId, document: &Document) -> bool {
        let Some(identity) = document.identity() else { return true };
        let is_read_in_place = |real| {
            self.document_at(real)
                .and_then(|id| self.index.document(id))
                .is_some_and(|it| it.skill().is_none())
        };

        !document.real_inside().is_some_and(is_read_in_place)
            && self.subjects(Topic::Content, &identity[..]).next() == Some(id)
    }
}

fn pages_led_to<'a>(
    view: &'a View,
    lookup: &'a Lookup,
    resolver: &'a Document,
) -> impl Iterator<Item = WorkspacePathBuf> {
    let pages = resolver.facts.references.paths().filter(|page| page.text.ends_with(".md"));
    let referrer = OnceCell::new();

    pages.filter_map(move |page| {
        let mut files = lookup.bases.iter().filter_map(|base| base.join(&page.text));
        let file = files.find(|file| view.document_at(file).is_some())?;

        let id = view.document_at(&resolver.path)?;
        referrer.get_or_init(|| view.referrer(id)).excuse(page).is_none().then_some(file)
    })
}

fn is_meant(target: &Target, is_credible: bool) -> bool {
    target.evidence == Evidence::Certain || (target.evidence == Evidence::Majority && is_credible)
}

/// For each group, whether at least half of its entries name local skills.
fn credible_groups(resolver: &Resolver, links: &Links, counts: fn(&Target) -> bool) -> Vec<bool> {
    let mut tallies: Vec<(usize, usize)> =
        resolver.groups.iter().map(|group| (0, group.prose_items)).collect();
    for (route, outcomes) in resolver.routes.iter().zip(&links.outcomes).filter(|(route, _)| !route.is_exempt)
    {
        let leading = || route.targets.iter().zip(outcomes).filter(|(target, _)| !target.is_aside);
        let is_local = leading().any(|(target, outcome)| counts(target) && !outcome.skills().is_empty());
        let is_absent =
            leading().any(|(target, outcome)| *outcome == Outcome::Absent && !is_foreign(resolver, target));
        tallies[route.group].0 += usize::from(is_local);
        tallies[route.group].1 += usize::from(is_local || is_absent);
    }

    let mut by_shape: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for (group, (local, all)) in resolver.groups.iter().zip(&tallies) {
        let pooled = by_shape.entry(&group.shape).or_default();
        *pooled = (pooled.0 + local, pooled.1 + all);
    }

    let is_half = |(local, all): (usize, usize)| local > 0 && local * 2 >= all;
    let credible = resolver.groups.iter().zip(tallies).map(|(group, tally)| {
        // One row cannot outvote itself, so it is judged with the rows written like it.
        let may_pool = tally.1 == 1 && (group.declares_routing || resolver.role != Role::Instructions);
        is_half(tally) || (may_pool && is_half(by_shape[&*group.shape]))
    });
    credible.collect()
}

fn is_foreign(resolver: &Resolver, target: &Target) -> bool {
    target.form == Form::Name && resolver.foreign.binary_search(&target.text).is_ok()
}

/// Sorted, so that a row with thousands of targets is not searched once for each.
fn places_by_name(route: &Route) -> Vec<(&str, usize)> {
    let mut places: Vec<_> = route.targets.iter().map(Target::name).zip(0..).collect();
    places.sort_unstable();
    places
}

/// A row that gives both a name and a path stands or falls with its path.
fn has_better_twin(route: &Route, outcomes: &[Outcome], place: usize, by_name: &[(&str, usize)]) -> bool {
    let (target, name) = (&route.targets[place], route.targets[place].name());
    let namesakes = by_name[by_name.partition_point(|&(other, _)| other < name)..].iter();
    let twins = namesakes.take_while(|(other, _)| *other == name).filter(|(_, other)| *other != place);
    twins.take(8).any(|&(_, other)| match (target.form.is_path(), route.targets[other].form.is_path()) {
        (false, true) => true,
        (true, false) => false,
        _ => other < place || matches!(outcomes[other], Outcome::Found(_)),
    })
}

fn is_dead(lookup: &Lookup, resolver: &Resolver, links: &Links, route: &Route, target: &Target) -> bool {
    // `otherpack:name` is not ours to miss unless other names with that prefix are here.
    let is_our_namespace = || {
        let all = resolver
            .routes
            .iter()
            .zip(&links.outcomes)
            .flat_map(|(route, outcomes)| route.targets.iter().zip(outcomes));
        all.take(2000)
            .any(|(other, outcome)| other.namespace == target.namespace && !outcome.skills().is_empty())
    };

    // A name that is surely a skill's is not given away by a remark about it somewhere else.
    let is_ours = target.evidence == Evidence::Certain || !is_foreign(resolver, target);
    is_ours
        && (target.namespace.is_none() || is_our_namespace())
        && !lookup.is_something_else(target)
        && (resolver.role != Role::Instructions
            || resolver.groups[route.group].declares_routing
            || !lookup.is_a_folder(target))
}

fn governed(view: &View, document: &Document, resolver: &Resolver, links: &Links) -> Vec<WorkspacePathBuf> {
    // For each catalog: how many of its skills are routed, and whether by a table or block made for it.
    let mut tallies: FxHashMap<&WorkspacePath, (usize, bool)> = FxHashMap::default();
    for neighbours in links.routed.chunk_by(|a, b| view.catalog_of(a.0) == view.catalog_of(b.0)) {
        let tally = tallies.entry(view.catalog_of(neighbours[0].0)).or_default();
        let group = |&(_, route): &(FileId, u32)| &resolver.groups[resolver.routes[route as usize].group];
        let skills = neighbours.chunk_by(|a, b| a.0 == b.0).count();
        *tally = (tally.0 + skills, tally.1 || neighbours.iter().any(|route| group(route).declares_routing));
    }

    let most = tallies.values().map(|tally| tally.0).max();
    let is_map = resolver.groups.iter().any(|group| group.dialect == Dialect::YamlMap);
    let scope = scope_of(document.folder());
    let mut governed: Vec<WorkspacePathBuf> = (tallies.iter())
        .filter(|&(catalog, &(count, is_declared))| {
            let is_half = || count * 2 >= view.skills().filter(|&id| view.catalog_of(id) == *catalog).count();
            // One route into another project does not make this file that project's resolver.
            let is_its_business = catalog.is_within(scope) || Some(count) == most;
            (is_its_business && (is_declared || resolver.role == Role::Dedicated)) || (!is_map && is_half())
        })
        .map(|(catalog, _)| WorkspacePathBuf::from(*catalog))
        .collect();

    // `AGENTS.md` is not read by the host whose folder is `.claude/skills`, and the other way round.
    let is_for_claude = document.path.file_name() == "CLAUDE.md";
    let is_another_hosts = |catalog: &WorkspacePath| {
        hosts::is_agents_root(catalog)
            && catalog.parent().file_name() != if is_for_claude { ".claude" } else { ".agents" }
    };
    if resolver.role == Role::Instructions && governed.iter().any(|catalog| !is_another_hosts(catalog)) {
        governed.retain(|catalog| !is_another_hosts(catalog));
    }

    // A table of signals and folders is no resolver that has merely lost its skills.
    let means_skills =
        |route: &Route| route.targets.iter().any(|target| target.evidence == Evidence::Certain);
    let awaits_routes = resolver.unreadable
        || (resolver.groups.iter().any(|group| group.declares_routing)
            && (resolver.routes.is_empty()
                || resolver.routes.iter().any(means_skills)
                || resolver.groups.iter().any(|group| group.shape.contains("skill"))));

    if governed.is_empty()
        && resolver.role == Role::Dedicated
        && awaits_routes
        && !crate::facts::filing::is_brain_resolver(&document.path)
    {
        governed.extend(catalog_beside(view, document.folder()));
    }

    governed.sort_unstable();
    governed
}

/// The project that a resolver in `folder` speaks for: `skills/` and `.claude/` belong to the folder above.
fn scope_of(folder: &WorkspacePath) -> &WorkspacePath {
    let mut above = folder.ancestors();
    above
        .find(|folder| !matches!(folder.file_name(), name if name == "skills" || name.starts_with('.')))
        .unwrap_or(WorkspacePath::ROOT)
}

fn catalog_beside(view: &View, folder: &WorkspacePath) -> Option<WorkspacePathBuf> {
    let is_catalog =
        |candidate: &WorkspacePathBuf| view.skills().any(|id| view.catalog_of(id) == &**candidate);
    let below = ["", "skills", ".claude/skills", ".agents/skills"].map(|name| folder.child(name));
    let around =
        Some(catalog::around(folder)).filter(|around| !around.is_empty()).map(WorkspacePathBuf::from);
    below.into_iter().chain(around).find(is_catalog)
}
