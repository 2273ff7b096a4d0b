//! A subagent or a command that is written in TOML, as Codex's and Gemini CLI's are.

use toml::de::DeTable;

use syntax::parse::frontmatter::{Fault, FaultKind, Field, Frontmatter};
use syntax::parse::yaml::{Node, Style, Value};
use syntax::text::Span;
use syntax::text::lines::line_at;

/// Its top-level keys, as if they were frontmatter. Only the values that say what it is are kept.
pub fn read(text: &str) -> Frontmatter {
    let (table, errors) = DeTable::parse_recoverable(text);

    let fields = table.get_ref().iter().map(|(key, value)| {
        let kept = value.get_ref().as_str().filter(|_| ["name", "description"].contains(&&**key.get_ref()));
        let written = text.get(value.span()).unwrap_or("");
        let span = if written.is_empty() {
            key.span().into()
        } else {
            Span::of(written.trim_matches(['"', '\'']), text)
        };
        let value = kept.map_or(Value::Unknown, |kept| Value::Scalar(kept.into(), Style::Plain));

        Field {
            key: (**key.get_ref()).into(),
            key_span: key.span().into(),
            value: Node { span, value },
            recovered: false,
        }
    });

    let faults = errors.first().map(|error| Fault {
        key: None,
        span: line_at(text, text.floor_char_boundary(error.span().map_or(0, |span| span.start))),
        kind: FaultKind::Syntax(error.message().into()),
    });
    Frontmatter { fields: fields.collect(), faults: Vec::from_iter(faults), ..Frontmatter::default() }
}
