//! The facts, from each host's documentation or source. `docs/reference/hosts.md` is generated from them.

use super::{Host, Listing, OtherKeys, Skip};

const UNKNOWN: Host = Host {
    id: "",
    name: "",
    release: "2026",
    roots: &[],
    depth: None,
    skips: &[],
    keys: &[],
    other_keys: OtherKeys::Unconfirmed,
    variable: None,
    shown: None,
    listing: None,
};

const fn room(characters: usize) -> Listing {
    Listing { characters, window_percent: None, skills: None, overhead: 0, has_paths: false }
}

#[rustfmt::skip]
pub const ALL: &[Host] = &[
    Host {
        id: "spec",
        name: "The specification's validator",
        release: "2026-08",
        skips: &[Skip::ByteOrderMark],
        keys: &["name", "description", "license", "compatibility", "metadata", "allowed-tools"],
        other_keys: OtherKeys::Rejected,
        ..UNKNOWN
    },
    Host {
        id: "claude-code",
        name: "Claude Code",
        release: "2.1.240",
        roots: &[".claude/skills"],
        depth: Some(1),
        skips: &[Skip::ReservedFolder("synced")],
        keys: &[
            "name", "description", "when_to_use", "argument-hint", "arguments", "disable-model-invocation",
            "user-invocable", "allowed-tools", "disallowed-tools", "model", "effort", "context", "agent",
            "background", "hooks", "paths", "shell",
        ],
        variable: Some("${CLAUDE_SKILL_DIR}"),
        shown: Some(1536),
        listing: Some(Listing { window_percent: Some(1), ..room(8000) }),
        ..UNKNOWN
    },
    Host {
        id: "codex",
        name: "Codex",
        roots: &[".agents/skills", ".codex/skills"],
        depth: Some(6),
        skips: &[Skip::LinkedFile, Skip::HiddenFolder, Skip::ByteOrderMark],
        keys: &["name", "description", "metadata"],
        other_keys: OtherKeys::Ignored,
        shown: Some(1024),
        listing: Some(Listing { window_percent: Some(2), has_paths: true, ..room(8000) }),
        ..UNKNOWN
    },
    Host {
        id: "openclaw",
        name: "OpenClaw",
        release: "2026.9.6",
        roots: &["skills", ".agents/skills"],
        depth: Some(6),
        skips: &[Skip::Nested, Skip::LinkOutOfRoot, Skip::BytesOver(256_000)],
        keys: &[
            "name", "description", "homepage", "user-invocable", "disable-model-invocation", "metadata",
            "command-dispatch", "command-tool", "command-arg-mode",
        ],
        variable: Some("{baseDir}"),
        listing: Some(Listing { skills: Some(150), overhead: 97, has_paths: true, ..room(18_000) }),
        ..UNKNOWN
    },
    Host {
        id: "hermes",
        name: "Hermes",
        release: "0.19.0",
        skips: &[Skip::NestedIn(&["references", "templates", "assets", "scripts"])],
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
        roots: &[".agents/skills", ".cursor/skills", ".claude/skills", ".codex/skills"],
        keys: &["name", "description", "paths", "globs", "disable-model-invocation", "metadata"],
        ..UNKNOWN
    },
    Host {
        id: "vscode",
        name: "VS Code",
        release: "2026-07",
        roots: &[".github/skills", ".claude/skills", ".agents/skills"],
        keys: &["name", "description", "argument-hint", "user-invocable", "disable-model-invocation", "context"],
        shown: Some(1024),
        listing: Some(room(15_000)),
        ..UNKNOWN
    },
    Host {
        id: "gemini",
        name: "Gemini CLI",
        release: "2026-08",
        roots: &[".agents/skills", ".gemini/skills"],
        depth: Some(1),
        skips: &[Skip::ByteOrderMark],
        keys: &["name", "description"],
        other_keys: OtherKeys::Ignored,
        ..UNKNOWN
    },
    Host {
        id: "opencode",
        name: "OpenCode",
        release: "V1",
        roots: &[".agents/skills", ".claude/skills", ".opencode/skills", ".opencode/skill"],
        keys: &["name", "description", "license", "compatibility", "metadata"],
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
