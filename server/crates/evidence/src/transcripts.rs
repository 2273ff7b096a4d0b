//! Seven agents' transcripts, read into one small model of events.

mod claude_code;
mod code_mode;
mod codex;
mod crush;
mod database;
mod files;
mod gemini;
mod hermes;
mod json;
mod openclaw;
mod opencode;
mod places;
mod recorder;
mod shell;
#[cfg(test)]
mod tests;
mod zstd;

use serde::{Deserialize, Serialize};
use std::path::PathBuf;

pub use files::read;
pub use places::{files_under, usual_files};

/// A conversation is handed over in parts of at most so many events, so that none is ever whole in memory.
pub const PART_EVENTS: usize = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    Codex,
    Gemini,
    OpenCode,
    OpenClaw,
    Hermes,
    Crush,
}

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Agent::ClaudeCode => "claude-code",
            Agent::Codex => "codex",
            Agent::Gemini => "gemini",
            Agent::OpenCode => "opencode",
            Agent::OpenClaw => "openclaw",
            Agent::Hermes => "hermes",
            Agent::Crush => "crush",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Conversation {
    pub agent: Agent,
    pub id: String,
    pub source: PathBuf,
    /// The folder that the agent worked in, if the transcript says.
    pub cwd: Option<PathBuf>,
    pub events: Vec<Event>,
    /// Why the model's last reply ended, in the agent's own word, if the transcript says.
    pub stop_reason: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    /// From 1; in a database, the row's number.
    pub line: u64,
    /// Seconds since 1970.
    pub time: Option<i64>,
    pub kind: EventKind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum EventKind {
    /// The person's own words, and nothing that was injected.
    User(String),
    Reply(String),
    /// A skill, by its bare name.
    Load(String),
    Call(Call),
    Interrupt,
}

/// A tool call, joined with its result.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    /// For a shell call, the command line, without any `bash -lc` around it.
    pub command: Option<String>,
    /// For a call that reads or writes one file.
    pub path: Option<String>,
    /// Of the tool and its whole input.
    pub digest: u64,
    pub outcome: Outcome,
    /// The start and end of a failure's output, at most 600 bytes. Empty otherwise.
    pub output: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// No result was recorded, or the call was refused.
    #[default]
    Unknown,
    Succeeded,
    /// With the exit status, if there is one.
    Failed(Option<i32>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub records: u64,
    pub unknown: u64,
    pub malformed: u64,
}
