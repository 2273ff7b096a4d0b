//! The secrets in our own environment, which every agent and test that we start inherits.

use std::sync::LazyLock;

use super::names::{self, Label};
use super::{Found, Text, labels, values};
use crate::text::{Span, pattern};

/// A shorter value would be found in ordinary words.
const SHORTEST: usize = 6;

/// Each value, with the first kind of text in which it counts.
static SECRETS: LazyLock<Vec<(String, Text)>> = LazyLock::new(|| {
    let variables = std::env::vars_os();
    variables
        .flat_map(|(name, value)| secrets_of(&name.to_string_lossy(), value.to_string_lossy().trim()))
        .collect()
});

pub(super) fn find(text: &str, kind: Text) -> Vec<Found> {
    let secrets = SECRETS.iter().filter(|(_, from)| kind >= *from);
    let places = secrets.flat_map(|(secret, _)| text.match_indices(secret.as_str()));
    places
        .map(|(_, part)| Found { span: Span::of(part, text), what: "the value of a secret variable" })
        .collect()
}

pub(super) fn secrets_of(name: &str, value: &str) -> Vec<(String, Text)> {
    let is_place = pattern!(r"^(?:[~.]*/|[A-Za-z]:\\|[a-z]+://)").is_match(value);
    let is_hook = name.contains("WEBHOOK") || name.ends_with("DSN");
    let label = names::label(name).or(is_hook.then_some(Label::Token));
    let is_secret = match label {
        _ if name == "PWD" || name.starts_with("GIT_CONFIG_KEY_") => false,
        Some(_) if is_place => values::is_random(value),
        Some(Label::Doubtful) => values::mixes_letters_and_digits(value) || value.len() >= 16,
        Some(_) => true,
        None => false,
    };

    let secrets = labels::passwords_in_addresses(value).chain(is_secret.then_some(value));
    let secrets = secrets.filter(|secret| secret.len() >= SHORTEST && !values::is_default(secret));
    let counted = |secret: &str| {
        // A development password is often a word, or the very example that a skill shows.
        let is_distinct = secret.len() >= 16 || values::seems_real(secret, 8);
        let is_sure = is_distinct && !values::is_example(secret) && label != Some(Label::Doubtful);
        (secret.to_owned(), if is_sure { Text::Authored } else { Text::Printed })
    };
    secrets.map(counted).collect()
}
