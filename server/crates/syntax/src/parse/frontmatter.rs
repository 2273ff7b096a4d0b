//! A skill's frontmatter. When the YAML is broken each top-level key is read alone, so that one bad
//! line costs one key.

use rustc_hash::FxHashSet;

use super::yaml::{self, Node, Style, SyntaxError, Value};
use crate::text::lines::{line_end, lines, next_line};
use crate::text::{Span, pattern, without_bom};

#[derive(Debug, Default)]
pub struct Frontmatter {
    /// The YAML between the fences.
    pub span: Span,
    pub body_start: usize,
    pub absence: Option<Absence>,
    pub fields: Vec<Field>,
    pub faults: Vec<Fault>,
}

/// Why a host would see no frontmatter, with the text to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Absence {
    None(Span),
    Unclosed(Span),
    Late(Span),
}

#[derive(Debug)]
pub struct Field {
    pub key: Box<str>,
    pub key_span: Span,
    pub value: Node,
    /// The value is a guess from text that is not YAML.
    pub recovered: bool,
}

#[derive(Debug)]
pub struct Fault {
    pub key: Option<Box<str>>,
    pub span: Span,
    pub kind: FaultKind,
}

impl Fault {
    /// Whether the unread text may hold further keys, as when one is indented by mistake.
    pub fn hides_keys(&self) -> bool {
        matches!(self.kind, FaultKind::Syntax(_)) || self.key.as_deref() == Some("name")
    }
}

#[derive(Debug)]
pub enum FaultKind {
    UnquotedColon,
    /// The value opens with a character that YAML reserves.
    ReservedStart(char),
    Syntax(String),
    /// A space that YAML does not take for one follows the colon.
    OddSpace(char),
    NotAMap,
    Repeated(Span),
    TooDeep,
}

pub fn parse(text: &str) -> Frontmatter {
    let content = without_bom(text);
    let first_line = Span::of(lines(content).next().unwrap_or(content), text);
    let Some(open) = opening_fence(content).map(|fence| Span::of(fence, text)) else {
        return Frontmatter { absence: Some(Absence::None(first_line)), ..Frontmatter::default() };
    };

    let start = next_line(text, open.end());
    let rest = &text[start..];
    let body_start =
        || pattern!(r"(?mR)^[ \t]*\r?[\r\n]#+ ").find(rest).map(|heading| start + heading.start());

    if let Some(close) = lines(rest).find(|line| is_fence(line)).map(|line| Span::of(line, text)) {
        let mut frontmatter = read(text, Span::new(start, close.start()));

        // A horizontal rule in the body can pass for the closing fence.
        let swallowed_body = frontmatter.faults.first().is_some_and(|fault| {
            matches!(fault.kind, FaultKind::Syntax(_))
                && body_start().is_some_and(|at| at < fault.span.start())
        });

        if !swallowed_body {
            frontmatter.body_start = next_line(text, close.end());
            frontmatter.absence = (open != first_line).then_some(Absence::Late(first_line));
            return frontmatter;
        }
    }

    let blank = lines(rest)
        .zip(lines(rest).skip(1).chain([""]))
        .find(|(line, next)| line.trim().is_empty() && !next.starts_with([' ', '\t']))
        .map(|(line, _)| line)
        .map(|line| Span::of(line, text).start());

    let end = blank.unwrap_or(text.len());
    Frontmatter {
        body_start: end,
        absence: Some(Absence::Unclosed(open)),
        ..read(text, Span::new(start, end))
    }
}

impl Frontmatter {
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.field(key).map(|field| &field.value)
    }

    /// The items of a list, or of a comma-separated string.
    pub fn listed(&self, key: &str) -> impl Iterator<Item = (&str, Span)> {
        self.get(key).into_iter().flat_map(Node::comma_separated)
    }

    /// A non-blank scalar, trimmed.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.text().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).and_then(Node::boolean) == Some(true)
    }
}

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

