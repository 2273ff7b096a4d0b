//! Which skills' triggers a request contains.

use rustc_hash::FxHashSet;

use super::FileId;
use super::groups::Triggers;
use super::key::Topic;
use super::postings::Mark;
use crate::facts::patterns::{Fit, short_runs};
use crate::facts::triggers::Trigger;
use syntax::text::WorkspacePath;
use syntax::text::phrase::normalize;

#[derive(Clone, Copy, Debug)]
pub struct Firing<'a> {
    pub skill: FileId,
    /// Where the trigger stands.
    pub file: FileId,
    pub trigger: &'a Trigger,
    pub fit: Fit,
}

impl<'a> Triggers<'a> {
    /// The skills with a normalized trigger, once for each file that gives it to them, and whether loosely.
    pub fn holders(
        &self,
        catalog: &WorkspacePath,
        phrase: &str,
    ) -> impl Iterator<Item = (FileId, bool)> + use<'_, 'a> {
        self.postings_as_needed(Topic::of_trigger(phrase), (catalog, phrase)).filter_map(|posting| {
            match posting.mark {
                Mark::Trigger { is_loose } => Some((posting.subject, is_loose)),
                _ => None,
            }
        })
    }

    /// Whether a lookup of one word could find anything. A check that is kept up to date must depend on each word.
    pub fn may_hold_one_word(&self) -> bool {
        self.index.postings.has_had_one_word() || self.is_recording()
    }

    /// The skill's triggers with the file that each stands in: its own first, then the resolvers'.
    pub fn of(&self, id: FileId) -> Vec<(FileId, &'a Trigger)> {
        let own =
            self.skill(id).into_iter().flat_map(|(_, skill)| &skill.triggers).map(|trigger| (id, trigger));
        let routes = self.routes().to(id).into_iter();
        own.chain(routes.flat_map(|to| to.route.triggers.iter().map(move |trigger| (to.resolver, trigger))))
            .collect()
    }

    /// Whether any copy of the skill has a trigger that is more than a hint to a model.
    pub fn has_firm(&self, id: FileId) -> bool {
        self.copies(id)
            .into_iter()
            .flat_map(|copy| self.of(copy))
            .any(|(_, trigger)| !trigger.origin.is_loose())
    }

    /// Each skill of the catalog that fires, in order of path, with its best trigger.
    pub fn firing(&self, catalog: &WorkspacePath, intent: &str) -> Vec<Firing<'a>> {
        let request = normalize(intent);
        let mut found: Vec<Firing> =
            self.may_fire(catalog, &request).filter_map(|skill| self.fires(skill, &request)).collect();
        let typed = intent.to_lowercase();
        found.retain(|firing| {
            firing.trigger.command().is_none_or(|command| typed.contains(&command.to_lowercase()))
        });

        found.sort_by_key(|firing| self.path(firing.skill));
        found
    }

    /// The skills with a trigger that opens with some words of a normalized request, each once. Lazy,
    /// so that a caller with enough of them neither visits nor depends on the rest.
    pub fn may_fire(&self, catalog: &WorkspacePath, request: &str) -> impl Iterator<Item = FileId> {
        let mut seen = FxHashSet::default();
        let owners =
            short_runs(request).flat_map(move |run| self.subjects(Topic::of_trigger(run), (catalog, run)));
        owners.filter(move |&skill| seen.insert(skill))
    }

    /// The skill's firmest and longest trigger in a normalized request.
    pub fn fires(&self, skill: FileId, request: &str) -> Option<Firing<'a>> {
        let triggers = self.of(skill).into_iter().rev();
        let fitting = triggers
            .filter_map(|(file, trigger)| Some(Firing { skill, file, trigger, fit: trigger.fit(request)? }));
        fitting.max_by_key(|firing| (firing.fit, firing.trigger.normal.len()))
    }

    /// Whether it is a fault for `other` to fire on what `id` fires on.
    pub fn competes(&self, id: FileId, other: FileId) -> bool {
        let is_listed = |skill: FileId, names: &[String]| {
            self.document(skill).is_some_and(|document| document.is_among(names))
        };
        let is_allowed =
            self.settings().allow_overlap.iter().any(|names| is_listed(id, names) && is_listed(other, names));

        // With lanes on both sides they are parallel gates, or else `lane-collision` reports them.
        let have_lanes = || !self.lanes().of(id).is_empty() && !self.lanes().of(other).is_empty();
        !is_allowed
            && self.lanes().can_conflict(id, other)
            && !have_lanes()
            && !self.routes().is_always_on(other)
    }

    /// Whether two skills were made to stand side by side: one holds the other, one's description names the
    /// other, or they are a series.
    pub fn are_a_family(&self, id: FileId, other: FileId) -> bool {
        let (Some(ours), Some(theirs)) = (self.skill(id), self.skill(other)) else { return false };
        self.are_a_series(id, other)
            || [(ours, theirs), (theirs, ours)].iter().any(|((outer, skill), (inner, _))| {
                let name = &*inner.folder_name;
                let names_it = name.contains('-')
                    && skill.description().contains(name)
                    && !outer.folder_name.contains(name);
                names_it || inner.folder().is_within(outer.folder())
            })
    }

    /// Such as `docs-site-build` and `docs-site-translate`.
    pub fn are_a_series(&self, id: FileId, other: FileId) -> bool {
        let [a, b] = [id, other].map(|id| self.label(id).split(['-', '_']).collect::<Vec<_>>());

        let leading = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let trailing = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
        leading.max(trailing) >= 2 && leading.max(trailing) < a.len().min(b.len())
    }

    /// Whether a route with this trigger leads to both skills.
    pub fn share_a_route(&self, id: FileId, other: FileId, trigger: &Trigger) -> bool {
        let routes =
            |skill| self.copies(skill).into_iter().flat_map(|copy| self.routes().to(copy)).map(|to| to.route);
        let mut with_phrase =
            routes(id).filter(|route| route.triggers.iter().any(|theirs| theirs.normal == trigger.normal));
        with_phrase.any(|ours| routes(other).any(|theirs| std::ptr::eq(ours, theirs)))
    }
}
