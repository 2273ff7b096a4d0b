//! Cuts a body into pieces, and reads the plain ones by hand. They are most of a skill, and the parser pays for each
//! of their lines and items. It still gets whatever is in the least unusual.
//!
//! A piece ends before an unindented line that follows a blank one, or that is a heading or opens a fence. Such a line
//! closes every paragraph, list item and quote, so each piece reads the same by itself as in its place.

use memchr::{memchr, memchr_iter};

use super::{CodeBlock, Ending, Reader, inline};
use crate::text::Span;
use crate::text::places::first_of;

/// A list that is indented no further is far from the limit on nesting.
const MAX_INDENT: usize = 16;

impl Reader<'_> {
    /// `None` if the body has to be parsed as a whole.
    pub(super) fn read_pieces(&mut self, mut at: usize) -> Option<()> {
        let bytes = self.parsed.as_bytes();
        memchr_iter(b'\r', &bytes[at..]).all(|it| bytes.get(at + it + 1) == Some(&b'\n')).then_some(())?;

        while at < bytes.len() && self.found.too_deep.is_none() {
            let (line, next) = line_from(bytes, at);
            at = match line {
                _ if is_blank(line) || line == b"---" => next,
                [b'#', ..] if let Some(level) = heading_level(line) => self.heading(at, next, level)?,
                [b'`' | b'~', ..] if let Some(end) = self.fenced_block(at) => end,
                _ => self.other_piece(at)?,
            };
        }
        Some(())
    }

    /// This and the next three return where the next piece starts.
    fn heading(&mut self, start: usize, end: usize, level: usize) -> Option<usize> {
        if inline::read(self, start, end).is_none() {
            return self.parse_from(start, end);
        }

        self.found.push_heading(self.text, Span::new(start, end), level);
        Some(end)
    }

    fn fenced_block(&mut self, start: usize) -> Option<usize> {
        let bytes = self.parsed.as_bytes();
        let (opening, mut from) = line_from(bytes, start);
        let length = fence_length(opening)?;
        let info = Some(&self.parsed[start + length..start + opening.len()])
            .filter(|it| !it.contains(['\\', '&']))?;

        loop {
            let mark = from + memchr(opening[0], &bytes[from..])?;
            let (rest, next) = line_from(bytes, mark);
            let indent = bytes[..mark].iter().rev().take(4).take_while(|&&byte| byte == b' ').count();
            let (marks, after) = rest.split_at(count(rest, |byte| byte == opening[0]));
            from = next;

            if indent < 4
                && bytes[mark - indent - 1] == b'\n'
                && marks.len() >= length
                && after.iter().all(|&it| it <= b' ')
            {
                after.is_empty().then_some(())?;
                self.found.code_blocks.push(CodeBlock::new(Span::new(start, mark + marks.len()), Some(info)));
                return Some(next);
            }
        }
    }

    fn other_piece(&mut self, start: usize) -> Option<usize> {
        let (end, is_plain) = piece_from(self.parsed.as_bytes(), start);
        if is_plain && inline::read(self, start, end).is_some() {
            Some(end)
        } else {
            self.parse_from(start, end)
        }
    }

    /// Code and HTML can run on past a piece, which then grows until they end. It doubles, so that the time stays linear.
    fn parse_from(&mut self, start: usize, mut end: usize) -> Option<usize> {
        let (bytes, before) = (self.parsed.as_bytes(), self.found.counts());
        loop {
            match self.parse(start, end) {
                Ending::DefinesLinks => return None,
                Ending::MayRunOn if end < bytes.len() => self.found.truncate(before),
                Ending::MayRunOn | Ending::Closed => return Some(end),
            }

            let least = bytes.len().min(end + (end - start));
            while end < least {
                end = piece_from(bytes, end).0;
            }
        }
    }
}

/// Its end, and whether it has only paragraphs, alone or in lists and quotes.
fn piece_from(bytes: &[u8], start: usize) -> (usize, bool) {
    let (mut at, mut is_plain, mut follows_blank) = (start, true, true);

    while at < bytes.len() {
        let (line, next) = line_from(bytes, at);
        let starts_another = || match line {
            [] | [..=b' ', ..] => false,
            _ => follows_blank || heading_level(line).is_some() || fence_length(line).is_some(),
        };
        if at > start && starts_another() {
            break;
        }

        // After a blank line, a deeper one may be code.
        let most_indent = if follows_blank { 3 } else { MAX_INDENT };
        follows_blank = is_blank(line);
        is_plain = is_plain && (follows_blank || opens_with_text(line, most_indent));
        at = next;
    }
    (at, is_plain)
}

