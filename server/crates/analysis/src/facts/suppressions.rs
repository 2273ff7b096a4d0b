//! `skillsight: ignore[rule]` comments.

use crate::rule_id::RuleId;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::text::lines::{line_end, line_start, next_line};
use syntax::text::{Span, finder, pattern};

#[derive(Clone, Debug, PartialEq)]
pub struct Suppression {
    pub rules: Vec<RuleId>,
    /// Findings that start in here, ends included, are silenced.
    pub covers: Span,
}

impl Suppression {
    pub fn silences(&self, rule: RuleId, finding: Span) -> bool {
        self.covers.touches(Span::at(finding.start())) && self.rules.contains(&rule)
    }
}

pub fn in_markdown(text: &str, frontmatter: &Frontmatter, body: &Markdown) -> Vec<Suppression> {
    let mut found = find(text, |at| {
        if frontmatter.span.contains(at) { follows_comment_mark(text, at) } else { body.in_comment(at) }
    });

    // A comment cannot stand inside a scalar, so the one above its key covers all of its lines.
    for suppression in &mut found {
        let mut scalars = frontmatter.fields.iter().filter(|field| field.value.text().is_some());
        if let Some(field) = scalars.rfind(|field| suppression.covers.contains(field.key_span.start())) {
            let end = suppression.covers.end().max(line_end(text, field.value.span.end()));
            suppression.covers = Span::new(suppression.covers.start(), end);
        }
    }

    found
}

pub fn in_data(text: &str) -> Vec<Suppression> {
    find(text, |at| follows_comment_mark(text, at))
}

fn follows_comment_mark(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches([' ', '\t']).ends_with(['#', '/'])
}

fn find(text: &str, is_comment: impl Fn(usize) -> bool) -> Vec<Suppression> {
    if finder!("skillsight:").find(text.as_bytes()).is_none() {
        return Vec::new();
    }

    let directives = pattern!(r"skillsight:[ \t]*ignore(-file)?[ \t]*\[([^\]\r\n]*)\]").captures_iter(text);
    directives
        .filter_map(|directive| {
            let at = directive.get(0).map(|whole| whole.start()).filter(|&at| is_comment(at))?;
            let covers = match directive.get(1) {
                Some(_) => Span::new(0, text.len()),
                None => Span::new(line_start(text, at), line_end(text, next_line(text, at))),
            };

            Some(Suppression {
                rules: directive[2].split(',').filter_map(|rule| RuleId::named(rule.trim())).collect(),
                covers,
            })
        })
        .collect()
}
