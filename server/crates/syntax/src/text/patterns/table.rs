//! One of a pattern's tables, as the `patterns` crate has made it.

use std::sync::OnceLock;

use regex_automata::dfa::{Automaton, dense, sparse};
use regex_automata::util::wire::AlignAs;
use regex_automata::{Anchored, Input};

pub type Aligned<Bytes> = AlignAs<Bytes, u32>;

/// Only that crate's macro may make one, since the bytes are trusted.
#[derive(Clone, Copy)]
pub enum Made {
    Dense(&'static Aligned<[u8]>),
    Sparse(&'static [u8]),
    /// It is not needed, or would be too large.
    None,
}

pub(super) struct Table {
    made: Made,
    loaded: OnceLock<Option<Loaded>>,
}

enum Loaded {
    Dense(Box<dense::DFA<&'static [u32]>>),
    Sparse(Box<sparse::DFA<&'static [u8]>>),
}

/// Each method gives `None` if there is no table.
impl Table {
    pub const fn new(made: Made) -> Table {
        Table { made, loaded: OnceLock::new() }
    }

    /// Where the first match ends, if there is one.
    pub fn end(&self, input: &Input) -> Option<Option<usize>> {
        let found = match self.loaded()? {
            Loaded::Dense(table) => table.try_search_fwd(input),
            Loaded::Sparse(table) => table.try_search_fwd(input),
        };
        Some(found.ok()?.map(|end| end.offset()))
    }

    /// Where the match starts that ends with the input, if there is one.
    pub fn start(&self, input: &Input) -> Option<Option<usize>> {
        let input = input.clone().anchored(Anchored::Yes);
        let found = match self.loaded()? {
            Loaded::Dense(table) => table.try_search_rev(&input),
            Loaded::Sparse(table) => table.try_search_rev(&input),
        };
        Some(found.ok()?.map(|start| start.offset()))
    }

    /// Whether a search from the start of any text that opens with this one is over within it.
    pub fn is_over_within(&self, opening: &str) -> Option<bool> {
        match self.loaded()? {
            Loaded::Dense(table) => is_over_within(&**table, opening),
            Loaded::Sparse(table) => is_over_within(&**table, opening),
        }
    }

    #[inline]
    fn loaded(&self) -> Option<&Loaded> {
        // SAFETY: the same library wrote these bytes in the build. Checking them would take as long as compiling.
        let load = || unsafe {
            match self.made {
                Made::Dense(made) => {
                    Some(Loaded::Dense(dense::DFA::from_bytes_unchecked(&made.bytes).ok()?.0.into()))
                }
                Made::Sparse(bytes) => {
                    Some(Loaded::Sparse(sparse::DFA::from_bytes_unchecked(bytes).ok()?.0.into()))
                }
                Made::None => None,
            }
        };
        self.loaded.get_or_init(load).as_ref()
    }
}

fn is_over_within(table: &impl Automaton, opening: &str) -> Option<bool> {
    let mut state = table.start_state_forward(&Input::new(opening)).ok()?;
    Some(opening.bytes().any(|byte| {
        state = table.next_state(state, byte);
        table.is_dead_state(state)
    }))
}
