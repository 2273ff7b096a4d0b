//! Markup that a tool or a paste left behind.

use syntax::parse::frontmatter::{self, Frontmatter};
use syntax::parse::markdown::Markdown;
use syntax::text::lines::{line_at, line_end, line_start};
use syntax::text::{Span, finder, without_bom};

const MAX_TAGS: usize = 200;

#[derive(Debug)]
pub enum Stray {
    /// Its first line, and the whole block if that only repeats the real one.
    Frontmatter(Span, Option<Span>),
    /// A closing tag, and whether only such tags follow it.
    Tag(Span, bool),
}

pub fn find(text: &str, head: &Frontmatter, body: &Markdown) -> Vec<Stray> {
    let start = head.body_start;
    let tags = finder!("</").find_iter(&text.as_bytes()[start..]).map(|at| start + at);
    let tags =
        tags.filter(|&at| body.code_block_at(at).is_none() && !body.in_code_span(at) && !body.in_comment(at));

    let tags = tags.take(MAX_TAGS).filter_map(|at| unopened_tag(text, at));
    second_frontmatter(text, head).into_iter().chain(tags).collect()
}

fn second_frontmatter(text: &str, head: &Frontmatter) -> Option<Stray> {
    let rest = without_bom(text[head.body_start..].trim_start());
    if head.fields.is_empty() || !rest.starts_with("---") {
        return None;
    }

    // Between two rules, a line such as `Note: …` is YAML too.
    let second = frontmatter::parse(rest);
    let is_known = |key: &&str| second.get(key).is_some();
    let own_keys = head.fields.iter().map(|field| field.key_span.slice(text));
    own_keys.chain(["name", "description", "allowed-tools", "argument-hint"]).find(is_known)?;
    second.absence.is_none().then_some(())?;

    let block = &rest[..second.body_start];
    let at = Span::of(block, text);
    let is_repeat = block.trim() == without_bom(&text[..head.body_start]).trim();
    Some(Stray::Frontmatter(line_at(text, at.start()), is_repeat.then_some(at)))
}

fn unopened_tag(text: &str, at: usize) -> Option<Stray> {
    let name = closing_name(&text[at..])?;
    let span = Span::new(at, at + name.len() + "</>".len());

    // Within a sentence, a tag is being talked about.
    let is_last = holds_only_closing_tags(&text[at..]);
    let is_alone = holds_only_closing_tags(&text[line_start(text, at)..line_end(text, at)]);
    let follows_a_word = text[..at].ends_with([' ', '\\']);
    if !(is_alone || (is_last && !follows_a_word)) || ["br", "hr"].contains(&name) {
        return None;
    }

    let is_opened = memchr::memchr_iter(b'<', &text.as_bytes()[..at]).any(|open| {
        let rest = &text[open + 1..];
        rest.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name))
            && !rest[name.len()..].starts_with(is_in_a_name)
    });
    (!is_opened).then_some(Stray::Tag(span, is_last))
}

fn is_in_a_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-:".contains(c)
}

/// The name of the closing tag that a text starts with.
fn closing_name(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("</")?;
    let after = rest.trim_start_matches(is_in_a_name);
    (rest.starts_with(char::is_alphabetic) && after.starts_with('>'))
        .then(|| &rest[..rest.len() - after.len()])
}

fn holds_only_closing_tags(mut text: &str) -> bool {
    while let Some(name) = closing_name(text.trim_start()) {
        text = &text.trim_start()[name.len() + "</>".len()..];
    }
    text.trim_start().is_empty()
}
