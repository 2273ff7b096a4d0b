//! An open buffer's block structure. It is edited with each keystroke but parsed again only when asked,
//! so diagnostics never wait for it.
//!
//! tree-sitter-md misreads some half-typed rows, so facts never come from here.

use tree_sitter::{InputEdit, Node, Parser, Point, Tree};

use crate::text::Span;

/// Past this, the grammar's 3 MB/s would hold up the editor.
const MAX_BYTES: usize = 2 << 20;

#[derive(Default)]
pub struct BlockTree {
    tree: Option<Tree>,
    is_current: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Block {
    Frontmatter,
    Code,
    Html,
    Table,
    List,
    Item,
    Quote,
    /// A paragraph, row, cell or heading.
    Other,
}

/// A byte offset with its row and byte column.
pub type Mark = (usize, (usize, usize));

impl BlockTree {
    pub fn edit(&mut self, start: Mark, old_end: Mark, new_end: Mark) {
        let point = |(_, (row, column)): Mark| Point::new(row, column);
        self.is_current = false;
        if let Some(tree) = &mut self.tree {
            tree.edit(&InputEdit {
                start_byte: start.0,
                old_end_byte: old_end.0,
                new_end_byte: new_end.0,
                start_position: point(start),
                old_end_position: point(old_end),
                new_end_position: point(new_end),
            });
        }
    }

    pub fn refresh(&mut self, text: &str) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }

        // The scanner passes code points to C's `isdigit`, which can crash on large ones. Block
        // structure is all ASCII, so a stand-in of the same length does as well.
        let mut bytes: Vec<u8> = text.bytes().map(|byte| if byte.is_ascii() { byte } else { b'x' }).collect();

        // Without this, a last line that is a heading is an error.
        bytes.push(b'\n');
        let mut parser = Parser::new();
        let is_ready =
            text.len() <= MAX_BYTES && parser.set_language(&tree_sitter_md::LANGUAGE.into()).is_ok();
        self.tree = is_ready.then(|| parser.parse(&bytes, self.tree.as_ref())).flatten();
    }

    /// The blocks around an offset, innermost first.
    pub fn around(&self, offset: usize) -> Vec<(Block, Span)> {
        let innermost = self
            .tree
            .as_ref()
            .and_then(|tree| tree.root_node().named_descendant_for_byte_range(offset, offset));
        std::iter::successors(innermost, Node::parent).map(describe).collect()
    }

    pub fn blocks(&self) -> Vec<(Block, Span)> {
        let mut pending: Vec<Node> = self.tree.iter().map(Tree::root_node).collect();
        let mut blocks = Vec::new();
        while let Some(node) = pending.pop() {
            let (block, span) = describe(node);
            if block != Block::Other {
                blocks.push((block, span));
            }
            if block != Block::Table {
                pending.extend(node.named_children(&mut node.walk()));
            }
        }

        blocks
    }
}

fn describe(node: Node) -> (Block, Span) {
    let block = match node.kind() {
        "minus_metadata" => Block::Frontmatter,
        "fenced_code_block" | "indented_code_block" => Block::Code,
        "html_block" => Block::Html,
        "pipe_table" => Block::Table,
        "list" => Block::List,
        "list_item" => Block::Item,
        "block_quote" => Block::Quote,
        _ => Block::Other,
    };
    (block, node.byte_range().into())
}
