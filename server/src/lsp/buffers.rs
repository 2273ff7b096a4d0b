//! The files open in the editor.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use lsp_types::{Position, TextDocumentContentChangeEvent, Url};
use ropey::Rope;

use super::convert;
use analysis::workspace::Workspace;
use syntax::parse::tree::{BlockTree, Mark};
use syntax::text::lines::Unit;
use syntax::text::{WorkspacePath, without_bom};
use system::root;

pub struct Buffer {
    /// As the client spells it.
    pub uri: Url,
    /// Absolute, with links resolved.
    pub real: PathBuf,
    pub version: i32,
    pub rope: Rope,
    pub tree: RefCell<BlockTree>,
    /// Of two buffers of one file, the one typed in last counts.
    pub edited_at: Instant,
    pub backing: Backing,
}

/// What the disk has behind a buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Backing {
    /// Nothing yet: the text is a draft, which counts as a file.
    Draft,
    File,
    /// The file has been deleted or moved. A tab can outlast it, and VS Code keeps a file open for three minutes
    /// after an extension has shown it. Such a text does not count, until it is typed in.
    Gone,
}

/// By path, so that two spellings of one URI are one buffer.
#[derive(Default)]
pub struct Buffers(BTreeMap<PathBuf, Buffer>);

impl Buffers {
    pub fn open(&mut self, uri: Url, version: i32, text: &str, backing: Backing) -> Option<&Buffer> {
        let path = convert::path(&uri)?;
        let buffer = Buffer {
            uri,
            real: root::resolve(&path),
            version,
            rope: Rope::from_str(text),
            tree: RefCell::default(),
            edited_at: Instant::now(),
            backing,
        };
        Some(self.0.entry(path).insert_entry(buffer).into_mut())
    }

    pub fn close(&mut self, uri: &Url) -> Option<Buffer> {
        self.0.remove(&convert::path(uri)?)
    }

    pub fn get_mut(&mut self, uri: &Url) -> Option<&mut Buffer> {
        self.0.get_mut(&convert::path(uri)?)
    }

    pub fn all(&self) -> impl Iterator<Item = &Buffer> {
        self.0.values()
    }

    /// Looks at the disk again, and gives the real paths of the files that have gone or come back.
    pub fn follow_disk(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();

        for buffer in self.0.values_mut() {
            let backing = match (buffer.backing, buffer.real.exists()) {
                (_, true) => Backing::File,
                (Backing::Draft, false) => Backing::Draft,
                (_, false) => Backing::Gone,
            };
            if (backing == Backing::Gone) != (buffer.backing == Backing::Gone) {
                changed.push(buffer.real.clone());
            }
            buffer.backing = backing;
        }
        changed
    }

    /// More than one if a file is also open through a link.
    pub fn of<'a>(&'a self, real: &'a Path) -> impl Iterator<Item = &'a Buffer> {
        self.all().filter(move |buffer| buffer.real == real)
    }
}

/// Whether the editor's text of a file is what the disk holds.
pub fn is_saved(workspace: &Workspace, file: &WorkspacePath) -> bool {
    match (workspace.current_text(file), workspace.disk().read(file)) {
        (Ok(open), Ok((saved, _))) => without_bom(&open).lines().eq(without_bom(&saved).lines()),
        _ => false,
    }
}

impl Buffer {
    /// Positions past the end of a line or of the file are clamped, as the protocol asks.
    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent, unit: Unit) {
        let (start, end) = change.range.map_or((0, self.rope.len_bytes()), |range| {
            (self.offset(range.start, unit), self.offset(range.end, unit))
        });
        let chars = self.rope.byte_to_char(start.min(end))..self.rope.byte_to_char(start.max(end));
        let (from, old_end) = (self.mark(start.min(end)), self.mark(start.max(end)));
        self.rope.remove(chars.clone());

        self.rope.insert(chars.start, &change.text);
        self.tree.borrow_mut().edit(from, old_end, self.mark(from.0 + change.text.len()));
        self.edited_at = Instant::now();
        if self.backing == Backing::Gone {
            self.backing = Backing::Draft;
        }
    }

    fn mark(&self, offset: usize) -> Mark {
        let line = self.rope.byte_to_line(offset);
        (offset, (line, offset - self.rope.line_to_byte(line)))
    }

    fn offset(&self, position: Position, unit: Unit) -> usize {
        match self.rope.get_line(position.line as usize) {
            Some(line) => {
                self.rope.line_to_byte(position.line as usize)
                    + unit.bytes_to(position.character as usize, line.chars())
            }
            None => self.rope.len_bytes(),
        }
    }
}

#[cfg(test)]
mod tests {
    /// Cargo unifies features, so another dependency could turn ropey's Unicode line breaks back on.
    #[test]
    fn only_the_protocols_line_breaks_count() {
        assert_eq!(ropey::Rope::from_str("a\u{b}\u{c}\u{85}\u{2028}\u{2029}b\rc\r\nd\ne").len_lines(), 4);
    }
}
