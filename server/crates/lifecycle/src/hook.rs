//! An agent's after-edit hook: how each agent calls one and reads its reply, and what an edit has brought.

pub mod event;
pub mod install;
mod memory;
pub mod news;
mod scratch;
mod seen;

use serde_json::{Value, json};

/// Claude Code takes 10,000 characters and Codex about as many bytes. The others state no limit.
pub const MAX_REPLY_BYTES: usize = 9000;

const TIMEOUT_SECONDS: u32 = 30;

/// Gemini CLI reports the edit as failed on any status above 1, which is what a shell gives where skillsight is not
/// installed. Its two shells, bash and PowerShell, both take this ending.
const NEVER_FAIL: &str = "; exit 0";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    Codex,
    Gemini,
    Cursor,
}

impl Agent {
    pub const BY_ID: [(&str, Agent); 4] = [
        ("claude-code", Agent::ClaudeCode),
        ("codex", Agent::Codex),
        ("gemini", Agent::Gemini),
        ("cursor", Agent::Cursor),
    ];

    /// What to print so that the model reads `text`.
    pub fn reply(self, text: &str) -> Value {
        match self {
            Agent::Cursor => json!({ "additional_context": text }),
            _ => {
                json!({ "hookSpecificOutput": { "hookEventName": self.event(), "additionalContext": text } })
            }
        }
    }

    /// Where a project keeps its hooks.
    pub fn settings_file(self) -> &'static str {
        match self {
            Agent::ClaudeCode => ".claude/settings.json",
            Agent::Codex => ".codex/hooks.json",
            Agent::Gemini => ".gemini/settings.json",
            Agent::Cursor => ".cursor/hooks.json",
        }
    }

    /// Whether it reads its settings only in the folder where it starts, and not at the top of the project.
    pub fn reads_where_it_starts(self) -> bool {
        matches!(self, Agent::ClaudeCode | Agent::Gemini)
    }

    fn event(self) -> &'static str {
        match self {
            Agent::ClaudeCode | Agent::Codex => "PostToolUse",
            Agent::Gemini => "AfterTool",
            Agent::Cursor => "postToolUse",
        }
    }

    /// A settings file with our hook and nothing else.
    fn settings(self) -> Value {
        let run = |command: &str, timeout: u32| json!([{ "type": "command", "command": command, "timeout": timeout }]);
        let entry = match self {
            Agent::ClaudeCode => {
                json!({ "matcher": "Edit|Write", "hooks": run("skillsight hook", TIMEOUT_SECONDS) })
            }
            Agent::Codex => {
                json!({ "matcher": "Edit|Write", "hooks": run("skillsight hook --host codex", TIMEOUT_SECONDS) })
            }
            Agent::Gemini => {
                let command = format!("skillsight hook --host gemini{NEVER_FAIL}");
                json!({ "matcher": "write_file|replace", "hooks": run(&command, TIMEOUT_SECONDS * 1000) })
            }
            Agent::Cursor => {
                json!({ "matcher": "Write", "command": "skillsight hook --host cursor", "timeout": TIMEOUT_SECONDS })
            }
        };

        let hooks = json!({ self.event(): [entry] });
        if self == Agent::Cursor {
            json!({ "version": 1, "hooks": hooks })
        } else {
            json!({ "hooks": hooks })
        }
    }
}
