//! A script's syntax tree, as nodes that know their text.

use tree_sitter::{Parser, Tree};

use super::Language;
use crate::text::{Span, one_line, pattern};

const MAX_BYTES: usize = 512 * 1024;

/// `None` unless all of it parses. TypeScript does only where it is also JavaScript.
pub(super) fn parse(language: Language, text: &str) -> Option<Tree> {
    let grammar = match language {
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::JavaScript | Language::TypeScript => tree_sitter_javascript::LANGUAGE,
        Language::Shell => tree_sitter_bash::LANGUAGE,
    };

    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).ok().filter(|_| text.len() <= MAX_BYTES)?;
    parser.parse(text, None).filter(|tree| !tree.root_node().has_error())
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    node: tree_sitter::Node<'a>,
    source: &'a str,
}

impl<'a> Node<'a> {
    pub fn root(tree: &'a Tree, source: &'a str) -> Self {
        Node { node: tree.root_node(), source }
    }

    pub fn id(self) -> usize {
        self.node.id()
    }

    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.node.byte_range()).unwrap_or("")
    }

    pub fn span(self) -> Span {
        Span::new(self.node.start_byte(), self.node.end_byte())
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| Node { node, ..self })
    }

    /// Empty if there is no such field.
    pub fn text_of(self, field: &str) -> &'a str {
        self.field(field).map_or("", Node::text)
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        self.node
            .children_by_field_name(name, &mut self.node.walk())
            .map(|node| Node { node, ..self })
            .collect()
    }

    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| Node { node, ..self })
    }

    /// Innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Without comments and punctuation.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let children = self.node.named_children(&mut cursor).map(|node| Node { node, ..self });
        children.filter(|node| node.kind() != "comment").collect()
    }

    /// This node and those below it that are of one of the kinds, in source order.
    pub fn all(self, kinds: &[&str]) -> Vec<Self> {
        let (mut pending, mut found) = (vec![self], Vec::new());
        while let Some(node) = pending.pop() {
            found.extend(kinds.contains(&node.kind()).then_some(node));
            pending.extend(node.children().into_iter().rev());
        }
        found
    }

    /// The value of a string with nothing computed or escaped in it.
    pub fn string(self) -> Option<&'a str> {
        let text =
            Some(self.text()).filter(|text| self.kind() == "string" && text.starts_with(['"', '\'']))?;
        Some(text.trim_matches(['"', '\''])).filter(|value| !value.contains('\\'))
    }

    /// A string, or several that are joined, as one line for people to read.
    pub fn wording(self) -> Option<String> {
        let is_text = pattern!(r"string$|^(?:binary|parenthesized)_").is_match(self.kind());
        let parts = self.all(&[
            "string_content",
            "string_fragment",
            "interpolation",
            "template_substitution",
            "escape_sequence",
        ]);
        let parts =
            parts.into_iter().filter(|it| it.parent().is_some_and(|it| it.kind() != "string_content"));
        let text: String = parts.map(Node::text).collect();
        Some(one_line(&text.replace("\\n", " ").replace('\\', ""))).filter(|text| is_text && !text.is_empty())
    }

    /// A call's arguments, without those that are passed by name.
    pub fn arguments(self) -> Vec<Self> {
        let all = self.field("arguments").map(Node::children).unwrap_or_default();
        all.into_iter().filter(|it| it.kind() != "keyword_argument").collect()
    }

    pub fn keyword(self, name: &str) -> Option<Self> {
        let mut all = self.field("arguments")?.children().into_iter();
        all.find(|it| it.kind() == "keyword_argument" && it.text_of("name") == name)?.field("value")
    }

    /// The last part of the name that a call calls.
    pub fn callee(self) -> &'a str {
        let Some(function) = self.field("function").or(self.field("constructor")) else { return "" };
        function.field("attribute").or(function.field("property")).unwrap_or(function).text()
    }

    /// What a method is called on.
    pub fn receiver(self) -> Option<Self> {
        self.field("function")?.field("object")
    }
}

pub(super) fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}
