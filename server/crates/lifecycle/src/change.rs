//! What a change did to a tree of skills: all that its reviewer needs, and nothing that was so before.

mod successors;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use analysis::capabilities::{self, Capability};
use analysis::disk::{Disk, Presence};
use analysis::facts::Kind;
use analysis::field_notes::FieldNotes;
use analysis::hosts::CLAUDE_CODE;
use analysis::index::{FileId, View};
use analysis::routing::answer::scope;
use analysis::routing::moves::{self, Move};
use analysis::routing::rivals::{self, Challenge, Pair};
use analysis::workspace::known::Known;
use analysis::workspace::{Mode, Workspace};
use successors::Successors;
use syntax::text::{WorkspacePath, WorkspacePathBuf};
use system::git::{self, Revision};

/// A tree as it was where the present branch left another.
pub struct Base {
    pub commit: String,
    files: Arc<Revision>,
    workspace: Workspace,
}

pub struct Review {
    /// The findings that were there, at the places that they have now.
    pub known: Known,
    pub moved: Vec<Move>,
    pub rivals: Vec<Pair>,
    /// Each with the name of what has gained it.
    pub capabilities: Vec<(String, Capability)>,
    /// The characters that the skills take in the model's listing, before and after.
    pub listing: [usize; 2],
}

impl Base {
    pub fn open(root: &Path, name: &str, field_notes: fn(&Path) -> FieldNotes) -> anyhow::Result<Base> {
        let commit = git::merge_base(root, name)?;
        let files = Arc::new(Revision::open(root, &commit, &[])?);
        let workspace = Workspace::new(Disk::new(files.clone(), root.into()), Mode::Once)
            .with_field_notes(field_notes)
            .scanned();
        Ok(Base { commit, files, workspace })
    }

    pub fn review(&self, now: &Workspace) -> anyhow::Result<Review> {
        let (old, new) = (self.workspace.view(), now.view());
        let changed: BTreeSet<_> =
            self.files.changed().filter_map(|it| WorkspacePath::from_root(now.root(), it)).collect();

        let has_gone =
            |file: &WorkspacePathBuf| old.document_at(file).is_some() && new.document_at(file).is_none();
        let renames = changed.iter().any(has_gone).then(|| git::renames_since(now.root(), &self.commit));
        let successors = Successors::find(&old, &new, renames.unwrap_or_default());

        let (then, bears) = (self.workspace.index(), bears_on_routing(&old, &new, &changed));
        let moved = || bears.then(|| moves::between(then, now.index(), WorkspacePath::ROOT).moves);
        let others =
            || (self.new_rivals(now, &successors), self.new_capabilities(now, &successors, &changed));
        let (moved, (rivals, capabilities)) = rayon::join(moved, others);

        let review = Review {
            known: successors.carry_findings_of(&self.workspace),
            moved: moved.into_iter().flatten().filter(Move::is_news).collect(),
            rivals,
            capabilities,
            listing: [&old, &new].map(listing_size),
        };

        self.files.require_complete()?;
        Ok(review)
    }

    /// Only a skill that is new or is listed in other words can have become a rival. Weak pairs are mostly neighbours.
    fn new_rivals(&self, now: &Workspace, successors: &Successors) -> Vec<Pair> {
        let (old, new) = (self.workspace.view(), now.view());
        let earlier = |id: FileId| successors.predecessor(&old, &new, id);
        let words = |view: &View, id| {
            let (_, skill) = view.skill(id)?;
            let triggers = Vec::from_iter(view.triggers().of(id).iter().map(|(_, it)| it.normal.to_string()));
            Some((view.label(id).to_owned(), skill.description_and_usage(), triggers, skill.is_unlisted()))
        };

        let (before, after) = (scope(&old, WorkspacePath::ROOT), scope(&new, WorkspacePath::ROOT));
        let is_reworded = |&id: &FileId| earlier(id).is_none_or(|was| words(&old, was) != words(&new, id));
        let reworded = Vec::from_iter(after.iter().copied().filter(is_reworded));
        if reworded.is_empty() {
            return Vec::new();
        }

        let mut pairs = rivals::of_some(now.index(), &after, &reworded);
        let takes_a_test = |it: &Challenge| it.share > 1.0 && !it.request.source.is_own_text();
        pairs.retain(|pair| !pair.is_weak() || pair.evidence.iter().any(takes_a_test));

        let names = |ids: [FileId; 2]| BTreeSet::from(ids.map(|id| old.label(id)));
        let former = |pair: &Pair| Some(names([earlier(pair.skills[0])?, earlier(pair.skills[1])?]));
        let involved: BTreeSet<&str> = pairs.iter().filter_map(former).flatten().collect();
        if !involved.is_empty() {
            let wanted =
                Vec::from_iter(before.iter().copied().filter(|&id| involved.contains(old.label(id))));
            let known = rivals::of_some(self.workspace.index(), &before, &wanted);
            pairs.retain(|pair| known.iter().all(|it| former(pair) != Some(names(it.skills))));
        }
        pairs
    }

