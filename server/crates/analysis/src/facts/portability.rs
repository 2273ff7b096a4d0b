//! What in a skill's text only some hosts cope with.

use super::substitutions::{self, Substitutions};
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::parse::yaml::{Node, Value};
use syntax::text::{Span, finder, pattern};

#[derive(Debug, Default)]
pub struct Portability {
    pub bytes: usize,
    /// The text up to the body, for the hosts' readers.
    pub head: Box<str>,
    /// A variable for the skill's folder that neither a host nor the skill defines, with its places.
    pub unknown_variable: Option<(Box<str>, Vec<Span>)>,
    /// Each host's variable for the skill's folder, where it first starts a path.
    pub variables: Vec<(&'static str, Span)>,
    /// For each key with a `[…]` or `{…}` in its value, the key's span and the first of them.
    pub flow: Vec<(Span, Span)>,
    pub substitutions: Substitutions,
}

impl Portability {
    pub fn read(text: &str, frontmatter: &Frontmatter, body: &Markdown) -> Portability {
        let has_braces = memchr::memchr(b'{', text.as_bytes()).is_some();
        let variables = crate::hosts::ALL
            .iter()
            .filter_map(|host| host.variable)
            .filter(|variable| has_braces || !variable.contains('{'));

        let first_use = |variable: &'static str| {
            let mut uses = memchr::memmem::find_iter(text.as_bytes(), variable);
            let at = uses.find(|&at| {
                // `${baseDir}` belongs to a script in a sample.
                at >= frontmatter.body_start
                    && !text[..at].ends_with(['$', '{'])
                    && text[at + variable.len()..].trim_start_matches('"').starts_with('/')
                    && !body.in_comment(at)
            })?;
            Some((variable, Span::new(at, at + variable.len())))
        };

        let fields = frontmatter.fields.iter();
        Portability {
            bytes: text.len(),
            head: text[..frontmatter.body_start].into(),
            unknown_variable: unknown_variable(text, frontmatter.body_start, body),
            substitutions: substitutions::find(text, frontmatter.body_start, body),
            variables: variables.filter_map(first_use).collect(),
            flow: fields
                .filter_map(|field| Some((field.key_span, first_flow(text, &field.value)?)))
                .collect(),
        }
    }
}

fn unknown_variable(text: &str, start: usize, body: &Markdown) -> Option<(Box<str>, Vec<Span>)> {
    finder!("SKILL_").find(&text.as_bytes()[start..])?;

    let uses = pattern!(
        r#"(\$\{?((?:(?:CLAUDE|CLAUDE_CODE|CODEX|CURSOR|GEMINI|HERMES|OPENCLAW|OPENCODE)_)?SKILL_(?:BASE_|ROOT_)?(?:BASE|DIR|DIRECTORY|FOLDER|HOME|PATH|ROOT))\}?)"?/"#
    );
    let uses = uses
        .captures_iter(&text[start..])
        .take(100)
        .filter_map(|found| Some((found.get(1)?, found.get(2)?.as_str())));
    let is_a_hosts =
        |name: &str| crate::hosts::ALL.iter().any(|host| host.variable == Some(&format!("${{{name}}}")));
    let uses: Vec<_> = uses.filter(|(_, name)| !is_a_hosts(name)).collect();

    // Any other mention of the name sets it, or tells the model what it stands for.
    let places = |name| {
        uses.iter()
            .filter(move |other| other.1 == name)
            .map(|(whole, _)| Span::from(whole.range()).shifted(start))
    };
    let mentions = |name| text.match_indices(name).filter(|&(at, _)| !text[..at].ends_with('_')).count();
    let &(written, name) = uses.iter().find(|&&(_, name)| mentions(name) == places(name).count())?;

    let spans: Vec<Span> = places(name).filter(|span| !body.in_comment(span.start())).collect();
    (!spans.is_empty()).then(|| (written.as_str().into(), spans))
}

fn first_flow(text: &str, node: &Node) -> Option<Span> {
    match &node.value {
        Value::List(_) | Value::Map(_) if node.span.slice(text).starts_with(['[', '{']) => Some(node.span),
        Value::List(items) => items.iter().find_map(|item| first_flow(text, item)),
        Value::Map(entries) => entries.iter().find_map(|(_, value)| first_flow(text, value)),
        _ => None,
    }
}
