//! A `SKILL.md` before any host has made sense of it, and the steps of reading that hosts share.

use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::{Map, Value};

use super::entry::{Link, Obstacle, Spot};
use crate::disk::{FileSystem, ReadError};
use syntax::parse::frontmatter::{self, Absence, FaultKind, Frontmatter};
use syntax::parse::yaml::{self, Node, Style};
use syntax::text::decode::{Encoding, decode};
use syntax::text::{Span, excerpt, pattern, without_bom};

pub struct SkillFile {
    pub path: PathBuf,
    /// Read as UTF-8 whatever it is, as most hosts do, with no byte order mark and with LF line ends.
    pub text: String,
    /// The same, but read by its byte order mark.
    pub decoded: String,
    pub encoding: Encoding,
    pub bytes: usize,
    /// Our own forgiving reading of `decoded`, which knows where things are and what is wrong.
    pub meant: Frontmatter,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    LastWins,
    AreErrors,
}

impl SkillFile {
    pub fn read(files: &dyn FileSystem, path: &Path) -> Result<SkillFile, ReadError> {
        let bytes = files.read_bytes(path)?;
        let (decoded, encoding) = decode(&bytes).ok_or(ReadError::NotText)?;
        let decoded = decoded.replace("\r\n", "\n");

        Ok(SkillFile {
            path: path.into(),
            text: without_bom(&String::from_utf8_lossy(&bytes)).replace("\r\n", "\n"),
            meant: frontmatter::parse(&decoded),
            decoded,
            encoding,
            bytes: bytes.len(),
        })
    }

    /// The text between fences that stand on lines of their own.
    pub fn fenced(&self) -> Result<&str, Obstacle> {
        let found = fences().captures(&self.text).ok_or_else(|| self.unparsed())?;
        Ok(found.get(1).map_or("", |yaml| yaml.as_str()))
    }

    /// The YAML's keys, with one more try after the host's own repair.
    pub fn parse(&self, yaml: &str, repeats: Repeats, repair: fn(&str) -> String) -> Result<Value, Obstacle> {
        parse_yaml(yaml, repeats).or_else(|_| parse_yaml(&repair(yaml), repeats)).map_err(|_| self.unparsed())
    }

    pub fn spot_of(&self, key: &str) -> Spot {
        self.spot_at(self.meant.field(key).map_or(Span::at(0), |field| field.key_span))
    }

    pub fn spot_at(&self, span: Span) -> Spot {
        Spot { file: self.path.clone(), line: line_number(&self.decoded, span.start()) }
    }

    /// Why a host found no keys in it.
    pub fn unparsed(&self) -> Obstacle {
        let obstacle =
            |reason: &str, fix: &str, span| Obstacle::new(Link::Parsed, reason, fix).at(self.spot_at(span));
        if matches!(self.encoding, Encoding::Utf16 { .. } | Encoding::Invalid) {
            return obstacle("It is not saved as UTF-8.", "Save it as plain UTF-8.", Span::at(0));
        }

        match (self.meant.absence, self.meant.faults.first()) {
            (Some(Absence::None(span)), _) => obstacle(
                "It has no frontmatter.",
                "Start it with `name` and `description` between two `---` lines.",
                span,
            ),
            (Some(Absence::Late(span)), _) => obstacle(
                "Its frontmatter does not start on the first line.",
                "Remove what stands before `---`.",
                span,
            ),
            (Some(Absence::Unclosed(span)), _) => {
                obstacle("Its frontmatter is never closed.", "End it with a `---` line.", span)
            }
            (None, Some(fault)) => {
                let fix = match fault.kind {
                    FaultKind::UnquotedColon | FaultKind::ReservedStart(_) => "Put the value in quotes.",
                    FaultKind::OddSpace(_) => "Type an ordinary space after the colon.",
                    FaultKind::Repeated(_) => "Give the key only once.",
                    _ => "Correct this line. `skillsight check` says what is wrong with it.",
                };
                obstacle("Its frontmatter is not valid YAML.", fix, fault.span)
            }
            (None, None) => obstacle(
                "Its frontmatter is not in the form that the host expects.",
                "Put each `---` alone on its line, with a line break after it.",
                Span::at(0),
            ),
        }
    }

    pub fn lacks(&self, key: &str) -> Obstacle {
        let reason = format!("It has no text for `{key}`.");
        Obstacle::new(Link::Parsed, reason, format!("Add a `{key}`, in quotes.")).at(self.spot_of(key))
    }

    pub fn hidden_by(&self, key: &str, effect: &str) -> Obstacle {
        let reason = format!("It sets `{}`, so {effect}.", excerpt(key));
        Obstacle::new(Link::NotHidden, reason, "Change or remove that key, if it is not meant.")
            .at(self.spot_of(key))
    }
}

pub fn fences() -> &'static Regex {
    pattern!(r"(?s)^---[ \t]*\n(?:(.*?)\n)??---[ \t]*(?:\n|$)")
}

pub fn line_number(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// Applies a repair to each line; `None` leaves the line as it is.
pub fn rewrite_lines(yaml: &str, mut rewrite: impl FnMut(&str) -> Option<String>) -> String {
    yaml.split('\n').map(|line| rewrite(line).unwrap_or_else(|| line.into())).collect::<Vec<_>>().join("\n")
}

/// As YAML that reads back as this very text.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// A string, number or boolean as text.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The error is the offset of the fault.
pub fn parse_yaml(text: &str, repeats: Repeats) -> Result<Value, usize> {
    let root = yaml::parse(text, Span::new(0, text.len())).map_err(|error| error.offset)?;
    Document { text, root: &root, repeats }.value(&root)
}

struct Document<'a> {
    text: &'a str,
    root: &'a Node,
    repeats: Repeats,
}

impl Document<'_> {
    fn value(&self, node: &Node) -> Result<Value, usize> {
        Ok(match &node.value {
            yaml::Value::Null => Value::Null,
            yaml::Value::Scalar(text, Style::Plain) => match &**text {
                "true" | "True" | "TRUE" => true.into(),
                "false" | "False" | "FALSE" => false.into(),
                text => text.parse().map_or_else(|_| text.into(), Value::Number),
            },
            yaml::Value::Scalar(text, _) => (**text).into(),
            yaml::Value::Unknown => self.aliased(node).into(),
            yaml::Value::List(items) => {
                items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?
            }
            yaml::Value::Map(entries) => {
                let mut map = Map::new();
                for (key, value) in entries {
                    let earlier = map.insert(key.text().unwrap_or("").into(), self.value(value)?);
                    if earlier.is_some() && self.repeats == Repeats::AreErrors {
                        return Err(key.span.start());
                    }
                }
                map.into()
            }
        })
    }

    /// Only an alias of a top-level scalar is followed, since aliases of collections can multiply.
    fn aliased(&self, alias: &Node) -> Option<&str> {
        let anchor =
            self.text[..alias.span.start()].rfind(&alias.span.slice(self.text).replacen('*', "&", 1))?;
        let mut values = self.root.entries().iter().map(|(_, value)| value);
        values.find(|value| value.span.end() > anchor)?.text()
    }
}
