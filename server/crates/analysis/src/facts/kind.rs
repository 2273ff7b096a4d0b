//! What a file is, going by its path.

use super::references::sources;
use super::{evals, filing, fixtures, passages, resolver, scripts, tasks};
use syntax::text::WorkspacePath;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Skill,
    Resolver(resolver::Role),
    FilingRules,
    LockFile,
    Fixtures,
    Evals,
    Tasks,
    Conventions,
    Script,
    /// Other Markdown that may refer to skills: a skill's own documents, a subagent, a command or a README.
    Page,
    Manifest,
    /// A host's settings or a plugin's hooks.
    Hooks,
    /// A skill's `agents/openai.yaml`.
    Prompt,
    /// A file where a host expects a folder. It may be a link that was checked out as text.
    LinkText,
    /// A crontab or a workflow.
    Schedule,
    /// A folder, say, that is in the index only to carry the reason why it was not read.
    Other,
}

impl Kind {
    pub fn of(file: &WorkspacePath) -> Option<Kind> {
        let name = file.file_name();
        let is = |wanted: &str| name.eq_ignore_ascii_case(wanted);
        if is("SKILL.md") {
            Some(Kind::Skill)
        } else if ["RESOLVER.md", "resolver.yaml", "resolver.yml", "skill-rules.json"].into_iter().any(is) {
            Some(Kind::Resolver(resolver::Role::Dedicated))
        } else if name == "skills-lock.json" || file.ends_with(".clawhub/lock.json") {
            Some(Kind::LockFile)
        } else if is(fixtures::FILE) {
            Some(Kind::Fixtures)
        } else if name == "DISPATCH.md" {
            Some(Kind::Resolver(resolver::Role::Dispatch))
        } else if name == "AGENTS.md" || name == "CLAUDE.md" {
            // One that ships as a sample speaks of somebody else's tree.
            let is_sample = file.split('/').any(|part| ["templates", "template", "assets"].contains(&part));
            (!is_sample).then_some(Kind::Resolver(resolver::Role::Instructions))
        } else if is(filing::JSON_RULES) || is(filing::MARKDOWN_RULES) {
            Some(Kind::FilingRules)
        } else if evals::is_file(file) {
            Some(Kind::Evals)
        } else if tasks::is_benchmark(file) || tasks::is_task_file(file) {
            Some(Kind::Tasks)
        } else if scripts::is_schedule(file) {
            Some(Kind::Schedule)
        } else if scripts::is_script(file) {
            Some(Kind::Script)
        } else if passages::is_conventions(file) {
            Some(Kind::Conventions)
        } else {
            sources::kind_of(file)
        }
    }

    /// Read only for what it may say about a skill, so it is no fault if it cannot be.
    pub fn is_incidental(self) -> bool {
        !matches!(
            self,
            Kind::Skill
                | Kind::Resolver(_)
                | Kind::FilingRules
                | Kind::LockFile
                | Kind::Fixtures
                | Kind::Tasks
                | Kind::Other
        )
    }
}
