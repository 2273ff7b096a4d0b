//! Finds similar skills and repeated passages through shared hashes, never by comparing all pairs.

use super::document::Document;
use super::key::{Key, Topic, hash};
use super::{FileId, View};
use crate::facts::passages::Passage;
use crate::text::path;

/// How many of the files under one hash are compared. In a crowd, each resembles the first few.
pub const VISITED: usize = 12;

pub struct Twin<'a> {
    pub file: FileId,
    pub passage: &'a Passage,
}

pub(super) fn post(document: &Document, mut post: impl FnMut(Key, u64)) {
    let skill = document.skill();
    if let Some(skill) = skill {
        let (catalog, mark) = (hash(document.catalog()), hash(&skill.gist));
        skill.gist.bands().for_each(|band| post(Key::new(Topic::Likeness, catalog ^ band), mark));
    } else if !document.facts.passages.is_empty() {
        post(Key::new(Topic::Conventions, ()), 0);
    }
    let scope = skill.map_or(0, |_| hash(document.catalog()));
    for passage in &document.facts.passages {
        let mark = hash(&passage.sketch);
        passage_keys(scope, passage).for_each(|key| post(key, mark));
    }
}

fn passage_keys(scope: u64, passage: &Passage) -> impl Iterator<Item = Key> {
    passage.sketch.keys.map(|key| Key::new(Topic::Likeness, scope ^ u64::from(key))).into_iter()
}

impl<'a> View<'a> {
    /// The skills of its catalog that read like this one, in order of path.
    pub fn alike(&self, id: FileId) -> Vec<FileId> {
        let Some((document, skill)) = self.skill(id) else { return Vec::new() };
        let catalog = hash(document.catalog());
        let keys = skill.gist.bands().map(|band| Key::new(Topic::Likeness, catalog ^ band));
        let alike = self.candidates(id, keys).filter(|(_, other)| {
            other.skill().is_some_and(|other| {
                skill.gist.resembles(&other.gist) || skill.gist.has_the_name_of(&other.gist)
            })
        });
        let mut alike: Vec<FileId> = alike.map(|(other, _)| other).collect();
        alike.sort_by_key(|&other| self.path(other));
        alike
    }

    /// Where else a passage of a skill stands: in conventions files first, then in its catalog's skills.
    pub fn twins(&self, id: FileId, passage: &Passage) -> Vec<Twin<'a>> {
        let Some(document) = self.document(id) else { return Vec::new() };
        let has_conventions = !self.postings(Topic::Conventions, ()).is_empty();
        let scopes = has_conventions.then_some(0).into_iter().chain([hash(document.catalog())]);
        let candidates = self.candidates(id, scopes.flat_map(|scope| passage_keys(scope, passage)));
        let twins = candidates.filter_map(|(file, other)| {
            let twin = other.facts.passages.iter().find(|twin| twin.sketch.resembles(&passage.sketch))?;
            let applies = other.skill().is_some() || path::is_within(&document.path, home_of(&other.path));
            (applies && other.real_path() != document.real_path()).then_some(Twin { file, passage: twin })
        });
        let mut twins: Vec<Twin> = twins.collect();
        twins.sort_by_key(|twin| (self.skill(twin.file).is_some(), self.path(twin.file)));
        twins
    }

    /// A posting's mark covers all that is compared, so looking at a candidate is no dependency on its file.
    fn candidates(
        &self,
        id: FileId,
        keys: impl Iterator<Item = Key>,
    ) -> impl Iterator<Item = (FileId, &'a Document)> {
        let postings = keys.flat_map(|key| self.postings_under(key).iter().take(VISITED));
        let mut others: Vec<FileId> =
            postings.map(|posting| posting.subject).filter(|&other| other != id).collect();
        others.sort_unstable();
        others.dedup();
        others.into_iter().filter_map(|other| Some((other, self.index.document(other)?)))
    }
}

/// The folder whose skills a conventions file speaks to.
fn home_of(file: &str) -> &str {
    let is_holder = |name: &str| {
        ["conventions", "shared", "docs"].contains(&&*name.trim_start_matches('_').to_lowercase())
    };
    path::ancestors(path::parent(file)).find(|folder| !is_holder(path::file_name(folder))).unwrap_or("")
}
