//! An agent's hook: how each agent calls one and reads its reply, and what an edit or a shell command has brought.

pub mod command;
mod committed;
pub mod event;
mod glance;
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

/// Claude Code calls this event in place of the usual one when a command fails, whatever it did before that.
const AFTER_FAILURE: &str = "PostToolUseFailure";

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
    pub fn reply(self, text: &str, has_failed: bool) -> Value {
        let event = if has_failed { AFTER_FAILURE } else { self.event() };
        match self {
            Agent::Cursor => json!({ "additional_context": text }),
            _ => {
                json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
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

    /// As a matcher.
    fn edit_tools(self) -> &'static str {
        match self {
            Agent::ClaudeCode | Agent::Codex => "Edit|Write",
            Agent::Gemini => "write_file|replace",
            Agent::Cursor => "Write",
        }
    }

    /// As a matcher.
    fn shell_tools(self) -> &'static str {
        match self {
            Agent::ClaudeCode => "Bash|PowerShell",
            Agent::Codex => "Bash",
            Agent::Gemini => "run_shell_command",
            Agent::Cursor => "Shell",
        }
    }

    /// Each event that the hook follows, with the matchers of its tools.
    fn events(self) -> Vec<(&'static str, Vec<&'static str>)> {
        let usual = (self.event(), vec![self.edit_tools(), self.shell_tools()]);
        let failure = (self == Agent::ClaudeCode).then(|| (AFTER_FAILURE, vec![self.shell_tools()]));
        [usual].into_iter().chain(failure).collect()
    }

    fn handler(self) -> Value {
        let run = |command: &str, timeout: u32| json!({ "type": "command", "command": command, "timeout": timeout });
        match self {
            Agent::ClaudeCode => run("skillsight hook", TIMEOUT_SECONDS),
            Agent::Codex => run("skillsight hook --host codex", TIMEOUT_SECONDS),
            Agent::Gemini => {
                run(&format!("skillsight hook --host gemini{NEVER_FAIL}"), TIMEOUT_SECONDS * 1000)
            }
            Agent::Cursor => {
                json!({ "command": "skillsight hook --host cursor", "timeout": TIMEOUT_SECONDS })
            }
        }
    }

    /// An item of an event's list.
    fn entry(self, tools: &[&str], handler: &Value) -> Value {
        let mut entry = json!({ "matcher": tools.join("|") });
        if self == Agent::Cursor {
            let members = handler.as_object().into_iter().flatten().filter(|(key, _)| *key != "matcher");
            members.for_each(|(key, value)| entry[key] = value.clone());
        } else {
            entry["hooks"] = json!([handler]);
        }
        entry
    }

    /// A settings file with our hook and nothing else.
    fn settings(self) -> Value {
        let events = self.events().into_iter();
        let hooks = Value::from_iter(
            events.map(|(event, tools)| (event, json!([self.entry(&tools, &self.handler())]))),
        );
        if self == Agent::Cursor {
            json!({ "version": 1, "hooks": hooks })
        } else {
            json!({ "hooks": hooks })
        }
    }
}
