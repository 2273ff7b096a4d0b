//! The skills on the page, copies counted once, and the card that stands for each.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::Scope;
use super::widgets::{Tone, badge, chips, with_code};
use analysis::index::{FileId, View};
use analysis::rules::Finding;
use ide::Place;
use ide::cost::Cost;
use ide::overview::{self, Health, Part, Parts};
use syntax::text::{Span, WorkspacePath, counted, one_line, path, secrets};

/// A card names this many scripts until it is opened.
const NAMED_SCRIPTS: usize = 3;

/// How an agent gets to a skill.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Dark,
    Routed,
    Indirect,
    Exempt,
    ByDescription,
}

pub struct Entry<'a> {
    pub id: FileId,
    pub number: usize,
    pub name: &'a str,
    pub catalog: &'a WorkspacePath,
    pub reach: Reach,
    pub cost: Cost,
    pub parts: Parts,
    description: String,
    health: Health,
    findings: Vec<&'a Finding>,
}

pub struct Skills<'a> {
    /// By catalog, then name.
    pub all: Vec<Entry<'a>>,
    by_copy: FxHashMap<FileId, usize>,
}

impl<'a> Skills<'a> {
    pub fn gather(scope: &Scope<'a>) -> Skills<'a> {
        let view = &scope.view;
        let health = overview::health(view, &scope.workspace.findings());
        let mut findings: FxHashMap<FileId, Vec<&Finding>> = FxHashMap::default();

        for finding in scope.workspace.findings() {
            if let Some(skill) = finding.skill {
                findings.entry(view.copies(skill)[0]).or_default().push(finding);
            }
        }

        let distinct = view.skills().filter(|&id| view.copies(id)[0] == id && scope.shows(id));
        let mut ids: Vec<FileId> = distinct.map(|id| governed_copy(view, id)).collect();
        ids.sort_by_key(|&id| (view.catalog_of(id), view.label(id), view.path(id)));

        let documents = ids.into_iter().filter_map(|id| Some((id, view.skill(id)?)));
        let entries = documents.enumerate().map(|(number, (id, (document, skill)))| Entry {
            id,
            number,
            name: view.title(id),
            catalog: document.catalog(),
            reach: reach(view, id),
            cost: Cost::of(document),
            parts: overview::parts(scope.workspace, id),
            description: one_line(&secrets::without_keys(if document.is_outside() {
                ""
            } else {
                skill.description()
            })),
            health: health.get(&view.copies(id)[0]).copied().unwrap_or_default(),
            findings: findings.remove(&view.copies(id)[0]).unwrap_or_default(),
        });

        let all: Vec<Entry> = entries.collect();
        let copies =
            all.iter().flat_map(|entry| view.copies(entry.id).into_iter().map(|id| (id, entry.number)));
        Skills { by_copy: copies.collect(), all }
    }

    pub fn get(&self, id: FileId) -> Option<&Entry<'a>> {
        self.by_copy.get(&id).map(|&number| &self.all[number])
    }

    /// A skill's name, leading to its card if it has one.
    pub fn link(&self, view: &View, id: FileId) -> Markup {
        self.get(id).map_or_else(|| html! { (view.title(id)) }, Entry::link)
    }
}

/// A mirror in a catalog without a resolver must not hide that the original is dark.
fn governed_copy(view: &View, id: FileId) -> FileId {
    view.copies(id)
        .into_iter()
        .find(|&copy| !view.routes().resolvers_of(view.catalog_of(copy)).is_empty())
        .unwrap_or(id)
}

fn reach(view: &View, id: FileId) -> Reach {
    if !view.routes().distinct_to(id).is_empty() {
        Reach::Routed
    } else if view.routes().resolvers_of(view.catalog_of(id)).is_empty() {
        Reach::ByDescription
    } else if view.routes().is_orphan(id) {
        Reach::Dark
    } else if view.routes().is_reached(id) {
        Reach::Indirect
    } else {
        Reach::Exempt
    }
}

impl Entry<'_> {
    pub fn anchor(&self) -> String {
        format!("skill-{}", self.number)
    }

    pub fn link(&self) -> Markup {
        html! { a href={ "#" (self.anchor()) } { (self.name) } }
    }

    /// Sorts the worst first, so that a shortened list keeps them.
    pub fn urgency(&self) -> impl Ord + use<> {
        (self.health.errors == 0, self.health.warnings == 0)
    }

    /// The class that colours it.
    pub fn state(&self) -> &'static str {
        match self.health {
            _ if self.reach == Reach::Dark => "dark",
            Health { errors: 1.., .. } => "error",
            Health { warnings: 1.., .. } => "warning",
            _ => "good",
        }
    }

    /// A skill under several headings has a card under each; links lead to the first.
    pub fn card(&self, scope: &Scope, is_first: bool) -> Markup {
        let Parts { triggers, lanes, routes, scripts } = &self.parts;
        let view = &scope.view;
        let chip = |text: &str, place: &Place| scope.link(&place.file, place.span, chips([text]));
        let labels = |parts: &[Part]| html! { @for part in parts { (chip(&part.label, &part.place)) } };
        let files = |ids: &[FileId]| html! { @for &id in ids { (scope.link(view.path(id), Span::at(0), chips([view.path(id)]))) } };

        let mut sources: Vec<_> = routes
            .iter()
            .map(|route| (format!("{} ({})", route.label, route.detail), &route.place))
            .collect();
        sources.dedup_by(|next, kept| next.0 == kept.0);
        let callers = view.callers_of(self.id);
        html! {
            details.item.skill.(self.state()) id=[is_first.then(|| self.anchor())] {
                summary {
                    span.node title=(self.name) {
                        b { (self.name) } " "
                        @if self.reach == Reach::Dark { span.tag { "dark" } " " }
                        @else if self.health.errors > 0 { (badge(Tone::Error, &counted(self.health.errors, "error"))) }
                        @else if self.health.warnings > 0 { (badge(Tone::Warning, &counted(self.health.warnings, "warning"))) }
                    }

                    @if !scripts.is_empty() {
                        span.scripts {
                            span.names {
                                (chips(scripts.iter().take(NAMED_SCRIPTS).map(|script| path::file_name(&script.label))))
                                @if scripts.len() > NAMED_SCRIPTS { "+" (scripts.len() - NAMED_SCRIPTS) " " }
                            }
                            span.count title=(counted(scripts.len(), "script")) { (scripts.len()) " " }
                        }
                    }
                }

                div.about {
                    p { (self.description) " " }
                    @for finding in &self.findings {
                        p { (badge(finding.severity.into(), finding.rule.id.name())) (with_code(&finding.message)) " " small.place { (scope.place(finding.file, finding.span)) } }
                    }

                    dl {
                        @if !triggers.is_empty() { dt { "Triggers" } dd { (labels(triggers)) } }
                        @if !lanes.is_empty() { dt { "Lanes" } dd { (labels(lanes)) } }
                        @if !routes.is_empty() { dt { "Routes" } dd { @for (text, place) in &sources { (chip(text, place)) } } }
                        @if !scripts.is_empty() { dt { "Scripts" } dd { (labels(scripts)) } }
                        @if !callers.is_empty() { dt { "Referred to by" } dd { (files(&callers)) } }
                        dt { "File" } dd { (files(&view.copies(self.id))) }
                        dt { "Cost" } dd { (self.cost.to_string()) }
                    }
                }
            }
        }
    }
}
