//! Writes a user's text as YAML that reads back as the same text.

/// On one line, and safe inside `[…]` and `{…}` too.
pub fn scalar(text: &str) -> String {
    let is_plain = serde_yaml::to_string(text).is_ok_and(|written| written.trim_end_matches('\n') == text)
        && !text.contains([',', '[', ']', '{', '}', '?', ':'])
        // YAML 1.1 readers take these for booleans.
        && !["yes", "no", "on", "off", "y", "n"].contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { quoted(text) }
}

/// In single quotes where that spares escapes. A JSON string is a YAML string too.
pub fn quoted(text: &str) -> String {
    if text.contains(['"', '\\']) && !text.contains(|c: char| c == '\'' || c.is_control()) {
        return format!("'{text}'");
    }
    serde_json::Value::from(text).to_string()
}

pub fn flow_list(items: &[String]) -> String {
    format!("[{}]", items.iter().map(|item| scalar(item)).collect::<Vec<_>>().join(", "))
}
