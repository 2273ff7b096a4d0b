//! What a fix does to files.

use std::path::PathBuf;

use syntax::text::lines::{line_ending, line_start, next_line};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// Paths are relative to the root. A fix lists its moves last, so that its edits use the old paths.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    /// Only ever of a path that was free when the fix was made.
    Create {
        file: WorkspacePathBuf,
        text: String,
    },
    Edit {
        file: WorkspacePathBuf,
        span: Span,
        text: String,
    },
    Convert {
        file: WorkspacePathBuf,
        to: Conversion,
    },
    /// Of a file or a folder.
    Move {
        file: WorkspacePathBuf,
        to: WorkspacePathBuf,
    },
    /// Replaces a symbolic link with one at `to`, which is where it will be after the moves.
    Relink {
        file: WorkspacePathBuf,
        to: WorkspacePathBuf,
        target: PathBuf,
    },
    /// Of a file, a link, or a folder with all that it holds. The caller makes sure that nothing is lost.
    Remove {
        file: WorkspacePathBuf,
    },
}

/// A change to how a file is saved, which an editor's text edits cannot make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conversion {
    Utf8,
    LineFeeds,
    Executable,
}

/// A file to create, which need not be text.
#[derive(Clone)]
pub struct NewFile {
    /// Relative to the root.
    pub path: WorkspacePathBuf,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

impl Operation {
    /// Replaces `span` of a file whose text is `old`. Lines of `new` get that file's endings.
    pub fn edit(file: &WorkspacePath, old: &str, span: Span, new: &str) -> Operation {
        Operation::Edit { file: file.into(), span, text: new.replace('\n', line_ending(old)) }
    }

    /// The one edit that turns `old` into `new`, leaving their common start and end alone.
    pub fn rewrite(file: &WorkspacePath, old: &str, new: &str) -> Operation {
        let same = |pairs: &mut dyn Iterator<Item = (char, char)>| {
            pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
        };

        // Whole lines, so that no edit begins or ends inside a CRLF.
        let start = old[..same(&mut old.chars().zip(new.chars()))].rfind('\n').map_or(0, |at| at + 1);
        let tail: usize = same(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
        let tail = old[old.len() - tail..].find('\n').map_or(0, |at| tail - at - 1);
        Operation::Edit {
            file: file.into(),
            span: Span::new(start, old.len() - tail),
            text: new[start..new.len() - tail].into(),
        }
    }

    pub fn file(&self) -> &WorkspacePath {
        let (Operation::Create { file, .. }
        | Operation::Edit { file, .. }
        | Operation::Convert { file, .. }
        | Operation::Move { file, .. }
        | Operation::Relink { file, .. }
        | Operation::Remove { file }) = self;
        file
    }
}

/// `text` after those of `operations` that edit `file`. They must not overlap; at one place they keep their order.
pub fn edited<'a>(
    file: &WorkspacePath,
    text: &str,
    operations: impl IntoIterator<Item = &'a Operation>,
) -> String {
    let edits = operations.into_iter().filter_map(|operation| match operation {
        Operation::Edit { file: target, span, text } if target == file => Some((*span, text)),
        _ => None,
    });

    let mut edits: Vec<_> = edits.collect();
    edits.sort_by_key(|(span, _)| *span);
    let (mut result, mut from) = (String::new(), 0);

    for (span, new) in edits {
        result.extend([Span::new(from, span.start()).slice(text), new]);
        from = span.end();
    }
    result + Span::new(from, text.len()).slice(text)
}

/// The lines that a span is on, with the last one's ending.
pub fn whole_lines(text: &str, span: Span) -> Span {
    Span::new(line_start(text, span.start()), next_line(text, span.end()))
}

/// An item of a one-line list, with the separator after it or else the one before it.
pub fn with_separator(text: &str, item: Span) -> Option<Span> {
    let is_separator = |c: char| ",/，、;".contains(c);
    let after = text[item.end()..].trim_start_matches(' ').strip_prefix(is_separator);
    if let Some(after) = after {
        return Some(Span::new(item.start(), text.len() - after.trim_start_matches(' ').len()));
    }
    let before = text[..item.start()].trim_end_matches(' ').strip_suffix(is_separator)?;
    Some(Span::new(before.trim_end_matches(' ').len(), item.end()))
}
