//! The `scripts/` folder beside a catalog, which its skills share, and what leads to each script in it.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;
use rayon::prelude::*;

use super::groups::Scripts;
use super::key::Topic;
use super::references::Location;
use super::script_mentions::Mentions;
use super::scripts::{MAX_FILES, is_entry};
use super::{FileId, catalog};
use crate::cues;
use crate::facts::references::sources;
use crate::facts::scripts::{self, ANY_STEM, stem_of};
use crate::facts::{Kind, test_files};
use crate::hosts;
use syntax::text::{WorkspacePath, WorkspacePathBuf, path};

/// A name that so many files use is taken to be reached.
const MAX_MENTIONS: usize = 50;
/// In a larger repository, nobody can say that nothing names a script.
const MAX_OTHERS: usize = 1000;
/// Signs that the folder belongs to a program, whose scripts are for people.
const BUILD_FILES: [&str; 7] =
    ["package.json", "pyproject.toml", "Cargo.toml", "go.mod", "Makefile", "justfile", "Gemfile"];

#[derive(Default)]
pub struct SharedScripts {
    /// From a skill, an agent's instructions, a hook or a schedule.
    pub reached: Vec<FileId>,
    /// Nothing names these. One that only a README, a build file or the like names is a person's, and is in neither list.
    pub dark: Vec<FileId>,
}

impl<'a> Scripts<'a> {
    /// The folder that holds the shared `scripts/` which this file is in.
    pub fn home_of_shared(&self, file: &'a WorkspacePath) -> Option<&'a WorkspacePath> {
        let home = file.ancestors().skip(1).filter(|folder| folder.file_name() == "scripts").last()?.parent();
        let is_shared = !home.split('/').any(|part| part == "skills") && self.skill_around(file).is_none();
        is_shared.then_some(home).filter(|home| self.catalogs_at(home).next().is_some())
    }

    /// The shared scripts that a skill's own text runs.
    pub fn shared_by(&self, id: FileId) -> Vec<FileId> {
        let references = self.document(id).into_iter().flat_map(|document| document.facts.references.paths());
        let scripts = references.filter(|found| found.text.contains("scripts/")).filter_map(|reference| {
            let Location::At { file, .. } = self.referrer(id).locate(reference) else { return None };
            self.at(&file).filter(|&script| self.home_of_shared(self.path(script)).is_some())
        });

        let mut scripts: Vec<FileId> = scripts.collect();
        scripts.sort_by_key(|&script| self.path(script));
        scripts.dedup();
        scripts
    }

    /// The scripts of `home/scripts/`, without tests. None, where there are too many to follow.
    pub fn shared_files(&self, home: &WorkspacePath) -> Vec<&'a WorkspacePath> {
        let folder = home.child("scripts");
        self.read(Topic::Listing, &*folder);

        let files: Vec<&WorkspacePath> =
            self.index.files_within(&folder).take(MAX_FILES).map(|file| &**file).collect();
        if files.len() == MAX_FILES {
            Vec::new()
        } else {
            files.into_iter().filter(|it| is_run(it)).collect()
        }
    }

    /// Whether none of the scripts of `home/scripts/` comes before this one.
    pub fn is_first_shared(&self, home: &WorkspacePath, script: &WorkspacePath) -> bool {
        let folder = home.child("scripts");
        self.read(Topic::Listing, &*folder);
        self.index
            .files_within(&folder)
            .take(MAX_FILES)
            .find(|it| is_run(it))
            .is_some_and(|it| **it == *script)
    }

    /// Nothing, unless the skills use the folder.
    pub fn shared(&self, home: &WorkspacePath) -> SharedScripts {
        self.follow_shared(home).unwrap_or_default()
    }

    fn follow_shared(&self, home: &WorkspacePath) -> Option<SharedScripts> {
        let mut all = self.shared_files(home);
        all.retain(|file| self.at(file).is_some());

        let texts = self.texts_with_patterns();
        let patterns = Vec::from_iter(texts.iter().map(|(file, text)| (*file, Mentions::of(text))));
        let callers =
            Vec::from_iter(all.iter().map(|script| self.callers_of_shared(script, home, &patterns)));
        callers.iter().flatten().find(|&&file| self.owner(file).is_some())?;

        let is_an_agents = |&file: &FileId| {
            self.owner(file).is_some()
                || sources::is_caller(self.path(file))
                || self.index.document(file).is_some_and(|it| matches!(it.kind, Kind::Hooks | Kind::Schedule))
        };
        let having = |wanted: &dyn Fn(&FileId) -> bool| {
            Vec::from_iter(
                all.iter().zip(&callers).filter(|(_, files)| files.iter().any(wanted)).map(|(it, _)| *it),
            )
        };

        let (mut queue, mut left) = (having(&is_an_agents), all.clone());
        left.retain(|script| !queue.contains(script));

        let resolvers = self.catalogs_at(home).flat_map(|catalog| self.routes().resolvers_of(&catalog));
        let instructions =
            ["AGENTS.md", "CLAUDE.md"].iter().filter_map(|name| self.document_at(&home.child(name)));
        let directives = self.agents().all().into_iter().flat_map(|agent| agent.files);
        queue.extend(resolvers.chain(instructions).chain(directives).map(|file| self.path(file)));
        self.follow_mentions(queue, &mut left, home)?;

        // The rest of the project is read as late as possible, and only while a script is left to find.
        let others = if left.is_empty() { Vec::new() } else { self.other_files(home)? };
        let (automatic, others) =
            others.into_iter().partition(|file| cues::paths::RUNS_BY_ITSELF.is_match(file));
        let sought = left.clone();
        self.follow_mentions(self.naming(automatic, &sought), &mut left, home)?;

        let reached =
            Vec::from_iter(all.iter().filter(|script| !left.contains(script)).filter_map(|it| self.at(it)));
        let is_a_programs = BUILD_FILES.iter().any(|name| self.exists(&home.child(name)))
            || self.members(&home.child("skills")).next().is_none();
        if is_a_programs && reached.len() * 2 < all.len() {
            return None;
        }

        // Examples and helpers for tests are not there for an agent to run.
        let mut queue = having(&|_| true);
        queue.extend(left.iter().filter(|file| !is_entry(file.below(home).unwrap_or(file))));
        left.retain(|script| !queue.contains(script));
        self.follow_mentions(queue, &mut left, home)?;
        if !left.is_empty() {
            self.follow_mentions(self.naming(others, &sought), &mut left, home)?;
        }

        Some(SharedScripts { reached, dark: left.into_iter().filter_map(|file| self.at(file)).collect() })
    }

