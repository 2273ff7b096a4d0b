//! Files that have a secret's name, and whose text shows that they are something else.

use serde_json::Value;

use super::{Text, find, names, values};
use crate::text::decode::decode;
use crate::text::{path, pattern, without_bom};

/// Whatever is not understood stays a secret.
pub fn is_harmless(file: &str, bytes: &[u8]) -> bool {
    let Some((text, _)) = decode(bytes) else { return false };
    let text = without_bom(&text);

    let is_understood = match &*path::file_name(file).to_ascii_lowercase() {
        "token.json" => serde_json::from_str(text).is_ok_and(|root| is_design(&root)),
        ".npmrc" | ".pypirc" => text.lines().all(is_setting) && find(text, Text::Printed).is_empty(),
        _ => false,
    };
    is_understood && !values::is_random(text)
}

fn is_setting(line: &str) -> bool {
    let line = line.trim();
    let has_a_user = pattern!(r"://[^/\s]*@").is_match(line);
    !has_a_user && (line.is_empty() || line.starts_with(['#', ';', '[']) || line.contains('='))
}

/// It has colours or sizes, and nothing else under a secret's label.
fn is_design(root: &Value) -> bool {
    let style = pattern!(r"^(?:#[0-9A-Fa-f]{3,8}|(?:rgb|hsl|oklch)a?\(.*\)|-?[0-9.]+(?:px|r?em|pt|%))$");
    let (mut has_style, mut unread) = (false, vec![("", root)]);

    while let Some((key, value)) = unread.pop() {
        match value {
            Value::Object(fields) => unread.extend(fields.iter().map(|(key, value)| (key.as_str(), value))),
            Value::Array(items) => unread.extend(items.iter().map(|item| (key, item))),
            Value::String(text) if style.is_match(text) => has_style = true,
            Value::String(text) if names::label(key).is_some() && !values::is_slot(text) => return false,
            _ => {}
        }
    }
    has_style
}
