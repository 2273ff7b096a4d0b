//! What a host refuses or ignores in a manifest, and JSON's types as a schema tells them apart.

use syntax::parse::yaml::{Node, Style, Value};
use syntax::text::Span;

#[derive(Clone, Debug)]
pub struct Flaw {
    pub span: Span,
    /// Flaws with the same cause are one finding.
    pub cause: Box<str>,
    /// Its last sentence says what to do.
    pub message: String,
    /// The host loads nothing of the plugin.
    pub is_fatal: bool,
    /// The entry of a marketplace that it is confined to.
    pub entry: Option<Span>,
    pub mend: Option<Mend>,
}

#[derive(Clone, Debug)]
pub struct Mend {
    pub span: Span,
    pub text: String,
    /// The author can have meant nothing else.
    pub is_sure: bool,
}

impl Flaw {
    pub fn ignored(span: Span, cause: &str, message: String) -> Flaw {
        Flaw { span, cause: cause.into(), message, is_fatal: false, entry: None, mend: None }
    }

    pub fn mend_with(&mut self, text: Option<String>, is_sure: bool) {
        self.mend = text.map(|text| Mend { span: self.span, text, is_sure });
    }
}

pub fn string(node: &Node) -> Option<&str> {
    node.text().filter(|_| matches!(node.value, Value::Scalar(_, Style::Quoted)))
}

pub fn is_number(node: &Node) -> bool {
    string(node).is_none() && node.text().is_some_and(|text| text.parse::<f64>().is_ok())
}

pub fn is_list(node: &Node) -> bool {
    matches!(node.value, Value::List(_))
}

pub fn is_object(node: &Node) -> bool {
    matches!(node.value, Value::Map(_))
}

/// Where to report what an object lacks.
pub fn opening(node: &Node) -> Span {
    Span::new(node.span.start(), node.span.end().min(node.span.start() + 1))
}
