//! Finds the skill that one target means, as seen from a resolver's folder.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Outcome, scope_of};
use crate::disk::Presence;
use crate::facts::resolver::Target;
use crate::facts::resolver::targets::Form;
use crate::index::{FileId, View, catalog};
use syntax::text::{WorkspacePath, WorkspacePathBuf};

/// Slash commands that hosts bring along.
const BUILT_IN: &str = "add-dir agents bug clear compact config context cost doctor exit export help hooks init login \
    logout loop mcp memory model permissions plan plugin pr-comments resume review rewind simplify status \
    security-review statusline terminal-setup usage batch debug diff effort fast feedback ide insights \
    install-github-app keybindings output-style privacy-settings release-notes reload-plugins remote-control rename \
    sandbox schedule skills stats tasks theme todos upgrade vim";

pub fn is_built_in(command: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| BUILT_IN.split_whitespace().collect());
    NAMES.contains(command)
}

pub struct Lookup<'a> {
    view: &'a View<'a>,
    folder: &'a WorkspacePath,
    /// The folders that a path may be written from, nearest first.
    pub bases: Vec<WorkspacePathBuf>,
}

impl<'a> Lookup<'a> {
    pub fn new(view: &'a View<'a>, folder: &'a WorkspacePath) -> Self {
        let catalogs = ["skills", ".claude/skills", ".agents/skills"];
        let beside = folder.ancestors().flat_map(|above| catalogs.map(|name| above.child(name)));
        Lookup { view, folder, bases: folder.ancestors().map(WorkspacePathBuf::from).chain(beside).collect() }
    }

    pub fn find(&self, target: &Target) -> Outcome {
        let outcome = if target.form.is_path() {
            self.by_path(target)
        } else {
            self.by_name(&target.text, target.namespace.as_deref())
        };
        let is_external = || self.view.settings().external.iter().any(|name| name == target.name());
        if outcome == Outcome::Absent && is_external() { Outcome::Elsewhere } else { outcome }
    }

    /// Whether an absent name is a command, a subagent, or a skill that discovery left out or cannot see.
    pub fn is_something_else(&self, target: &Target) -> bool {
        if target.form.is_path() {
            return false;
        }

        let name = &*target.text;
        let is_built_in = target.is_command && target.namespace.is_none() && is_built_in(name);
        let is_at =
            |base: &WorkspacePath, file: String| self.view.probe(&base.child(&file)) != Presence::Absent;

        // Discovery does not list these where git ignores them.
        let is_hidden = |above: &WorkspacePath| {
            ["commands", "agents"].iter().any(|kind| is_at(above, format!(".claude/{kind}/{name}.md")))
        };

        is_built_in
            || self.view.has_prompt_file(name)
            || self.bases.iter().any(|base| is_at(base, format!("{name}/SKILL.md")))
            || self.folder.ancestors().any(is_hidden)
    }

    /// The folder of skills that a target names, short of a whole catalog.
    pub fn group(&self, target: &Target) -> Option<WorkspacePathBuf> {
        let is_group = |folder: &WorkspacePathBuf| {
            let catalog = catalog::around(folder.parent());
            !catalog.is_empty()
                && self.view.exists(folder)
                && self.view.members(catalog).any(|id| self.view.path(id).is_within(folder))
        };
        let is_plain = matches!(target.form, Form::Name | Form::Folder) && !target.is_aside;
        self.bases.iter().filter(|_| is_plain).filter_map(|base| base.join(&target.text)).find(is_group)
    }

    /// Whether a name may be an entry in a description of the repository's layout.
    pub fn is_a_folder(&self, target: &Target) -> bool {
        !target.form.is_path() && self.bases.iter().any(|base| self.view.exists(&base.child(&target.text)))
    }

