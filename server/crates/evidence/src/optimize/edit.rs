//! The one small edit that a model may propose.

use std::ops::Range;

use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use syntax::text::lines::{line_ending, line_start, next_line};

/// The proposer reads these in its next round.
#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error("the edit has no `{0}`")]
    Lacks(&'static str),
    #[error("its `{key}` is in the skill {count} times, not once")]
    NotUnique { key: &'static str, count: usize },
    #[error("its `op` is none of add, delete, replace and reorder")]
    UnknownOperation,
    #[error("it changes {changed} lines, and {limit} is the limit")]
    TooLarge { changed: usize, limit: usize },
}

pub fn apply(text: &str, edit: &Value) -> Result<String, EditError> {
    let edit = Edit { fields: edit, ending: line_ending(text) };
    let candidate = match edit.fields["op"].as_str().unwrap_or_default().trim().to_lowercase().as_str() {
        "add" => edit.insert(text, &edit.field("content")?)?,
        "delete" => edit.remove(text)?,
        "reorder" => edit.insert(&edit.remove(text)?, &edit.field("target")?)?,
        "replace" => {
            let place = edit.find(text, "target")?;
            [&text[..place.start], &edit.field("content")?, &text[place.end..]].concat()
        }
        _ => return Err(EditError::UnknownOperation),
    };

    let (changed, limit) = (changed_lines(text, &candidate), line_limit(text));
    if changed > limit { Err(EditError::TooLarge { changed, limit }) } else { Ok(candidate) }
}

struct Edit<'a> {
    fields: &'a Value,
    /// The skill's own line ending.
    ending: &'static str,
}

impl Edit<'_> {
    fn field(&self, key: &'static str) -> Result<String, EditError> {
        let given = self.fields[key]
            .as_str()
            .filter(|given| !given.trim().is_empty())
            .ok_or(EditError::Lacks(key))?;
        Ok(given.replace("\r\n", "\n").trim_matches('\n').replace('\n', self.ending))
    }

    fn find(&self, text: &str, key: &'static str) -> Result<Range<usize>, EditError> {
        let part = self.field(key)?;
        match text.match_indices(&part).map(|(at, _)| at).collect::<Vec<_>>()[..] {
            [at] => Ok(at..at + part.len()),
            ref places => Err(EditError::NotUnique { key, count: places.len() }),
        }
    }

    fn insert(&self, text: &str, content: &str) -> Result<String, EditError> {
        let (head, tail) = text.split_at(next_line(text, self.find(text, "anchor")?.end));
        Ok([head, if head.ends_with(self.ending) { "" } else { self.ending }, content, self.ending, tail]
            .concat())
    }

    fn remove(&self, text: &str) -> Result<String, EditError> {
        let mut place = self.find(text, "target")?;
        let whole = line_start(text, place.start)..next_line(text, place.end);
        if text[whole.clone()].trim() == text[place.clone()].trim() {
            place = whole;
        }
        Ok([&text[..place.start], &text[place.end..]].concat())
    }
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
        assert!(edited(json!({"op": "delete", "target": "b\nc"})).unwrap_err().to_string().contains("limit"));
        assert!(edited(json!({"op": "delete", "target": "z"})).unwrap_err().to_string().contains("0 times"));
    }
}
