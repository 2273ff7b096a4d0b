//! Whether an agent that follows the resolvers can get to a skill.

use rustc_hash::FxHashSet;

use super::key::Topic;
use super::{FileId, View};
use crate::facts::filing;
use crate::facts::resolver::Word;
use syntax::text::{WorkspacePath, path};

/// gbrain runs these beside whatever else fires.
const GBRAIN_ALWAYS_ON: [&str; 3] = ["signal-detector", "brain-ops", "ingest"];

/// Says whether a resolver counts.
type Chosen<'a> = &'a dyn Fn(FileId) -> bool;

impl View<'_> {
    pub fn is_orphan(&self, id: FileId) -> bool {
        let Some((document, skill)) = self.skill(id) else { return false };

        !self.is_reached(id)
            && !skill.is_unlisted()
            && !document.is_among(&self.settings().always_on)
            && self.has_known_routes(document.catalog())
            && self.standing(id).is_live()
    }

    /// [`View::is_reached`], but not by a passing mention in instructions that route nothing.
    pub fn is_routed(&self, id: FileId) -> bool {
        self.is_routed_by(id, &|_| true)
    }

    /// The same, by some of the resolvers alone.
    pub fn is_routed_by(&self, id: FileId, counts: Chosen) -> bool {
        let is_governed = |copy: FileId| self.resolvers_of(self.catalog_of(copy)).into_iter().any(counts);
        let has_route = |copy: FileId| self.routes_to(copy).iter().any(|to| counts(to.resolver));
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
            || self
                .copies(id)
                .into_iter()
                .any(|copy| self.routes_to(copy).iter().any(|to| to.group.always_on))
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
            self.postings(Topic::Word, &Word::new(name).to_bytes()[..]).iter().any(|it| counts(it.source))
        };
        self.postings(Topic::Routes, id).iter().any(|it| counts(it.source))
            || self.document(id).is_some_and(|document| document.names().any(is_word))
    }
}
