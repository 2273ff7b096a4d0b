//! Whether an agent that follows the resolvers can get to a skill.

use rustc_hash::FxHashSet;

use super::key::Topic;
use super::{FileId, View};
use crate::facts::filing;
use crate::facts::resolver::Word;
use syntax::text::{WorkspacePath, path};

/// gbrain runs these beside whatever else fires.
const GBRAIN_ALWAYS_ON: [&str; 3] = ["signal-detector", "brain-ops", "ingest"];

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
        let is_governed = |copy: FileId| !self.resolvers_of(self.catalog_of(copy)).is_empty();
        self.is_reached(id)
            && self.copies(id).into_iter().any(|copy| is_governed(copy) || !self.routes_to(copy).is_empty())
    }

    /// Routed or named, or else nested in or `routed-by` a skill that is.
    pub fn is_reached(&self, id: FileId) -> bool {
        if self.is_named(id) {
            return true;
        }

        let (mut seen, mut queue) = (FxHashSet::from_iter([id]), vec![id]);
        while let Some(id) = queue.pop() {
            let Some((document, skill)) = self.skill(id) else { continue };
            if self.copies(id).into_iter().any(|copy| self.is_named(copy) || self.is_led_to(copy)) {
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
    fn is_led_to(&self, id: FileId) -> bool {
        let is_target = |place: &WorkspacePath| !self.postings(Topic::LedTo, place).is_empty();
        let is_index = |page: FileId| self.owner(page).is_none() && is_target(self.path(page));

        self.path(id).parent().ancestors().any(is_target) || self.referrers(self.label(id)).any(is_index)
    }

    fn is_named(&self, id: FileId) -> bool {
        let is_word = |name: &str| !self.postings(Topic::Word, &Word::new(name).to_bytes()[..]).is_empty();
        !self.postings(Topic::Routes, id).is_empty()
            || self.document(id).is_some_and(|document| document.names().any(is_word))
    }
}
