//! Where each host looks for subagents and slash commands, and how it names them.

use EntityKind::{Command, Subagent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EntityKind {
    Subagent,
    Command,
}

impl EntityKind {
    pub fn noun(self) -> &'static str {
        match self {
            Subagent => "subagent",
            Command => "command",
        }
    }
}

/// A folder that a host searches.
#[derive(Debug)]
pub struct Home {
    pub host: &'static str,
    pub kind: EntityKind,
    pub folder: &'static str,
    pub extension: &'static str,
    pub naming: Naming,
    /// What stands between a subfolder and the rest of a name. It is empty if subfolders are not searched.
    pub separator: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// The path below the folder.
    Path,
    /// The `name` key.
    Key,
    /// The `name` key, or else the path.
    KeyOrPath,
    /// The subfolders, and then the `name` key or the file's name.
    FoldersAndKey,
}

impl Home {
    /// What the host calls the file at this path below the folder, which has this `name` key.
    pub fn name(&self, below: &str, declared: Option<&str>) -> String {
        let path = below.strip_suffix(self.extension).unwrap_or(below);

        match (self.naming, declared, path.rsplit_once('/')) {
            (Naming::FoldersAndKey, Some(name), Some((folders, _))) => {
                format!("{}:{name}", folders.replace('/', ":"))
            }
            (Naming::Key, None, Some((_, stem))) => stem.into(),
            (Naming::Path, ..) | (_, None, _) => path.replace('/', self.separator),
            (_, Some(name), _) => name.into(),
        }
    }

    /// Whether the host reads the file at this path below the folder.
    pub fn takes(&self, below: &str) -> bool {
        below.ends_with(self.extension) && !(self.separator.is_empty() && below.contains('/'))
    }
}

const fn home(
    host: &'static str,
    kind: EntityKind,
    [folder, extension]: [&'static str; 2],
    naming: Naming,
    separator: &'static str,
) -> Home {
    Home { host, kind, folder, extension, naming, separator }
}

pub const CLAUDE_SUBAGENTS: Home = home("claude-code", Subagent, [".claude/agents", ".md"], Naming::Key, ":");
pub const PLUGIN_SUBAGENTS: Home =
    home("claude-code", Subagent, ["agents", ".md"], Naming::FoldersAndKey, ":");

pub const IN_PROJECTS: &[Home] = &[
    CLAUDE_SUBAGENTS,
    home("claude-code", Command, [".claude/commands", ".md"], Naming::Path, ":"),
    home("opencode", Subagent, [".opencode/agents", ".md"], Naming::KeyOrPath, "/"),
    home("opencode", Subagent, [".opencode/agent", ".md"], Naming::KeyOrPath, "/"),
    home("opencode", Command, [".opencode/commands", ".md"], Naming::KeyOrPath, "/"),
    home("opencode", Command, [".opencode/command", ".md"], Naming::KeyOrPath, "/"),
    home("gemini", Subagent, [".gemini/agents", ".md"], Naming::Key, ""),
    home("gemini", Command, [".gemini/commands", ".toml"], Naming::Path, ":"),
    home("codex", Subagent, [".codex/agents", ".toml"], Naming::Key, ":"),
];

/// In a plugin of Claude Code.
pub const IN_PLUGINS: &[Home] =
    &[PLUGIN_SUBAGENTS, home("claude-code", Command, ["commands", ".md"], Naming::Path, ":")];

/// In an extension of Gemini CLI.
pub const IN_EXTENSIONS: &[Home] = &[
    home("gemini", Subagent, ["agents", ".md"], Naming::Key, ""),
    home("gemini", Command, ["commands", ".toml"], Naming::Path, ":"),
];

/// The subagents that OpenCode, Gemini CLI, Codex and Cursor bring along, and former ones of Claude Code.
const OTHER_SUBAGENTS: &str = "build general codebase_investigator cli_help generalist default explorer worker \
    generalPurpose shell browser bash output-style-setup";

pub fn is_built_in_subagent(name: &str) -> bool {
    let mut all = super::claude_code::SUBAGENTS.iter().copied().chain(OTHER_SUBAGENTS.split_whitespace());
    all.any(|known| known.eq_ignore_ascii_case(name))
}
