//! Reads frontmatter back after a fix. Edits are made on text that may be broken in ways that nobody
//! foresaw, so one that does more than it says is not offered.

use super::edit::{Operation, edited};
use syntax::parse::frontmatter::{self, Frontmatter};
use syntax::parse::yaml::{Node, Value};

/// Whether the edits leave `key` readable, break nothing, and change no other key.
pub(super) fn changes_only(key: &str, text: &str, edit: &Operation) -> bool {
    let (before, after) = (frontmatter::parse(text), frontmatter::parse(&edited(edit.file(), text, [edit])));
    let others = |frontmatter: &Frontmatter| {
        let fields = frontmatter.fields.iter().filter(|field| *field.key != *key);
        fields.map(|field| format!("{}: {}", field.key, meaning(&field.value))).collect::<Vec<_>>()
    };

    let faults = |frontmatter: &Frontmatter, is_own: bool| {
        frontmatter.faults.iter().filter(|fault| (fault.key.as_deref() == Some(key)) == is_own).count()
    };
    faults(&after, true) < faults(&before, true).max(1)
        && faults(&after, false) <= faults(&before, false)
        && others(&after) == others(&before)
}

pub(super) fn meaning(node: &Node) -> String {
    match &node.value {
        Value::List(items) => format!("[{}]", items.iter().map(meaning).collect::<String>()),
        Value::Map(entries) => format!(
            "({})",
            entries.iter().flat_map(|(key, value)| [meaning(key), meaning(value)]).collect::<String>()
        ),
        _ => format!("{:?}", node.text()),
    }
}
