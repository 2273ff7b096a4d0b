//! The one small edit that a model may propose.

use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::text::lines::{line_ending, line_start, next_line};

/// The error is read by the proposer, in its next round.
pub fn apply(text: &str, edit: &Value) -> Result<String, String> {
    let field = |key: &str| {
        let given = edit[key].as_str().filter(|given| !given.trim().is_empty());
        let given = given.ok_or(format!("the edit has no `{key}`"))?;
        Ok::<_, String>(given.replace("\r\n", "\n").trim_matches('\n').replace('\n', line_ending(text)))
    };
    let find = |text: &str, key: &str| {
        let part = field(key)?;
        match text.match_indices(&part).map(|(at, _)| at).collect::<Vec<_>>()[..] {
            [at] => Ok(at..at + part.len()),
            ref places => Err(format!("its `{key}` is in the skill {} times, not once", places.len())),
        }
    };
    let insert = |text: &str, content: &str| {
        let (head, tail) = text.split_at(next_line(text, find(text, "anchor")?.end));
        let ending = line_ending(text);
        Ok([head, if head.ends_with(ending) { "" } else { ending }, content, ending, tail].concat())
    };
    let remove = || {
        let mut place = find(text, "target")?;
        let whole = line_start(text, place.start)..next_line(text, place.end);
        if text[whole.clone()].trim() == text[place.clone()].trim() {
            place = whole;
        }
        Ok::<_, String>([&text[..place.start], &text[place.end..]].concat())
    };
    match edit["op"].as_str().unwrap_or_default().trim().to_lowercase().as_str() {
        "add" => insert(text, &field("content")?),
        "delete" => remove(),
        "reorder" => insert(&remove()?, &field("target")?),
        "replace" => {
            let place = find(text, "target")?;
            Ok([&text[..place.start], &field("content")?, &text[place.end..]].concat())
        }
        _ => Err("its `op` is none of add, delete, replace and reorder".into()),
    }
    .and_then(|candidate| match (changed_lines(text, &candidate), line_limit(text)) {
        (changed, limit) if changed > limit => {
            Err(format!("it changes {changed} lines, and {limit} is the limit"))
        }
        _ => Ok(candidate),
    })
}

pub fn line_limit(text: &str) -> usize {
    (text.lines().count() / 4).max(1)
}

/// A line that is replaced or moved counts once.
fn changed_lines(before: &str, after: &str) -> usize {
    let lines = TextDiff::from_lines(before, after);
    let count = |tag| lines.iter_all_changes().filter(|change| change.tag() == tag).count();
    count(ChangeTag::Insert).max(count(ChangeTag::Delete))
}

pub fn diff(before: &str, after: &str) -> String {
    TextDiff::from_lines(before, after).unified_diff().context_radius(1).to_string().replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::apply;

    #[test]
    fn each_edit_keeps_line_endings_and_the_limit() {
        let edited = |edit| apply("a\r\nb\r\nc\r\nd\r\n", &edit).map(|text| text.replace("\r\n", " "));
        assert_eq!(edited(json!({"op": "add", "anchor": "a", "content": "x\n"})).unwrap(), "a x b c d ");
        assert_eq!(edited(json!({"op": "delete", "target": "b"})).unwrap(), "a c d ");
        assert_eq!(edited(json!({"op": "replace", "target": "b", "content": "x"})).unwrap(), "a x c d ");
        assert_eq!(edited(json!({"op": "reorder", "target": "a", "anchor": "c"})).unwrap(), "b c a d ");
        assert!(edited(json!({"op": "delete", "target": "b\nc"})).unwrap_err().contains("limit"));
        assert!(edited(json!({"op": "delete", "target": "z"})).unwrap_err().contains("0 times"));
    }
}
