//! Paths into one person's home folder.

use super::wording::Wording;
use crate::cues;
use syntax::parse::markdown::Markdown;
use syntax::text::{Span, path};

/// The path, and the length of its part that is the home folder.
pub fn find(text: &str, word: Span, body: &Markdown) -> Option<(Span, usize)> {
    let written = word.slice(text).trim_end_matches(['.', ':', '*', '\\']);
    let folder = written.strip_prefix("/Users/").or_else(|| written.strip_prefix("/home/"))?;
    let (person, rest) = folder.split_once('/')?;

    let span = Span::of(written, text);
    let is_somebodys =
        !cues::paths::NOBODY.is_match(person) && !path::is_placeholder(written) && !rest.is_empty();
    (is_somebodys && Wording { text, body }.is_used(span)).then(|| (span, written.len() - rest.len() - 1))
}
