//! Whether a file is part of what its author keeps alive, or only lies in the tree.

use super::key::Topic;
use super::{FileId, View};
use crate::cues;
use crate::facts::resolver::Word;
use crate::hosts;
use syntax::text::WorkspacePath;

const REGISTRY_MARKS: [&str; 2] = [".clawhub/origin.json", ".clawdhub/origin.json"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Live,
    /// An agent loads it, but a registry wrote it and will write it again.
    Installed,
    /// An archive, a template, a translation or a vendored copy. No agent loads it where it lies.
    SetAside,
}

impl Standing {
    pub fn is_live(self) -> bool {
        self == Standing::Live
    }
}

impl View<'_> {
    /// A skill's files stand as it does. `include` in the settings makes anything live.
    pub fn standing(&self, id: FileId) -> Standing {
        let is_installed = |skill| self.copies(skill).into_iter().any(|copy| self.is_installed(copy));

        self.last_standing.about(id, || {
            if self.is_set_aside(id) {
                Standing::SetAside
            } else if !self.is_included(id) && self.owner(id).is_some_and(is_installed) {
                Standing::Installed
            } else {
                Standing::Live
            }
        })
    }

    /// Unlike [`View::standing`], this takes no look at the disk.
    pub fn is_set_aside(&self, id: FileId) -> bool {
        let skill = self.owner(id);
        !self.is_included(id) && self.lies_aside(self.path(skill.unwrap_or(id)), skill)
    }

    fn is_included(&self, id: FileId) -> bool {
        self.settings().scope.include.covers(self.path(id))
    }

    /// Whether a skill was put away. A template or a vendored copy stands for a skill that is still in use.
    pub fn is_archived(&self, skill: FileId) -> bool {
        let mut above = self.path(skill).parent().ancestors().skip(1).map(WorkspacePath::file_name);
        above
            .any(|folder| folder != "skills" && !folder.is_empty() && cues::folders::ARCHIVE.is_match(folder))
            && self.is_set_aside(skill)
    }

    fn lies_aside(&self, file: &WorkspacePath, skill: Option<FileId>) -> bool {
        // A skill may be about archives or templates, so its own folder counts only as a blank to copy.
        let own = file.parent();
        let above =
            own.ancestors().skip(usize::from(skill.is_some())).take_while(|folder| !folder.is_empty());
        let above = above.filter(|folder| self.skill_in(folder).is_none());
        // Claude Code loads the subagents of every subfolder, whatever it is called.
        let above = above.filter(|folder| skill.is_some() || !folder.contains(".claude/agents/"));

        let is_marked = above.clone().any(|folder| cues::folders::SET_ASIDE.is_match(folder.file_name()))
            || (skill.is_some() && cues::folders::BLANK_SKILL.is_match(own.file_name()));
        let is_bundled = || {
            above.clone().any(|folder| {
                matches!(folder.file_name(), "references" | "assets")
                    && self.skill_in(folder.parent()).is_some()
            })
        };

        let mut languages =
            above.clone().filter(|folder| cues::folders::LANGUAGE.is_match(folder.file_name()));
        let is_translated = languages.any(|language| match skill {
            Some(skill) => self.named(self.label(skill)).any(|other| {
                !self.path(other).is_within(language.parent()) || self.path(other).len() < file.len()
            }),
            None => true,
        });

        // Whatever it looks like, a resolver that routes to it keeps it alive.
        (is_marked || is_translated || (skill.is_some() && is_bundled()))
            && skill.is_none_or(|skill| self.routes().to(skill).is_empty())
    }

    fn is_installed(&self, skill: FileId) -> bool {
        let (folder, catalog) = (self.path(skill).parent(), self.catalog_of(skill));
        let is_locked = |lock: FileId| {
            // The skills that an author publishes from `skills/` may be in the author's own lock file too.
            let home = self.path(lock).parent();
            if home.file_name() == ".clawhub" {
                folder.is_within(home.parent())
            } else {
                folder.is_within(home) && hosts::is_agents_root(catalog)
            }
        };

        self.subjects(Topic::Locked, &Word::new(self.label(skill)).to_bytes()[..]).any(is_locked)
            || REGISTRY_MARKS.iter().any(|mark| self.exists(&folder.child(mark)))
    }

    /// Whether git would ignore a file, which is then each user's own to make.
    pub fn is_ignored(&self, file: &WorkspacePath) -> bool {
        file.ancestors().for_each(|above| self.read(Topic::Path, above));
        self.index.disk.ignores().is_ignored(file, false)
    }

    /// Whether an ignore rule matches a file, even one that git tracks.
    pub fn has_ignore_rule(&self, file: &WorkspacePath) -> bool {
        file.ancestors().for_each(|above| self.read(Topic::Path, above));
        self.index.disk.ignores().rule(file, false).is_some()
    }
}
