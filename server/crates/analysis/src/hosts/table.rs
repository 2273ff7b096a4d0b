//! The facts, from running each host or from its documentation and source. `docs/reference/hosts.md` is generated from them.

use super::{Host, Listing, OtherKeys, Overflow, Skip};

const UNKNOWN: Host = Host {
    id: "",
    name: "",
    release: "2026",
    is_observed: false,
    marks: &[],
    takes_any_folder: false,
    roots: &[],
    depth: None,
    skips: &[],
    keys: &[],
    other_keys: OtherKeys::Unconfirmed,
    variable: None,
    shown: None,
    listing: None,
    bundled: &[],
};

const fn room(characters: usize) -> Listing {
    Listing {
        characters,
        usual: characters,
        overflow: Overflow::DropsWhole,
        window_percent: None,
        skills: None,
        overhead: 0,
        has_paths: false,
    }
}

const STANDARD_KEYS: &[&str] =
    &["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

/// The host that is meant where nothing points to another.
pub const CLAUDE_CODE: &Host = &ALL[1];

#[rustfmt::skip]
pub const ALL: &[Host] = &[
    Host {
        id: "spec",
        name: "The specification's validator",
        release: "2026-08",
        skips: &[Skip::ByteOrderMark],
        keys: STANDARD_KEYS,
        other_keys: OtherKeys::Rejected,
        ..UNKNOWN
    },
    Host {
        id: "claude-code",
        name: "Claude Code",
        release: "2.1.358",
        is_observed: true,
        marks: &[".claude/skills", ".claude-plugin"],
        roots: &[".claude/skills"],
        depth: Some(1),
        skips: &[Skip::NoFolder, Skip::ReservedFolder("synced"), Skip::BytesOver(1_000_000)],
        keys: &[
            "name", "description", "when_to_use", "argument-hint", "arguments", "disable-model-invocation",
            "user-invocable", "allowed-tools", "disallowed-tools", "model", "effort", "context", "agent",
            "background", "hooks", "paths", "shell",
        ],
        variable: Some("${CLAUDE_SKILL_DIR}"),
        shown: Some(1536),
        listing: Some(Listing { window_percent: Some(1), usual: 30_000, ..room(8000) }),
        bundled: &[
            ("dataviz", 1436), ("update-config", 690), ("keybindings-help", 228), ("code-review", 1060),
            ("simplify", 176), ("fewer-permission-prompts", 163), ("loop", 336), ("claude-api", 1170),
            ("workflow-authoring", 230), ("run", 361), ("plugin-authoring", 255), ("init", 59),
            ("security-review", 71),
        ],
        ..UNKNOWN
    },
    Host {
        id: "codex",
        name: "Codex",
        release: "0.177.3",
        is_observed: true,
        marks: &[".agents/skills", ".codex/skills", ".codex-plugin"],
        roots: &[".agents/skills", ".codex/skills"],
        depth: Some(6),
        skips: &[Skip::LinkedFile, Skip::HiddenFolder, Skip::ByteOrderMark],
        keys: &["name", "description", "metadata"],
        other_keys: OtherKeys::Ignored,
        shown: Some(1024),
        listing: Some(Listing {
            window_percent: Some(2), usual: 21_760, overflow: Overflow::DealsOutEvenly, has_paths: true, ..room(8000)
        }),
        bundled: &[("imagegen", 570), ("openai-docs", 624), ("skill-creator", 106), ("skill-installer", 225)],
        ..UNKNOWN
    },
    Host {
        id: "openclaw",
        name: "OpenClaw",
        release: "2026.9.6",
        is_observed: true,
        marks: &["openclaw.plugin.json"],
        roots: &["skills", ".agents/skills"],
        depth: Some(6),
        skips: &[
            Skip::Nested, Skip::LinkOutOfRoot, Skip::HiddenFolder, Skip::Below("node_modules"), Skip::BytesOver(256_000),
        ],
        keys: &[
            "name", "description", "homepage", "user-invocable", "disable-model-invocation", "metadata",
            "command-dispatch", "command-tool", "command-arg-mode",
        ],
        variable: Some("{baseDir}"),
        listing: Some(Listing {
            skills: Some(150), overhead: 97, overflow: Overflow::CutsToOneLength, has_paths: true, ..room(18_000)
        }),
        ..UNKNOWN
    },
    Host {
        id: "hermes",
        name: "Hermes",
        release: "0.19.0",
        is_observed: true,
        marks: &[".hermes/skills"],
        roots: &[".hermes/skills", ".agents/skills"],
        takes_any_folder: true,
        skips: &[Skip::NestedIn(&["references", "templates", "assets", "scripts"]), Skip::Below("node_modules")],
        keys: &[
            "name", "description", "version", "author", "license", "platforms", "environments", "metadata",
            "required_environment_variables", "required_credential_files", "prerequisites", "setup",
        ],
        variable: Some("${HERMES_SKILL_DIR}"),
        shown: Some(60),
        ..UNKNOWN
    },
    Host {
        id: "cursor",
        name: "Cursor",
        marks: &[".cursor/skills", ".cursor-plugin"],
        roots: &[".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"],
        keys: &["name", "description", "paths", "globs", "disable-model-invocation", "metadata"],
        ..UNKNOWN
    },
    Host {
        id: "vscode",
        name: "VS Code",
        release: "2026-07",
        marks: &[".github/skills"],
        roots: &[".github/skills", ".claude/skills", ".agents/skills"],
        keys: &["name", "description", "argument-hint", "user-invocable", "disable-model-invocation", "context"],
        shown: Some(1024),
        listing: Some(room(15_000)),
        ..UNKNOWN
    },
    Host {
        id: "gemini",
        name: "Gemini CLI",
        release: "0.72.0",
        is_observed: true,
        marks: &[".gemini/skills"],
        roots: &[".agents/skills", ".gemini/skills"],
        depth: Some(1),
        skips: &[Skip::HiddenFolder],
        keys: &["name", "description"],
        bundled: &[("skill-creator", 230), ("antigravity-support", 273)],
        other_keys: OtherKeys::Ignored,
        ..UNKNOWN
    },
    Host {
        id: "opencode",
        name: "OpenCode",
        release: "1.19.5",
        is_observed: true,
        marks: &[".opencode/skills", ".opencode/skill"],
        roots: &[".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"],
        skips: &[Skip::HiddenFolder],
        keys: &["name", "description", "license", "compatibility", "metadata"],
        bundled: &[("customize-opencode", 386)],
        ..UNKNOWN
    },
    Host {
        id: "claude-ai",
        name: "claude.ai",
        keys: STANDARD_KEYS,
        other_keys: OtherKeys::Rejected,
        ..UNKNOWN
    },
];

/// Programs that read frontmatter, but that `hosts` cannot name.
#[rustfmt::skip]
pub const TOOLS: [(&str, &[&str]); 2] = [
    ("gbrain", &[
        "name", "description", "triggers", "tools", "mutating", "writes_pages", "writes_to", "requires",
        "brain_first", "sources",
    ]),
    ("skillsight", &[
        "name", "description", "metadata", "when_to_use", "disable-model-invocation", "triggers", "keywords",
        "writes_pages", "writes_to", "blocks", "lanes", "applies-to", "routed-by", "status",
        "exports", "review-waiver", "incident-source",
    ]),
];
