//! Secrets that code or configuration sets a little way from their name: after a type, as a default, or in a pair.

use super::names::{self, Label};
use super::{Found, Text, labels};
use crate::text::{Match, pattern};

pub(super) fn find(text: &str) -> Vec<Found> {
    let names = pattern!(r"(?i-u)[\w-]*(?:key|token|secret|pass|pw|cred|auth|cookie|_pat|sess|sid)[\w-]*");
    let judge = |name: Match| {
        let (before, after) = (&text[..name.start()], &text[name.end()..]);
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(80))..];
        let after = &after[..after.floor_char_boundary(200)];

        let paired = gap_in_a_pair(after);
        let gap = paired
            .or_else(|| gap_in_code(after))
            .or_else(|| gap_in_a_call(before, after))
            .or_else(|| gap_in_a_command(before, after))?;
        let is_session = paired.is_some()
            && pattern!(r"(?i-u)(?:sess(?:ion)?[_-]?(?:id)?|(?:^|[_-])sid)$").is_match(name.as_str());
        let label = if is_session { Label::Token } else { names::label(name.as_str())? };

        // These forms fit ordinary lists and sentences too, so the value itself must look real.
        let value = labels::value_at(&text[name.end() + gap..]).0;
        let value = if after.starts_with(":-") { value.split('}').next()? } else { value };
        labels::is_secret(label, value, Text::Authored, false).then(|| labels::found(label, value, text))
    };
    names.find_iter(text).filter_map(judge).collect()
}

/// From a name to the `value` beside it, in YAML, JSON or XML.
fn gap_in_a_pair(after: &str) -> Option<usize> {
    let gap = pattern!(r#"(?i-u)^\\?["']?,?\s*\\?["']?(?:value|default)\\?["']?[ \t]*[:=][ \t]*"#);
    gap.find(after).map(|gap| gap.end())
}

/// From a name to the string that is assigned after its type, or is used in its absence.
fn gap_in_code(after: &str) -> Option<usize> {
    let gap = pattern!(
        r#"(?x-u)^(?:
            (?: \??:[\ \t]*[\w&][\w\[\]<>|&'.,?\ ]{0,40} | \ +string | \[[0-9]*\] ) [\ \t]*=
            | ["']?[\])]?\s*(?:\|\|=?|\?\?=?|\?:|or\b)
        )\s*(["'`])"#
    );
    let in_a_shell = || after.starts_with(":-").then_some(2);
    gap.captures(after).and_then(|parts| parts.get(1)).map(|quote| quote.start()).or_else(in_a_shell)
}

/// From a name that is a call's first argument to the string that is its second.
fn gap_in_a_call(before: &str, after: &str) -> Option<usize> {
    let quote = pattern!(r#"(?-u)^["'],\s*(?:\w+[ \t]*[=:]\s*)?["'`]"#).find(after)?.end() - 1;
    pattern!(r#"(?-u)\(\s*["'][\w.:]*$"#).is_match(before).then_some(quote)
}

/// From a name to its value, where a command such as Docker's `ENV` needs no sign between them.
fn gap_in_a_command(before: &str, after: &str) -> Option<usize> {
    let command = before.trim_end_matches([' ', '\t']).rsplit(char::is_whitespace).next()?;
    let sets = ["ENV", "setenv", "SetEnv", "setx", "set", "-x", "-gx", "-Ux", "#define"].contains(&command);
    let gap = after.len() - after.trim_start_matches([' ', '\t']).len();
    (sets && gap > 0).then_some(gap)
}
