//! Hides what looks like a key before private text is quoted.

use super::{one_line, pattern};

pub fn masked(text: &str) -> String {
    let labelled = pattern!(
        r#"(?i)((?:key|token|secret|passw(?:or)?d|pwd|credentials?)["']?\s*[=:]\s*["']?|--?[\w-]*(?:key|token|secret|password)\s+["']?|\b(?:bearer|basic|password is)\s+|://[^\s/:@]+:|\s-u\s+\S+?:)[^\s"'@&]{4,}"#
    );

    let text = labelled.replace_all(text, "${1}[masked]");
    let hide_random = |run: &regex::Captures| {
        let is_random = run[0].contains(|c: char| c.is_ascii_digit())
            && run[0].contains(|c: char| c.is_ascii_alphabetic());
        if is_random { "[masked]".to_owned() } else { run[0].to_owned() }
    };

    pattern!(r"[A-Za-z0-9+]{28,}=*").replace_all(&without_keys(&text), hide_random).into_owned()
}

/// Hides only what has the shape of some service's key, and so leaves ordinary prose as it is.
pub fn without_keys(text: &str) -> String {
    let shaped = pattern!(
        r"\b(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm)[-_][\w-]{12,}|(?:AKIA|ASIA|AIza)[\w-]{12,}|eyJ[\w.-]{20,})|-----BEGIN [A-Z ]*PRIVATE KEY(?s:.*)"
    );
    shaped.replace_all(text, "[masked]").into_owned()
}

/// Masked, on one line, and cut at a word.
pub fn quotable(text: &str, limit: usize) -> String {
    let line = one_line(&masked(text));
    let Some((cut, _)) = line.char_indices().nth(limit) else { return line };
    format!("{}…", &line[..line[..cut].rfind(' ').filter(|&space| space > cut / 2).unwrap_or(cut)])
}
