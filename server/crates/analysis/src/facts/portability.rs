//! What in a skill's text only some hosts cope with.

use super::substitutions::{self, Substitutions};
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::parse::yaml::{Node, Value};
use syntax::text::Span;

#[derive(Debug, Default)]
pub struct Portability {
    pub bytes: usize,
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
            substitutions: substitutions::find(text, frontmatter.body_start, body),
            variables: variables.filter_map(first_use).collect(),
            flow: fields
                .filter_map(|field| Some((field.key_span, first_flow(text, &field.value)?)))
                .collect(),
        }
    }
}

fn first_flow(text: &str, node: &Node) -> Option<Span> {
    match &node.value {
        Value::List(_) | Value::Map(_) if node.span.slice(text).starts_with(['[', '{']) => Some(node.span),
        Value::List(items) => items.iter().find_map(|item| first_flow(text, item)),
        Value::Map(entries) => entries.iter().find_map(|(_, value)| first_flow(text, value)),
        _ => None,
    }
}
