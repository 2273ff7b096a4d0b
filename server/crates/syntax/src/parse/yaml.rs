//! YAML and JSON as a tree with spans. The only user of the YAML parser; aliases are never expanded.
//!
//! granit-parser is used because it has byte spans and a depth limit. serde_yaml only writes values.

mod flat;
mod json;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StructureStyle};
use serde::de::IgnoredAny;

use super::MAX_DEPTH;
use crate::text::{Span, without_bom};

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Scalar(Box<str>, Style),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
    /// An alias, or a value too broken to recover.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    Block,
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub offset: usize,
    pub cause: String,
    pub too_deep: bool,
}

/// Parses the first document in `part` of `text`. Spans count from the start of `text`.
pub fn parse(text: &str, part: Span) -> Result<Node, SyntaxError> {
    let source = without_bom(part.slice(text));
    flat::parse(text, source).map_or_else(|| parse_any(text, source), Ok)
}

/// [`parse`] without its short cut. `source` is a slice of `text`.
pub fn parse_any(text: &str, source: &str) -> Result<Node, SyntaxError> {
    let base = Span::of(source, text).start();
    let mut open: Vec<Collection> = Vec::new();
    let mut root = None;

    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| SyntaxError {
            offset: base + error.marker().byte_offset().unwrap_or(0).min(source.len()),
            cause: error.info(),
            too_deep: matches!(error.kind(), ErrorKind::RecursionLimitExceeded),
        })?;

        let span = Span::from(span.byte_range().unwrap_or(0..0)).shifted(base);
        let node = match event {
            Event::Scalar { value, style, .. } => scalar(text, span, &value, style),
            Event::Alias { .. } => Node { span, value: Value::Unknown },
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                if open.len() == MAX_DEPTH {
                    return Err(SyntaxError {
                        offset: span.start(),
                        cause: "too deep".into(),
                        too_deep: true,
                    });
                }

                open.push(Collection { start: span.start(), style, items: Vec::new() });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(collection) = open.pop() else { continue };
                collection.finish(span, matches!(event, Event::MappingEnd { .. }))
            }
            _ => continue,
        };

        match open.last_mut() {
            Some(collection) => collection.items.push(node),
            None => _ = root.get_or_insert(node),
        }
    }

    Ok(root.unwrap_or(Node { span: Span::at(base), value: Value::Null }))
}

/// Strict JSON: `serde_json` judges its form, and [`json`] supplies the spans. A number may be of any size, as for a host.
pub fn parse_json(text: &str) -> Result<Node, SyntaxError> {
    let json = without_bom(text);
    let is_well_formed = serde_json::from_str::<IgnoredAny>(json).is_ok();
    if let Some(root) = is_well_formed.then(|| json::parse(text, text.len() - json.len(), 0)).flatten() {
        return Ok(root);
    }

    // Only a full reading says what is wrong with an escape or with the depth.
    let Err(error) = serde_json::from_str::<serde_json::Value>(json) else {
        return Ok(Node { span: Span::at(0), value: Value::Unknown });
    };

    let line: usize = json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = text.len() - json.len() + line + error.column().saturating_sub(1);
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or(&message).to_owned();
    let too_deep = cause.contains("recursion limit");
    Err(SyntaxError { offset: text.floor_char_boundary(offset), cause, too_deep })
}

fn scalar(text: &str, span: Span, value: &str, style: ScalarStyle) -> Node {
    let style = match style {
        ScalarStyle::Plain { .. } if matches!(value, "" | "~" | "null" | "Null" | "NULL") => {
            // The parser puts an absent value just before its colon.
            let is_at_colon = span.range().is_empty() && text[span.end()..].starts_with(':');
            return Node { span: span.shifted(usize::from(is_at_colon)), value: Value::Null };
        }
        ScalarStyle::Plain { .. } => Style::Plain,
        ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => Style::Quoted,
        _ => Style::Block,
    };

    // A block scalar's span takes in the blank lines after it.
    let span = Span::new(span.start(), span.start() + span.slice(text).trim_end().len());
    Node { span, value: Value::Scalar(value.into(), style) }
}

impl Value {
    /// A map's items are its keys and values in turn.
    fn of_items(items: Vec<Node>, is_map: bool) -> Value {
        if !is_map {
            return Value::List(items);
        }

        let mut items = items.into_iter();
        Value::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect())
    }
}

struct Collection {
    start: usize,
    style: StructureStyle,
    items: Vec<Node>,
}

impl Collection {
    fn finish(self, closer: Span, is_map: bool) -> Node {
        let last = self.items.iter().map(|item| item.span.end()).max().unwrap_or(self.start);
        let end = if self.style == StructureStyle::Flow { closer.end().max(last) } else { last };
        let value = Value::of_items(self.items, is_map);
        Node { span: Span::new(self.start, end), value }
    }
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    /// A scalar's span without its quotes.
    pub fn inner(&self) -> Span {
        match self.value {
            Value::Scalar(_, Style::Quoted) => Span::new(self.span.start() + 1, self.span.end() - 1),
            _ => self.span,
        }
    }

    /// The spellings that Claude Code takes, which are the widest of any host.
    pub fn boolean(&self) -> Option<bool> {
        match self.text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    pub fn entries(&self) -> &[(Node, Node)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().iter().find(|(name, _)| name.text() == Some(key)).map(|(_, value)| value)
    }

    /// A list's items; anything else is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The non-blank scalars among [`Node::items`], with their spans.
    pub fn strings(&self) -> impl Iterator<Item = (&str, Span)> {
        let scalars = self.items().iter().filter_map(|item| Some((item.text()?.trim(), item.inner())));
        scalars.filter(|(text, _)| !text.is_empty())
    }

    /// [`Node::strings`], each cut at its commas.
    pub fn comma_separated(&self) -> impl Iterator<Item = (&str, Span)> {
        self.strings().flat_map(|(listed, span)| {
            let is_verbatim = span.range().len() == listed.len();
            let parts = listed.split(',').map(str::trim).filter(|part| !part.is_empty());
            parts.map(move |part| {
                (part, if is_verbatim { Span::of(part, listed).shifted(span.start()) } else { span })
            })
        })
    }

    /// Where a slice of this scalar's value stands in `text`. Escapes and folding can hide it; then the
    /// whole scalar is the answer.
    pub fn locate(&self, part: &str, text: &str) -> Span {
        let (inner, value) = (self.inner(), self.text().unwrap_or(part));
        let written = inner.slice(text);

        // The source is never shorter than the value, so the part cannot begin earlier in it.
        let from = written.floor_char_boundary(Span::of(part, value).start());
        let nearby = &written[from..written.floor_char_boundary(from + part.len() + 2048)];
        let mut words = part.split_whitespace();
        let Some(first) = words.next() else { return inner };

        let found = nearby.match_indices(first).find_map(|(start, _)| {
            let rest = words.clone().try_fold(&nearby[start + first.len()..], |rest, word| {
                rest.trim_start().strip_prefix(word)
            })?;
            Some(Span::new(start, nearby.len() - rest.len()))
        });
        found.map_or(inner, |span| span.shifted(inner.start() + from))
    }
}
