//! Each file reduced to a small record. Facts depend on the file's own path and text alone.

pub mod conflicts;
pub mod evals;
pub mod fields;
pub mod filing;
pub mod fixtures;
pub mod gist;
mod homes;
pub mod joined_keys;
pub mod lanes;
pub mod passages;
pub mod patterns;
pub mod portability;
pub mod references;
pub mod resolver;
pub mod scripts;
pub mod skill;
pub mod substitutions;
pub mod suppressions;
pub mod tasks;
pub mod test_files;
pub mod triggers;
pub mod writing;

use filing::FilingRules;
use fixtures::Fixtures;
use references::{References, manifests, sources};
use resolver::Resolver;
use skill::Skill;
use suppressions::Suppression;
use syntax::parse::{MAX_DEPTH, frontmatter, markdown, yaml};
use syntax::text::{Span, WorkspacePath, path};
use writing::Writing;

/// What a file is, going by its path.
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
        } else if is("skillopt-benchmark.jsonl") || tasks::is_task_file(file) {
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

#[derive(Debug, Default)]
pub struct Facts {
    pub skill: Option<Box<Skill>>,
    pub resolver: Option<Box<Resolver>>,
    pub filing: Option<FilingRules>,
    pub fixtures: Option<Fixtures>,
    pub evals: Option<Box<evals::Evals>>,
    pub task_faults: Vec<(Span, tasks::TaskFault)>,
    pub passages: Vec<passages::Passage>,
    pub references: References,
    pub plugins: Vec<manifests::Plugin>,
    /// The `name` in a page's frontmatter, and whether a `description` stands beside it.
    pub declared: Option<(Box<str>, bool)>,
    /// Where a link should lead that was checked out as text or, for [`Kind::Other`], that dangles.
    pub link_target: Option<Box<str>>,
    /// What an `agents/openai.yaml` says under `policy.allow_implicit_invocation`, and where.
    pub allows_model: Option<(bool, Span)>,
    /// A shell script's first line, if that ends in CRLF.
    pub crlf_line: Option<Span>,
    pub conflicts: Vec<conflicts::Conflict>,
    pub writing: Option<Box<Writing>>,
    pub stubs: Vec<Span>,
    /// See [`scripts::stems_named`].
    pub script_stems: Vec<Box<str>>,
    pub suppressions: Vec<Suppression>,
    /// Why some or all of the file was not read.
    pub limit: Option<(Span, String)>,
}

impl Facts {
    /// `earlier` are the routes that the file had before an edit, to be used again where they fit.
    pub fn read(file: &WorkspacePath, kind: Kind, text: &str, earlier: Vec<resolver::Route>) -> Facts {
        let mut facts = Facts::of_kind(file, kind, text, earlier);
        if matches!(
            kind,
            Kind::Skill | Kind::Page | Kind::Conventions | Kind::Script | Kind::Hooks | Kind::Schedule
        ) {
            facts.script_stems = scripts::stems_named(text);
        }
        facts
    }

    fn of_kind(file: &WorkspacePath, kind: Kind, text: &str, earlier: Vec<resolver::Route>) -> Facts {
        match file.extension().map(str::to_ascii_lowercase).as_deref() {
            _ if kind == Kind::Fixtures => Facts {
                fixtures: Some(fixtures::read(text)),
                suppressions: suppressions::in_data(text),
                ..Facts::default()
            },
            _ if kind == Kind::Evals => Facts {
                evals: Some(Box::new(evals::read(file, text))),
                suppressions: suppressions::in_data(text),
                ..Facts::default()
            },
            _ if kind == Kind::Tasks => Facts { task_faults: tasks::read(text).faults, ..Facts::default() },
            _ if kind == Kind::Schedule => Facts::default(),
            _ if kind == Kind::Hooks => {
                Facts { references: References::in_commands(text), ..Facts::default() }
            }
            _ if kind == Kind::Prompt => Facts {
                references: References::in_prompt(text),
                allows_model: allows_model(text),
                suppressions: suppressions::in_data(text),
                ..Facts::default()
            },
            _ if kind == Kind::LinkText => {
                Facts { link_target: path::link_target(text).map(Box::from), ..Facts::default() }
            }
            _ if kind == Kind::Script => Facts {
                stubs: scripts::stubs(text, None),
                writing: Writing::of_script(text),
                references: References { homes: homes::in_script(text), ..References::default() },
                crlf_line: scripts::crlf_line(file, text),
                suppressions: suppressions::in_data(text),
                ..Facts::default()
            },
            Some("json") => Self::from_data(file, kind, text, yaml::parse_json(text)),
            Some("yaml" | "yml") => {
                Self::from_data(file, kind, text, yaml::parse(text, Span::new(0, text.len())))
            }
            _ => Self::from_markdown(file, kind, text, earlier),
        }
    }

    /// A skill that cannot be read keeps its place in the index, so that its routes stay alive.
    pub fn unreadable(kind: Kind, cause: String) -> Facts {
        Facts {
            skill: (kind == Kind::Skill).then(Box::default),
            resolver: matches!(kind, Kind::Resolver(resolver::Role::Dedicated))
                .then(|| Box::new(Resolver { unreadable: true, ..Resolver::default() })),
            filing: (kind == Kind::FilingRules).then(FilingRules::default),

            limit: (!kind.is_incidental()).then_some((Span::at(0), cause)),
            ..Facts::default()
        }
    }

    fn from_data(
        file: &WorkspacePath,
        kind: Kind,
        text: &str,
        parsed: Result<yaml::Node, yaml::SyntaxError>,
    ) -> Facts {
        let mut facts = Facts { suppressions: suppressions::in_data(text), ..Facts::default() };
        match (kind, parsed) {
            (_, Err(error)) if error.too_deep => return Self::unreadable(kind, too_deep()),
            (Kind::Resolver(_), Ok(root)) => facts.resolver = Some(Box::new(resolver::data::read(&root))),
            (Kind::Resolver(_), Err(error)) if resolver::data::looks_like_routes(text) => {
                let line = syntax::text::lines::line_at(text, error.offset);
                let cause = format!("it does not parse ({}), so none of its routes count", error.cause);
                facts = Facts { limit: Some((line, cause)), ..Self::unreadable(kind, String::new()) };
            }
            (Kind::LockFile, Ok(root)) => {
                facts.resolver = Some(Box::new(resolver::data::read_lock_file(&root)))
            }
            (Kind::Manifest, Err(_)) if text.trim().is_empty() => {}
            (Kind::Manifest, Err(error)) => {
                let cause =
                    format!("it does not parse ({}), so a host loads none of its skills", error.cause);
                facts.limit = Some((syntax::text::lines::line_at(text, error.offset), cause));
            }
            (Kind::Manifest, Ok(root)) => (facts.plugins, facts.references) = manifests::read(file, &root),
            (Kind::FilingRules, parsed) => facts.filing = Some(filing::from_json(text, parsed)),
            _ => {}
        }

        facts
    }

    fn from_markdown(file: &WorkspacePath, kind: Kind, text: &str, earlier: Vec<resolver::Route>) -> Facts {
        let mut head = frontmatter::parse(text);
        // Subagents often have a description that is not valid YAML, and hosts read them all the same.
        if kind != Kind::Skill && (head.absence.is_some() || (kind != Kind::Page && !head.faults.is_empty()))
        {
            head = frontmatter::Frontmatter::default();
        }

        let body = markdown::skim(
            text,
            head.body_start,
            kind == Kind::Skill || writing::may_run_scripts(kind, text),
        );
        let deep_key = head.faults.iter().find(|fault| matches!(fault.kind, frontmatter::FaultKind::TooDeep));
        let deep = deep_key.map(|fault| fault.span).or(body.too_deep.map(Span::at));
        let mut facts = Facts {
            suppressions: suppressions::in_markdown(text, &head, &body),
            stubs: scripts::stubs(text, Some(&body)),
            conflicts: conflicts::find(text, &body),
            limit: deep.filter(|_| kind != Kind::Page).map(|span| (span, too_deep())),
            ..Facts::default()
        };

        if kind == Kind::FilingRules || filing::is_brain_resolver(file) {
            facts.filing = Some(filing::from_tables(&body.prose(text, head.body_start)));
        }

        if !matches!(kind, Kind::Resolver(_) | Kind::Page) {
            facts.passages = passages::find(text, head.body_start, &body);
        }
        if matches!(kind, Kind::Skill | Kind::Page | Kind::Conventions) {
            facts.writing = Writing::of_markdown(kind, text, &head, &body);
            facts.references =
                References::in_markdown(text, &head, &body, kind == Kind::Page && sources::is_subagent(file));
        }

        match kind {
            Kind::Skill => {
                facts.link_target = path::link_target(text).map(Box::from);
                facts.skill = Some(Box::new(Skill::read(file.parent().file_name(), text, head, &body)))
            }
            Kind::Resolver(role) => {
                let prose = body.prose(text, head.body_start);
                let resolver = resolver::markdown::read(role, &prose, &body, earlier);
                facts.references = References::in_resolver(text, head.body_start, &body, &resolver);
                facts.resolver = Some(Box::new(resolver));
            }
            Kind::Page => {
                facts.declared =
                    head.text("name").map(|name| (name.into(), head.text("description").is_some()))
            }
            _ => {}
        }

        facts
    }
}

fn allows_model(text: &str) -> Option<(bool, Span)> {
    let root = yaml::parse(text, Span::new(0, text.len())).ok()?;
    let policy = root.get("policy")?.get("allow_implicit_invocation")?;

    // Codex takes no other spelling, not even one in quotes.
    let is_off = policy.span.slice(text).eq_ignore_ascii_case("false");
    Some((!is_off, policy.span))
}

fn too_deep() -> String {
    format!("it is nested more than {MAX_DEPTH} levels deep")
}
