//! A pattern's states, with a row for each and a column for each symbol.

use std::ops::Range;

use super::alphabet::Alphabet;

/// A state's row starts at its number times this, as in the `patterns` crate.
const ROW_STEP: usize = 8;
/// No match can follow this state. Its row has instead the state to start in, by what lies before the search.
const OVER: usize = 0;

/// Only the `patterns` crate makes one.
pub struct Table {
    cells: &'static [[u8; 2]],
    /// Each state up to this one says that a match ended just before the last symbol.
    last_match: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// Only whether there is a match.
    Any,
    Exact,
}

impl Table {
    pub const fn new(cells: &'static [u8], last_match: usize) -> Table {
        Table { cells: cells.as_chunks().0, last_match }
    }

    /// Where the first match from an offset on ends.
    pub(super) fn end(&self, alphabet: &Alphabet, text: &str, from: usize, wanted: Wanted) -> Option<usize> {
        let (before, rest) = text.split_at(from);
        let left = self.walk::<false>(alphabet, [before.chars().next_back(), None], rest, wanted)?;
        Some(text.len() - left)
    }

    /// Where the match starts that is within a range and ends with it.
    pub(super) fn start(
        &self,
        alphabet: &Alphabet,
        text: &str,
        within: Range<usize>,
        wanted: Wanted,
    ) -> Option<usize> {
        let around = [text[within.end..].chars().next(), text[..within.start].chars().next_back()];
        Some(within.start + self.walk::<true>(alphabet, around, &text[within], wanted)?)
    }

    /// Returns how many bytes of `rest` lie past the match. `behind` and `beyond` are on either side of it.
    #[inline(always)]
    fn walk<const IS_BACKWARD: bool>(
        &self,
        alphabet: &Alphabet,
        [behind, beyond]: [Option<char>; 2],
        mut rest: &str,
        wanted: Wanted,
    ) -> Option<usize> {
        let (mut state, mut found) = (self.next(OVER, alphabet.symbol(behind)), None);

        while state != OVER {
            rest = match IS_BACKWARD {
                true => &rest[..rest.len() - self.skim(alphabet, &mut state, rest.bytes().rev())],
                false => &rest[self.skim(alphabet, &mut state, rest.bytes())..],
            };

            let mut characters = rest.chars();
            let character = if IS_BACKWARD { characters.next_back() } else { characters.next() };
            state = self.next(state, alphabet.symbol(character.or(beyond)));

            if state != OVER && state <= self.last_match {
                found = Some(rest.len());
            }
            if character.is_none() || (found.is_some() && wanted == Wanted::Any) {
                break;
            }
            rest = characters.as_str();
        }
        found
    }

    /// Takes the ASCII that neither ends a match nor the search, which is most of any text. Returns how much.
    #[inline(always)]
    fn skim(&self, alphabet: &Alphabet, state: &mut usize, bytes: impl Iterator<Item = u8>) -> usize {
        let take = |&byte: &u8| {
            let next = alphabet.ascii_symbol(byte).map(|symbol| self.next(*state, symbol));
            next.filter(|&next| next > self.last_match).map(|next| *state = next).is_some()
        };
        bytes.take_while(take).count()
    }

    #[inline(always)]
    fn next(&self, state: usize, symbol: usize) -> usize {
        u16::from_le_bytes(self.cells[state * ROW_STEP + symbol]).into()
    }
}
