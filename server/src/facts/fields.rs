//! The frontmatter keys that some host or tool reads.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::spelling::near_miss;

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
}

/// The widest type that any reader of the key accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A scalar of at most so many characters.
    Text(usize),
    Boolean,
    /// A string, or a list of strings.
    Strings,
    Map,
    /// Readers disagree, or nobody minds.
    Any,
}

const fn key(name: &'static str, shape: Shape) -> Key {
    Key { name, shape }
}

pub const KEYS: &[Key] = &[
    key("name", Shape::Text(usize::MAX)),
    key("description", Shape::Text(1024)),
    key("license", Shape::Any),
    key("compatibility", Shape::Text(500)),
    key("metadata", Shape::Map),
    key("allowed-tools", Shape::Strings),
    key("disallowed-tools", Shape::Strings),
    key("when_to_use", Shape::Strings),
    key("argument-hint", Shape::Any),
    key("arguments", Shape::Any),
    key("disable-model-invocation", Shape::Boolean),
    key("user-invocable", Shape::Boolean),
    key("model", Shape::Any),
    key("effort", Shape::Any),
    key("context", Shape::Any),
    key("agent", Shape::Any),
    key("background", Shape::Any),
    key("hooks", Shape::Any),
    key("paths", Shape::Strings),
    key("shell", Shape::Any),
    key("version", Shape::Any),
    key("author", Shape::Any),
    key("homepage", Shape::Any),
    key("platforms", Shape::Any),
    key("triggers", Shape::Strings),
    key("keywords", Shape::Any),
    key("tools", Shape::Any),
    key("mutating", Shape::Boolean),
    key("writes_pages", Shape::Boolean),
    key("writes_to", Shape::Strings),
    key("brain_first", Shape::Any),
    key("blocks", Shape::Strings),
    key("lanes", Shape::Strings),
    key("applies-to", Shape::Strings),
    key("routed-by", Shape::Strings),
    key("status", Shape::Any),
];

/// Words and keys in use that stand one slip from a known key.
const OWN_WORDS: &str = "mode modal modes content contest licence licensed lines lands planes panes links locks \
    clocks blacks flocks books looks hoods hocks oaths maths parts pools fools tolls toils shelf shall spell smell \
    states statue agency game same fame date note time named tame names when-to-use triggered trigger_ \
    authored versioned mutation backgrounds";

pub fn known(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

/// The known key that `written` is a misspelling of.
pub fn intended(written: &str) -> Option<&'static str> {
    if known(written).is_some() || OWN_WORDS.split_whitespace().any(|word| word == written) {
        return None;
    }
    let meant = near_miss(written, KEYS.iter().map(|key| key.name))?;
    let lower = written.to_lowercase();
    let is_other_number = lower.strip_suffix('s') == Some(meant) || meant.strip_suffix('s') == Some(&lower);
    let is_numbered =
        lower.strip_prefix(meant).is_some_and(|rest| rest.contains(|c: char| !c.is_alphabetic()));
    // A short key is one slip from many words, so it takes the same letters to count.
    let is_far = meant.len() < 5
        && !meant.chars().all(|c| lower.contains(c))
        && !lower.chars().all(|c| meant.contains(c));
    (!is_other_number && !is_numbered && !is_far).then_some(meant)
}

/// How a name breaks the Agent Skills specification, to follow "The name …".
pub fn name_fault(name: &str) -> Option<&'static str> {
    let name: String = name.nfkc().collect();
    if name.is_empty() || name.chars().count() > 64 {
        Some("is not 1 to 64 characters long")
    } else if name.to_lowercase() != name {
        Some("has capital letters")
    } else if !name.chars().all(|c| c.is_alphanumeric() || c == '-' || is_combining_mark(c)) {
        Some("has characters other than letters, digits and hyphens")
    } else if name.split('-').any(str::is_empty) {
        Some("has a hyphen first, last or doubled")
    } else {
        None
    }
}
