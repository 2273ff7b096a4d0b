//! How a pattern searches: with the tables that were made as the program was built, wherever they serve.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::util::captures::Captures;
use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, meta};

use super::alphabet::Alphabet;
use super::table::{Table, Wanted};

/// What the `patterns` crate makes of a source.
pub struct Tables {
    pub source: &'static str,
    /// The source for a text that its alphabet has spelled. It is much quicker to compile.
    pub in_symbols: &'static str,
    pub alphabet: Alphabet,
    pub is_at_start: bool,
    pub is_at_end: bool,
    /// Either is `None` if it is not needed, or would be too large.
    pub forward: Option<Table>,
    pub backward: Option<Table>,
}

pub(super) struct Engine {
    pub tables: &'static Tables,
    /// Finds the groups of a match.
    in_symbols: OnceLock<meta::Regex>,
    /// Stands in for a table that would be too large.
    whole: OnceLock<meta::Regex>,
}

impl Engine {
    pub const fn new(tables: &'static Tables) -> Engine {
        Engine { tables, in_symbols: OnceLock::new(), whole: OnceLock::new() }
    }

    pub fn is_match(&self, text: &str) -> bool {
        match self.tables {
            Tables { alphabet, forward: Some(table), .. } => {
                table.end(alphabet, text, 0, Wanted::Any).is_some()
            }
            Tables { alphabet, backward: Some(table), is_at_end: true, .. } => {
                table.start(alphabet, text, 0..text.len(), Wanted::Any).is_some()
            }
            _ => self.whole().is_match(text),
        }
    }

    pub fn find(&self, text: &str, from: usize) -> Option<Range<usize>> {
        let Tables { alphabet, is_at_start, is_at_end, forward, backward, .. } = self.tables;
        let without_tables =
            || self.whole().search(&Input::new(text).range(from..)).map(|found| found.range());

        let end = match forward {
            _ if *is_at_end => text.len(),
            Some(table) => table.end(alphabet, text, from, Wanted::Exact)?,
            None => return without_tables(),
        };
        match backward {
            _ if *is_at_start => Some(0..end),
            Some(table) => Some(table.start(alphabet, text, from..end, Wanted::Exact)?..end),
            None => without_tables(),
        }
    }

    /// Most searches find nothing, and so need nothing compiled.
    pub fn captures(&self, text: &str, from: usize) -> Option<Captures> {
        let found = self.find(text, from)?;

        // An anchor or a boundary looks at one character more on each side.
        let start = text.floor_char_boundary(found.start.saturating_sub(1));
        let part = &text[start..text.ceil_char_boundary(found.end + 1)];
        let offsets =
            Vec::from_iter(part.char_indices().map(|(at, _)| start + at).chain([start + part.len()]));
        let position = |offset| offsets.partition_point(|&at| at < offset);

        let (regex, spelled) = (self.in_symbols(), self.tables.alphabet.spell(part));
        let input = Input::new(&spelled).range(position(found.start)..position(found.end));
        let mut groups = regex.create_captures();
        regex.search_captures(&input.anchored(Anchored::Yes), &mut groups);

        for slot in groups.slots_mut() {
            *slot = slot.and_then(|position| NonMaxUsize::new(offsets[position.get()]));
        }
        groups.is_match().then_some(groups)
    }

    fn in_symbols(&self) -> &meta::Regex {
        self.in_symbols.get_or_init(|| {
            let mut builder = meta::Regex::builder();
            builder.configure(without_aids().hybrid(false).utf8_empty(false));
            builder.syntax(syntax::Config::new().utf8(false)).build(self.tables.in_symbols).expect(PARSED)
        })
    }

    fn whole(&self) -> &meta::Regex {
        self.whole.get_or_init(|| {
            meta::Regex::builder().configure(without_aids()).build(self.tables.source).expect(PARSED)
        })
    }
}

const PARSED: &str = "it was parsed as the program was built";

/// Each takes longer to build than it would save.
fn without_aids() -> meta::Config {
    meta::Config::new().auto_prefilter(false).onepass(false).dfa(false)
}
