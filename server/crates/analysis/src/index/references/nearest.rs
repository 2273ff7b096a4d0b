//! What a broken reference most likely means.

use super::{Location, Referrer};
use crate::facts::references::{Form, Reference};
use crate::index::FileId;
use syntax::text::spelling::{distance_from, near_miss};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// Each guess compares a name with every skill's, so in a larger tree none is made.
const MAX_COMPARED: usize = 2000;

impl<'a> Referrer<'_, 'a> {
    /// The one skill whose name is a slip of the keyboard away. A short word is that near to many.
    pub fn skill_misspelt_as(&self, name: &str) -> Option<FileId> {
        self.skill_called(self.label_misspelt_as(Some(name).filter(|name| name.len() > 6)?)?)
    }

    fn label_misspelt_as(&self, name: &str) -> Option<&'a str> {
        let distance = distance_from(name);
        near_miss(
            name,
            self.labels().filter(|label| distance(label).is_some() && digits(label).eq(digits(name))),
        )
    }

    /// The same for a name of any length, or else the one skill whose name only adds words at one end, drops them, or reorders them.
    pub fn skill_named_like(&self, name: &str) -> Option<FileId> {
        let extends = |long: &str, short: &str| {
            short.contains('-')
                && (long.strip_prefix(short).is_some_and(|rest| rest.starts_with('-'))
                    || long.strip_suffix(short).is_some_and(|rest| rest.ends_with('-')))
        };
        let reorders = |label: &str| {
            label.len() == name.len()
                && label.split('-').all(|word| name.split('-').any(|other| other == word))
        };

        self.label_misspelt_as(name).and_then(|label| self.skill_called(label)).or_else(|| {
            let mut alike =
                self.labels().filter(|label| extends(label, name) || extends(name, label) || reorders(label));
            let first = alike.next()?;
            alike.all(|other| other == first).then(|| self.skill_called(first)).flatten()
        })
    }

    /// The files that a broken path may mean, and whether they are near enough to be guessed at.
    pub fn files_meant(&self, reference: &Reference) -> (Vec<WorkspacePathBuf>, bool) {
        if let Location::OtherCase(file) = self.locate(reference) {
            return (vec![file], true);
        }

        let written = reference.plain().trim_end_matches('/');
        let is_into_a_skill =
            !reference.form.is_bundled() || written.starts_with("..") || reference.skill_name().is_some();
        if is_into_a_skill && let Some(file) = self.in_a_moved_skill(written) {
            return (vec![file], true);
        }

        if let Some(file) = self.at_another_depth(written) {
            return (vec![file], true);
        }

        let own = self.own_files_like(reference, written);
        if !own.is_empty() {
            return (own, true);
        }

        let renamed = reference.skill_name().and_then(|name| {
            let rest = written.rsplit_once(name)?.1.trim_start_matches('/');
            let skill = self.skill_named_like(name)?;
            Some((self.view.path(skill).parent().child(rest), self.skill_misspelt_as(name).is_some()))
        });
        let sibling = || Some((self.view.path(self.sibling_with(reference)?).parent().child(written), false));
        let guess = renamed.filter(|(file, _)| self.view.exists(file)).or_else(sibling);
        guess.map_or((Vec::new(), false), |(file, is_near)| (vec![file], is_near))
    }

    /// The one file that is near enough to show that the path was meant to lead somewhere.
    pub(super) fn near_file(&self, reference: &Reference) -> Option<WorkspacePathBuf> {
        let (files, is_near) = self.files_meant(reference);
        files.into_iter().next().filter(|_| is_near)
    }

    /// Another skill of the catalog that has this `references/x` or `scripts/x`.
    pub fn sibling_with(&self, reference: &Reference) -> Option<FileId> {
        let owner = self.owner()?;
        self.view.bundler_of(self.view.catalog_of(owner), reference.plain()).filter(|&holder| holder != owner)
    }

    /// For a path that climbs too few folders, or too many.
    fn at_another_depth(&self, written: &str) -> Option<WorkspacePathBuf> {
        let rest = Some(written.trim_start_matches("../")).filter(|rest| rest.len() < written.len())?;
        let files = self.file.parent().ancestors().filter_map(|base| base.join(rest));
        files.filter(|file| *file != *self.file).find(|file| self.view.exists(file))
    }

    /// How to write `file` in the place of a reference, in the same form.
    pub fn respelled(&self, reference: &Reference, file: &WorkspacePath) -> String {
        let holder = self
            .view
            .skill_in(file)
            .or_else(|| self.view.skill_around(file))
            .map(|skill| self.view.path(skill).parent().parent());
        let base = match reference.form {
            Form::Installed => holder,
            _ => self.bases_of(reference).first().copied(),
        };

        let spelled = file.relative_to(base.unwrap_or_default());
        let lead = if reference.text.starts_with("./") && !spelled.starts_with("..") { "./" } else { "" };
        format!("{lead}{spelled}{}", if reference.text.ends_with('/') { "/" } else { "" })
    }

    /// The same file of the same skill, wherever that skill is now.
    fn in_a_moved_skill(&self, written: &str) -> Option<WorkspacePathBuf> {
        let parts: Vec<&str> = written.split('/').collect();

        (0..parts.len()).rev().find_map(|at| {
            let skill = self.skill_called(parts[at])?;
            Some(self.view.path(skill).parent().child(&parts[at + 1..].join("/")))
                .filter(|file| self.view.exists(file))
        })
    }

    /// The files of the skill in question that have the same name, or nearly the same path.
    fn own_files_like(&self, reference: &Reference, written: &str) -> Vec<WorkspacePathBuf> {
        let named = reference.skill_name().and_then(|name| self.skill_called(name));
        let Some(skill) = named.or_else(|| self.owner()) else { return Vec::new() };
        let (folder, name) = (self.view.path(skill).parent(), path::file_name(written));

        // Every skill has these, so the name says nothing.
        if ["SKILL.md", "README.md"].contains(&name) {
            return Vec::new();
        }

        let mut files = self.view.files_of(skill);
        files.retain(|file| *file != self.file && self.view.skill_around(file) == Some(skill));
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
        let is_small = self.view.skills().nth(MAX_COMPARED).is_none();
        self.view.skills().take(if is_small { MAX_COMPARED } else { 0 }).map(|id| self.view.label(id))
    }
}

fn digits(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(char::is_ascii_digit)
}
