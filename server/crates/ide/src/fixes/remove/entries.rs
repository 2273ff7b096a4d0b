//! The entries of Markdown lists and tables that stand for one reference, and so can go with it.

use crate::fixes::edit::{whole_lines, with_separator};
use analysis::facts::references::Form;
use syntax::text::lines::{line_at, lines};
use syntax::text::{Pattern, Span, pattern};

pub struct Entry {
    pub cut: Span,
    /// It is there to list the skill. Any other row says when to use it, which holds for an heir too.
    pub is_listing: bool,
}

/// A link, or words in code or bold.
fn marked() -> &'static Pattern {
    pattern!(r"[*`]*\[[^\]\n]*\]\([^)\n]*\)[*`]*|\**`[^`\n]+`\**|\*\*[^*\n]+\*\*")
}

/// `None` for a reference in a sentence.
pub fn around(text: &str, reference: Span, form: Form) -> Option<Entry> {
    let line = line_at(text, reference.start());
    let mut tokens = marked().find_iter(line.slice(text)).map(|it| Span::of(it.as_str(), text));
    let own = tokens.find(|token| token.contains(reference.start())).unwrap_or(reference);

    let (lead, rest) = (&text[line.start()..own.start()], &text[own.end()..line.end().max(own.end())]);
    let is_listed = matches!(form, Form::TitledItem | Form::Item | Form::Related);
    let is_row = lead.trim_start().starts_with('|');
    let is_item =
        pattern!(r"^\s*[-*+]\s").is_match(lead) || (is_listed && pattern!(r"^\s*\d+[.)]\s").is_match(lead));

    // Bold or code may hold a whole instruction.
    let is_a_phrase =
        !own.slice(text).contains("](") && own.slice(text).trim_matches(['*', '`']).contains(' ');
    if !(is_row || is_item || is_listed) || (is_a_phrase && !is_listed) {
        return None;
    }

    let opens_it = !lead.contains(char::is_alphabetic);
    let has_neighbour =
        pattern!(r"^ *[,/、，] *[`*\[]").is_match(rest) || pattern!(r"[`*)] *[,/、，] *$").is_match(lead);
    if has_neighbour {
        let cell = [lead.rsplit('|').next()?, rest.split('|').next()?].concat();
        let names = marked().replace_all(&cell, "");
        let is_a_run = is_listed || opens_it || !names.rsplit(':').next()?.contains(char::is_alphabetic);
        return with_separator(text, own)
            .filter(|_| is_a_run)
            .map(|cut| Entry { cut, is_listing: !is_row || opens_it });
    }

    match () {
        () if pattern!(r"^\s*(?:and|or|[+&→]|->)\s*[`*\[]").is_match(rest) => None,
        () if opens_it => Some(Entry { cut: with_continuation(text, line)?, is_listing: true }),
        () if !is_listed => None,
        // The row is about what its first cell names.
        () if is_row && marked().is_match(lead) => Some(Entry { cut: own, is_listing: false }),
        () if is_row || !rest.contains(char::is_alphabetic) => {
            Some(Entry { cut: whole_lines(text, line), is_listing: !is_row })
        }
        () => None,
    }
}

/// With the indented lines below it. `None` if those list other things by name.
fn with_continuation(text: &str, line: Span) -> Option<Span> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let mut whole = whole_lines(text, line);
    let depth = indent(whole.slice(text));

    for next in lines(&text[whole.end()..]).filter(|next| !next.trim().is_empty()) {
        if indent(next) <= depth {
            break;
        }
        if pattern!(r"^\s*[-*+]\s+\**[`\[]").is_match(next) {
            return None;
        }
        whole = whole_lines(text, Span::new(line.start(), Span::of(next.trim(), text).end()));
    }
    Some(whole)
}
