//! A listing in the making: the steps that each host's module puts in its own order.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::config::Config;
use super::entry::{Entry, Origin, State};
use super::machine::Machine;
use super::obstacle::{Obstacle, Spot, Stage};
use super::skill_file::SkillFile;
use super::walk::Walk;
use super::{Budget, Listing, budget, misreadings};
use crate::hosts::{self, Host};

/// Fills in an entry's name and description as one host does. The name starts out as the folder's.
pub type Reader<'a> = &'a dyn Fn(&SkillFile, &mut Entry) -> Result<(), Obstacle>;

pub struct Survey<'a> {
    pub host: &'static Host,
    pub machine: &'a Machine,
    pub entries: Vec<Entry>,
    pub entities: Vec<Entry>,
    pub limit: Option<usize>,
    pub names_only: Option<&'static str>,
    pub instructions: Vec<PathBuf>,
    problems: Vec<String>,
    roots: FxHashSet<PathBuf>,
}

impl<'a> Survey<'a> {
    pub fn new(host: &'static Host, machine: &'a Machine) -> Survey<'a> {
        Survey {
            host,
            machine,
            entries: Vec::new(),
            entities: Vec::new(),
            limit: host.listing.map(|room| room.usual),
            names_only: None,
            instructions: Vec::new(),
            problems: Vec::new(),
            roots: FxHashSet::default(),
        }
    }

    pub fn config(&mut self, file: impl Into<Option<PathBuf>>) -> Config {
        let Some(file) = file.into() else { return Config::default() };

        let allows_comments = self.host.id != hosts::CLAUDE_CODE.id;
        Config::read(&*self.machine.files, &file, allows_comments).unwrap_or_else(|cause| {
            self.complain(&file, cause);
            Config::default()
        })
    }

    pub fn complain(&mut self, path: &Path, cause: impl std::fmt::Display) {
        self.note(format!("`{}` was left out: {cause}", self.machine.show(path)));
    }

    /// Says nothing more of a file that could not be read at all.
    pub fn complain_of_part(&mut self, file: &Path, cause: String) {
        let name = format!("`{}`", self.machine.show(file));
        if !self.problems.iter().any(|problem| problem.starts_with(&format!("{name} was left out"))) {
            self.note(format!("{name} is incomplete: {cause}"));
        }
    }

    fn note(&mut self, problem: String) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    /// What a folder holds, in order.
    pub fn children(&mut self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.machine.files.entries(folder).unwrap_or_else(|error| {
            if error.kind() != std::io::ErrorKind::NotFound {
                self.complain(folder, error);
            }
            Vec::new()
        });

        let mut children: Vec<PathBuf> = entries.into_iter().map(|(name, _)| folder.join(name)).collect();
        children.sort();
        children
    }

    /// Adds the skills below a root, and returns their entries.
    pub fn add_root(
        &mut self,
        root: impl Into<Option<PathBuf>>,
        origin: Origin,
        read: Reader,
    ) -> &mut [Entry] {
        self.add_linked_root(false, root, origin, read)
    }

    /// With `allows_links`, a link may lead out of the root.
    pub fn add_linked_root(
        &mut self,
        allows_links: bool,
        root: impl Into<Option<PathBuf>>,
        origin: Origin,
        read: Reader,
    ) -> &mut [Entry] {
        // Started in the home folder, a host meets its personal root twice.
        let Some(root) = root.into().filter(|root| self.roots.insert(root.clone())) else { return &mut [] };
        let (walk, first) = (Walk::below(self.host, self.machine, &root), self.entries.len());

        for (folder, error) in &walk.unreadable {
            self.complain(folder, error);
        }

        for path in &walk.files {
            self.add_file(path, origin, &|file, entry| {
                walk.admit(file, allows_links)?;
                read(file, entry)
            });
        }
        &mut self.entries[first..]
    }

    pub fn add_file(&mut self, path: &Path, origin: Origin, read: Reader) -> &mut Entry {
        let is_in_own_folder = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"));
        let name = if is_in_own_folder { path.parent().and_then(Path::file_name) } else { path.file_stem() };

        let mut entry = Entry::new(&name.unwrap_or_default().to_string_lossy(), String::new(), origin);
        let real = self.machine.files.resolve(path);
        entry.file = Some(path.into());

        let opened = SkillFile::open(&*self.machine.files, path, |file| {
            entry.description_line = file.line_of(file.span_of("description"));
            entry.stop = read(file, &mut entry).err();
            misreadings::note(self.host, file, &mut entry);
        });
        if let Err(cause) = opened {
            let (reason, fix) =
                (format!("The file is left out because {cause}."), "Make it a readable text file.");
            entry.stop_at(Obstacle::new(Stage::Found, reason, fix).at(Spot::start_of(path)));
            self.complain(path, cause);
        }

        // A host takes the first line of whatever a link leads to, which could be a file of keys.
        let is_text = |it: &std::ffi::OsStr| it.eq_ignore_ascii_case("md") || Some(it) == path.extension();
        if !real.extension().is_some_and(is_text) {
            entry.description.clear();
            entry.misreadings.clear();
        }

        entry.real_file = Some(real);
        self.entries.push_mut(entry)
    }

    pub fn add_bundled(&mut self) -> &mut [Entry] {
        let first = self.entries.len();
        self.entries.extend(self.host.bundled.iter().map(|&(name, length)| Entry::bundled(name, length)));
        &mut self.entries[first..]
    }

    /// The first of each name wins. `contenders` are the states in which a skill can win or lose.
    pub fn settle_clashes(&mut self, contenders: &[State]) {
        self.shadow(contenders, |entry| Some(entry.name.clone()));
    }

    /// One file counts once, however many links lead to it.
    pub fn merge_links(&mut self) {
        self.shadow(&[State::Listed], |entry| entry.real_file.clone());
    }

    fn shadow<K: Eq + std::hash::Hash>(&mut self, contenders: &[State], key: impl Fn(&Entry) -> Option<K>) {
        let mut winners = FxHashMap::default();

        for at in 0..self.entries.len() {
            let entry = &self.entries[at];
            let Some(key) = key(entry).filter(|_| contenders.contains(&entry.state())) else { continue };

            let winner = *winners.entry(key).or_insert(at);
            if winner != at {
                self.entries[at].stop = Some(self.shadowed_by(&self.entries[winner], entry));
            }
        }
    }

    fn shadowed_by(&self, winner: &Entry, loser: &Entry) -> Obstacle {
        let (origin, place) =
            (winner.origin.name(), winner.file.as_deref().map(|file| self.machine.show(file)));
        let place = place.map(|place| format!(" at `{place}`")).unwrap_or_default();

        let (reason, fix) = if winner.real_file == loser.real_file {
            (
                format!("The same file is loaded already, as the {origin} {}{place}.", winner.noun()),
                "Remove one of the links.",
            )
        } else {
            (
                format!("The {origin} {}{place} has the same name, and wins.", winner.noun()),
                "Rename or remove one of the two.",
            )
        };
        Obstacle::new(Stage::NotShadowed, reason, fix).at(winner.file.as_deref().map(Spot::start_of))
    }

    /// Hides each skill that a host's settings name. `find` gives the settings and the text that does so.
    pub fn switch_off<'c>(&mut self, key: &str, find: impl Fn(&Entry) -> Option<(&'c Config, String)>) {
        for entry in &mut self.entries {
            let Some((config, text)) = find(entry) else { continue };
            entry.stop_at(switched_off(self.machine, key, config, &text));
        }
    }

    pub fn finish(mut self) -> Listing {
        // A subagent or a command contends only with its own kind.
        std::mem::swap(&mut self.entries, &mut self.entities);
        self.shadow(&[State::Listed], |entry| Some((entry.kind, entry.name.clone())));
        std::mem::swap(&mut self.entries, &mut self.entities);

        if self.names_only.is_some() {
            for entry in &mut self.entries {
                entry.description.clear();
                entry.flaws.retain(|flaw| flaw.stage != Stage::DescriptionWhole);
            }
        }

        let budget =
            Budget { used: budget::fit(self.host, self.limit, &mut self.entries), limit: self.limit };
        Listing {
            host: self.host,
            entries: self.entries,
            entities: self.entities,
            budget,
            names_only: self.names_only,
            instructions: self.instructions,
            problems: self.problems,
        }
    }
}

pub fn switched_off(machine: &Machine, key: &str, config: &Config, text: &str) -> Obstacle {
    let reason = format!("`{key}` in `{}` switches it off.", machine.show(&config.file));
    Obstacle::new(Stage::NotHidden, reason, "Change that setting.").at(config.spot_of(text))
}
