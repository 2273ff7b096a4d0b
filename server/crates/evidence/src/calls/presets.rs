//! The agents that `--agent` knows.

use super::isolation::{self, Isolate};

#[derive(Clone, Copy)]
pub(super) struct Preset {
    pub name: &'static str,
    /// Without `{prompt}`, the prompt goes to stdin.
    pub template: &'static str,
    /// Where the skill is put, from the agent's folder.
    pub skills: &'static str,
    /// Where it keeps the conversation, from the scratch folder, if it does not print all of it.
    pub store: Option<&'static str>,
    pub isolate: Isolate,
    /// Whether its first run must end before another starts.
    pub starts_alone: bool,
}

pub fn preset_names() -> [&'static str; PRESETS.len()] {
    PRESETS.map(|preset| preset.name)
}

pub(super) const PRESETS: [Preset; 7] = [
    // `--bare` would take away the tool that loads skills. A skill with `allowed-tools` loads only if allowed.
    Preset {
        name: "claude-code",
        template: "claude -p --output-format stream-json --verbose --no-session-persistence \
                   --setting-sources project --allowedTools Skill",
        skills: ".claude/skills",
        store: None,
        isolate: isolation::claude_code,
        starts_alone: false,
    },
    Preset {
        name: "codex",
        template: "codex exec --json --ephemeral --skip-git-repo-check -",
        skills: ".agents/skills",
        store: None,
        isolate: isolation::codex,
        starts_alone: false,
    },
    // What it prints has no exit statuses.
    Preset {
        name: "gemini",
        template: "gemini --output-format stream-json",
        skills: ".agents/skills",
        store: Some("home/.gemini/tmp"),
        isolate: isolation::gemini,
        starts_alone: false,
    },
    // Two that create or upgrade its database at once fail, and a database of their own would lack the login.
    Preset {
        name: "opencode",
        template: "opencode run --format json",
        skills: ".agents/skills",
        store: None,
        isolate: isolation::opencode,
        starts_alone: true,
    },
    // `--isolated` would discard the user's sandbox, tool policy and models.
    Preset {
        name: "openclaw",
        template: "openclaw agent exec {prompt} --json --cwd {work} --state-dir {work}/.openclaw",
        skills: "skills",
        store: Some("work/.openclaw"),
        isolate: isolation::openclaw,
        starts_alone: false,
    },
    // `-z` would bypass approvals, and `-s` would load the skill whether or not the model wants it.
    Preset {
        name: "hermes",
        template: "hermes chat -q {prompt} --quiet",
        skills: ".hermes/skills",
        store: Some("work/.hermes/state.db"),
        isolate: isolation::hermes,
        starts_alone: false,
    },
    Preset {
        name: "crush",
        template: "crush run -q --cwd {work} --data-dir {work}/.crush {prompt}",
        skills: ".agents/skills",
        store: Some("work/.crush/crush.db"),
        isolate: isolation::crush,
        starts_alone: false,
    },
];
