//! Reads the facts of each kind of file.

use super::references::{References, manifests, project, sources};
use super::resolver::{self, Resolver, Role, Route};
use super::skill::Skill;
use super::writing::Writing;
use super::{Facts, Kind, Particulars};
use super::{
    anchors, conflicts, evals, filing, fixtures, homes, passages, scripts, suppressions, tasks, toml_page,
};
use syntax::parse::script::Language;
use syntax::parse::script::interface::Interface;
use syntax::parse::{MAX_DEPTH, frontmatter, markdown, yaml};
use syntax::text::lines::line_at;
use syntax::text::{Span, WorkspacePath, path};

impl Facts {
    /// `earlier` are the routes that the file had before an edit, to be used again where they fit.
    pub fn read(file: &WorkspacePath, kind: Kind, text: &str, earlier: Vec<Route>) -> Facts {
        let mut facts = Facts::of_kind(file, kind, text, earlier);
        if matches!(
            kind,
            Kind::Skill | Kind::Page | Kind::Conventions | Kind::Script | Kind::Hooks | Kind::Schedule
        ) {
            facts.script_stems = scripts::stems_named(text);
        }
        facts
    }

    fn of_kind(file: &WorkspacePath, kind: Kind, text: &str, earlier: Vec<Route>) -> Facts {
        let data =
            |particulars| Facts { suppressions: suppressions::in_data(text), ..Facts::of(particulars) };

        match kind {
            Kind::Fixtures => data(Particulars::Fixtures(Box::new(fixtures::read(text)))),
            Kind::Evals => data(Particulars::Evals(Box::new(evals::read(file, text)))),
            Kind::Tasks => Facts::of(Particulars::Tasks(tasks::read(text).faults)),
            Kind::Schedule => Facts::default(),
            Kind::Hooks => {
                let (hooks, references) = manifests::read_hooks(file, text, yaml::parse_json(text));
                Facts { references, ..Facts::of(Particulars::Manifest(Box::new(hooks))) }
            }
            Kind::Prompt => {
                Facts { references: References::in_prompt(text), ..data(policy(text).unwrap_or_default()) }
            }
            Kind::LinkText => {
                Facts::of(path::link_target(text).map(|it| Particulars::Link(it.into())).unwrap_or_default())
            }
            Kind::Script => Facts {
                stubs: scripts::stubs(text, None),
                writing: Writing::of_script(text),
                lacks_parser: Language::from_file_name(file)
                    .is_some_and(|it| !Interface::may_be_in(it, text)),
                references: References { homes: homes::in_script(text), ..References::default() },
                ..data(scripts::crlf_line(file, text).map(Particulars::CrlfScript).unwrap_or_default())
            },
            _ => match file.extension().map(str::to_ascii_lowercase).as_deref() {
                Some("toml") if kind == Kind::Page => {
                    data(Particulars::Page(Box::new(toml_page::read(text)), None))
                }
                Some("json") => Self::from_data(file, kind, text, yaml::parse_json(text)),
                Some("yaml" | "yml") => {
                    Self::from_data(file, kind, text, yaml::parse(text, Span::new(0, text.len())))
                }
                _ => Self::from_markdown(file, kind, text, earlier),
            },
        }
    }

    /// A skill that cannot be read keeps its place in the index, so that its routes stay alive.
    pub fn unreadable(kind: Kind, cause: String) -> Facts {
        let particulars = match kind {
            Kind::Skill => Particulars::Skill(Box::default(), None),
            Kind::Resolver(Role::Dedicated) => routes(Resolver { unreadable: true, ..Resolver::default() }),
            Kind::FilingRules => Particulars::Filing(Box::default()),
            _ => Particulars::None,
        };
        Facts { limit: (!kind.is_incidental()).then_some((Span::at(0), cause)), ..Facts::of(particulars) }
    }

