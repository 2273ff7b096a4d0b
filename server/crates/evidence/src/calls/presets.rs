//! The agents that `--agent` knows.

use std::path::PathBuf;

use super::scene::Scene;
use super::{guard, isolation};

#[derive(Clone, Copy)]
pub(super) struct Preset {
    pub name: &'static str,
    /// Without `{prompt}`, the prompt goes to stdin.
    pub template: &'static str,
    /// Where the skill is put, from the agent's folder.
    pub skills: &'static str,
    /// Where it keeps the conversation, from the scratch folder, if it does not print all of it.
    pub store: Option<&'static str>,
    pub isolate: fn(&mut Scene) -> anyhow::Result<()>,
    /// The user's files that say which model it uses, and what it may do.
    pub settings: fn() -> Vec<PathBuf>,
    pub guard: guard::Choose,
    /// Makes a folder of lock files that it must write in, and that no variable moves.
    pub locks: Option<fn() -> std::io::Result<PathBuf>>,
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
        isolate: isolation::claude_code::isolate,
        settings: isolation::claude_code::settings,
        guard: guard::claude_code,
        locks: None,
    },
    Preset {
        name: "codex",
        template: "codex exec --json --ephemeral --skip-git-repo-check --profile skillsight -",
        skills: ".agents/skills",
        store: None,
        isolate: isolation::codex::isolate,
        settings: isolation::codex::settings,
        guard: guard::codex,
        locks: None,
    },
    // What it prints has no exit statuses.
    Preset {
        name: "gemini",
        template: "gemini --output-format stream-json",
        skills: ".agents/skills",
        store: Some("home/.gemini/tmp"),
        isolate: isolation::gemini::isolate,
        settings: isolation::gemini::settings,
        guard: guard::usual,
        locks: None,
    },
    Preset {
        name: "opencode",
        template: "opencode run --format json",
        skills: ".agents/skills",
        store: None,
        isolate: isolation::opencode::isolate,
        settings: isolation::opencode::settings,
        guard: guard::usual,
        locks: None,
    },
    // `--isolated` would discard the user's sandbox, tool policy and models.
    Preset {
        name: "openclaw",
        template: "openclaw agent exec {prompt} --json --cwd {work} --state-dir {work}/.openclaw",
        skills: "skills",
        store: Some("work/.openclaw"),
        isolate: isolation::openclaw::isolate,
        settings: isolation::openclaw::settings,
        guard: guard::usual,
        locks: Some(isolation::openclaw::locks),
    },
    // `-z` would bypass approvals, and `-s` would load the skill whether or not the model wants it.
    Preset {
        name: "hermes",
        template: "hermes chat -q {prompt} --quiet",
        skills: ".hermes/skills",
        store: Some("work/.hermes/state.db"),
        isolate: isolation::hermes::isolate,
        settings: isolation::hermes::settings,
        guard: guard::usual,
        locks: None,
    },
    Preset {
        name: "crush",
        template: "crush run -q --cwd {work} --data-dir {work}/.crush {prompt}",
        skills: ".agents/skills",
        store: Some("work/.crush/crush.db"),
        isolate: isolation::crush::isolate,
        settings: isolation::crush::settings,
        guard: guard::usual,
        locks: None,
    },
];
