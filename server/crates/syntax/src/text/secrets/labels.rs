//! Secrets that show by what stands before them: a name, a flag, a header's scheme or an address's user.

use super::names::{self, Label};
use super::{Found, Text, values};
use crate::text::{Span, pattern};

/// So that a long line full of labels is not read again for each.
const LONGEST_VALUE: usize = 4096;

pub(super) fn find(text: &str, kind: Text) -> Vec<Found> {
    let mut found = Vec::new();
    let mut judge = |label: Label, value: &str, is_prose: bool| {
        if is_secret(label, value, kind, is_prose) {
            found.push(self::found(label, value, text));
        }
    };

    let named = pattern!(
        r#"(?i-u)([\w-]*(?:key|token|secret|pass|pw|cred|auth|cookie|_pat)[\w-]*)(?:\\?["'`*\]]*[ \t]*(:=|=>|[=:>])\**[ \t]*|[ \t]+is[ \t]+|[ \t]+)"#
    );
    for parts in named.captures_iter(text) {
        let (name, sign) = (&parts[1], parts.get(2).map(|sign| sign.as_str()));
        let is_told = kind > Text::Authored && parts[0].trim_end().ends_with("password is");
        let is_netrc = name == "password" && follows_a_login(&text[..parts.get_match().start()]);
        let is_flag = name.starts_with('-');
        if sign.is_none() && !is_flag && !is_told && !is_netrc && !name.ends_with("secret_access_key") {
            continue;
        }

        // `${NAME:-value}` gives a default, which is read as code.
        if kind == Text::Authored && text[parts.get_match().start() + name.len()..].starts_with(":-") {
            continue;
        }

        let (value, is_quoted) = value_at(&text[parts.get_match().end()..]);
        let is_prose = !is_quoted && !is_flag && !is_netrc && sign != Some("=");
        if let Some(label) = names::label(name).filter(|_| !value.starts_with("--")) {
            judge(label, value, is_prose);
        }
    }

    let schemes = pattern!(r#"(?i-u)(authorization\\?["']?[:=] *\\?["']?[a-z-]+ +)|\b(?:bearer|basic) +"#);
    for parts in schemes.captures_iter(text) {
        judge(Label::Token, value_at(&text[parts.get_match().end()..]).0, parts.get(1).is_none());
    }

    let flags = pattern!(
        r#"(?-u:\b)(?:(?:mysql[a-z]*|mariadb[a-z-]*) (?:[^\n|;]*? )??-p|(?:sshpass|(?:docker|podman|az|oc) login|mongo[a-z]*) (?:[^\n|;]*? )??-p *|redis-cli (?:[^\n|;]*? )??-a +)|[ \t](?:-u *|--user[ =])["']?[A-Za-z0-9_.@-]+:"#
    );
    for flag in flags.find_iter(text) {
        judge(Label::Password, value_at(&text[flag.end()..]).0, false);
    }

    passwords_in_addresses(text).for_each(|password| judge(Label::Password, password, false));
    found
}

pub(super) fn found(label: Label, value: &str, text: &str) -> Found {
    let what = if label == Label::Password { "a password" } else { "a key or token" };
    Found { span: Span::of(value, text), what }
}

/// Up to the last `@`, since people leave that sign unescaped in a password.
pub(super) fn passwords_in_addresses(text: &str) -> impl Iterator<Item = &str> {
    let addresses = pattern!(r#"://[^\s/:@"']*:([^\s/"'`]+)@"#).captures_iter(text);
    addresses.filter_map(|parts| Some(parts.get(1)?.as_str()))
}

fn follows_a_login(before: &str) -> bool {
    before.split_whitespace().nth_back(1) == Some("login")
}

/// The value that a text starts with, and whether it is in quotes.
pub(super) fn value_at(text: &str) -> (&str, bool) {
    let text = &text[..text.floor_char_boundary(LONGEST_VALUE)];
    for quote in ["\\\"", "\"", "'", "`"] {
        if let Some(rest) = text.strip_prefix(quote) {
            let line = rest.split(['\r', '\n']).next().unwrap_or(rest);
            let mut ends = line.match_indices(quote).map(|(at, _)| at);
            return (&line[..ends.find(|&at| !line[..at].ends_with('\\')).unwrap_or(line.len())], true);
        }
    }

    let end = pattern!(r#"[\s"'`]|\\["n]|</"#).find(text).map_or(text.len(), |end| end.start());
    (text[..end].trim_end_matches([',', ';', ')']), false)
}

pub(super) fn is_secret(label: Label, value: &str, kind: Text, is_prose: bool) -> bool {
    let is_a_value = value.len() >= 4 && !values::is_slot(value) && !values::is_default(value);
    let is_a_word = || value.trim_end_matches(['.', ':', '!', '?', '*']).chars().all(char::is_alphabetic);

    match (kind, label) {
        _ if !is_a_value => false,
        (Text::Private, _) => true,
        (_, Label::Doubtful) => false,
        (Text::Printed, Label::Password) => true,
        (Text::Printed, Label::Token) => !is_prose || !is_a_word() || values::is_random(value),
        (Text::Authored, Label::Password) => values::seems_real(value, 8) || values::is_passphrase(value),
        (Text::Authored, Label::Token) => values::seems_real(value, 16),
    }
}
