//! Whether an agent that follows the resolvers can get to a skill.

use rustc_hash::FxHashSet;

use super::FileId;
use super::groups::Routes;
use super::key::Topic;
use super::link::Links;
use super::postings::Mark;
use crate::facts::filing;
use crate::facts::resolver::Word;
use crate::facts::resolver::{Group, Route};
use syntax::text::{WorkspacePath, path};

/// gbrain runs these beside whatever else fires.
const GBRAIN_ALWAYS_ON: [&str; 3] = ["signal-detector", "brain-ops", "ingest"];

/// Says whether a resolver counts.
type Chosen<'a> = &'a dyn Fn(FileId) -> bool;

pub struct RouteTo<'a> {
    pub resolver: FileId,
    pub route: &'a Route,
    /// Among the resolver's routes.
    pub position: usize,
    pub group: &'a Group,
}

impl<'a> Routes<'a> {
    /// The routes that lead to this very copy. To use a position in one, read its resolver's document too.
    pub fn to(&self, id: FileId) -> Vec<RouteTo<'a>> {
        let mut found = Vec::new();
        for resolver in self.postings(Topic::Routes, id).iter().map(|posting| posting.source) {
            let facts = self.index.document(resolver).and_then(|document| document.facts.resolver());
            let (Some(facts), Some(links)) = (facts, self.index.links.get(&resolver)) else { continue };
            let routes = links.routes_to(id).map(|position| (position, &facts.routes[position]));
            found.extend(routes.map(|(position, route)| RouteTo {
                resolver,
                route,
                position,
                group: &facts.groups[route.group],
            }));
        }

        found
    }

    /// The routes to any copy of a skill, each once.
    pub fn distinct_to(&self, id: FileId) -> Vec<RouteTo<'a>> {
        let mut routes: Vec<RouteTo> = self.copies(id).into_iter().flat_map(|copy| self.to(copy)).collect();
        routes.sort_by_key(|to| (self.path(to.resolver), to.route.span));
        routes.dedup_by_key(|to| (to.resolver, to.route.span));
        routes
    }

    pub fn links(&self, resolver: FileId) -> Option<&'a Links> {
        self.read(Topic::Links, resolver);
        self.index.links.get(&resolver)
    }

    /// The resolvers that govern a catalog, the likeliest home for a new route first.
    pub fn resolvers_of(&self, catalog: &WorkspacePath) -> Vec<FileId> {
        let mut postings = self.postings(Topic::Resolvers, catalog).to_vec();
        postings.sort_by_key(|posting| match posting.mark {
            Mark::Governs { role, depth, .. } => Some((role, depth)),
            _ => None,
        });
        postings.into_iter().map(|posting| posting.source).collect()
    }

    /// Whether some resolver governs a catalog, and each that does was read to its end. While one cannot be
    /// read, nobody knows what it routes.
    pub fn are_known(&self, catalog: &WorkspacePath) -> bool {
        let resolvers = self.postings(Topic::Resolvers, catalog);
        !resolvers.is_empty()
            && resolvers
                .iter()
                .all(|posting| matches!(posting.mark, Mark::Governs { is_cut_short: false, .. }))
    }

    /// Whether a resolver of a kind that is meant to list every skill governs a catalog.
    pub fn has_whole_resolver(&self, catalog: &WorkspacePath) -> bool {
        self.postings(Topic::Resolvers, catalog)
            .iter()
            .any(|posting| matches!(posting.mark, Mark::Governs { is_whole: true, .. }))
    }

    pub fn is_orphan(&self, id: FileId) -> bool {
        let Some((document, skill)) = self.skill(id) else { return false };

        !self.is_reached(id)
            && !skill.is_unlisted()
            && !document.is_among(&self.settings().always_on)
            && self.are_known(document.catalog())
            && self.standing(id).is_live()
    }

    /// [`View::is_reached`], but not by a passing mention in instructions that route nothing.
    pub fn is_routed(&self, id: FileId) -> bool {
        self.is_routed_by(id, &|_| true)
    }

    /// The same, by some of the resolvers alone.
    pub fn is_routed_by(&self, id: FileId, counts: Chosen) -> bool {
        let is_governed = |copy: FileId| self.resolvers_of(self.catalog_of(copy)).into_iter().any(counts);
        let has_route = |copy: FileId| self.to(copy).iter().any(|to| counts(to.resolver));
        self.is_reached_by(id, counts)
            && self.copies(id).into_iter().any(|copy| is_governed(copy) || has_route(copy))
    }

    /// Routed or named, or else nested in or `routed-by` a skill that is.
    pub fn is_reached(&self, id: FileId) -> bool {
        self.is_reached_by(id, &|_| true)
    }

    fn is_reached_by(&self, id: FileId, counts: Chosen) -> bool {
        if self.is_named(id, counts) {
            return true;
        }

        let (mut seen, mut queue) = (FxHashSet::from_iter([id]), vec![id]);
        while let Some(id) = queue.pop() {
            let Some((document, skill)) = self.skill(id) else { continue };
            if self
                .copies(id)
                .into_iter()
                .any(|copy| self.is_named(copy, counts) || self.is_led_to(copy, counts))
            {
                return true;
            }

            let outer = self.skill_around(document.folder());
            let routers =
                skill.frontmatter.listed("routed-by").flat_map(|(name, _)| self.named(path::file_name(name)));
            queue.extend(outer.into_iter().chain(routers).filter(|&next| seen.insert(next)));
        }

        false
    }

    pub fn is_always_on(&self, id: FileId) -> bool {
        let Some(document) = self.document(id) else { return false };
        document.is_among(&self.settings().always_on)
            || self.copies(id).into_iter().any(|copy| self.to(copy).iter().any(|to| to.group.always_on))
            || (GBRAIN_ALWAYS_ON.contains(&&*document.folder_name)
                && self.document_at(&document.catalog().child(filing::JSON_RULES)).is_some())
    }

    /// In a folder that a resolver routes to, or listed by a page that one sends the agent to.
    fn is_led_to(&self, id: FileId, counts: Chosen) -> bool {
        let is_target =
            |place: &WorkspacePath| self.postings(Topic::LedTo, place).iter().any(|it| counts(it.source));
        let is_index = |page: FileId| self.owner(page).is_none() && is_target(self.path(page));

        self.path(id).parent().ancestors().any(is_target) || self.referrers(self.label(id)).any(is_index)
    }

    fn is_named(&self, id: FileId, counts: Chosen) -> bool {
        let is_word = |name: &str| {
            let word = Word::new(name);
            self.postings(Topic::Word, word).iter().any(|it| it.mark == Mark::Word(word) && counts(it.source))
        };
        self.postings(Topic::Routes, id).iter().any(|it| counts(it.source))
            || self.document(id).is_some_and(|document| document.names().any(is_word))
    }
}
