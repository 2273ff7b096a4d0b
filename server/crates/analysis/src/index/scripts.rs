//! A skill's scripts, and what leads to them. Other files are read only for a script that `SKILL.md` does not name.

use std::sync::Arc;

use super::groups::Scripts;
use super::key::Topic;
use super::script_mentions::Mentions;
use super::{FileId, View};
use crate::disk::Presence;
use crate::facts::{Kind, scripts, test_files};
use syntax::parse::script::Language;
use syntax::text::accents::{are_same, composed};
use syntax::text::{WorkspacePath, WorkspacePathBuf, path, pattern};

/// Past this, a skill is a project of its own, and what leads where is not worked out.
pub(super) const MAX_FILES: usize = 400;
const MAX_CALLERS: usize = 20;
const DOCUMENTS: [&str; 9] = ["md", "mdx", "txt", "json", "yaml", "yml", "toml", "ps1", "html"];

impl<'a> View<'a> {
    /// A file's buffer or saved text. `None` if it is outside the root, since it may then not be quoted.
    pub fn text(&self, file: &WorkspacePath) -> Option<Arc<str>> {
        if let Some(document) = self.document_at(file).and_then(|id| self.document(id)) {
            return Some(document.source(&self.index.disk).filter(|_| !document.is_outside())?.text.clone());
        }
        if self.index.is_known_absent(file) {
            return None;
        }

        self.depend_on_disk(file);
        let is_real = self.index.disk.is_plain(file) && self.index.files.contains(file);
        let real = if is_real { file.to_owned() } else { self.index.disk.real_path(file)? };
        self.depend_on_disk(&real);

        // This gets its folder watched, even one that discovery passes over.
        self.index.disk.probe(&real);
        self.index.buffers.get(&real).cloned().or_else(|| Some(self.index.disk.text(file)?.into()))
    }

    /// The first few hundred files in a skill's folder.
    pub fn files_of(&self, skill: FileId) -> Vec<&'a WorkspacePath> {
        let folder = self.path(skill).parent();
        self.read(Topic::Listing, folder);
        self.index.files_within(folder).take(MAX_FILES).map(|file| &**file).collect()
    }

    pub fn lacks_execute_bit(&self, file: &WorkspacePath) -> bool {
        self.depend_on_disk(file);
        self.index.disk.lacks_execute_bit(file)
    }

    pub(super) fn depend_on_disk(&self, file: &WorkspacePath) {
        file.ancestors().for_each(|above| self.read(Topic::Path, above));
    }
}

impl<'a> Scripts<'a> {
    /// The file that a skill's text means by a path, if it is one of the skill's own.
    pub fn own_file(&self, id: FileId, written: &str) -> Option<WorkspacePathBuf> {
        let folder = self.path(id).parent();
        let mut candidates =
            folder.ancestors().filter_map(|base| Some(self.as_stored(&base.join(written)?).into_owned()));
        candidates.find(|file| file.is_within(folder) && self.probe(file) == Presence::File)
    }

    /// The scripts in a skill's folder that are there to be run.
    pub fn entries(&self, id: FileId) -> Vec<FileId> {
        let folder = self.path(id).parent();
        let is_own = |file: &&WorkspacePath| {
            scripts::is_script(file)
                && is_entry(file.below(folder).unwrap_or(file))
                && self.skill_around(file) == Some(id)
        };
        self.files_of(id).into_iter().filter(is_own).filter_map(|file| self.at(file)).collect()
    }

