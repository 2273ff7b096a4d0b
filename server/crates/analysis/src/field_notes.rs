//! What has been learnt from agents' conversations, as plain data. The analysis shows it beside the
//! text that it is about, and knows neither how it was gathered nor where it is kept.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use syntax::text::WorkspacePathBuf;

#[derive(Debug, Default)]
pub struct FieldNotes {
    /// Those that nobody has decided on yet.
    pub proposals: Vec<Proposal>,
    /// By the skill's folder.
    pub loads: BTreeMap<WorkspacePathBuf, Loads>,
}

/// How often agents have loaded a skill.
#[derive(Debug)]
pub struct Loads {
    pub count: usize,
    pub last_date: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    /// Of the gap, so the same in every conversation and run.
    pub id: String,
    pub signal: Signal,
    pub target: Option<Target>,
    pub change: Change,
    /// The command that tells whether `goal` is met.
    pub check: String,
    pub goal: Goal,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signal {
    pub kind: SignalKind,
    pub severity: Weight,
    /// The suspect's folder.
    pub skill: Option<WorkspacePathBuf>,
    /// One for each conversation.
    pub evidence: Vec<Evidence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SignalKind {
    FailedCommand,
    RepeatedCall,
    UserCorrection,
    SkillUnused,
    ProseQuestion,
    SkillNotLoaded,
    ScriptNotRun,
    UnmatchedRequest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weight {
    Low,
    Medium,
    High,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub agent: String,
    pub conversation: String,
    pub transcript: PathBuf,
    pub line: u64,
    /// Short, on one line, and with keys masked.
    pub excerpt: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Target {
    pub path: WorkspacePathBuf,
    pub line: usize,
    /// The line itself, by which it is found once it has moved.
    pub text: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Change {
    pub summary: String,
    /// What to write in place of the stale word.
    pub replacement: Option<String>,
    /// Lines to add somewhere, or a command to run.
    pub snippet: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Goal {
    /// No line of the target's file has `stale` beside `program`, and one has the change's replacement.
    Gone {
        program: String,
        stale: String,
    },
    /// Some line of the target's file gives `flag` to `program`.
    Gains {
        program: String,
        flag: String,
    },
    /// The script is executable, or the target's file names its interpreter.
    Runnable {
        file: WorkspacePathBuf,
    },
    /// The file is there and still named. The target's line, or else the file, is no longer as it was.
    Changed {
        file: WorkspacePathBuf,
        digest: String,
    },
    Eval {
        prompt: String,
    },
    Trigger {
        intent: String,
    },
    Incident {
        program: String,
    },
    /// Some skill with no stub left is reached by `prompt`, and has a case for it.
    Skill {
        prompt: String,
    },
}
