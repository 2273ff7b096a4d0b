//! A `SKILL.md` before any host has made sense of it, and the steps of reading that hosts share.

use std::borrow::Cow;
use std::path::Path;

use serde_json::{Map, Value};

use super::obstacle::{Cause, Obstacle, Spot, Stage};
use crate::disk::{FileSystem, ReadError};
use crate::facts::portability::Portability;
use crate::facts::skill::Skill;
use syntax::parse::frontmatter::{self, Absence, FaultKind, Frontmatter};
use syntax::parse::markdown;
use syntax::parse::yaml::{self, Node, Style};
use syntax::text::decode::{Encoding, decode};
use syntax::text::{Span, excerpt, pattern, without_bom};

pub struct SkillFile<'a> {
    pub path: &'a Path,
    /// Read as UTF-8 whatever it is, as most hosts do, with no byte order mark and with LF line ends.
    pub text: Cow<'a, str>,
    /// Read by its byte order mark. Of an indexed file, this and `text` may end with the frontmatter.
    pub decoded: &'a str,
    pub encoding: Encoding,
    /// Our own forgiving reading of `decoded`, which knows where things are and what is wrong.
    pub meant: &'a Frontmatter,
    pub portability: &'a Portability,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    LastWins,
    AreErrors,
}

impl<'a> SkillFile<'a> {
    pub fn open<T>(
        files: &dyn FileSystem,
        path: &Path,
        read: impl FnOnce(&SkillFile) -> T,
    ) -> Result<T, ReadError> {
        let bytes = files.read_bytes(path)?;
        let (decoded, encoding) = decode(&bytes).ok_or(ReadError::NotText)?;
        let (lossy, meant) = (String::from_utf8_lossy(&bytes), &frontmatter::parse(&decoded));

        let body = markdown::scan(&decoded, meant.body_start);
        let portability = &Portability { bytes: bytes.len(), ..Portability::read(&decoded, meant, &body) };
        Ok(read(&SkillFile { path, text: plain(&lossy), decoded: &decoded, encoding, meant, portability }))
    }

    pub fn indexed(path: &'a Path, encoding: Encoding, skill: &'a Skill) -> SkillFile<'a> {
        SkillFile::of_page(path, encoding, &skill.portability.head, &skill.frontmatter, &skill.portability)
    }

    /// Any indexed file.
    pub fn of_page(
        path: &'a Path,
        encoding: Encoding,
        decoded: &'a str,
        meant: &'a Frontmatter,
        portability: &'a Portability,
    ) -> SkillFile<'a> {
        let text = plain(if matches!(encoding, Encoding::Utf16 { .. }) { "" } else { decoded });
        SkillFile { path, text, decoded, encoding, meant, portability }
    }

    pub fn fenced(&self) -> Result<&str, Obstacle> {
        fenced(&self.text).ok_or_else(|| self.unparsed())
    }

    /// The YAML's keys, with one more try after the host's own repair.
    pub fn parse(&self, yaml: &str, repeats: Repeats, repair: fn(&str) -> String) -> Result<Value, Obstacle> {
        self.keys(yaml, repeats).or_else(|_| parse_yaml(&repair(yaml), repeats)).map_err(|_| self.unparsed())
    }

    /// YAML that we have parsed already, and found sound, is not parsed again.
    pub fn keys(&self, yaml: &str, repeats: Repeats) -> Result<Value, usize> {
        let ours = self.decoded.get(self.meant.span.range()).unwrap_or_default();
        if !self.meant.faults.is_empty() || plain(ours).trim() != yaml.trim() {
            return parse_yaml(yaml, repeats);
        }

        let fields = &self.meant.fields;
        let yaml =
            Yaml { text: self.decoded, top: fields.iter().map(|field| &field.value).collect(), repeats };
        fields.iter().map(|field| Ok((&*field.key, yaml.value(&field.value)?))).collect()
    }

    pub fn span_of(&self, key: &str) -> Span {
        self.meant.field(key).map_or(Span::at(0), |field| field.key_span)
    }

    pub fn line_of(&self, span: Span) -> usize {
        line_number(self.decoded, span.start())
    }

    pub fn blame(&self, span: Span, cause: Cause, obstacle: Obstacle) -> Obstacle {
        let spot = Spot { file: self.path.into(), line: self.line_of(span) };
        obstacle.of(cause).at(spot).blaming([span])
    }

    pub fn misread(&self, span: Span, kind: &'static str, reason: String, fix: &str) -> Obstacle {
        self.blame(span, Cause::Misread(kind), Obstacle::new(Stage::LoadsAsWritten, reason, fix))
    }

    pub fn misspelled(&self, span: Span, kind: &'static str, reason: String, spelling: &str) -> Obstacle {
        self.misread(span, kind, reason, &format!("Write `{spelling}`.")).respelled(Some(spelling))
    }

    /// Why a host found no keys in it.
    pub fn unparsed(&self) -> Obstacle {
        let blame = |cause, reason: &str, fix: &str, span| {
            self.blame(span, cause, Obstacle::new(Stage::Parsed, reason, fix))
        };
        let obstacle = |reason, fix, span| blame(Cause::Syntax, reason, fix, span);
        if matches!(self.encoding, Encoding::Utf16 { .. } | Encoding::Invalid) {
            return blame(
                Cause::Encoding,
                "It is not saved as UTF-8.",
                "Save it as plain UTF-8.",
                Span::at(0),
            );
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
            (None, None) => blame(
                Cause::Fence,
                "Its frontmatter is not in the form that the host expects.",
                "Put each `---` alone on its line, with a line break after it.",
                Span::at(0),
            ),
        }
    }

    pub fn lacks(&self, key: &'static str) -> Obstacle {
        let reason = format!("It has no text for `{key}`.");
        let obstacle = Obstacle::new(Stage::Parsed, reason, format!("Add a `{key}`, in quotes."));
        self.blame(self.span_of(key), Cause::Lacks(key), obstacle)
    }

    pub fn hidden_by(&self, key: &'static str, effect: &str) -> Obstacle {
        let reason = format!("It sets `{}`, so {effect}.", excerpt(key));
        let obstacle =
            Obstacle::new(Stage::NotHidden, reason, "Change or remove that key, if it is not meant.");
        self.blame(self.span_of(key), Cause::Chosen(key), obstacle)
    }
}

/// The text between fences that stand on lines of their own, without its last line break.
pub fn fenced(text: &str) -> Option<&str> {
    let open = pattern!(r"^---[ \t]*\n").find(text)?.end();
    let close = pattern!(r"\n---[ \t]*(?:\n|$)").find_at(text, open - 1)?.start();
    Some(&text[open..close.max(open)])
}

/// With no byte order mark, and with LF line ends.
pub fn plain(text: &str) -> Cow<'_, str> {
    let text = without_bom(text);
    if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() }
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
    Yaml { text, top: root.entries().iter().map(|(_, value)| value).collect(), repeats }.value(&root)
}

struct Yaml<'a> {
    text: &'a str,
    /// The values of the top-level keys.
    top: Vec<&'a Node>,
    repeats: Repeats,
}

impl Yaml<'_> {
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
        self.top.iter().find(|value| value.span.end() > anchor)?.text()
    }
}