    fn new_capabilities(
        &self,
        now: &Workspace,
        successors: &Successors,
        changed: &BTreeSet<WorkspacePathBuf>,
    ) -> Vec<(String, Capability)> {
        let view = now.view();
        let touches =
            |place: &WorkspacePath| changed.iter().any(|it| it.is_within(place) || place.is_within(it));

        // Any holder may run a script that lies outside the skills.
        let is_shared_script = |file: &WorkspacePathBuf| {
            Kind::of(file) == Some(Kind::Script) && view.skill_around(file).is_none()
        };
        let reaches_all = changed.iter().any(is_shared_script);

        let is_touched = |id: FileId| {
            let files = view.copies(id).into_iter().map(|copy| view.path(copy));
            let mut files = files.chain(view.document(id).and_then(|document| document.real_inside()));
            files.any(|file| touches(if view.skill(id).is_some() { file.parent() } else { file }))
        };
        let mut holders = capabilities::holders(&view);
        let has_parts_elsewhere =
            |id| view.document(id).is_some_and(|it| matches!(it.kind, Kind::Manifest | Kind::Hooks));
        holders.retain(|&(id, _)| reaches_all || has_parts_elsewhere(id) || is_touched(id));

        let gained = |(id, name): (FileId, String)| {
            let (old, new) = (self.workspace.view(), now.view());
            let mut all = of_any_copy(&new, id);
            let earlier = successors.predecessor(&old, &new, id).filter(|_| !all.is_empty());
            let had = earlier.map_or(Vec::new(), |was| of_any_copy(&old, was));

            all.retain(|it| !had.iter().any(|was| successors.is_the_same_capability(was, it)));
            Vec::from_iter(all.into_iter().map(|capability| (name.clone(), capability)))
        };
        holders.into_par_iter().flat_map(gained).collect()
    }
}

/// Copies have one `SKILL.md`, but each has its own scripts.
fn of_any_copy(view: &View, id: FileId) -> Vec<Capability> {
    let mut all = Vec::from_iter(view.copies(id).into_iter().flat_map(|copy| capabilities::of(view, copy)));
    all.sort();
    all.dedup_by(|a, b| a.is_same(b));
    all
}

/// Ranking every request twice is the dearest part of a review, and most changes cannot move one.
fn bears_on_routing(old: &View, new: &View, changed: &BTreeSet<WorkspacePathBuf>) -> bool {
    let paths = |view: &View| BTreeSet::from_iter(view.skills().map(|id| view.path(id).to_owned()));
    let decides = |file: &WorkspacePathBuf| match Kind::of(file) {
        Some(Kind::Skill | Kind::Resolver(_) | Kind::Fixtures | Kind::Evals) => true,
        // Git names a new folder, and not the files in it.
        _ => new.settings().scope.resolvers.matches(file) || new.probe(file) == Presence::Folder,
    };
    old.settings() != new.settings() || paths(old) != paths(new) || changed.iter().any(decides)
}

/// As Claude Code counts them, with each name once.
fn listing_size(view: &View) -> usize {
    let mut seen = FxHashSet::default();
    let live = view.skills().filter(|&id| !view.is_archived(id));
    let listed = live.filter_map(|id| Some((view.label(id), view.hosts().characters(CLAUDE_CODE, id)?)));
    listed.filter(|(name, _)| seen.insert(*name)).map(|(_, size)| size).sum()
}
