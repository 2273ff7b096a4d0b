//! `é` can be one character or two. macOS takes both for the same name and often stores the second, while
//! keyboards type the first.

use std::borrow::Cow;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{UnicodeNormalization, is_nfc};

#[inline]
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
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
