//! The folders that hold no skills of the author's, and those that do even when git ignores them.

use crate::text::{path, pattern};

const TOOLING: &[&str] = &[
    "node_modules",
    "bower_components",
    "site-packages",
    "__pycache__",
    ".venv",
    ".tox",
    ".next",
    ".nuxt",
    ".cache",
    ".pnpm-store",
    ".yarn",
    ".worktrees",
    ".skillsight",
    ".hub",
    ".archive",
    "_archive",
    "_archived",
    ".archived",
    ".trash",
    ".pytest_cache",
    ".mypy_cache",
];
const BY_CONVENTION: &[&str] = &[
    "vendor",
    "venv",
    "third_party",
    "target",
    "dist",
    "build",
    "_build",
    "test",
    "tests",
    "__tests__",
    "testdata",
    "test-data",
    "test_data",
    "fixture",
    "fixtures",
    "__fixtures__",
    "test-fixtures",
    "__mocks__",
    "backup",
    "backups",
    "skillopt_runs",
];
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

pub fn is_version_control(name: &str) -> bool {
    [".git", ".hg", ".svn", ".jj"].contains(&name)
}

/// Whether to pass over `folder`, unless it turns out to be a skill itself.
pub fn is_skipped(folder: &str) -> bool {
    let (name, above) = (path::file_name(folder), path::file_name(path::parent(folder)));
    let is_backup = || {
        (name.contains("ba") || name.contains("Ba") || name.contains(".o"))
            && pattern!(r"(?i)^[._]backups?|[._-]backups?$|backups?[._-]?\d|\.(?:bak|old|orig)\b")
                .is_match(name)
    };
    TOOLING.contains(&name)
        || (name == "worktrees" && AGENTS.contains(&above))
        || is_backup()
        // Directly under `skills` or `plugins`, `build` or `test` is a category or a plugin's name.
        || (!["skills", "plugins"].contains(&above) && BY_CONVENTION.iter().any(|listed| name.eq_ignore_ascii_case(listed)))
}

pub fn leads_to_tasks(folder: &str) -> bool {
    pattern!(r"(?:^|/)skillopt_runs(?:/[^/]+(?:/tasks)?)?$").is_match(folder)
}

/// An agent's skills folder, something in it, or the agent's folder on the way there.
pub fn is_agents_own(file: &str) -> bool {
    let mut parts = file.split('/').skip_while(|part| !AGENTS.contains(part));
    parts.next().is_some() && parts.next().is_none_or(|part| part == "skills" || part == "skill")
}