    fn from_data(
        file: &WorkspacePath,
        kind: Kind,
        text: &str,
        parsed: Result<yaml::Node, yaml::SyntaxError>,
    ) -> Facts {
        let broken = |error: yaml::SyntaxError, effect: &str| {
            Some((line_at(text, error.offset), format!("it does not parse ({}), so {effect}", error.cause)))
        };

        let facts = match (kind, parsed) {
            (_, Err(error)) if error.too_deep => return Self::unreadable(kind, too_deep()),
            (Kind::Resolver(_), Ok(root)) => Facts::of(routes(resolver::data::read(&root))),
            (Kind::Resolver(_), Err(error)) if resolver::data::looks_like_routes(text) => {
                return Facts {
                    limit: broken(error, "none of its routes count"),
                    ..Self::unreadable(kind, String::new())
                };
            }
            (Kind::LockFile, Ok(root)) => Facts::of(routes(resolver::data::read_lock_file(&root))),
            (Kind::Manifest, Err(error)) if !text.trim().is_empty() => {
                Facts { limit: broken(error, "a host loads none of its skills"), ..Facts::default() }
            }
            (Kind::Manifest, Ok(root)) => {
                let (manifest, references) = manifests::read(file, text, &root);
                Facts { references, ..Facts::of(Particulars::Manifest(Box::new(manifest))) }
            }
            (Kind::FilingRules, parsed) => {
                Facts::of(Particulars::Filing(Box::new(filing::from_json(text, parsed))))
            }
            _ => Facts::default(),
        };
        Facts { suppressions: suppressions::in_data(text), ..facts }
    }

    fn from_markdown(file: &WorkspacePath, kind: Kind, text: &str, earlier: Vec<Route>) -> Facts {
        let mut head = frontmatter::parse(text);
        let mut unread = None;
        // Subagents often have a description that is not valid YAML, and hosts read them all the same.
        if kind != Kind::Skill && (head.absence.is_some() || (kind != Kind::Page && !head.faults.is_empty()))
        {
            unread = Some(std::mem::take(&mut head));
        }

        let body = markdown::scan(text, head.body_start);
        let deep_key = head.faults.iter().find(|fault| matches!(fault.kind, frontmatter::FaultKind::TooDeep));
        let deep = deep_key.map(|fault| fault.span).or(body.too_deep.map(Span::at));
        let mut facts = Facts {
            suppressions: suppressions::in_markdown(text, &head, &body),
            stubs: scripts::stubs(text, Some(&body)),
            conflicts: conflicts::find(text, &body),
            limit: deep.filter(|_| kind != Kind::Page).map(|span| (span, too_deep())),
            ..Facts::default()
        };

        if !matches!(kind, Kind::Resolver(_) | Kind::Page) {
            facts.passages = passages::find(text, head.body_start, &body);
        }
        if matches!(kind, Kind::Skill | Kind::Page | Kind::Conventions) {
            facts.writing = Writing::of_markdown(kind, text, &head, &body);
            facts.references =
                References::in_markdown(text, &head, &body, kind == Kind::Page && sources::is_subagent(file));
            facts.are_own_anchors_sound = anchors::are_own_sound(text, &body, &facts.references);
            if project::around(file).is_some() {
                facts.references.add_those_to_the_project(text, head.body_start, &body);
            }
        }

        let prose = || body.prose(text, head.body_start);
        facts.particulars = match kind {
            Kind::Skill => {
                let skill = Skill::read(file.parent().file_name(), text, head, &body);
                Particulars::Skill(Box::new(skill), path::link_target(text).map(Box::from))
            }
            Kind::Resolver(role) => {
                let resolver = resolver::markdown::read(role, &prose(), &body, earlier);
                let filing = filing::is_brain_resolver(file).then(|| Box::new(filing::from_tables(&prose())));

                facts.references = References::in_resolver(text, head.body_start, &body, &resolver);
                Particulars::Resolver(Box::new(resolver), filing)
            }
            Kind::FilingRules => Particulars::Filing(Box::new(filing::from_tables(&prose()))),
            Kind::Page if head.text("name").is_some() || sources::is_prompt(file) => {
                let up_to_the_body = &text[..head.body_start];
                let says_it_all = sources::is_prompt(file)
                    && head.faults.is_empty()
                    && head.text("description").is_some()
                    && ["\n---\n", "\n---\r\n"].iter().any(|fence| up_to_the_body.ends_with(fence));

                Particulars::Page(
                    Box::new(unread.unwrap_or(head)),
                    says_it_all.then(|| up_to_the_body.into()),
                )
            }
            _ => Particulars::None,
        };
        facts
    }
}

fn routes(resolver: Resolver) -> Particulars {
    Particulars::Resolver(Box::new(resolver), None)
}

fn policy(text: &str) -> Option<Particulars> {
    let root = yaml::parse(text, Span::new(0, text.len())).ok()?;
    let policy = root.get("policy")?.get("allow_implicit_invocation")?;

    // Codex takes no other spelling, not even one in quotes.
    let is_off = policy.span.slice(text).eq_ignore_ascii_case("false");
    Some(Particulars::Policy(!is_off, policy.span))
}

fn too_deep() -> String {
    format!("it is nested more than {MAX_DEPTH} levels deep")
}
