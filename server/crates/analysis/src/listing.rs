//! The skills that an agent would be told of in one folder, worked out as that agent does it.
//!
//! This is the one model of each host. A listing reads files anew, and reaches outside the workspace. The index puts
//! its own documents to the same readers, through [`read`] and [`Placement`]. `tests/run hosts` holds both against
//! the real agents.

mod budget;
mod claude_code;
mod codex;
mod config;
mod documented;
mod entities;
mod entry;
mod gemini;
mod hermes;
mod instructions;
mod machine;
mod misreadings;
mod obstacle;
mod openclaw;
mod opencode;
mod placement;
mod platforms;
mod shipped;
mod skill_file;
mod survey;
mod walk;

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use crate::facts::skill::Skill;
use crate::hosts::Host;
use crate::hosts::entities::{EntityKind, Home};
pub use claude_code::allows_any_command;
pub use entry::{Entry, Origin, State};
pub use machine::{Machine, User};
pub use obstacle::{Cause, Obstacle, Spot, Stage};
pub use placement::Placement;
pub use shipped::Shipped;
pub(crate) use skill_file::SkillFile;
use survey::Survey;
use syntax::text::WorkspacePath;
use syntax::text::decode::Encoding;

pub struct Listing {
    pub host: &'static Host,
    /// In the host's order of precedence.
    pub entries: Vec<Entry>,
    /// The subagents, and the commands that the host does not list beside skills.
    pub entities: Vec<Entry>,
    pub budget: Budget,
    /// The host is set to send no descriptions at all. This says so, and how to change it.
    pub names_only: Option<&'static str>,
    /// The files that the model gets as a conversation starts, such as `AGENTS.md`.
    pub instructions: Vec<PathBuf>,
    /// Folders and records that could not be read.
    pub problems: Vec<String>,
}

/// In characters.
#[derive(Clone, Copy, Serialize)]
pub struct Budget {
    pub used: usize,
    pub limit: Option<usize>,
}

pub fn of(host: &'static Host, machine: &Machine) -> Listing {
    let mut survey = Survey::new(host, machine);

    match host.id {
        "claude-code" => claude_code::list(&mut survey),
        "codex" => codex::list(&mut survey),
        "gemini" => gemini::list(&mut survey),
        "opencode" => opencode::list(&mut survey),
        "hermes" => hermes::list(&mut survey),
        "openclaw" => openclaw::list(&mut survey),
        _ => documented::list(&mut survey),
    }
    survey.finish()
}

/// What a host with no settings makes of an indexed skill, wherever that lies. Nothing is read from disk.
pub fn read(
    host: &Host,
    path: &WorkspacePath,
    folder_name: &str,
    encoding: Encoding,
    skill: &Skill,
) -> Entry {
    let file = &SkillFile::indexed(path.as_ref(), encoding, skill);
    let mut entry = Entry::new(folder_name, String::new(), Origin::Project);

    let outcome = match host.id {
        _ if host.is_validator() => return entry,
        "claude-code" => claude_code::read(file, &mut entry),
        "codex" => codex::read(file, &mut entry),
        "gemini" => gemini::read(file, &mut entry),
        "opencode" => opencode::read(file, &mut entry),
        "hermes" => hermes::read(None, file, &mut entry),
        "openclaw" => openclaw::read(file, &mut entry).map(drop),
        _ => documented::read(host, file, &mut entry),
    };

    entry.stop = outcome.err();
    misreadings::note(host, file, &mut entry);
    entry
}

/// The same for an indexed subagent or command.
pub(crate) fn read_entity(
    host: &Host,
    home: &Home,
    below: &str,
    plugin: Option<&str>,
    file: &SkillFile,
) -> Entry {
    let mut entry = Entry::new("", String::new(), Origin::Project);

    entry.stop = entities::read(home, below, plugin, file, &mut entry).err();
    misreadings::note(host, file, &mut entry);
    entry
}

/// What becomes of these skills beside the host's bundled ones, with its default model.
pub fn fitted(host: &'static Host, mut entries: Vec<Entry>) -> Vec<Entry> {
    let count = entries.len();
    entries.extend(host.bundled.iter().map(|&(name, length)| Entry::bundled(name, length)));

    budget::fit(host, host.listing.map(|room| room.usual), &mut entries);
    entries.truncate(count);
    entries
}

impl Listing {
    /// Skills, commands and subagents.
    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().chain(&self.entities)
    }

    pub fn of_kind(&self, kind: EntityKind) -> impl Iterator<Item = &Entry> {
        self.all().filter(move |entry| entry.kind == Some(kind))
    }

    /// The entry for a file, by whatever link the host reaches it. One that is listed comes first.
    pub fn entry_for(&self, real_files: &[impl AsRef<Path>]) -> Option<&Entry> {
        let is_meant = |real: &Path| real_files.iter().any(|file| file.as_ref() == real);
        let entries = self.all().filter(|entry| entry.real_file.as_deref().is_some_and(is_meant));
        entries.min_by_key(|entry| entry.state())
    }

    pub fn to_json(&self) -> Value {
        json!({
            "version": 1,
            "host": self.host.id,
            "hostName": self.host.name,
            "release": self.host.release,
            "observed": self.host.is_observed,
            "budget": self.budget,
            "note": self.names_only,
            "problems": self.problems,
            "skills": self.entries.iter().map(Entry::to_json).collect::<Value>(),
            "subagents": self.of_kind(EntityKind::Subagent).map(Entry::to_json).collect::<Value>(),
            "commands": self.of_kind(EntityKind::Command).map(Entry::to_json).collect::<Value>(),
        })
    }
}
