//! What a broken reference most likely means.

use super::PathTarget;
use crate::facts::references::{Form, PathReference};
use crate::index::{FileId, View};
use syntax::text::spelling::near_miss;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// Each guess compares a name with every skill's, so in a larger tree none is made.
const MAX_COMPARED: usize = 2000;

impl<'a> View<'a> {
    /// The one skill whose name is a slip of the keyboard away. A short word is that near to many.
    pub fn skill_misspelt_as(&self, from: FileId, name: &str) -> Option<FileId> {
        let labels = self.labels().filter(|label| name.len() > 6 && digits(label).eq(digits(name)));
        self.skill_called(from, near_miss(name, labels)?)
    }

    /// The same for a name of any length, or else the one skill whose name only adds words at one end, drops them, or reorders them.
    pub fn skill_named_like(&self, from: FileId, name: &str) -> Option<FileId> {
        let extends = |long: &str, short: &str| {
            short.contains('-')
                && (long.strip_prefix(short).is_some_and(|rest| rest.starts_with('-'))
                    || long.strip_suffix(short).is_some_and(|rest| rest.ends_with('-')))
        };
        let reorders = |label: &str| {
            label.len() == name.len()
                && label.split('-').all(|word| name.split('-').any(|other| other == word))
        };

        let slip = near_miss(name, self.labels().filter(|label| digits(label).eq(digits(name))));
        slip.and_then(|label| self.skill_called(from, label)).or_else(|| {
            let mut alike =
                self.labels().filter(|label| extends(label, name) || extends(name, label) || reorders(label));
            let first = alike.next()?;
            alike.all(|other| other == first).then(|| self.skill_called(from, first)).flatten()
        })
    }

    /// The files that a broken path may mean, and whether they are near enough to be guessed at.
    pub fn files_meant(&self, id: FileId, reference: &PathReference) -> (Vec<WorkspacePathBuf>, bool) {
        if let PathTarget::OtherCase(file) = self.follow_path(id, reference) {
            return (vec![file], true);
        }

        let written = reference.path.trim_start_matches("./").trim_end_matches('/');
        let is_into_a_skill =
            reference.form > Form::Assets || written.starts_with("..") || reference.skill_name().is_some();
        if is_into_a_skill && let Some(file) = self.in_a_moved_skill(id, written) {
            return (vec![file], true);
        }

        let own = self.own_files_like(id, reference, written);
        if !own.is_empty() {
            return (own, true);
        }

        let renamed = reference.skill_name().and_then(|name| {
            let rest = written.rsplit_once(name)?.1.trim_start_matches('/');
            let skill = self.skill_named_like(id, name)?;
            Some((self.path(skill).parent().child(rest), self.skill_misspelt_as(id, name).is_some()))
        });
        let sibling = || {
            let skill = self.bundler_of(self.catalog_of(self.owner(id)?), written)?;
            Some((self.path(skill).parent().child(written), false))
        };
        let guess = renamed.filter(|(file, _)| self.exists(file)).or_else(sibling);
        guess.map_or((Vec::new(), false), |(file, is_near)| (vec![file], is_near))
    }

    /// How to write `file` in the place of a reference, in the same form.
    pub fn respelled(&self, id: FileId, reference: &PathReference, file: &WorkspacePath) -> String {
        let holder = self
            .skill_in(file)
            .or_else(|| self.skill_around(file))
            .map(|skill| self.path(skill).parent().parent());
        let base = match reference.form {
            Form::Installed => holder,
            _ => self.bases_of(id, reference).first().copied(),
        };

        let spelled = file.relative_to(base.unwrap_or_default());
        let lead = if reference.path.starts_with("./") && !spelled.starts_with("..") { "./" } else { "" };
        format!("{lead}{spelled}{}", if reference.path.ends_with('/') { "/" } else { "" })
    }

    /// The same file of the same skill, wherever that skill is now.
    fn in_a_moved_skill(&self, id: FileId, written: &str) -> Option<WorkspacePathBuf> {
        let parts: Vec<&str> = written.split('/').collect();

        (0..parts.len()).rev().find_map(|at| {
            let skill = self.skill_called(id, parts[at])?;
            Some(self.path(skill).parent().child(&parts[at + 1..].join("/"))).filter(|file| self.exists(file))
        })
    }

    /// The files of the skill in question that have the same name, or nearly the same path.
    fn own_files_like(&self, id: FileId, reference: &PathReference, written: &str) -> Vec<WorkspacePathBuf> {
        let named = reference.skill_name().and_then(|name| self.skill_called(id, name));
        let Some(skill) = named.or_else(|| self.owner(id)) else { return Vec::new() };
        let (folder, name) = (self.path(skill).parent(), path::file_name(written));

        // Every skill has these, so the name says nothing.
        if ["SKILL.md", "README.md"].contains(&name) {
            return Vec::new();
        }

        let mut files = self.files_of(skill);
        files.retain(|file| *file != self.path(id) && self.skill_around(file) == Some(skill));
        let mut found: Vec<&WorkspacePath> =
            files.iter().copied().filter(|file| file.file_name().eq_ignore_ascii_case(name)).collect();

        // `step2.md` is no slip for `step1.md`.
        if found.is_empty() {
            let inside = files
                .iter()
                .filter_map(|file| file.below(folder))
                .filter(|file| digits(file).eq(digits(written)));
            let slip = near_miss(written, inside);
            found.extend(files.iter().copied().filter(|file| slip.is_some() && file.below(folder) == slip));
        }
        found.into_iter().map(WorkspacePathBuf::from).collect()
    }

    fn labels(&self) -> impl Iterator<Item = &'a str> {
        let is_small = self.skills().nth(MAX_COMPARED).is_none();
        self.skills().take(if is_small { MAX_COMPARED } else { 0 }).map(|id| self.label(id))
    }
}

fn digits(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(char::is_ascii_digit)
}
