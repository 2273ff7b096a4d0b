//! Secrets that show by their own form.

use super::{Found, Text, values};
use crate::text::{Match, Span, pattern};

pub(super) fn find(text: &str, kind: Text) -> Vec<Found> {
    let mut found = private_keys(text, kind);

    let keys = pattern!(
        r"(?x-u)\b(?:
            sk-[\w-]{20,} | [sr]k_live_\w{16,} | whsec_[\w+/]{24,}
            | gh[pousr]_\w{30,} | github_pat_\w{30,} | gl(?:pat|rt|dt|ptt)-[\w.-]{20,}
            | xox[a-z]-[\w-]{20,} | xapp-[\w-]{20,}
            | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{35} | GOCSPX-[\w-]{24,} | ya29\.[\w-]{30,}
            | (?:hf|npm|gsk|r8|ntn|sbp|shpat|shpss|dop_v1|lin_api|sntry[su]|lsv2_pt|sb_secret)_[\w-]{30,}
            | (?:xai|pplx|nvapi|tvly|pypi|tskey|PMAK)-[\w-]{30,}
            | SG\.[\w-]{20,}\.[\w-]{40,} | hv[sb]\.[\w-]{24,} | dapi[0-9a-f]{32} | AGE-SECRET-KEY-1\w{50,}
            | [0-9]{8,10}:AA[\w-]{33}
            | hooks\.slack\.com/(?:services|workflows|triggers)/[\w/]{40,}
            | discord(?:app)?\.com/api/webhooks/[0-9]+/[\w-]{60,}
            | eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}
        )"
    );
    let keys = keys.find_iter(text).filter(|key| is_real(key.as_str()));
    found.extend(keys.map(|key| Found { span: key.range().into(), what: "a service's key" }));

    // A key that was cut short, or that looks like an example, is hidden too where that costs little.
    if kind > Text::Authored {
        let starts = pattern!(
            r"(?-u)\b(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm)[-_][\w-]{12,}|(?:AKIA|ASIA|AIza)[\w-]{12,}|eyJ[\w.-]{20,})"
        );
        let is_name = |key: &str| key.bytes().all(|it| it.is_ascii_lowercase() || b"-_".contains(&it));
        let starts = starts.find_iter(text).filter(|key| kind == Text::Private || !is_name(key.as_str()));
        found.extend(starts.map(|key| Found { span: key.range().into(), what: "a service's key" }));
    }
    found
}

fn is_real(key: &str) -> bool {
    // The subject "1234567890", which the token of every tutorial has.
    let is_tutorial = key.contains(".eyJzdWIiOiIxMjM0NTY3ODkw");
    let is_mixed = |run: &str| {
        let has_both_cases = run.contains(char::is_lowercase) && run.contains(char::is_uppercase);
        run.len() >= 12 && (values::mixes_letters_and_digits(run) || has_both_cases)
    };
    (key.starts_with('A') || key.split(['-', '_']).any(is_mixed)) && !is_tutorial && !values::is_example(key)
}

/// A manual or a scanner has the first line of a key, but no body.
fn private_keys(text: &str, kind: Text) -> Vec<Found> {
    let starts = pattern!(
        r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY|PuTTY-User-Key-File-[0-9]:|LS0tLS1CRUdJTi[A-Za-z0-9+/]{0,16}(?:UFJJVkFURS|BSSVZBVEUg|QUklWQVRF)"
    );
    let key = |start: Match| {
        let rest = &text[start.end()..];
        let near = &rest[..rest.floor_char_boundary(400)];
        let near = near.split("-----END").next().unwrap_or(near);
        let mut lines = pattern!(r"[A-Za-z0-9+/]{60,}(?:\.\.\.)?").find_iter(near);
        if kind < Text::Private && lines.all(|line| values::is_example(line.as_str())) {
            return None;
        }

        let end = pattern!(r"-----END [A-Z0-9 ]*-*|Private-MAC: [0-9a-f]*")
            .find(rest)
            .map_or(rest.len(), |end| end.end());
        Some(Found { span: Span::new(start.start(), start.end() + end), what: "a private key" })
    };
    starts.find_iter(text).filter_map(key).collect()
}
