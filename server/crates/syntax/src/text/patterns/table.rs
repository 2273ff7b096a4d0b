//! A pattern's states, with a row for each and a column for each symbol.

use std::ops::Range;

use super::alphabet::Alphabet;

/// A state's row starts at its number times this, as in the `patterns` crate.
const ROW_STEP: usize = 8;
/// No match can follow this state. Its row has instead the state to start in, by what lies before the search.
const OVER: u16 = 0;

/// Only the `patterns` crate makes one.
pub struct Table {
    cells: &'static [[u8; 2]],
    /// Each state up to this one says that a match ended just before the last symbol.
    last_match: u16,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// Only whether there is a match.
    Any,
    Exact,
}

impl Table {
    pub const fn new(cells: &'static [u8], last_match: u16) -> Table {
        Table { cells: cells.as_chunks().0, last_match }
    }

    /// Where the first match from an offset on ends.
    pub(super) fn end(&self, alphabet: &Alphabet, text: &str, from: usize, wanted: Wanted) -> Option<usize> {
        let (before, rest) = text.split_at(from);
        let ahead = rest.char_indices().map(|(at, character)| (from + at, character));
        self.walk(alphabet, before.chars().next_back(), ahead, (text.len(), None), wanted)
    }

    /// Where the match starts that is within a range and ends with it.
    pub(super) fn start(
        &self,
        alphabet: &Alphabet,
        text: &str,
        within: Range<usize>,
        wanted: Wanted,
    ) -> Option<usize> {
        let (from, after) = (within.start, text[within.end..].chars().next());
        let back = text[within].char_indices().rev().map(|(at, it)| (from + at + it.len_utf8(), it));
        self.walk(alphabet, after, back, (from, text[..from].chars().next_back()), wanted)
    }

    /// Each character comes with the offset at which the walk meets it, and so does what lies `beyond` them.
    #[inline(always)]
    fn walk(
        &self,
        alphabet: &Alphabet,
        behind: Option<char>,
        characters: impl Iterator<Item = (usize, char)>,
        (edge, beyond): (usize, Option<char>),
        wanted: Wanted,
    ) -> Option<usize> {
        let (mut state, mut found) = (self.next(OVER, alphabet.symbol_beside(behind)), None);
        if state == OVER {
            return None;
        }

        for (at, character) in characters {
            state = self.next(state, alphabet.symbol(character));
            if state <= self.last_match {
                match state {
                    OVER => return found,
                    _ if wanted == Wanted::Any => return Some(at),
                    _ => found = Some(at),
                }
            }
        }

        state = self.next(state, alphabet.symbol_beside(beyond));
        if state != OVER && state <= self.last_match { Some(edge) } else { found }
    }

    #[inline(always)]
    fn next(&self, state: u16, symbol: usize) -> u16 {
        u16::from_le_bytes(self.cells[usize::from(state) * ROW_STEP + symbol])
    }
}
