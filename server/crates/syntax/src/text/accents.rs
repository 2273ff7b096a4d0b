//! `é` can be one character or two. macOS takes both for the same name and often stores the second, while
//! keyboards type the first.

use std::borrow::Cow;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc, is_nfc_quick};

use super::places::{is_between, places};

#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_composed(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

/// Most of a long text is ASCII, which has no bearing on a sure answer.
fn is_composed(text: &str) -> bool {
    let starts = places(text, |[byte]| is_between(byte, 0xc0, 0xff));
    is_nfc_quick(starts.filter_map(|at| text[at..].chars().next())) == IsNormalized::Yes || is_nfc(text)
}

pub fn are_same(one: &str, other: &str) -> bool {
    one == other || composed(one) == composed(other)
}

/// The name as it is, then composed and decomposed where those differ.
pub fn spellings(name: &str) -> Vec<String> {
    let others = [name.nfc().collect::<String>(), name.nfd().collect()];
    std::iter::once(name.to_owned()).chain(others.into_iter().filter(|other| other != name)).collect()
}

/// A letter, a digit, or an accent that has been parted from its letter.
#[inline]
pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && canonical_combining_class(c) != 0)
}
