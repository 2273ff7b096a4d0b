//! Which skill a file belongs to, and which plugin a skill does.

use super::key::Topic;
use super::{FileId, View};
use crate::facts::Kind;
use syntax::text::WorkspacePath;

impl<'a> View<'a> {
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

    /// The names of the plugins whose folders hold a copy of a skill.
    pub fn plugins_of(&self, skill: FileId) -> impl Iterator<Item = &'a str> {
        let folders = self.copies(skill).into_iter().flat_map(|copy| self.path(copy).parent().ancestors());
        folders.flat_map(|folder| {
            let manifests = self.manifests_of(folder).filter_map(|manifest| self.document(manifest));
            let plugins = manifests.flat_map(|manifest| manifest.facts.plugins());
            plugins.filter(move |plugin| plugin.folder == *folder).map(|plugin| &*plugin.name)
        })
    }
}
