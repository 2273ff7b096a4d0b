//! The parts of a text that can speak of a reference: its clause, its list and its column.

use super::Wording;
use crate::facts::resolver::lists::item_text;
use syntax::text::lines::{line_at, lines};
use syntax::text::{Span, pattern};

/// How far a clause reaches, in bytes.
const REACH: usize = 300;
/// How far a list or a table reaches.
const LIST_REACH: usize = 4000;

/// The words on either side of a reference, which may be wrapped over several lines.
#[derive(Clone, Copy)]
pub struct Clause<'a> {
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Wording<'a> {
    pub(super) fn clause(&self, span: Span) -> Clause<'a> {
        let (before, after) = match self.body.code_block_at(span.start()) {
            Some(_) => (self.line_before(span), self.line_after(span)),
            None => self.around(span, REACH),
        };

        // The end of a sentence, a cell, a paragraph or a heading, or the start of an item.
        let start = pattern!(
            r"(?mR)(?:[^\s.]{2}[.!?]\**\s|;\s|[。；|])|\n\s*\n|^\s*(?:[-*+>]|[0-9]+[.)])\s|^\s*(?:#|---|```|~~~).*\r?\n|  \r?\n"
        );
        let end = pattern!(r"[.!?;](?:\s|$)|[。；|]|\n\s*(?:$|[-*+>#|\r\n]|[0-9]+[.)]\s|```)");

        let before = &before[start.find_iter(before).last().map_or(0, |found| found.end())..];
        Clause { before, after: &after[..end.find(after).map_or(after.len(), |found| found.start())] }
    }

    pub(super) fn line_before(&self, span: Span) -> &'a str {
        let (before, _) = self.around(span, REACH);
        &before[before.rfind(['\n', '\r']).map_or(0, |at| at + 1)..]
    }

    pub(super) fn line_after(&self, span: Span) -> &'a str {
        self.first_line(Span::of(self.around(span, REACH).1, self.text))
    }

    pub(super) fn first_line(&self, span: Span) -> &'a str {
        let text = span.slice(self.text);
        &text[..text.find(['\n', '\r']).unwrap_or(text.len())]
    }

    /// The words in quotation marks that lead up to the reference, if it ends somebody's sentence.
    pub(super) fn quotation(&self, clause: &Clause<'a>) -> Option<&'a str> {
        let (outside, quoted) = clause.before.rsplit_once('"')?;
        let is_open = outside.matches('"').count() % 2 == 0 && outside.matches('`').count() % 2 == 0;
        (is_open && quoted.contains(' ') && clause.after.contains('"')).then_some(quoted)
    }

    /// The list or table that a span is in; else its line.
    pub fn list_around(&self, span: Span) -> Span {
        let own = self.line_of(span);
        if !is_entry(own.slice(self.text)) {
            return own;
        }

        let (before, after) = self.around(own, LIST_REACH);
        let goes_on = |line: &&str| is_entry(line) || line.is_empty() || line.starts_with([' ', '\t']);
        let first = Vec::from_iter(lines(before)).into_iter().rev().take_while(goes_on).last();
        let last = lines(after).take_while(goes_on).last();

        let [first, last] = [first, last].map(|line| line.map_or(own, |line| Span::of(line, self.text)));
        Span::new(first.start(), last.end())
    }

    /// The sentence that introduces the list which a span is in, such as "Create these files:".
    pub(super) fn lead_in(&self, span: Span) -> Option<&'a str> {
        if !is_entry(self.line_of(span).slice(self.text)) {
            return Some(self.line_before(span)).filter(|label| label.contains(':'));
        }

        let (above, _) = self.around(self.list_around(span), REACH);
        let line = lines(above.trim_end()).last()?;
        line.rsplit(". ").next().filter(|_| line.trim_end_matches([' ', '*']).ends_with([':', '：']))
    }

    pub(super) fn column_title(&self, span: Span) -> Option<&'a str> {
        let own = Some(self.line_before(span)).filter(|row| row.trim_start().starts_with('|'))?;
        let above = Vec::from_iter(lines(self.around(span, LIST_REACH).0));
        let header =
            above.into_iter().rev().skip(1).take_while(|row| row.trim_start().starts_with('|')).last()?;
        header.split('|').nth(own.matches('|').count())
    }

    /// The line that a span starts in. One that holds thousands of references is not searched whole for each.
    fn line_of(&self, span: Span) -> Span {
        let (before, after) = self.around(Span::at(span.start()), LIST_REACH);
        let start = span.start() - before.len();
        line_at(&self.text[start..span.start() + after.len()], before.len()).shifted(start)
    }

    fn around(&self, span: Span, reach: usize) -> (&'a str, &'a str) {
        let from = self.text.ceil_char_boundary(span.start().saturating_sub(reach));
        let to = self.text.floor_char_boundary(span.end() + reach);
        (&self.text[from..span.start()], &self.text[span.end()..to])
    }
}

fn is_entry(line: &str) -> bool {
    item_text(line).is_some() || line.trim_start().starts_with('|')
}
