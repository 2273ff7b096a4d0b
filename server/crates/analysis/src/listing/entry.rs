//! One skill in a listing, and what stands between it and the model.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::obstacle::{Cause, Obstacle, Spot, Stage};
use crate::hosts::entities::EntityKind;
use syntax::text::secrets;

#[derive(Debug)]
pub struct Entry {
    /// As the model calls it.
    pub name: String,
    /// As the model gets it.
    pub description: String,
    pub origin: Origin,
    /// `None` for a skill.
    pub kind: Option<EntityKind>,
    /// As the host reaches it. A bundled skill has none.
    pub file: Option<PathBuf>,
    pub real_file: Option<PathBuf>,
    /// What keeps it out of the listing.
    pub stop: Option<Obstacle>,
    /// What keeps the model from loading it, even if it is listed.
    pub refusal: Option<Obstacle>,
    /// What must also hold, and cannot be seen from here. It is a whole sentence.
    pub proviso: Option<&'static str>,
    /// What changes its description.
    pub flaws: Vec<Obstacle>,
    /// What the host makes of its text against the author's meaning.
    pub misreadings: Vec<Obstacle>,
    /// Its share of the budget.
    pub characters: usize,
    /// What the host prints beside the name, such as a path. It takes room too.
    pub aside: String,
    pub(super) description_line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Project,
    Personal,
    /// Put on the machine by an organisation.
    Managed,
    Plugin,
    Bundled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Listed,
    Hidden,
    Shadowed,
    Skipped,
}

impl Entry {
    pub fn new(name: &str, description: String, origin: Origin) -> Entry {
        Entry {
            name: name.into(),
            description,
            origin,
            kind: None,
            file: None,
            real_file: None,
            stop: None,
            refusal: None,
            proviso: None,
            flaws: Vec::new(),
            misreadings: Vec::new(),
            characters: 0,
            aside: String::new(),
            description_line: 1,
        }
    }

    /// Only the length of its description is known, so blanks stand in for the text.
    pub(super) fn bundled(name: &str, length: usize) -> Entry {
        Entry::new(name, " ".repeat(length), Origin::Bundled)
    }

    pub fn state(&self) -> State {
        match self.stop.as_ref().map(|stop| stop.stage) {
            None => State::Listed,
            Some(Stage::NotShadowed) => State::Shadowed,
            Some(Stage::NotHidden) => State::Hidden,
            Some(_) => State::Skipped,
        }
    }

    pub fn noun(&self) -> &'static str {
        self.kind.map_or("skill", EntityKind::noun)
    }

    pub fn is_listed(&self) -> bool {
        self.stop.is_none()
    }

    pub fn folder_name(&self) -> Option<&str> {
        self.file.as_deref()?.parent()?.file_name()?.to_str()
    }

    /// What most needs saying about it.
    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.obstacles().find(|obstacle| !obstacle.is_minor)
    }

    /// The gravest first.
    pub fn obstacles(&self) -> impl Iterator<Item = &Obstacle> {
        self.stop.iter().chain(&self.refusal).chain(&self.flaws).chain(&self.misreadings)
    }

    pub fn description_spot(&self) -> Option<Spot> {
        Some(Spot { file: self.file.clone()?, line: self.description_line })
    }

    /// The first obstacle is the one that counts.
    pub(super) fn stop_at(&mut self, obstacle: Obstacle) {
        self.stop.get_or_insert(obstacle);
    }

    /// Gives the model less than the author wrote.
    pub(super) fn cut_to(&mut self, description: String, reason: String, fix: &str) {
        self.description = description;
        self.flaws.push(
            Obstacle::new(Stage::DescriptionWhole, reason, fix).of(Cause::Cut).at(self.description_spot()),
        );
    }

    pub(super) fn to_json(&self) -> Value {
        let is_known = self.origin != Origin::Bundled;
        json!({
            "name": self.name,
            "path": self.file.as_deref().map(Path::to_string_lossy),
            "source": self.origin.name(),
            "state": self.state().name(),
            "description": if is_known { secrets::without_keys(&self.description) } else { String::new() },
            "cut": self.is_listed() && !self.flaws.is_empty(),
            "reason": self.obstacle().map(|obstacle| &obstacle.reason),
            "fix": self.obstacle().map(|obstacle| &obstacle.fix),
            "characters": self.characters,
        })
    }
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Origin::Project => "project",
            Origin::Personal => "personal",
            Origin::Managed => "managed",
            Origin::Plugin => "plugin",
            Origin::Bundled => "bundled",
        }
    }
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            State::Listed => "listed",
            State::Hidden => "hidden",
            State::Shadowed => "shadowed",
            State::Skipped => "skipped",
        }
    }
}
