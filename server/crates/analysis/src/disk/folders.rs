//! What a folder's name says about it. Every command that passes over folders asks here.

use syntax::text::{WorkspacePath, pattern};

/// The folder at the top of the workspace under which `check --personal` shows the home folder.
pub const HOME: &str = "~";

/// Why somebody goes through a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Search {
    Skills,
    /// A skill's own scripts and tests.
    Code,
    /// What goes into a bundle, or to an agent.
    Sharing,
    Transcripts,
}

impl Search {
    #[rustfmt::skip]
    pub fn passes_over(self, name: &str) -> bool {
        use Search::{Code, Sharing, Skills, Transcripts};

        let passing: &[Search] = match name {
            // What tools keep, install or can make again.
            ".git" | "node_modules" => &[Skills, Code, Sharing, Transcripts],
            ".hg" | ".svn" | ".jj" | ".skillsight" | ".skillsight-pending" | "site-packages" | "__pycache__" | ".venv" | ".tox" | ".cache"
            | ".pytest_cache" | ".mypy_cache" => &[Skills, Code, Sharing],
            _ if name.starts_with('.') && name.ends_with("_cache") => &[Sharing],
            // A skill may need these to run, but they are not its author's code.
            "vendor" | "venv" | "target" | "dist" | "build" | "fixtures" => &[Skills, Code],
            "bower_components" | ".next" | ".nuxt" | ".pnpm-store" | ".yarn" | "third_party" | "_build" => &[Skills],
            // Tests and their data.
            "test" | "tests" | "__tests__" | "testdata" | "test-data" | "test_data" | "fixture" | "__fixtures__"
            | "test-fixtures" | "__mocks__" | "skillopt_runs" => &[Skills],
            // Other checkouts, and what has been put away.
            ".worktrees" | ".hub" | ".archive" | "_archive" | "_archived" | ".archived" | ".trash" | "backup"
            | "backups" => &[Skills],
            _ => &[],
        };
        passing.contains(&self)
    }
}

pub fn is_version_control(name: &str) -> bool {
    [".git", ".hg", ".svn", ".jj"].contains(&name)
}

/// Whether a name is no tool's own, so that people spell it in any case and may use it for something else.
fn is_only_a_convention(name: &str) -> bool {
    !name.starts_with('.')
        && !name.starts_with("_archive")
        && name != "bower_components"
        && !Search::Sharing.passes_over(name)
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
    let lower = name.to_ascii_lowercase();
    let is_listed = match is_only_a_convention(&lower) {
        true => Search::Skills.passes_over(&lower) && !["skills", "plugins"].contains(&above),
        false => Search::Skills.passes_over(name),
    };

    let is_backup = || {
        (name.contains("ba") || name.contains("Ba") || name.contains(".o"))
            && pattern!(r"(?i)^[._]backups?|[._-]backups?$|backups?[._-]?\d|\.(?:bak|old|orig)\b")
                .is_match(name)
    };

    is_listed || (name == "worktrees" && AGENTS.contains(&above)) || is_backup()
}

pub fn is_for_tests(folder: &WorkspacePath) -> bool {
    ["test", "tests", "__tests__"].iter().any(|name| folder.file_name().eq_ignore_ascii_case(name))
}

pub fn leads_to_tasks(folder: &WorkspacePath) -> bool {
    pattern!(r"(?:^|/)skillopt_runs(?:/[^/]+(?:/tasks)?)?$").is_match(folder)
}

/// An agent's skills folder, something in it, or the agent's folder on the way there.
pub fn is_agents_own(file: &str) -> bool {
    let mut parts = file.split('/').skip_while(|part| !AGENTS.contains(part));
    parts.next().is_some() && parts.next().is_none_or(|part| part == "skills" || part == "skill")
}
