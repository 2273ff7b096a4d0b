//! The `scripts/` folder beside a catalog, which its skills share, and what leads to each script in it.

use super::groups::Scripts;
use super::key::Topic;
use super::references::Location;
use super::scripts::{MAX_FILES, is_entry, mentions};
use super::{FileId, catalog};
use crate::cues;
use crate::facts::references::sources;
use crate::facts::scripts::{self, ANY_STEM, stem_of};
use crate::facts::{Kind, test_files};
use crate::hosts;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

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
        let is_run = |file: &&WorkspacePath| scripts::is_script(file) && !test_files::is_test(file);
        if files.len() == MAX_FILES { Vec::new() } else { files.into_iter().filter(is_run).collect() }
    }

    /// Nothing, unless the skills use the folder.
    pub fn shared(&self, home: &WorkspacePath) -> SharedScripts {
        self.follow_shared(home).unwrap_or_default()
    }

    fn follow_shared(&self, home: &WorkspacePath) -> Option<SharedScripts> {
        let mut all = self.shared_files(home);
        all.retain(|file| self.at(file).is_some());

        let callers = Vec::from_iter(all.iter().map(|script| self.callers_of_shared(script, home)));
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

        let others = if left.is_empty() { Vec::new() } else { self.other_callers(home, &left)? };
        let is_automatic = |file: &&WorkspacePath| cues::paths::RUNS_BY_ITSELF.is_match(file);
        self.follow_mentions(others.iter().copied().filter(is_automatic).collect(), &mut left, home)?;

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
        self.follow_mentions([queue, others].concat(), &mut left, home)?;

        Some(SharedScripts { reached, dark: left.into_iter().filter_map(|file| self.at(file)).collect() })
    }

    /// The files that the index does not read, and that name one of the scripts. `None` if there are too many.
    fn other_callers(
        &self,
        home: &WorkspacePath,
        scripts: &[&WorkspacePath],
    ) -> Option<Vec<&'a WorkspacePath>> {
        self.read(Topic::Listing, home);
        let files = self.index.files_within(home).map(|file| &**file);
        let is_other =
            |file: &&WorkspacePath| catalog::around(file.parent()).is_empty() && Kind::of(file).is_none();

        let mut files: Vec<&WorkspacePath> = files.filter(is_other).take(MAX_OTHERS + 1).collect();
        (files.len() <= MAX_OTHERS).then_some(())?;

        let names_one = |text: &str| scripts.iter().any(|script| text.contains(script.file_name()));
        files.retain(|file| {
            !test_files::is_test(file) && self.text(file).is_some_and(|text| names_one(&text))
        });
        Some(files)
    }

    /// The files that name a script, other than tests and its fellows. A skill with a script of that name means its own.
    fn callers_of_shared(&self, script: &WorkspacePath, home: &WorkspacePath) -> Vec<FileId> {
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

        let covers = |&file: &FileId| {
            let inside = script.below(home).unwrap_or(script);
            self.owner(file).is_none_or(|skill| self.entries(skill).is_empty())
                && self.text(self.path(file)).is_some_and(|text| mentions(&text, inside, false))
        };
        let by_pattern = self.subjects(Topic::ScriptMentions, ANY_STEM).take(MAX_MENTIONS).filter(covers);

        by_name.map(|(_, file)| file).chain(by_pattern).filter(is_outside).collect()
    }

    /// The catalogs for which `home/scripts/` is the shared folder.
    fn catalogs_at(&self, home: &WorkspacePath) -> impl Iterator<Item = WorkspacePathBuf> {
        let mut roots =
            Vec::from_iter(hosts::agents().flat_map(|host| host.roots).copied().chain(["skills"]));
        roots.sort_unstable();
        roots.dedup();
        roots
            .into_iter()
            .map(|root| home.child(root))
            .filter(|catalog| self.members(catalog).next().is_some())
    }
}
