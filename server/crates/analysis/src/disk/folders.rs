//! What a folder's name says about it. Every command that passes over folders asks here.

use syntax::text::{WorkspacePath, pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderKind {
    VersionControl,
    /// What a package manager installed.
    Dependencies,
    /// What a tool keeps for itself and can make again.
    Cache,
    /// Other checkouts, and what the author has put away.
    SetAside,
    /// The usual names for build output and for other people's code.
    Generated,
    Fixtures,
    /// The usual names for tests, their data, and old copies.
    TestsOrCopies,
}

impl FolderKind {
    #[rustfmt::skip]
    pub fn of(name: &str) -> Option<FolderKind> {
        Some(match name {
            ".git" | ".hg" | ".svn" | ".jj" => FolderKind::VersionControl,
            "node_modules" | "bower_components" | "site-packages" | ".venv" | ".pnpm-store" | ".yarn" => {
                FolderKind::Dependencies
            }
            "__pycache__" | ".tox" | ".next" | ".nuxt" | ".cache" | ".skillsight" => FolderKind::Cache,
            _ if name.starts_with('.') && name.ends_with("_cache") => FolderKind::Cache,
            ".worktrees" | ".hub" | ".archive" | "_archive" | "_archived" | ".archived" | ".trash" => {
                FolderKind::SetAside
            }
            "vendor" | "venv" | "third_party" | "target" | "dist" | "build" | "_build" => FolderKind::Generated,
            "fixtures" => FolderKind::Fixtures,
            "test" | "tests" | "__tests__" | "testdata" | "test-data" | "test_data" | "fixture" | "__fixtures__"
            | "test-fixtures" | "__mocks__" | "backup" | "backups" | "skillopt_runs" => FolderKind::TestsOrCopies,
            _ if name.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                return FolderKind::of(&name.to_ascii_lowercase());
            }
            _ => return None,
        })
    }

    /// No person writes in it, so it is never packed or handed to an agent.
    pub fn is_made_by_tools(self) -> bool {
        matches!(self, FolderKind::VersionControl | FolderKind::Dependencies | FolderKind::Cache)
    }

    /// Whether a skill's scripts and tests are looked for in it.
    pub fn may_hold_own_code(self) -> bool {
        matches!(self, FolderKind::SetAside | FolderKind::TestsOrCopies)
    }

    /// The name is a plain word, which an author may also have chosen for something else.
    fn is_only_a_convention(self) -> bool {
        matches!(self, FolderKind::Generated | FolderKind::Fixtures | FolderKind::TestsOrCopies)
    }
}

const AGENTS: &[&str] = &[
    ".claude",
    ".agents",
    ".agent",
    ".codex",
    ".cursor",
    ".gemini",
    ".github",
    ".opencode",
    ".openclaw",
    ".hermes",
    ".copilot",
    ".windsurf",
    ".kiro",
    ".crush",
];

/// Whether discovery passes over `folder`, unless it turns out to be a skill itself.
pub fn is_skipped(folder: &WorkspacePath) -> bool {
    let (name, above) = (folder.file_name(), folder.parent().file_name());

    // Directly under `skills` or `plugins`, `build` or `test` is a category or a plugin's name.
    let is_category =
        |kind: FolderKind| kind.is_only_a_convention() && ["skills", "plugins"].contains(&above);
    let is_backup = || {
        (name.contains("ba") || name.contains("Ba") || name.contains(".o"))
            && pattern!(r"(?i)^[._]backups?|[._-]backups?$|backups?[._-]?\d|\.(?:bak|old|orig)\b")
                .is_match(name)
    };

    FolderKind::of(name).is_some_and(|kind| !is_category(kind))
        || (name == "worktrees" && AGENTS.contains(&above))
        || is_backup()
}

pub fn leads_to_tasks(folder: &WorkspacePath) -> bool {
    pattern!(r"(?:^|/)skillopt_runs(?:/[^/]+(?:/tasks)?)?$").is_match(folder)
}

/// An agent's skills folder, something in it, or the agent's folder on the way there.
pub fn is_agents_own(file: &str) -> bool {
    let mut parts = file.split('/').skip_while(|part| !AGENTS.contains(part));
    parts.next().is_some() && parts.next().is_none_or(|part| part == "skills" || part == "skill")
}
