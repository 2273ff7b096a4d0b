//! How a pattern searches: with the tables that were made as the program was built, wherever they serve.

use std::ops::Range;
use std::sync::OnceLock;

use regex_automata::dfa::{Automaton, dense};
use regex_automata::util::wire::AlignAs;
use regex_automata::{Anchored, Input, meta};

/// A longer text would cost too much to look over on each call.
const MAX_PLAIN_BYTES: usize = 1 << 16;

pub type Aligned<Bytes> = AlignAs<Bytes, u32>;
type Table = dense::DFA<&'static [u32]>;

/// What the `patterns` crate makes of a source.
pub struct Tables {
    pub source: &'static str,
    /// The source without Unicode's large classes, if it has any. The tables then serve only for plain text.
    pub plain: Option<&'static str>,
    pub is_at_start: bool,
    pub is_at_end: bool,
    /// Each is empty if it is not needed, or would be too large.
    pub forward: &'static Aligned<[u8]>,
    pub backward: &'static Aligned<[u8]>,
}

/// Each is loaded or compiled when it is first needed.
pub(super) struct Engines {
    tables: Tables,
    forward: OnceLock<Option<Box<Table>>>,
    backward: OnceLock<Option<Box<Table>>>,
    /// For what the tables cannot tell, such as where a group is.
    plain: OnceLock<meta::Regex>,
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
            tables,
            forward: OnceLock::new(),
            backward: OnceLock::new(),
            plain: OnceLock::new(),
            whole: OnceLock::new(),
        }
    }

    pub fn for_text(&self, text: &str) -> Engine<'_> {
        let has_tables = self.tables.plain.is_none() || (text.len() <= MAX_PLAIN_BYTES && is_plain(text));
        Engine { all: self, has_tables }
    }
}

impl<'p> Engine<'p> {
    pub fn is_match(self, text: &str) -> bool {
        let input = Input::new(text).earliest(true);
        let found = if self.all.tables.is_at_end { self.start_of(&input) } else { self.end_of(&input) };
        found.map_or_else(|| self.compiled().is_match(input), |found| found.is_some())
    }

    pub fn find(self, text: &str, from: usize) -> Option<Range<usize>> {
        let input = Input::new(text).range(from..);
        self.look_up(&input).unwrap_or_else(|| self.compiled().search(&input).map(|found| found.range()))
    }

    /// Most searches find nothing, and so need nothing compiled.
    pub fn captures(self, text: &str, from: usize) -> Option<regex_automata::util::captures::Captures> {
        let mut input = Input::new(text).range(from..);
        if let Some(found) = self.look_up(&input) {
            input = input.range(found?).anchored(Anchored::Yes);
        }

        let mut groups = self.compiled().create_captures();
        self.compiled().search_captures(&input, &mut groups);
        groups.is_match().then_some(groups)
    }

    /// This and the next two give `None` where the tables cannot tell, and `Some(None)` for no match.
    fn look_up(self, input: &Input) -> Option<Option<Range<usize>>> {
        let end = if self.all.tables.is_at_end { Some(input.end()) } else { self.end_of(input)? };
        let Some(end) = end else { return Some(None) };

        let up_to_it = input.clone().range(input.start()..end);
        let start = if self.all.tables.is_at_start { Some(0) } else { self.start_of(&up_to_it)? };
        Some(start.map(|start| start..end))
    }

    fn end_of(self, input: &Input) -> Option<Option<usize>> {
        let found = self.table(&self.all.forward, self.all.tables.forward)?.try_search_fwd(input).ok()?;
        Some(found.map(|end| end.offset()))
    }

    fn start_of(self, input: &Input) -> Option<Option<usize>> {
        let table = self.table(&self.all.backward, self.all.tables.backward)?;
        let found = table.try_search_rev(&input.clone().anchored(Anchored::Yes)).ok()?;
        Some(found.map(|start| start.offset()))
    }

    fn table(
        self,
        slot: &'p OnceLock<Option<Box<Table>>>,
        made: &'static Aligned<[u8]>,
    ) -> Option<&'p Table> {
        let load = || Table::from_bytes(&made.bytes).ok().map(|(table, _)| table.into());
        self.has_tables.then(|| slot.get_or_init(load).as_deref())?
    }

    fn compiled(self) -> &'p meta::Regex {
        let Engines { tables, plain, whole, .. } = self.all;
        let (slot, source) = match self.has_tables {
            true => (plain, tables.plain.unwrap_or(tables.source)),
            false => (whole, tables.source),
        };

        slot.get_or_init(|| {
            // Each aid takes time to build. After a search of the tables, only the match itself is left to read.
            let needs = |table: &Aligned<[u8]>, is_spared: bool| table.bytes.is_empty() && !is_spared;
            let searches = !self.has_tables
                || needs(tables.forward, tables.is_at_end)
                || needs(tables.backward, tables.is_at_start);

            let aids = meta::Config::new().auto_prefilter(false).onepass(false).dfa(false).hybrid(searches);
            meta::Regex::builder()
                .configure(aids)
                .build(source)
                .expect("it was parsed as the program was built")
        })
    }
}

/// Whether all its letters and digits are ASCII.
fn is_plain(text: &str) -> bool {
    let is_neutral = |c: char| c.is_ascii() || !regex_syntax::is_word_character(c);
    let mut at = 0;

    while at < text.len() {
        let part = &text[at..text.ceil_char_boundary(at + 128)];
        if !part.is_ascii() && !part.chars().all(is_neutral) {
            return false;
        }
        at += part.len();
    }
    true
}
