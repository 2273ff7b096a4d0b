//! Links that lead nowhere, where a skill or a skill's file should be.

use std::path::Path;

use super::Disk;
use crate::hosts;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

impl Disk {
    /// A link's target from the root, if it is gone and no other checkout would have it.
    pub fn lost_target(&self, link: &WorkspacePath, target: &Path) -> Option<WorkspacePathBuf> {
        self.files.metadata(target).err()?;
        let target = WorkspacePath::from_root(&self.root, target)?;

        let is_in_a_skill = || {
            let mut folders = link.parent().ancestors().filter(|folder| !folder.is_empty());
            folders.any(|folder| self.files.is_file(&self.root.join(folder.child("SKILL.md"))))
        };
        let is_for_a_skill = link.file_name() == "SKILL.md"
            || link.parent().file_name() == "skills"
            || hosts::is_agents_root(link)
            || is_in_a_skill();

        // With nothing around it either, the target is in something that is fetched or built.
        let lost = if target.file_name() == "SKILL.md" { target.parent() } else { &target };
        let is_expected = self.files.is_folder(&self.root.join(lost.parent()))
            && !self.in_submodule(&target)
            && !self.ignores.is_ignored(&target, true)
            && !self.ignores.is_ignored(link, false);

        let is_under_its_own_name = self.real_path(link.parent()).is_some_and(|real| *real == *link.parent());
        (is_for_a_skill && is_expected && is_under_its_own_name).then_some(target)
    }
}