/// The first line, or a later fence that a skill's own keys follow.
fn opening_fence(content: &str) -> Option<&str> {
    let mut rest = lines(content).take(30);
    let (position, fence) =
        rest.by_ref().enumerate().find(|(_, line)| is_fence(line) || line.starts_with("```"))?;
    let mut block = rest.take_while(|line| !is_fence(line));
    let is_ours =
        position == 0 || block.any(|line| line.starts_with("name:") || line.starts_with("description:"));
    (is_fence(fence) && is_ours).then_some(fence)
}

fn read(text: &str, span: Span) -> Frontmatter {
    let mut frontmatter = Frontmatter { span, ..Frontmatter::default() };
    match yaml::parse(text, span) {
        Ok(node) if !has_odd_space(&node) => frontmatter.take(text, node),
        Ok(_) => frontmatter
            .recover(text, SyntaxError { offset: span.start(), cause: "odd space".into(), too_deep: false }),
        Err(error) => frontmatter.recover(text, error),
    }
    frontmatter.drop_repeats();
    frontmatter
}

impl Frontmatter {
    fn take(&mut self, text: &str, node: Node) {
        match node.value {
            Value::Map(entries) => self.fields.extend(entries.into_iter().filter_map(|(key, value)| {
                Some(Field { key: key.text()?.into(), key_span: key.inner(), value, recovered: false })
            })),
            Value::Null => {}
            _ => {
                let span = Span::new(node.span.start(), line_end(text, node.span.start()));
                self.faults.push(Fault { key: None, span, kind: FaultKind::NotAMap });
            }
        }
    }

    fn recover(&mut self, text: &str, error: SyntaxError) {
        let keys = lines(self.span.slice(text)).filter(|line| key_of(line).is_some());
        let mut starts: Vec<usize> = keys.map(|line| Span::of(line, text).start()).collect();
        starts.insert(0, self.span.start());
        starts.push(self.span.end());
        starts.dedup();

        for chunk in starts.windows(2).map(|pair| Span::new(pair[0], pair[1])) {
            if let Some(fault) = odd_space(text, chunk) {
                self.faults.push(fault);
                self.fields.extend(guess_field(text, chunk));
                continue;
            }

            match yaml::parse(text, chunk) {
                Ok(node) => self.take(text, node),
                // The anchor is under another key, and the first fault of the whole block is elsewhere.
                Err(alone) if alone.cause.contains("anchor") && self.defines_anchor(text, alone.offset) => {
                    self.fields.extend(guess_field(text, chunk));
                }
                Err(alone) => {
                    self.faults.push(fault(text, chunk, alone));
                    self.fields.extend(guess_field(text, chunk));
                }
            }
        }

        if self.faults.is_empty() {
            self.faults.push(Fault { key: None, ..fault(text, self.span, error) });
        }
    }

    fn defines_anchor(&self, text: &str, alias: usize) -> bool {
        let name = text.get(alias..).and_then(|rest| pattern!(r"^\*([\w-]+)").captures(rest));
        name.is_some_and(|name| {
            Span::new(self.span.start(), alias).slice(text).contains(&format!("&{}", &name[1]))
        })
    }

    fn drop_repeats(&mut self) {
        let mut seen = FxHashSet::with_capacity_and_hasher(self.fields.len(), Default::default());
        let repeats: Vec<Field> =
            self.fields.extract_if(.., |field| !seen.insert(field.key.clone())).collect();
        self.fields.shrink_to_fit();

        for repeat in repeats.into_iter().take(100) {
            let first = self.field(&repeat.key).map_or(repeat.key_span, |field| field.key_span);
            self.faults.push(Fault {
                key: Some(repeat.key),
                span: repeat.key_span,
                kind: FaultKind::Repeated(first),
            });
        }
    }
}

