//! Text as users save it: encodings, byte ranges, lines, paths and phrases.

pub mod abbreviations;
pub mod accents;
pub mod commands;
pub mod decode;
pub mod lines;
pub mod path;
mod patterns;
pub mod phrase;
pub mod places;
pub mod secrets;
pub mod spelling;
pub mod stems;
mod workspace_path;

use std::borrow::Cow;
use std::ops::Range;

pub use ::patterns::tables;
pub use patterns::{Alphabet, Captures, Match, Pattern, Table, Tables};
pub use workspace_path::{WorkspacePath, WorkspacePathBuf};

/// A byte range in a file's decoded text. Files are capped at 8 MiB, so 32 bits are enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    #[inline]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end.max(start) as u32 }
    }

    #[inline]
    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    /// The place of `part`, which must be a slice of `whole`.
    #[inline]
    pub fn of(part: &str, whole: &str) -> Self {
        let start = part.as_ptr() as usize - whole.as_ptr() as usize;
        debug_assert!(start + part.len() <= whole.len());
        Self::new(start, start + part.len())
    }

    #[inline]
    pub fn start(self) -> usize {
        self.start as usize
    }

    #[inline]
    pub fn end(self) -> usize {
        self.end as usize
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    /// Empty when the span does not fit, as happens if a file changes between two reads.
    #[inline]
    pub fn slice(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or(&text[..0])
    }

    #[inline]
    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start() + by, self.end() + by)
    }

    #[inline]
    pub fn contains(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }

    /// Ends count, so that a cursor just after a word is still on it.
    #[inline]
    pub fn touches(self, other: Span) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Some editors leave the byte order mark in the buffer.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// A user's text made fit for a one-line message.
pub fn excerpt(text: &str) -> String {
    const LIMIT: usize = 80;
    let head = &text[..text.floor_char_boundary(LIMIT * 8)];
    let line = one_line(head);
    match line.char_indices().nth(LIMIT) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line,
    }
}

pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// For a name, which must keep its length and its other characters.
pub fn without_line_breaks(name: &str) -> Cow<'_, str> {
    if name.contains(['\n', '\r']) { name.replace(['\n', '\r'], "\u{fffd}").into() } else { name.into() }
}

/// As `split` with an ASCII character, whose set-up a short text does not repay.
#[inline]
pub fn split_at_each(text: &str, separator: u8) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = places::first_of([separator], text.as_bytes());
        rest = end.map(|at| &text[at + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// `1 skill`, `2 skills`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A reference to the [`Pattern`] for a string literal.
#[macro_export]
macro_rules! pattern {
    ($source:literal) => {{
        static PATTERN: $crate::text::Pattern = $crate::text::compile!($source);
        &PATTERN
    }};
}
pub use pattern;

/// The same as the value of a `static`.
#[macro_export]
macro_rules! compile {
    ($source:literal) => {{
        #[allow(unused_imports, reason = "a pattern may have no table")]
        use $crate::text::{Alphabet, Table, Tables};
        $crate::text::Pattern::new(&const { $crate::text::tables!($source) })
    }};
}
pub use compile;

/// A search for one string, prepared on first use.
#[macro_export]
macro_rules! finder {
    ($needle:expr) => {{
        static FINDER: std::sync::LazyLock<memchr::memmem::Finder> =
            std::sync::LazyLock::new(|| memchr::memmem::Finder::new($needle));
        &*FINDER
    }};
}
pub use finder;