/// Without its ending, and with the start of the next.
#[inline]
fn line_from(bytes: &[u8], start: usize) -> (&[u8], usize) {
    let rest = &bytes[start..];
    let (line, next) = match rest {
        [b'\n', ..] => (&rest[..0], start + 1),
        _ => first_of(*b"\n", rest).map_or((rest, bytes.len()), |end| (&rest[..end], start + end + 1)),
    };
    (line.strip_suffix(b"\r").unwrap_or(line), next)
}

fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| matches!(byte, b' ' | b'\t'))
}

fn heading_level(line: &[u8]) -> Option<usize> {
    let level = count(line, |byte| byte == b'#');
    ((1..=6).contains(&level) && line.get(level) == Some(&b' ')).then_some(level)
}

fn fence_length(line: &[u8]) -> Option<usize> {
    let mark = *line.first().filter(|first| matches!(first, b'`' | b'~'))?;
    let length = count(line, |byte| byte == mark);
    (length >= 3 && !line[length..].contains(&b'`')).then_some(length)
}

/// Whether a line can only be a paragraph's, or open one list item or quote.
fn opens_with_text(line: &[u8], most_indent: usize) -> bool {
    let line = &line[count(line, |byte| byte == b' ').min(most_indent)..];
    let text = match line.split_at(count(line, |byte| byte.is_ascii_digit())) {
        ([], [b'-' | b'*' | b'+' | b'>', b' ', text @ ..]) | ([_, ..], [b'.' | b')', b' ', text @ ..]) => {
            text
        }
        _ => line,
    };

    match &text[count(text, |byte| byte == b'*')..] {
        [b'`', next, ..] => *next != b'`',
        number @ [b'0'..=b'9', ..] => {
            !matches!(number.get(count(number, |byte| byte.is_ascii_digit())), Some(b'.' | b')'))
        }
        [first, ..] => first.is_ascii_alphabetic() || !first.is_ascii() || b"|\"'([{/$@!.".contains(first),
        [] => false,
    }
}

fn count(bytes: &[u8], is_counted: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| is_counted(byte)).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};

    use super::super::{scan, scan_by_parser};

    #[rustfmt::skip]
    const LINES: &[&str] = &[
        "", "", "", "", "", "", "", "", " \t", "Tea `leaves`", "Tea", "| a | b |", "|---|", "- **Steep** it", "  - `pour`",
        "1. Boil", "2) 3. a", "`open", "shut` `a/b`", "# Title", "## `a` [b](c) #", "# <b>", "#", "#\ta", "===", "---", "***",
        "```sh", "```", "```", "````", "``` ", "```\t", "```a`", "``` a\\&b", "~~~", "~~~ `a", "- ```", "  ```", "    ```",
        "\t```", "    code", "    - deep", "      1. deeper", "\tcode", "-     code", "> quote", ">", "> ```", "<!--", "end -->",
        "<div>", "<pre>", "</pre>", "[a](b.md)", "[a]: b/c.md", "[b][a](c)", "\"title\"", "a\r# b", "\u{c}", "-", "é", "- a -> b",
    ];

    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "a", "a", " ", " ", "`", "`", "`b`", "``", "[", "[", "]", "](c/d)", "](c/d)", "](", ")", "(", "]()", "](c \"t\")", "](<c>)",
        "](c&amp;d)", "](é)", "!", "\\", "<", ">", "<a b=\"", "\">", "*", ":", "\n", "\n- ",
    ];

    proptest! {
        #![proptest_config(Config { cases: 20_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn blocks_are_those_of_the_parser(
            lines in prop::collection::vec(select(LINES), 0..16),
            ending in select(&["\n", "\n", "\r\n", "\r"][..]),
        ) {
            let text = lines.join(ending);
            prop_assert_eq!(format!("{:?}", scan(&text, 0)), format!("{:?}", scan_by_parser(&text, 0)));
        }

        #[test]
        fn links_and_code_spans_are_those_of_the_parser(
            lead in select(&["", "a ", "# "][..]),
            words in prop::collection::vec(select(WORDS), 0..10),
        ) {
            let text = format!("{lead}{}", words.concat());
            prop_assert_eq!(format!("{:?}", scan(&text, 0)), format!("{:?}", scan_by_parser(&text, 0)));
        }
    }
}