/// The key that a line opens at the top level, and the text after its colon.
fn key_of(line: &str) -> Option<(&str, &str)> {
    let found = pattern!(r#"^["']?[\w$][\w$.-]*["']?[ \t]*:(?:[\t\p{Zs}]|$)"#).find(line)?;
    let (key, _) = found.as_str().split_once(':')?;
    Some((key.trim_matches(['"', '\'', ' ', '\t']), &line[found.end()..]))
}

/// Text pasted from a web page or typed on some keyboards has such spaces, and nothing shows them.
fn odd_space(text: &str, chunk: Span) -> Option<Fault> {
    let line = lines(chunk.slice(text)).next()?;
    let (key, value) = key_of(line)?;
    let (at, space) =
        line[..line.len() - value.len()].char_indices().next_back().filter(|(_, space)| !space.is_ascii())?;

    let span = Span::new(at, at + space.len_utf8()).shifted(chunk.start());
    Some(Fault { key: Some(key.into()), span, kind: FaultKind::OddSpace(space) })
}

/// YAML then reads the whole line as text, or all up to a later colon as the key.
fn has_odd_space(root: &Node) -> bool {
    let mut texts = root.entries().iter().map(|(key, _)| key).chain([root]).filter_map(Node::text);
    texts.any(|text| !text.is_ascii() && odd_space(text, Span::new(0, text.len())).is_some())
}

/// A key's inline value with its indented continuation lines.
fn inline_value(chunk: &str) -> Option<&str> {
    let mut rest = lines(chunk);
    let first = key_of(rest.next()?)?.1.trim();
    let last = rest.take_while(|line| line.starts_with([' ', '\t'])).last().unwrap_or(first);
    let is_inline = !first.is_empty() && !pattern!(r"^(?:[|>][-+0-9]*(?:\s+#.*)?$|#)").is_match(first);
    is_inline.then(|| chunk[Span::of(first, chunk).start()..Span::of(last, chunk).end()].trim_end())
}

fn fault(text: &str, chunk: Span, error: SyntaxError) -> Fault {
    let written = chunk.slice(text).trim_end();
    let key = lines(written).next().and_then(key_of).map(|(key, _)| key.into());
    let offset = text.floor_char_boundary(error.offset.min(chunk.start() + written.len().saturating_sub(1)));
    let line = crate::text::lines::line_at(text, offset).slice(text).trim();

    // Only a value that is the whole of the key's text can be blamed for a fault in it.
    let value = inline_value(written).filter(|value| Span::of(value, written).end() == written.len());
    let colon = value.and_then(|value| pattern!(r"\S*:(?:\s|$)").find(value));
    let (span, kind) = match (value.and_then(|value| value.chars().next()).zip(value), colon) {
        _ if error.too_deep => (Span::at(chunk.start()), FaultKind::TooDeep),
        (Some((first, value)), _) if "[{*&!%@`|>-?,".contains(first) => {
            (Span::of(value, text), FaultKind::ReservedStart(first))
        }
        (Some((first, _)), Some(colon)) if !"\"'".contains(first) => {
            (Span::of(colon.as_str().trim_end(), text), FaultKind::UnquotedColon)
        }
        _ => (Span::of(line, text), FaultKind::Syntax(error.cause)),
    };
    Fault { key, span, kind }
}

/// What the author most likely meant by a key whose value is not YAML.
fn guess_field(text: &str, chunk: Span) -> Option<Field> {
    let written = chunk.slice(text);
    let (key, after) = key_of(lines(written).next()?)?;
    let scalar =
        |part: &str| Node { span: Span::of(part, text), value: Value::Scalar(part.into(), Style::Plain) };
    let item = |part: &str| scalar(part.trim().trim_matches(['"', '\'']));
    let rest = written[Span::of(after, written).end()..].trim();

    let value = match inline_value(written) {
        Some(value) if value.starts_with('[') && !matches!(key, "description" | "argument-hint") => {
            let items = value.trim_matches(['[', ']']).split(',').map(item).collect();
            Node { span: Span::of(value, text), value: Value::List(items) }
        }
        Some(value) => scalar(value),
        None if rest.starts_with("- ") => {
            let items = lines(rest).filter_map(|line| line.trim().strip_prefix("- ")).map(item).collect();
            Node { span: Span::of(rest, text), value: Value::List(items) }
        }
        None => Node { span: Span::of(rest, text), value: Value::Unknown },
    };
    Some(Field { key: key.into(), key_span: Span::of(key, text), value, recovered: true })
}
