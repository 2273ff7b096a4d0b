//! What a name stands for, and whether it was meant as one of this tree's skills at all.

use crate::disk::Presence;
use crate::facts::references::{NameForm, NameReference};
use crate::index::key::Topic;
use crate::index::link::{Lookup, is_built_in};
use crate::index::{FileId, View, catalog};

/// How many skills it takes to show that a list with no title is one of skills.
const LEAST_SKILLS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameTarget {
    Skill(FileId),
    /// A subagent, a command, a plugin or a group of skills in this tree.
    Other,
    Missing,
    /// Somebody else's skill, or no skill.
    Unknown,
}

impl<'a> View<'a> {
    /// Each name in a file. A list is taken to be of this tree's skills only if enough of it resolves.
    pub fn follow_names(&self, id: FileId) -> Vec<(&'a NameReference, NameTarget)> {
        let Some(document) = self.document(id) else { return Vec::new() };
        let mut followed = Vec::new();

        for list in document.facts.references.names.chunk_by(|a, b| a.list == b.list) {
            // Most untitled lists are of other things, which one look at each name shows.
            let may_be_a_skill =
                |it: &&NameReference| it.namespace.is_some() || self.named(&it.name).next().is_some();
            if list[0].form == NameForm::Item && list.iter().filter(may_be_a_skill).count() < LEAST_SKILLS {
                followed.extend(list.iter().map(|reference| (reference, NameTarget::Unknown)));
                continue;
            }

            let targets: Vec<NameTarget> = list.iter().map(|reference| self.look_up(id, reference)).collect();
            let count = |test: fn(&NameTarget) -> bool| targets.iter().filter(|target| test(target)).count();
            let ours = count(|target| matches!(target, NameTarget::Skill(_) | NameTarget::Other));
            let (skills, missing) = (
                count(|target| matches!(target, NameTarget::Skill(_))),
                count(|target| *target == NameTarget::Missing),
            );

            for (reference, &target) in list.iter().zip(&targets) {
                let is_ours = match (reference.form, target) {
                    (NameForm::Item, NameTarget::Missing) => {
                        skills >= LEAST_SKILLS && ours >= 3 * missing && reference.name.contains('-')
                    }
                    (NameForm::Item, _) => skills >= LEAST_SKILLS && ours >= missing,
                    (NameForm::Loose, NameTarget::Missing) => {
                        (ours > missing && reference.name.contains('-'))
                            || self.skill_misspelt_as(id, &reference.name).is_some()
                    }
                    // No skill depends on itself, so this is the package that it is named after.
                    (NameForm::Loose, NameTarget::Skill(skill)) => skill != id,
                    // A plugin's tools and settings have the same prefix as its skills.
                    (NameForm::Prefixed, NameTarget::Missing) => {
                        !reference.name.contains('_') && (ours > 0 || reference.name.contains('-'))
                    }
                    (NameForm::Call | NameForm::Prefixed | NameForm::OwnPrompt, _) => true,
                    (_, NameTarget::Missing) => {
                        ours >= missing || self.skill_misspelt_as(id, &reference.name).is_some()
                    }
                    _ => true,
                };
                followed.push((reference, if is_ours { target } else { NameTarget::Unknown }));
            }
        }
        followed
    }

    /// The skill that a file means by a name: the one of its own catalog, else the nearest.
    pub fn skill_called(&self, from: FileId, name: &str) -> Option<FileId> {
        let (mut all, folder) = (self.named(name), self.path(from).parent());
        let first = all.next()?;
        if all.next().is_none() {
            return Some(first);
        }

        let own = self.named_in(catalog::around(folder), name).next();
        own.or_else(|| Lookup::new(self, folder).by_name(name, None).skills().first().copied())
    }

    fn look_up(&self, id: FileId, reference: &NameReference) -> NameTarget {
        let name = &*reference.name;
        if reference.namespace.as_deref().is_some_and(|plugin| !self.has_plugin(plugin)) {
            return NameTarget::Unknown;
        }

        let in_plugin = |plugin: &str| {
            Lookup::new(self, self.path(id).parent()).by_name(name, Some(plugin)).skills().first().copied()
        };
        if let Some(skill) =
            reference.namespace.as_deref().map_or_else(|| self.skill_called(id, name), in_plugin)
        {
            return NameTarget::Skill(skill);
        }
        if self.has_prompt_file(name)
            || self.has_plugin(name)
            || !self.postings(Topic::Prompt, name).is_empty()
        {
            return NameTarget::Other;
        }

        let is_external = self.settings().external.iter().any(|external| external == name);
        if reference.is_optional || is_external || is_built_in(name) {
            return NameTarget::Unknown;
        }

        // Lists with no title are mostly of other things, and not worth a look at the disk.
        let catalog = catalog::around(self.path(id).parent());
        match reference.form != NameForm::Item && !catalog.is_empty() {
            true if self.probe(&catalog.child(name)) != Presence::Absent => NameTarget::Other,
            _ => NameTarget::Missing,
        }
    }
}
