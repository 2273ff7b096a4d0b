//! A short cut for the YAML that most frontmatter is: keys at the margin, each with a one-line scalar or a
//! list of them. It declines all else, and must give exactly the tree that the parser would.
//!
//! It saves 10% of a cold check.

use super::{Node, Style, Value};
use crate::text::Span;
use crate::text::lines::lines;

/// `source` is a slice of `text`.
pub fn parse(text: &str, source: &str) -> Option<Node> {
    let mut rest = lines(source).peekable();
    let mut entries = Vec::new();
    while let Some(line) = rest.next() {
        let length =
            line.bytes().position(|byte| !(byte.is_ascii_alphanumeric() || b"-_".contains(&byte)))?;
        let (key, after) = line.split_at(Some(length).filter(|&length| length < 100)?);
        let value = if after == ":" {
            let first = *rest.peek()?;
            let item = first.trim_start_matches(' ');
            let marker = &first[..first.len() - item.strip_prefix("- ")?.len()];
            let listed = std::iter::from_fn(|| rest.next_if(|line| line.starts_with(marker)));
            let items = listed.map(|line| scalar(text, &line[marker.len()..])).collect::<Option<Vec<_>>>()?;

            // The parser starts a list without an indent after its first dash.
            let start = if item == first { items.first()?.span } else { Span::of(item, text) };
            Node { span: Span::new(start.start(), items.last()?.span.end()), value: Value::List(items) }
        } else {
            scalar(text, after.strip_prefix(": ")?)?
        };
        entries.push((scalar(text, key)?, value));
    }

    let span = Span::new(entries.first()?.0.span.start(), entries.last()?.1.span.end());
    Some(Node { span, value: Value::Map(entries) })
}

fn scalar(text: &str, written: &str) -> Option<Node> {
    let is_ordinary = |c: char| {
        c == ' '
            || !(c.is_control() || c.is_whitespace() || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}'))
    };

    // Not stopping early lets the compiler take many bytes at a time.
    let is_printable_ascii = written.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if !is_printable_ascii && !written.chars().all(is_ordinary) {
        return None;
    }

    let value = match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if memchr::memchr2(b'"', b'\\', inner.as_bytes()).is_none() => {
            Value::Scalar(inner.into(), Style::Quoted)
        }
        None if is_plain(written) => Value::Scalar(written.into(), Style::Plain),
        _ => return None,
    };
    Some(Node { span: Span::of(written, text), value })
}

fn is_plain(written: &str) -> bool {
    let is_mark = |at: usize| written[at..].starts_with(": ") || written[..at + 1].ends_with(" #");
    written.starts_with(char::is_alphanumeric)
        && !written.ends_with([' ', ':'])
        && !written.eq_ignore_ascii_case("null")
        && !memchr::memchr2_iter(b':', b'#', written.as_bytes()).any(is_mark)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const OPENINGS: [&str; 12] = [
        "name: ",
        "name: ",
        "a-b_c: ",
        "list:\n  - ",
        "list:\n- ",
        "  - ",
        "- ",
        "  ",
        "null: ",
        "-: ",
        "a:",
        "",
    ];
    const PIECES: [&str; 24] = [
        "tea",
        "tea",
        "tea",
        "Steep it",
        "\"a: b # c\"",
        "\"\"",
        "茶",
        "7",
        " ",
        ":",
        "#",
        "\"",
        "'",
        "\\",
        "\t",
        "[a]",
        "{",
        ",",
        "null",
        "~",
        "---",
        "\u{85}",
        "\u{a0}",
        "\u{feff}",
    ];

    #[test]
    fn the_usual_frontmatter_takes_the_short_cut() {
        let text =
            "name: steep\r\ndescription: Brews tea (C#, é).\r\ntriggers:\r\n  - \"a: b\"\r\n  - pour\r\n";
        assert_eq!(parse(text, text).unwrap().get("triggers").unwrap().items().len(), 2);
    }

    proptest! {
        #![proptest_config(Config { cases: 50_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_it_reads_the_parser_reads_alike(
            lines in prop::collection::vec((select(&OPENINGS[..]), prop::collection::vec(select(&PIECES[..]), 0..4)), 0..4),
            ending in select(&["\n", "\r\n", "\r"][..]),
        ) {
            let text: String = lines.iter().map(|(opening, pieces)| format!("{opening}{}\n", pieces.concat())).collect();
            let text = text.replace('\n', ending);
            if let Some(node) = parse(&text, &text) {
                prop_assert_eq!(format!("{:?}", Some(node)), format!("{:?}", super::super::parse_any(&text, &text).ok()));
            }
        }
    }
}