    pub fn by_name(&self, name: &str, namespace: Option<&str>) -> Outcome {
        let mut skills: SmallVec<[FileId; 2]> = self.view.named(name).collect();

        // `drinks--steep` is `steep` somewhere under `drinks`.
        if skills.is_empty()
            && let Some((outer, inner)) = name.rsplit_once("--").or_else(|| name.rsplit_once('/'))
        {
            let outer = outer.split("--").flat_map(|part| part.split('/'));
            skills.extend(
                self.view.named(inner).filter(|&id| outer.clone().all(|folder| self.is_under(id, folder))),
            );
        }

        if skills.len() > 1 {
            let distance = |id: FileId| {
                (!namespace.is_some_and(|plugin| self.is_under(id, plugin)), self.distance_to(id))
            };
            let least = skills.iter().map(|&id| distance(id)).min();
            skills.retain(|id| Some(distance(*id)) == least);
            skills.truncate(64);
        }

        if skills.is_empty() { Outcome::Absent } else { Outcome::Found(skills) }
    }

    fn by_path(&self, target: &Target) -> Outcome {
        let written = percent_decode_str(&target.text).decode_utf8_lossy();
        let folder = match target.form {
            Form::SkillFile => &written[..written.len().saturating_sub("SKILL.md".len())],
            Form::FlatFile => written.trim_end_matches(".md"),
            _ => &written,
        };

        let namesakes = || match self.by_name(target.name(), None) {
            Outcome::Absent => self.by_name(&target.name().to_lowercase().replace('_', "-"), None),
            found => found,
        };

        let or_elsewhere = |outcome| if outcome == Outcome::Absent { Outcome::Elsewhere } else { outcome };
        if written.starts_with(['/', '~', '$']) || written.contains(':') {
            return or_elsewhere(namesakes());
        }

        let mut candidates = self.bases.iter().filter_map(|base| base.join(folder));
        if let Some(skill) = candidates.find_map(|candidate| self.view.skill_in(&candidate)) {
            return Outcome::Found(smallvec![skill]);
        }

        let mut files = self.bases.iter().filter_map(|base| base.join(&written));
        if self.folder.join(&written).is_none()
            || files.any(|file| self.view.probe(&file) != Presence::Absent)
        {
            return if target.form == Form::FlatFile {
                or_elsewhere(namesakes())
            } else {
                Outcome::Elsewhere
            };
        }

        let folder = folder.trim_start_matches("./").trim_end_matches('/');
        let in_its_catalog = |id: &FileId| {
            let inside = self.view.path(*id).parent().below(self.view.catalog_of(*id));
            inside == Some(folder)
                || (self.view.catalog_of(*id).is_empty() && inside == folder.strip_prefix("skills/"))
        };

        let namesakes = namesakes();
        if let Some(skill) = namesakes.skills().iter().copied().find(in_its_catalog) {
            return Outcome::Found(smallvec![skill]);
        }

        // A prefix that is nowhere here is where the skills get installed, or another repository.
        if let Some((prefix, _)) =
            folder.split_once("/skills/").filter(|(prefix, _)| !prefix.starts_with(".."))
        {
            let first = prefix.split('/').next().unwrap_or(prefix);
            let top = if first.starts_with('.') { format!("{prefix}/skills") } else { first.to_owned() };
            if !self.folder.ancestors().any(|above| self.view.exists(&above.child(&top))) {
                return or_elsewhere(namesakes);
            }
        }

        match namesakes.skills().first() {
            _ if target.form == Form::Folder && !folder.split('/').any(|part| part == "skills") => {
                Outcome::Elsewhere
            }
            Some(&skill) => Outcome::Moved(skill),
            None => Outcome::Absent,
        }
    }

    fn is_under(&self, id: FileId, folder: &str) -> bool {
        self.view.path(id).split('/').any(|part| part == folder)
    }

    /// Its own catalog, then its project's, then those of projects above it, then those below, then any.
    fn distance_to(&self, id: FileId) -> usize {
        let catalog = self.view.catalog_of(id);
        let (project, theirs) = (scope_of(self.folder), scope_of(catalog));
        match project.ancestors().position(|above| above == theirs) {
            _ if !catalog.is_empty() && self.folder.is_within(catalog) => 0,
            Some(steps) => 1 + steps,
            None if theirs.is_within(project) => 1000,
            None => 2000,
        }
    }
}
