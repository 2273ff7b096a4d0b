//! The one judge of secrets: by a file's name, by a key's shape, by a value's label, and by our environment.
//!
//! The rules are our own. The published sets that were tried come with a native regex engine or a whole scanner.

mod code;
mod environment;
mod labels;
pub mod names;
pub mod namesakes;
mod shapes;
#[cfg(test)]
mod tests;
mod values;

use serde_json::Value;

use super::decode::decode;
use super::{Span, one_line, pattern};
use crate::text::Captures;

const MASK: &str = "[masked]";

/// Whose text it is. The further down, the less a false alarm costs, and the more is taken for a secret.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Text {
    /// Written to be read, and so full of examples.
    Authored,
    /// Printed by a program, and still to be judged or read whole.
    Printed,
    /// Only ever quoted in part.
    Private,
}

struct Found {
    span: Span,
    what: &'static str,
}

/// What the first secret in a file is, and where, as in "a private key on line 3".
pub fn held_in(bytes: &[u8]) -> Option<String> {
    // Without its zeros, a database or unmarked UTF-16 shows its text too.
    let text = decode(bytes).map_or_else(|| String::from_utf8_lossy(bytes).replace('\0', ""), |it| it.0);
    let first = find(&text, Text::Authored).into_iter().next()?;
    Some(format!("{} on line {}", first.what, text[..first.span.start()].matches('\n').count() + 1))
}

/// For what an author wrote. It hides only what is surely a secret, and leaves examples as they are.
pub fn without_keys(text: &str) -> String {
    hide(text, Text::Authored)
}

/// For what an agent or a test printed. It also hides any value that is labelled as a secret.
pub fn without_passwords(text: &str) -> String {
    hide(text, Text::Printed)
}

/// For a piece of a private conversation. It also hides whatever looks random.
pub fn masked(text: &str) -> String {
    let hide_random = |run: &Captures| {
        if values::mixes_letters_and_digits(&run[0]) { MASK.to_owned() } else { run[0].to_owned() }
    };
    pattern!(r"[A-Za-z0-9+]{28,}=*").rewrite(&hide(text, Text::Private), hide_random).into_owned()
}

/// Masked, on one line, and cut at a word.
pub fn quotable(text: &str, limit: usize) -> String {
    let line = one_line(&masked(text));
    let Some((cut, _)) = line.char_indices().nth(limit) else { return line };
    format!("{}…", &line[..line[..cut].rfind(' ').filter(|&space| space > cut / 2).unwrap_or(cut)])
}

/// Masks each string by itself, since JSON's escapes would disguise a secret. Returns whether any changed.
pub fn hide_in(value: &mut Value, hide: fn(&str) -> String) -> bool {
    let inner: Vec<&mut Value> = match value {
        Value::String(text) => {
            let hidden = hide(text);
            return std::mem::replace(text, hidden) != *text;
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    inner.into_iter().map(|value| usize::from(hide_in(value, hide))).sum::<usize>() > 0
}

/// In the order of the text. They may overlap.
fn find(text: &str, kind: Text) -> Vec<Found> {
    let mut found = shapes::find(text, kind);
    found.extend(labels::find(text, kind));
    found.extend(code::find(text));
    found.extend(environment::find(text, kind));
    found.sort_by_key(|it| it.span.start());
    found
}

fn hide(text: &str, kind: Text) -> String {
    let (mut shown, mut done) = (String::new(), 0);
    for Found { span, .. } in find(text, kind) {
        if span.start() >= done {
            shown += &text[done..span.start()];
            shown += MASK;
        }
        done = done.max(span.end());
    }
    shown + &text[done..]
}
