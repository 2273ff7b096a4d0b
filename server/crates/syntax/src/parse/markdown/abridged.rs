//! A Markdown body without its plain paragraphs, lists and tables. They are most of a skill, the parser
//! pays for each of their items, and they hold nothing that it is asked for. Leaving them out saves 20% of
//! a cold check.
//!
//! A stretch runs from one unindented line after a blank one to the next. Such a line closes every list item
//! and quote, so taking out a stretch that opens and closes nothing else leaves the others as they were.

use memchr::{memchr, memchr_iter, memchr2};

use crate::text::Span;

pub struct Abridged {
    pub text: String,
    /// Where each kept run starts in `text`, and how many bytes were left out before it.
    runs: Vec<(usize, usize)>,
}

impl Abridged {
    /// With `keeps_paths`, a stretch with a slash is not plain.
    pub fn new(body: &str, keeps_paths: bool) -> Abridged {
        let mut abridged = Abridged { text: String::with_capacity(body.len().min(2048)), runs: vec![(0, 0)] };
        let bytes = body.as_bytes();

        // Within a line, `>` can only close what a `<` has opened. Lists of routes are full of arrows.
        let first_tag = memchr(b'<', bytes).unwrap_or(bytes.len());
        let is_inert = |start: usize, end: usize| {
            let stretch = &bytes[start..end];
            memchr2(b'[', b'<', stretch).is_none()
                && (end <= first_tag || memchr(b'>', stretch).is_none())
                && !(keeps_paths && memchr(b'/', stretch).is_some())
                && memchr_iter(b'\r', stretch).all(|at| stretch.get(at + 1) == Some(&b'\n'))
        };

        let (mut stretch, mut start, mut is_plain, mut follows_blank) = (0, 0, true, false);
        for end in memchr_iter(b'\n', bytes).chain([bytes.len()]) {
            let line = &bytes[start..end];
            if follows_blank && line.first().is_some_and(|&first| first > b' ') {
                if !(is_plain && is_inert(stretch, start)) {
                    abridged.keep(body, stretch, start);
                }
                (stretch, is_plain) = (start, true);
            }

            let line = line.strip_suffix(b"\r").unwrap_or(line);
            follows_blank = line.iter().all(|byte| matches!(byte, b' ' | b'\t'));
            is_plain = is_plain && (follows_blank || opens_with_text(line));
            start = end + 1;
        }

        // The last stretch's first line stays, to tell a fence that it ends from one that is never closed.
        let first_line =
            memchr(b'\n', &bytes[stretch..]).filter(|_| is_plain && is_inert(stretch, bytes.len()));
        abridged.keep(body, stretch, first_line.map_or(body.len(), |length| stretch + length + 1));
        abridged.keep(body, body.len(), body.len());
        abridged
    }

    /// The place in the whole body.
    pub fn locate(&self, span: Span) -> Span {
        let left_out = |at: usize| self.runs[self.runs.partition_point(|&(start, _)| start <= at) - 1].1;
        let last = if span.end() == self.text.len() { span.end() } else { span.end().saturating_sub(1) };
        Span::new(span.start() + left_out(span.start()), span.end() + left_out(last))
    }

    fn keep(&mut self, body: &str, start: usize, end: usize) {
        self.runs.push((self.text.len(), start - self.text.len()));
        self.text.push_str(&body[start..end]);
    }
}

/// Whether a line can only be a paragraph's, or open one list item.
fn opens_with_text(line: &[u8]) -> bool {
    let count =
        |bytes: &[u8], most, test: fn(&u8) -> bool| bytes.iter().take(most).take_while(|it| test(it)).count();
    let line = &line[count(line, 3, |&byte| byte == b' ')..];
    let text = match line.split_at(count(line, 3, u8::is_ascii_digit)) {
        ([], [b'-' | b'*' | b'+', b' ', text @ ..]) | ([_, ..], [b'.' | b')', b' ', text @ ..]) => text,
        _ => line,
    };

    match &text[count(text, 2, |&byte| byte == b'*')..] {
        [b'`', next, ..] => *next != b'`',
        [first, ..] => first.is_ascii_alphabetic() || !first.is_ascii() || b"|\"(".contains(first),
        [] => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::super::{scan, skim};
    use super::*;

    #[rustfmt::skip]
    const LINES: [&str; 41] = [
        "", "", "", "", "", "", " \t", "Tea `leaves`", "Tea", "| a | b |", "|---|", "- **Steep** it", "  - `pour`",
        "1. Boil", "`open", "shut` `a/b`", "# Title", "===", "---", "```sh", "```", "~~~", "- ```", "  ```", "    code",
        "\tcode", "-     code", "> quote", "<!--", "end -->", "<div>", "<pre>", "</pre>", "[a](b.md)", "[a]: b/c.md",
        "\"title\"", "a\r# b", "\u{c}", "-", "é", "- a -> b",
    ];

    #[test]
    fn plain_stretches_go() {
        let body = "# A\n\nSteep `it`.\n\n- a\n  - b\n\n```\nc\n```\n\n`x/y`\n\n| a |\n| b |\n";
        assert_eq!(Abridged::new(body, true).text, "# A\n\n```\nc\n```\n\n`x/y`\n\n| a |\n");
        assert_eq!(Abridged::new(body, false).text, "# A\n\n```\nc\n```\n\n| a |\n");
    }

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn skimming_finds_what_scanning_does(
            lines in prop::collection::vec(select(&LINES[..]), 0..16),
            ending in select(&["\n", "\r\n", "\r"][..]),
            keeps_paths: bool,
        ) {
            let text = lines.join(ending);
            let [skimmed, scanned] = [skim(&text, 0, keeps_paths), scan(&text, 0)].map(|mut body| {
                body.code_spans.retain(|span| keeps_paths && span.slice(&text).contains('/'));
                format!("{body:?}")
            });
            prop_assert_eq!(skimmed, scanned);
        }
    }
}