    /// The skill's scripts that neither its documents nor, through them, its other scripts mention.
    pub fn unreached(&self, id: FileId) -> Vec<FileId> {
        let Some((document, _)) = self.skill(id) else { return Vec::new() };
        let folder = document.folder();

        // A skill at the root shares its folder with the rest of the repository.
        if folder.is_empty() {
            return Vec::new();
        }

        let files = self.files_of(id);
        let inside = |file: &'a WorkspacePath| file.below(folder).unwrap_or(file);
        let is_named = |file: &'a WorkspacePath| {
            document.facts.references.bundled().any(|found| are_same(found.plain(), inside(file)))
        };
        let is_candidate = |file: &'a WorkspacePath| {
            !is_named(file)
                && scripts::is_script(file)
                && is_entry(inside(file))
                && self.at(file).is_some()
                && self.skill_around(file) == Some(id)
        };

        let mut unreached: Vec<&WorkspacePath> =
            files.iter().copied().filter(|file| is_candidate(file)).collect();
        if unreached.is_empty() || files.len() == MAX_FILES {
            return Vec::new();
        }

        let is_read = |file: &&'a WorkspacePath| {
            (is_document(file) || Language::from_file_name(file).is_some())
                && !unreached.contains(file)
                && test_files::role(inside(file)).is_none()
        };

        let mut queue: Vec<&WorkspacePath> = files.iter().copied().filter(is_read).collect();
        queue.extend(self.referrers(self.label(id)).take(MAX_CALLERS).map(|caller| self.path(caller)));
        queue.extend(self.shared_by(id).into_iter().map(|script| self.path(script)));

        // What a scheduled script calls is run too.
        let scheduled = unreached
            .iter()
            .filter(|file| self.at(file).is_some_and(|it| self.schedule_of(id, it).is_some()));
        queue.extend(scheduled.copied().collect::<Vec<_>>());

        if self.follow_mentions(queue, &mut unreached, folder).is_none() {
            return Vec::new();
        }
        unreached.into_iter().filter_map(|file| self.at(file)).collect()
    }

    /// Takes from `unreached`, which lie in `folder`, each script that the files lead to through any others.
    /// `None` if a file cannot be read.
    pub(super) fn follow_mentions<'p>(
        &self,
        mut queue: Vec<&'p WorkspacePath>,
        unreached: &mut Vec<&'p WorkspacePath>,
        folder: &WorkspacePath,
    ) -> Option<()> {
        while let Some(file) = queue.pop().filter(|_| !unreached.is_empty()) {
            let text = self.text(file)?;
            let text = composed(&text);
            let (mentions, is_code) = (Mentions::of(&text), !is_document(file));
            queue.extend(unreached.extract_if(.., |script| {
                *script != file
                    && mentions.include(&composed(script.below(folder).unwrap_or(script)), is_code)
            }));
        }
        Some(())
    }

    /// A crontab or scheduled workflow that starts a script of the skill.
    pub fn schedule_of(&self, skill: FileId, script: FileId) -> Option<(FileId, usize)> {
        let (folder, file) = (self.path(skill).parent(), self.path(script));
        self.subjects(Topic::Schedules, ()).find_map(|schedule| {
            let text = self.text(self.path(schedule)).filter(|text| text.contains(file.file_name()))?;
            let is_timed = !self.path(schedule).contains(".github/")
                || pattern!(r"(?m)^\s*schedule\s*:").is_match(&text);
            let is_ours = self.path(schedule).is_within(folder) || text.contains(self.label(skill));
            let is_active = |at: &usize| {
                !text[syntax::text::lines::line_start(&text, *at)..*at].trim_start().starts_with('#')
            };

            let mut places = text.match_indices(file.file_name()).map(|(at, _)| at);
            Some((schedule, places.find(is_active).filter(|_| is_timed && is_ours)?))
        })
    }

    pub(super) fn at(&self, file: &WorkspacePath) -> Option<FileId> {
        let id = self.document_at(file)?;
        let has_language =
            || file.extension().is_some() || self.text(file).is_some_and(|text| text.starts_with("#!"));
        (self.index.document(id)?.kind == Kind::Script && has_language()).then_some(id)
    }
}

fn is_document(file: &WorkspacePath) -> bool {
    file.extension()
        .map_or(file.ends_with("akefile") || file.ends_with("ustfile"), |it| DOCUMENTS.contains(&it))
}

/// Code that is there to be run, by its path from the skill's folder.
pub(super) fn is_entry(file: &str) -> bool {
    let is_placed = !file.contains('/') || file.starts_with("scripts/") || file.starts_with("bin/");
    let is_sample = file.split('/').any(|part| matches!(part, "templates" | "examples" | "assets"));
    let is_implied =
        pattern!(r"^(?:__\w+__|conftest|setup)\.py$|\.config\.|example").is_match(path::file_name(file));
    is_placed && !is_sample && !is_implied && test_files::role(file).is_none()
}
