//! The map: each heading of each resolver, the skills that it leads to, and their scripts.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use rustc_hash::{FxHashMap, FxHashSet};

use super::skills::{Reach, Skills};
use super::widgets::{Tone, badge, section};
use super::{Scope, others};
use analysis::index::FileId;
use syntax::text::{Span, WorkspacePath, counted, excerpt};

/// Above this many skills, they are packed side by side instead of one to a line.
const ROOMY_UP_TO: usize = 40;
/// The branches share about this many cards until they are expanded, so that a large map stays short.
const CARDS: usize = 120;
const CARDS_PER_BRANCH: usize = 6;

/// Where a branch of the map starts. Dark skills sort first, and headings keep their resolver's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source<'a> {
    reach: Reach,
    /// A resolver, or for skills without a route, their catalog.
    path: &'a WorkspacePath,
    start: Span,
    heading: &'a str,
}

#[derive(Default)]
struct Branch<'a> {
    skills: BTreeSet<usize>,
    /// The name and place of each route to nothing.
    dead: Vec<(String, &'a WorkspacePath, Span)>,
}

pub struct Map<'a> {
    branches: BTreeMap<Source<'a>, Branch<'a>>,
}

impl<'a> Map<'a> {
    pub fn gather(scope: &Scope<'a>, skills: &Skills<'a>) -> Map<'a> {
        let mut branches: BTreeMap<Source, Branch> = BTreeMap::new();
        for entry in skills.all.iter().filter(|entry| entry.reach != Reach::Routed) {
            let source = Source { reach: entry.reach, path: entry.catalog, start: Span::at(0), heading: "" };
            branches.entry(source).or_default().skills.insert(entry.number);
        }

        let mut map = Map { branches };
        for (id, _) in scope.workspace.index().documents() {
            map.add_resolver(scope, skills, id);
        }
        map
    }

    fn add_resolver(&mut self, scope: &Scope<'a>, skills: &Skills, id: FileId) {
        let view = &scope.view;
        let facts = view.document(id).and_then(|document| document.facts.resolver());
        let (Some(resolver), Some(links)) = (facts, view.routes().links(id)) else { return };

        let quoted = |text: &'a str| if scope.may_quote(id) { text } else { "" };

        // The tables and lists under one heading are one branch.
        let mut starts = FxHashMap::default();
        for group in &resolver.groups {
            starts.entry(quoted(&group.heading)).or_insert(group.span);
        }

        let source = |route: usize| {
            let heading = quoted(&resolver.groups[resolver.routes[route].group].heading);
            Source { reach: Reach::Routed, path: view.path(id), start: starts[heading], heading }
        };

        for (entry, route) in links.routed().filter_map(|(skill, route)| Some((skills.get(skill)?, route))) {
            self.branches.entry(source(route)).or_default().skills.insert(entry.number);
        }

        for &(route, place) in links.dead.iter().filter(|_| scope.shows(id)) {
            let target = &resolver.routes[route].targets[place];
            let dead = (excerpt(quoted(target.name())), view.path(id), target.span);
            self.branches.entry(source(route)).or_default().dead.push(dead);
        }
    }

    pub fn dead_routes(&self) -> usize {
        self.branches.values().map(|branch| branch.dead.len()).sum()
    }

    pub fn draw(&self, scope: &Scope, skills: &Skills) -> Markup {
        let is_dense = skills.all.len() > ROOMY_UP_TO;
        let share = (CARDS / self.branches.len().max(1)).max(CARDS_PER_BRANCH);
        let is_whole = skills.all.len() <= CARDS;
        let limit = |source: &Source| if is_whole || source.reach == Reach::Dark { CARDS } else { share };
        let mut drawn = FxHashSet::default();
        let branches = html! {
            div.holder.dense[is_dense].roomy[!is_dense] {
                div data-limit="24" {
                    @for (source, branch) in &self.branches {
                        div.branch.box.unrouted[source.reach != Reach::Routed].unlit[source.reach == Reach::Dark] {
                            (source.draw(branch.skills.len()))
                            div.holder {
                                div.leaves data-limit=(limit(source)) {
                                    @for (name, file, span) in &branch.dead {
                                        div.item.dead title={ (file) ":" (scope.line(file, *span)) } {
                                            span.node { (scope.link(file, *span, html! { s { (name) } })) " " (badge(Tone::Error, "dead route")) }
                                        }
                                    }
                                    @for number in branch.worst_first(skills) {
                                        (skills.all[number].card(scope, drawn.insert(number)))
                                    }
                                }
                            }
                        }
                    }
                    (others::draw(scope, skills))
                }
            }
        };

        let lead = match skills.all.is_empty() {
            true => "No skills were found.",
            false => "Resolver → skill → scripts.",
        };
        section("map", "Routing map", lead, branches)
    }
}

impl Branch<'_> {
    fn worst_first(&self, skills: &Skills) -> Vec<usize> {
        let mut numbers: Vec<usize> = self.skills.iter().copied().collect();
        numbers.sort_by_key(|&number| skills.all[number].urgency());
        numbers
    }
}

impl Source<'_> {
    fn draw(&self, skills: usize) -> Markup {
        let heading = excerpt(self.heading);
        let (title, note) = match self.reach {
            Reach::Routed => (if heading.is_empty() { "Routes" } else { &heading }, ""),
            Reach::Dark => ("Dark: no route", "An agent that follows the resolver never opens these."),
            Reach::Indirect => ("Reached without a row", "Named in a resolver, or through another skill."),
            Reach::Exempt => ("No route expected", "Such as planned, manual, always-on or installed skills."),
            Reach::ByDescription => ("Picked by description", "No resolver governs these, so none is dark."),
        };

        html! {
            div.source {
                h3 { (title) }
                small {
                    @if !self.path.is_empty() { (self.path) @if self.reach != Reach::Routed { "/" } " · " }
                    (counted(skills, "skill"))
                }
                @if !note.is_empty() { small { (note) } }
            }
        }
    }
}
