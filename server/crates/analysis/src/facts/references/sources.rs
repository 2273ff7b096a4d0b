//! Which files, beside skills and resolvers, are read for their references. A path alone decides.

use crate::facts::Kind;
use crate::hosts;
use crate::hosts::entities::IN_PROJECTS;
use syntax::text::{WorkspacePath, path, pattern};

/// What agents read as standing instructions, beside `AGENTS.md` and `CLAUDE.md`.
const INSTRUCTIONS: [&str; 8] = [
    "DIRECTIVES.md",
    "SOUL.md",
    "HEARTBEAT.md",
    "TOOLS.md",
    "BOOT.md",
    "BOOTSTRAP.md",
    "GEMINI.md",
    "copilot-instructions.md",
];
const INDEXES: [&str; 4] = ["README.md", "INDEX.md", "SKILLS.md", "CATALOG.md"];

/// Where a tree tells people how it is used.
pub const MANUALS: [&str; 4] = ["README.md", "CHANGELOG.md", "CLAUDE.md", "AGENTS.md"];

pub fn kind_of(file: &WorkspacePath) -> Option<Kind> {
    let (name, folder) = (file.file_name(), file.parent().file_name());

    let kind = match name {
        "openclaw.plugin.json" | "gemini-extension.json" => Kind::Manifest,
        "marketplace.json" if file.parent().ends_with(".agents/plugins") => Kind::Manifest,
        "marketplace.json" | "plugin.json" if folder.starts_with('.') && folder.ends_with("-plugin") => {
            Kind::Manifest
        }
        "settings.json" if folder.starts_with('.') && folder != ".vscode" => Kind::Hooks,
        "hooks.json" => Kind::Hooks,
        "openai.yaml" if folder == "agents" => Kind::Prompt,
        _ if name.ends_with(".md") && is_page(file) => Kind::Page,
        _ if name.ends_with(".toml") && is_prompt(file) && is_for_toml(file) => Kind::Page,
        _ if !name.contains('.')
            && (hosts::is_agents_root(file)
                || hosts::is_agents_root(file.parent())
                || folder == "skills") =>
        {
            Kind::LinkText
        }
        _ => return None,
    };
    (!is_record_or_sample(file)).then_some(kind)
}

fn is_page(file: &WorkspacePath) -> bool {
    let mut folders = path::parts(file.parent());

    is_index(file)
        || is_caller(file)
        || folders.any(|folder| matches!(folder, "skills" | "references" | "reference"))
}

pub fn is_index(file: &WorkspacePath) -> bool {
    INDEXES.iter().any(|name| file.file_name().eq_ignore_ascii_case(name))
}

/// A subagent, a slash command, or an agent's instructions.
pub fn is_caller(file: &WorkspacePath) -> bool {
    INSTRUCTIONS.contains(&file.file_name()) || is_prompt(file)
}

/// A subagent or a slash command.
pub fn is_prompt(file: &WorkspacePath) -> bool {
    // Documentation has such folders too.
    let mut folders = path::parts(file.parent()).take_while(|folder| !matches!(*folder, "docs" | "doc"));
    folders.any(|folder| {
        matches!(folder, "agents" | "commands")
            || (matches!(folder, "agent" | "command") && file.contains(".opencode/"))
            || (folder == "prompts" && file.ends_with(".prompt.md"))
    })
}

pub fn is_subagent(file: &WorkspacePath) -> bool {
    path::parts(file.parent()).any(|folder| folder == "agents") || file.contains(".opencode/agent/")
}

/// Gemini CLI's commands and Codex's subagents.
fn is_for_toml(file: &WorkspacePath) -> bool {
    file.contains(".codex/agents/") || path::parts(file.parent()).any(|folder| folder == "commands")
}

/// Changelogs, plans, examples and templates speak of another time, or of somebody else's tree.
fn is_record_or_sample(file: &WorkspacePath) -> bool {
    let folder = pattern!(
        r"(?i-u)^_?(?:examples?|samples?|templates?|assets|plans?|specs|history|evals|changelogs?|releases|adrs?|decisions|handoffs)$|^\.planning$|upstream$"
    );
    let name = pattern!(
        r"(?i-u)(?:^|[._-])(?:changelog|changes|history|release-notes|roadmap|todo|migration|upgrading|examples?|samples?|templates?|\d{4}-\d\d-\d\d)(?:[._-]|$)"
    );

    // Directly under `skills`, such a word is a skill's name.
    let mut folders = file.parent().ancestors().filter(|above| above.parent().file_name() != "skills");
    // Below a host's own folder, it only groups subagents or commands.
    let is_hosts = |above: &WorkspacePath| IN_PROJECTS.iter().any(|home| above.contains(home.folder));
    folders.any(|above| folder.is_match(above.file_name()) && !is_hosts(above))
        || (!is_prompt(file) && name.is_match(file.file_name()))
}