    /// The files that the index does not read, other than tests and media. `None` if there are too many.
    fn other_files(&self, home: &WorkspacePath) -> Option<Vec<&'a WorkspacePath>> {
        self.read(Topic::Listing, home);
        let files = self.index.files_within(home).map(|file| &**file);
        let is_other =
            |file: &&WorkspacePath| catalog::around(file.parent()).is_empty() && Kind::of(file).is_none();

        let mut files: Vec<&WorkspacePath> = files.filter(is_other).take(MAX_OTHERS + 1).collect();
        (files.len() <= MAX_OTHERS).then_some(())?;

        files.retain(|file| !path::is_media(file) && !test_files::is_test(file));
        Some(files)
    }

    /// Those of the files that hold the name of one of the scripts.
    fn naming(
        &self,
        mut files: Vec<&'a WorkspacePath>,
        scripts: &[&WorkspacePath],
    ) -> Vec<&'a WorkspacePath> {
        let names = Vec::from_iter(scripts.iter().map(|script| Finder::new(script.file_name())));
        let names_one = |text: &str| names.iter().any(|name| name.find(text.as_bytes()).is_some());

        // Where a link leads costs more to learn than the text, and matters only to a buffer or a later check.
        if !self.is_recording() && self.index.buffers.is_empty() {
            let disk = &self.index.disk;
            files = files
                .into_par_iter()
                .filter(|file| disk.text(file).is_some_and(|it| names_one(&it)))
                .collect();
        }

        files.retain(|file| self.text(file).is_some_and(|text| names_one(&text)));
        files
    }

    /// The files with a pattern such as `scripts/*.py`. In a skill with scripts of its own, it means those.
    fn texts_with_patterns(&self) -> Vec<(FileId, Arc<str>)> {
        let files = self.subjects(Topic::ScriptMentions, ANY_STEM).take(MAX_MENTIONS);
        let files = files.filter(|&file| self.owner(file).is_none_or(|skill| self.entries(skill).is_empty()));
        files.filter_map(|file| Some((file, self.text(self.path(file))?))).collect()
    }

    /// The files that name a script, other than tests and its fellows. A skill with a script of that name means its own.
    fn callers_of_shared(
        &self,
        script: &WorkspacePath,
        home: &WorkspacePath,
        patterns: &[(FileId, Mentions)],
    ) -> Vec<FileId> {
        let (stem, folder) = (stem_of(script), home.child("scripts"));
        let is_outside = |&file: &FileId| {
            let path = self.path(file);
            let is_shared = path.is_within(&folder) && scripts::is_script(path);
            !is_shared && !test_files::is_test(path) && self.standing(file).is_live()
        };

        let has_own = |skill: FileId| self.entries(skill).iter().any(|&own| stem_of(self.path(own)) == stem);
        let by_name = self.subjects(Topic::ScriptMentions, stem).take(MAX_MENTIONS + 1).enumerate();
        let by_name =
            by_name.filter(|&(at, file)| at == MAX_MENTIONS || !self.owner(file).is_some_and(has_own));

        let inside = script.below(home).unwrap_or(script);
        let by_pattern = patterns.iter().filter(|(_, it)| it.include(inside, false)).map(|(file, _)| *file);

        by_name.map(|(_, file)| file).chain(by_pattern).filter(is_outside).collect()
    }

    /// The catalogs for which `home/scripts/` is the shared folder.
    fn catalogs_at(&self, home: &WorkspacePath) -> impl Iterator<Item = WorkspacePathBuf> {
        static ROOTS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
            hosts::agents().flat_map(|host| host.roots).copied().chain(["skills"]).collect()
        });

        ROOTS.iter().map(|root| home.child(root)).filter(|catalog| self.members(catalog).next().is_some())
    }
}

fn is_run(file: &WorkspacePath) -> bool {
    scripts::is_script(file) && !test_files::is_test(file)
}
