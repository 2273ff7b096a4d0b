//! Has regex-automata work out a pattern's states, and writes them in the form that `syntax::text::patterns` walks.

use std::collections::{HashMap, HashSet, VecDeque};

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};
use regex_syntax::hir::Hir;

/// A row starts at a multiple of this many cells, so that 16 bits can name it. `syntax` has the same number, and its
/// property test fails if they differ.
const ROW_STEP: usize = 8;
/// The library gives up here. Its own form is several times as large as ours.
const MAX_WORKING_BYTES: usize = 4 << 20;

type States = dense::DFA<Vec<u32>>;

/// An `Option<Table>`, which is `None` if the table would be too large. `bytes` are those of the pattern's symbols.
///
/// The forward table finds where the first match ends, and the backward one leads from there to its start.
pub fn of(pattern: &Hir, bytes: &[u8], is_backward: bool) -> TokenStream {
    let table = states(pattern, is_backward).and_then(|states| written(&states, bytes, is_backward));
    table.map_or(quote!(None), |table| quote!(Some(#table)))
}

fn states(pattern: &Hir, is_backward: bool) -> Option<States> {
    let steps = thompson::Config::new().utf8(false).which_captures(thompson::WhichCaptures::None);
    let steps =
        thompson::Compiler::new().configure(steps.reverse(is_backward)).build_from_hir(pattern).ok()?;

    let settings = match is_backward {
        true => dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All),
        false => dense::Config::new().start_kind(StartKind::Unanchored),
    };
    let settings = settings.accelerate(false).dfa_size_limit(Some(MAX_WORKING_BYTES));

    dense::Builder::new().configure(settings).build_from_nfa(&steps).ok()
}

fn written(states: &States, bytes: &[u8], is_backward: bool) -> Option<TokenStream> {
    let columns = Vec::from_iter(bytes.iter().copied().map(Some).chain([None]));
    let step = |from, column: Option<u8>| {
        column.map_or_else(|| states.next_eoi_state(from), |byte| states.next_state(from, byte))
    };

    let start = start::Config::new().anchored(if is_backward { Anchored::Yes } else { Anchored::No });
    let start_after = |&column| states.start_state(&start.clone().look_behind(column)).ok();
    let starts: Vec<StateID> = columns.iter().map(start_after).collect::<Option<_>>()?;

    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting = VecDeque::from(starts.clone());
    while let Some(state) = waiting.pop_front() {
        if !states.is_dead_state(state) && seen.insert(state) {
            let row = Vec::from_iter(columns.iter().map(|&column| step(state, column)));
            waiting.extend(&row);
            rows.push((state, row));
        }
    }

    // The first row has the starts, and its name stands for no state at all. The matches come next.
    rows.sort_by_key(|&(state, _)| !states.is_match_state(state));
    let steps = columns.len().div_ceil(ROW_STEP);
    let name_of_row = |row: usize| u16::try_from(row * steps).ok();

    let names = rows.iter().zip(1..).map(|(&(state, _), row)| Some((state, name_of_row(row)?)));
    let names: HashMap<StateID, u16> = names.collect::<Option<_>>()?;
    let last_match = name_of_row(rows.partition_point(|&(state, _)| states.is_match_state(state)))?;

    let mut cells = Vec::new();
    for row in [&starts].into_iter().chain(rows.iter().map(|(_, row)| row)) {
        cells.extend(row.iter().flat_map(|next| names.get(next).unwrap_or(&0).to_le_bytes()));
        cells.resize(cells.len().next_multiple_of(ROW_STEP * 2), 0);
    }

    let (cells, last_match) = (Literal::byte_string(&cells), usize::from(last_match));
    Some(quote!(Table::new(#cells, #last_match)))
}
