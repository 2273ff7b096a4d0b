//! A script's syntax tree, as nodes that know their text.

use tree_sitter::{Parser, Tree};

use super::Language;
use crate::text::{Span, one_line, pattern, without_bom};

pub(super) const MAX_BYTES: usize = 512 * 1024;

/// Finding a node's parent takes a walk down from the root.
const MAX_DEPTH: usize = 200;

pub(super) struct Parsed {
    tree: Tree,
    /// Without a BOM or CRLF, which the grammars misread.
    text: String,
    bom_length: usize,
    /// The line feeds that had a CR before them.
    returns: Vec<usize>,
}

impl Parsed {
    /// `None` if the text is too long, or nests too deeply.
    pub fn new(language: Language, written: &str) -> Option<Self> {
        if written.len() > MAX_BYTES {
            return None;
        }

        let grammar = match language {
            Language::Python => tree_sitter_python::LANGUAGE,
            Language::JavaScript => tree_sitter_javascript::LANGUAGE,
            Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            Language::Shell => tree_sitter_bash::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;

        let code = without_bom(written);
        let text = code.replace("\r\n", "\n");
        let returns = code.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect();
        Some(Parsed {
            tree: parser.parse(&text, None).filter(is_shallow)?,
            text,
            bom_length: written.len() - code.len(),
            returns,
        })
    }

    pub fn root(&self) -> Node<'_> {
        Node { node: self.tree.root_node(), source: self }
    }

    /// Otherwise the tree holds only what could be recovered.
    pub fn is_whole(&self) -> bool {
        !self.tree.root_node().has_error()
    }

    fn as_written(&self, offset: usize) -> usize {
        self.bom_length + offset + self.returns.partition_point(|&at| at < offset)
    }
}

fn is_shallow(tree: &Tree) -> bool {
    let (mut cursor, mut depth) = (tree.walk(), 0);
    while depth <= MAX_DEPTH {
        // A node has no more levels below it than nodes.
        if depth + cursor.node().descendant_count() > MAX_DEPTH && cursor.goto_first_child() {
            depth += 1;
            continue;
        }

        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return true;
            }
            depth -= 1;
        }
    }
    false
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    node: tree_sitter::Node<'a>,
    source: &'a Parsed,
}

impl<'a> Node<'a> {
    pub fn id(self) -> usize {
        self.node.id()
    }

    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub fn text(self) -> &'a str {
        self.source.text.get(self.node.byte_range()).unwrap_or("")
    }

    /// In the text as it was written.
    pub fn span(self) -> Span {
        Span::new(
            self.source.as_written(self.node.start_byte()),
            self.source.as_written(self.node.end_byte()),
        )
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

    /// The value itself, without brackets or TypeScript's `as` and `satisfies` round it.
    pub fn bare(self) -> Self {
        let inner = |node: &Self| {
            let wraps =
                ["as_expression", "satisfies_expression", "parenthesized_expression"].contains(&node.kind());
            wraps.then(|| node.children().first().copied())?
        };
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    /// This node and those below it that are of one of the kinds, in source order.
    pub fn all(self, kinds: &[&str]) -> Vec<Self> {
        self.all_within(kinds, |_| true)
    }

    /// Those of [`Node::all`] in which a word starts. The rest of the tree is not walked.
    pub fn all_with(self, word: &str, kinds: &[&str]) -> Vec<Self> {
        let places = memchr::memmem::find_iter(self.text().as_bytes(), word);
        let places: Vec<usize> = places.map(|at| self.node.start_byte() + at).collect();
        self.all_within(kinds, |node| {
            let start = node.start_byte();
            places.get(places.partition_point(|&at| at < start)).is_some_and(|&at| at < node.end_byte())
        })
    }

    fn all_within(self, kinds: &[&str], enters: impl Fn(tree_sitter::Node) -> bool) -> Vec<Self> {
        let (mut cursor, mut found) = (self.node.walk(), Vec::new());
        loop {
            let node = cursor.node();
            if enters(node) {
                found.extend(
                    (node.is_named() && kinds.contains(&node.kind())).then_some(Node { node, ..self }),
                );
                if cursor.goto_first_child() {
                    continue;
                }
            }

            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return found;
                }
            }
        }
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
