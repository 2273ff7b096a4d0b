//! JSON that is known to be well formed, as a tree with spans. The YAML parser would give the same, far more slowly.

use memchr::memchr2;

use super::{Node, Style, Value};
use crate::parse::MAX_DEPTH;
use crate::text::Span;

/// Reads the value that starts at `at`, or after any spaces and separators there. `None` for a bad escape, or
/// for what is nested too deep.
pub(super) fn parse(text: &str, at: usize, depth: usize) -> Option<Node> {
    let start = next_token(text, at)?;

    let (end, value) = match text.as_bytes()[start] {
        b'"' => string(text, start)?,
        opening @ (b'[' | b'{') => collection(text, start, opening == b'{', depth + 1)?,
        _ => {
            let word = text[start..].split([',', ']', '}', ' ', '\t', '\r', '\n']).next()?;
            (
                start + word.len(),
                if word == "null" { Value::Null } else { Value::Scalar(word.into(), Style::Plain) },
            )
        }
    };
    Some(Node { span: Span::new(start, end), value })
}

fn next_token(text: &str, at: usize) -> Option<usize> {
    Some(at + text.as_bytes()[at..].iter().position(|&byte| byte > b' ' && byte != b',' && byte != b':')?)
}

/// This and the next also give where it ends.
fn string(text: &str, start: usize) -> Option<(usize, Value)> {
    let (bytes, mut last, mut has_escapes) = (text.as_bytes(), start + 1, false);
    loop {
        last += memchr2(b'"', b'\\', bytes.get(last..)?)?;
        if bytes[last] == b'"' {
            break;
        }
        (last, has_escapes) = (last + 2, true);
    }

    let value = if has_escapes {
        serde_json::from_str(&text[start..=last]).ok()?
    } else {
        text[start + 1..last].into()
    };
    Some((last + 1, Value::Scalar(value, Style::Quoted)))
}

fn collection(text: &str, start: usize, is_map: bool, depth: usize) -> Option<(usize, Value)> {
    (depth < MAX_DEPTH).then_some(())?;

    let (mut items, mut at) = (Vec::new(), next_token(text, start + 1)?);
    while !matches!(text.as_bytes()[at], b']' | b'}') {
        let item = parse(text, at, depth)?;
        at = next_token(text, item.span.end())?;
        items.push(item);
    }
    Some((at + 1, Value::of_items(items, is_map)))
}

#[cfg(test)]
mod tests {
    use super::super::{parse, parse_json};
    use super::*;

    #[test]
    fn it_gives_the_tree_of_the_yaml_parser() {
        for text in [
            "\u{feff}{\r\n  \"a\": [1, -2.5e3, true, null, \"null\", \"\"],\r\n  \"b\\\\\": {\"é\\n\\\"\": {}, \"c\":[[]]}\r\n}\r\n",
            " \"\\u00e9\" ",
            "12",
        ] {
            let by_yaml = parse(text, Span::new(0, text.len()));
            assert_eq!(format!("{:?}", parse_json(text).unwrap()), format!("{:?}", by_yaml.unwrap()));
        }
    }

    #[test]
    fn a_bad_escape_and_deep_nesting_are_errors() {
        let nested = |depth| parse_json(&("[".repeat(depth) + &"]".repeat(depth)));

        assert!(nested(MAX_DEPTH - 1).is_ok());
        assert!(nested(MAX_DEPTH).is_err_and(|error| error.too_deep));
        assert!(nested(100_000).is_err_and(|error| error.too_deep));
        assert!(parse_json("[\"\\ud83c\"]").is_err_and(|error| !error.too_deep));
    }

    #[test]
    fn what_only_json_allows_is_read_too() {
        let root = parse_json("{\t\"wave\"\n:\t\"\\ud83c\\udf0a\"}").unwrap();
        assert_eq!(root.get("wave").and_then(Node::text), Some("🌊"));
        assert!(parse_json("[1e999]").is_ok());
    }
}
