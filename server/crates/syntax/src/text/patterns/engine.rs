//! How a pattern searches: with the tables that were made as the program was built, wherever they serve.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::util::captures::Captures;
use regex_automata::{Anchored, Input, meta};

use super::table::{Made, Table};

/// A longer text would cost too much to look over on each call.
const MAX_PLAIN_BYTES: usize = 1 << 16;
/// A pattern that starts with `^` has mostly failed or matched by then.
const OPENING_BYTES: usize = 128;

/// What the `patterns` crate makes of a source.
pub struct Tables {
    pub source: &'static str,
    /// The source for a match that is all ASCII.
    pub ascii: &'static str,
    /// The tables lack Unicode's large classes, and so serve only where every letter, digit and space is ASCII.
    pub is_narrowed: bool,
    pub is_at_start: bool,
    pub is_at_end: bool,
    pub forward: Made,
    pub backward: Made,
}

pub(super) struct Engines {
    tables: Tables,
    forward: Table,
    backward: Table,
    /// These two are compiled only for what the tables cannot tell, such as where a group is.
    ascii: OnceLock<meta::Regex>,
    whole: OnceLock<meta::Regex>,
}

/// For one text.
#[derive(Clone, Copy)]
pub(super) struct Engine<'p> {
    all: &'p Engines,
    has_tables: bool,
}

impl Engines {
    pub const fn new(tables: Tables) -> Engines {
        Engines {
            forward: Table::new(tables.forward),
            backward: Table::new(tables.backward),
            tables,
            ascii: OnceLock::new(),
            whole: OnceLock::new(),
        }
    }

    pub fn for_text(&self, text: &str) -> Engine<'_> {
        let is_short_and_ascii = || text.len() <= OPENING_BYTES && text.is_ascii();
        let stops_in_time = || {
            let opening = plain_start(&text[..text.floor_char_boundary(OPENING_BYTES)]);
            self.forward.is_over_within(opening) == Some(true)
        };

        let has_tables = !self.tables.is_narrowed
            || is_short_and_ascii()
            || (self.tables.is_at_start && stops_in_time())
            || (text.len() <= MAX_PLAIN_BYTES && plain_start(text).len() == text.len());
        Engine { all: self, has_tables }
    }

    /// For a match within `part`, where the tables serve.
    fn compiled_for(&self, part: &str) -> &meta::Regex {
        let Tables { ascii, is_at_start, is_at_end, forward, backward, .. } = self.tables;
        let lacks = |table: Made, is_spared: bool| matches!(table, Made::None) && !is_spared;

        match part.is_ascii() {
            true => self
                .ascii
                .get_or_init(|| compiled(ascii, lacks(forward, is_at_end) || lacks(backward, is_at_start))),
            false => self.whole(),
        }
    }

    fn whole(&self) -> &meta::Regex {
        self.whole.get_or_init(|| compiled(self.tables.source, true))
    }
}

impl<'p> Engine<'p> {
    pub fn is_match(self, text: &str) -> bool {
        let (all, input) = (self.all, Input::new(text).earliest(true));
        let look_up =
            || if all.tables.is_at_end { all.backward.start(&input) } else { all.forward.end(&input) };

        self.has_tables
            .then(look_up)
            .flatten()
            .map_or_else(|| self.compiled(text).is_match(text), |found| found.is_some())
    }

    pub fn find(self, text: &str, from: usize) -> Option<Range<usize>> {
        let input = Input::new(text).range(from..);
        self.look_up(&input).unwrap_or_else(|| self.compiled(text).search(&input).map(|found| found.range()))
    }

    /// Most searches find nothing, and so need nothing compiled.
    pub fn captures(self, text: &str, from: usize) -> Option<Captures> {
        let (all, input) = (self.all, Input::new(text).range(from..));
        let (regex, input) = match self.look_up(&input) {
            Some(None) => return None,
            Some(Some(found)) => {
                (all.compiled_for(&text[found.clone()]), input.range(found).anchored(Anchored::Yes))
            }
            None => (self.compiled(text), input),
        };

        let mut groups = regex.create_captures();
        regex.search_captures(&input, &mut groups);
        groups.is_match().then_some(groups)
    }

    /// A long text is not looked over, since it may be searched many times.
    fn compiled(self, text: &str) -> &'p meta::Regex {
        if self.has_tables && text.len() <= MAX_PLAIN_BYTES {
            self.all.compiled_for(text)
        } else {
            self.all.whole()
        }
    }

    /// `None` where the tables cannot tell, and `Some(None)` for no match.
    fn look_up(self, input: &Input) -> Option<Option<Range<usize>>> {
        let all = self.has_tables.then_some(self.all)?;
        let end = if all.tables.is_at_end { Some(input.end()) } else { all.forward.end(input)? };
        let Some(end) = end else { return Some(None) };

        let up_to_it = input.clone().range(input.start()..end);
        let start = if all.tables.is_at_start { Some(0) } else { all.backward.start(&up_to_it)? };
        Some(start.map(|start| start..end))
    }
}

/// Each aid takes time to build, and one that only reads a match needs none.
fn compiled(source: &str, searches: bool) -> meta::Regex {
    let aids = meta::Config::new().auto_prefilter(false).onepass(false).dfa(false).hybrid(searches);
    meta::Regex::builder().configure(aids).build(source).expect("it was parsed as the program was built")
}

/// Up to the first letter, digit or space that is not ASCII.
fn plain_start(text: &str) -> &str {
    let is_foreign = |c: char| !c.is_ascii() && (c.is_whitespace() || regex_syntax::is_word_character(c));
    let mut at = 0;

    while at < text.len() {
        let part = &text[at..text.ceil_char_boundary(at + 128)];
        if !part.is_ascii()
            && let Some(length) = part.find(is_foreign)
        {
            return &text[..at + length];
        }
        at += part.len();
    }
    text
}
