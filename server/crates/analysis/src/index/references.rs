//! The reference graph: where each reference of a file leads, and who refers to a skill. Rules, navigation,
//! rename and the report all read it.

mod names;
mod nearest;
mod paths;

use super::key::Topic;
use super::{FileId, View};
use crate::facts::Kind;
use crate::facts::references::sources;
use syntax::text::{Span, WorkspacePath};

pub use names::NameTarget;
pub use paths::PathTarget;

impl<'a> View<'a> {
    /// The skills that a file refers to, by name or by a path to them or into them.
    pub fn skills_referred_to(&self, id: FileId) -> Vec<(Span, FileId)> {
        let Some(document) = self.document(id) else { return Vec::new() };

        let by_path = document.facts.references.paths.iter().filter_map(|reference| {
            let PathTarget::Found { file, .. } = self.follow_path(id, reference) else { return None };
            Some((reference.span, self.skill_in(&file).or_else(|| self.skill_around(&file))?))
        });
        let by_name = self.follow_names(id).into_iter().filter_map(|(reference, target)| match target {
            NameTarget::Skill(skill) => Some((reference.span, skill)),
            _ => None,
        });
        by_path.chain(by_name).collect()
    }

    /// The files with a reference that is spelled like this name, whether or not it leads anywhere.
    pub fn referrers(&self, name: &str) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::Referrers, name)
    }

    /// The files outside a skill that refer to it. A resolver's routes are not among them.
    pub fn callers_of(&self, skill: FileId) -> Vec<FileId> {
        let (Some(document), copies) = (self.document(skill), self.copies(skill)) else { return Vec::new() };
        let is_own = |file: FileId| self.owner(file).is_some_and(|owner| copies.contains(&owner));
        let refers =
            |file: FileId| self.skills_referred_to(file).iter().any(|(_, target)| copies.contains(target));

        let mut files: Vec<FileId> = document.names().flat_map(|name| self.referrers(name)).collect();
        files.sort_by_key(|&file| self.path(file));
        files.dedup();
        files.retain(|&file| self.copies(file)[0] == file && !is_own(file) && refers(file));
        files
    }

    /// The skill that a file is, or belongs to.
    pub fn owner(&self, id: FileId) -> Option<FileId> {
        let path = self.path(id);
        if self.index.document(id)?.kind == Kind::Skill {
            return Some(id);
        }

        // A skill at the root shares its folder with the rest of the repository.
        let is_bundled = path.starts_with("reference") || path.starts_with("agents/");
        self.skill_around(path).filter(|&skill| is_bundled || !self.path(skill).parent().is_empty())
    }

    /// Whether the faults in a file's references are reported there. A copy's are reported in its original.
    pub fn answers_for_its_references(&self, id: FileId) -> bool {
        let Some(document) = self.document(id) else { return false };
        let is_source = document.kind != Kind::Page
            || sources::is_index(&document.path)
            || sources::is_caller(&document.path)
            || self.owner(id).is_some();

        is_source && self.standing(id).is_live() && !self.is_mirrored(id)
    }

    /// Whether an earlier copy of the skill around a file has the same file, and answers for it.
    pub fn is_mirrored(&self, file: FileId) -> bool {
        let (Some(document), Some(skill)) = (self.document(file), self.skill_around(self.path(file))) else {
            return false;
        };
        if document.kind == Kind::Skill {
            return false;
        }

        let inside = document.path.relative_to(self.path(skill).parent());
        self.ranked_copies(skill).into_iter().take_while(|&copy| copy != skill).any(|copy| {
            let twin = self.document_at(&self.path(copy).parent().child(&inside));
            twin.and_then(|twin| self.document(twin)).is_some_and(|twin| twin.copy_hash == document.copy_hash)
        })
    }

    /// Whether a plugin of this tree has this name.
    pub fn has_plugin(&self, name: &str) -> bool {
        !self.postings(Topic::Plugin, name).is_empty()
    }

    /// Whether a folder is the root of a plugin.
    pub fn is_plugin(&self, folder: &WorkspacePath) -> bool {
        !self.postings(Topic::PluginFolder, folder).is_empty()
    }

    /// The manifests that make a folder a plugin.
    pub fn manifests_of(&self, folder: &WorkspacePath) -> impl Iterator<Item = FileId> + use<'a> {
        self.subjects(Topic::PluginFolder, folder)
    }
}
