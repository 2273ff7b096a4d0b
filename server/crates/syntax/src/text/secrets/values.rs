//! Tells a real value from one that only stands for it.

use crate::text::pattern;

pub(super) fn mixes_letters_and_digits(value: &str) -> bool {
    value.contains(|c: char| c.is_ascii_digit()) && value.contains(|c: char| c.is_ascii_alphabetic())
}

/// Whether a long run of it changes between digits, capitals and small letters more often than words do.
pub(super) fn is_random(value: &str) -> bool {
    value.split(|c: char| !c.is_ascii_alphanumeric()).filter(|run| run.len() >= 16).any(|run| {
        let changes = run.as_bytes().windows(2).filter(|pair| {
            pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
                || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
        });
        changes.count() * 4 >= run.len()
    })
}

/// A variable, a slot or a mask, as a whole.
pub(super) fn is_slot(value: &str) -> bool {
    pattern!(r"^(?:\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+)$|\$[{(]|\{\{|<[^>]*>?$|\{[^}]*\}?$|\[[^\]]*\]?$|%[^%]*[%s]$|[*.x]*$)")
        .is_match(value)
}

/// What manuals write, and what chance would not.
pub(super) fn is_example(value: &str) -> bool {
    let by_word = pattern!(
        r"(?i-u)example|placeholder|change[_-]?me|replace|redacted|masked|dummy|sample|xxxxx|\*\*\*|\.\.\.|0000000|1234567|abcdefg|abc123|(?:^|[_-])(?:your|fake|my)[_-]"
    );
    // The seed that every guide to one-time passwords shows.
    by_word.is_match(value) || value.contains('…') || value.starts_with("JBSWY3DPEHPK3PXP")
}

/// A product's default, or a word for "nothing".
pub(super) fn is_default(value: &str) -> bool {
    let defaults = "true false none null undefined string required enabled disabled default bearer basic \
        password secret postgres localhost";
    defaults.split_whitespace().any(|it| it.eq_ignore_ascii_case(value))
}

/// Whether a labelled value in an authored text is neither code, a name nor an example.
pub(super) fn seems_real(value: &str, least: usize) -> bool {
    let is_code =
        pattern!(r"\s|\$[{(]|[/:=-]\$[A-Z_]{3}|[<{\\]|^[A-Za-z_][A-Za-z0-9_.?:]*[(\[]|://|^[.~]+/|^arn:")
            .is_match(value);
    if value.len() < least || is_code || is_slot(value) || is_example(value) {
        return false;
    }

    let parts: Vec<&str> = value.split(['-', '_', '.', '/', ':']).collect();
    let is_word = |part: &&str| {
        pattern!(r"^(?:[A-Za-z]*[0-9]{0,4}[A-Za-z]?|[A-Za-z]+[0-9]{1,3}[A-Z][A-Za-z]+)$").is_match(part)
    };
    let is_name = parts.len() > 1 && parts.iter().all(is_word);
    is_random(value) || (mixes_letters_and_digits(value) && !is_name && !is_made_up(value))
}

/// Words and a number, as people choose them. Under any label but a password's, that is a name.
pub(super) fn is_passphrase(value: &str) -> bool {
    let has_the_form =
        pattern!(r"^[A-Za-z0-9]+(?:-[A-Za-z0-9]+)+$|^[A-Z][a-z]+(?:[_.][A-Z][a-z]+)*[_.][0-9]+$");
    value.len() >= 10
        && has_the_form.is_match(value)
        && mixes_letters_and_digits(value)
        && (value.contains(char::is_uppercase) || pattern!("-[0-9]{2,}$").is_match(value))
        && !is_example(value)
        && !is_made_up(value)
}

fn is_made_up(value: &str) -> bool {
    pattern!(r"(?i-u)p[a@4]ss|s[e3]cr[e3]t|token|test|demo|admin|str[o0]ng|secure|hunter2$|123")
        .is_match(value)
}
