//! Catalogs: the skills that an agent sees together, and the counts that rules need about them.

use std::collections::BTreeSet;

use super::key::Topic;
use super::postings::Mark;
use super::{FileId, Index, View};
use crate::cues;
use crate::hosts;
use syntax::text::WorkspacePath;

/// A catalog no larger than this is never called partly routed.
const SMALL_CATALOG: usize = 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Catalog {
    /// How many of how many skills the resolvers reach, where that is under a quarter.
    pub partial: Option<(usize, usize)>,
    /// Where a host loads the folder itself and its lists are only highlights: the first skill that they
    /// leave out, and how many they do.
    pub highlights: Option<(FileId, usize)>,
    /// Where most skills omit `name`: the first of them, how many they are, and of how many.
    pub nameless: Option<(FileId, usize, usize)>,
}

/// The nearest folder named `skills` at or above `folder`, else the root.
pub fn around(folder: &WorkspacePath) -> &WorkspacePath {
    folder
        .ancestors()
        .find(|above| {
            above.file_name().eq_ignore_ascii_case("skills")
                || above.file_name().strip_prefix("skills-").is_some_and(is_a_language)
        })
        .unwrap_or(WorkspacePath::ROOT)
}

/// `skills-en` and `skills-ja` are two editions of one catalog, and no host sees both.
fn is_a_language(suffix: &str) -> bool {
    suffix == "en" || cues::folders::LANGUAGE.is_match(suffix)
}

impl Index {
    pub fn catalog_folders(&self) -> BTreeSet<&WorkspacePath> {
        let view = View::untracked(self);
        let mut folders: Vec<&WorkspacePath> = view.skills().map(|id| view.catalog_of(id)).collect();
        folders.dedup();
        folders.into_iter().collect()
    }

    /// Typing in a description, a trigger or a body changes none of these topics, and so recounts nothing.
    pub(super) fn recount_catalogs(&mut self) {
        let inputs = [
            Topic::Member,
            Topic::Routes,
            Topic::Word,
            Topic::Resolvers,
            Topic::Copies,
            Topic::Path,
            Topic::LedTo,
            Topic::Referrers,
            Topic::Locked,
            Topic::PluginFolder,
        ];
        if !self.changed.has_any(&inputs) {
            return;
        }

        let view = View::untracked(self);

        // Typing in a resolver changes neither the catalogs nor who lacks a name.
        let has_same_members = !self.changed.has_any(&[Topic::Member]);
        let folders = if has_same_members {
            self.catalogs.keys().map(|folder| &**folder).collect()
        } else {
            self.catalog_folders()
        };

        let counted = folders.into_iter().map(|folder| {
            let nameless =
                if has_same_members { view.catalog(folder).nameless } else { nameless(&view, folder) };
            (folder.into(), {
                let is_whole = view.routes().has_whole_resolver(folder) || !view.is_loaded_by_a_host(folder);
                let (partial, highlights) =
                    if is_whole { (partial(&view, folder), None) } else { (None, highlights(&view, folder)) };
                Catalog { partial, highlights, nameless }
            })
        });

        let counted = counted.collect();
        let old = std::mem::replace(&mut self.catalogs, counted);
        let folders = old.keys().chain(self.catalogs.keys());
        let different = folders.filter(|folder| {
            old.get(*folder).copied().unwrap_or_default()
                != self.catalogs.get(*folder).copied().unwrap_or_default()
        });
        self.changed.extend(different.map(|folder| self.keys.key(Topic::Catalog, &**folder)));
    }
}

fn partial(view: &View, folder: &WorkspacePath) -> Option<(usize, usize)> {
    let size = Some(view.members(folder).count())
        .filter(|&size| size > SMALL_CATALOG && !view.routes().resolvers_of(folder).is_empty())?;
    let quarter = size.div_ceil(4);

    // This runs on each keystroke in a resolver, and its own list of routed skills is far quicker to count.
    let routes_enough = |resolver: &FileId| {
        let mut previous = None;
        let routed = view
            .routes()
            .links(*resolver)
            .into_iter()
            .flat_map(|links| links.routed())
            .map(|(skill, _)| skill);
        let mut members =
            routed.filter(|&id| previous.replace(id) != Some(id) && view.catalog_of(id) == folder);
        members.nth(quarter - 1).is_some()
    };
    if view.routes().resolvers_of(folder).iter().any(routes_enough) {
        return None;
    }

    let reached = view.members(folder).filter(|&id| view.routes().is_reached(id)).take(quarter).count();
    (reached < quarter && view.members(folder).any(|id| view.routes().is_orphan(id)))
        .then_some((reached, size))
}

/// A list that has nearly all of a catalog was meant to have the rest too.
fn highlights(view: &View, folder: &WorkspacePath) -> Option<(FileId, usize)> {
    if view.routes().resolvers_of(folder).is_empty() {
        return None;
    }

    let size = view.members(folder).count();
    let left_out: Vec<FileId> = view.members(folder).filter(|&id| view.routes().is_orphan(id)).collect();
    let is_nearly_whole = left_out.len() * 10 <= size || (left_out.len() == 1 && size >= 5);
    (!is_nearly_whole).then(|| (left_out[0], left_out.len()))
}

impl View<'_> {
    /// Whether some host finds the skills of a catalog with no resolver's help.
    pub fn is_loaded_by_a_host(&self, catalog: &WorkspacePath) -> bool {
        hosts::is_agents_root(catalog)
            || (!catalog.is_empty() && self.is_plugin(catalog.parent()))
            || self.hosts().in_settings().any(|host| host.roots.contains(&catalog.as_str()))
    }
}

fn nameless(view: &View, folder: &WorkspacePath) -> Option<(FileId, usize, usize)> {
    let members = view.postings(Topic::Member, folder);
    let nameless = members.iter().filter(|it| matches!(it.mark, Mark::Member { is_nameless: true, .. }));

    let (nameless, size) = (Vec::from_iter(nameless.map(|it| it.subject)), members.len());
    (size >= 5 && nameless.len() * 2 > size).then(|| (nameless[0], nameless.len(), size))
}
