//! Turns a regular expression into tables as the program is built. Compiling them at each start took longer than
//! checking a small tree. `syntax::text::Pattern` searches with them.

mod narrow;

use proc_macro::TokenStream;
use quote::quote;
use regex_automata::MatchKind;
use regex_automata::dfa::{StartKind, dense};
use regex_automata::nfa::thompson;
use regex_syntax::hir::{Hir, Look};
use syn::{LitByteStr, LitStr};

/// A table that would be larger is left out, and its pattern is compiled if it is used.
const MAX_TABLE_BYTES: usize = 6 << 20;
/// A larger one is stored in the sparse form, which is a tenth of the size and several times as slow.
const MAX_DENSE_BYTES: usize = 512 << 10;

/// Gives a `Tables` for a string literal. That type, `Made` and `Aligned` must be in scope.
#[proc_macro]
pub fn tables(input: TokenStream) -> TokenStream {
    let source = syn::parse_macro_input!(input as LitStr);
    let whole = match regex_syntax::parse(&source.value()) {
        Ok(whole) => whole,
        Err(error) => return syn::Error::new(source.span(), error).into_compile_error().into(),
    };

    let plain = narrow::for_plain_text(&whole);
    let is_narrowed = plain.is_some();
    let searched = narrow::for_valid_text(plain.as_ref().unwrap_or(&whole));
    let ascii = narrow::for_ascii(&whole).to_string();

    let is_at_start = whole.properties().look_set_prefix().contains(Look::Start);
    let is_at_end = !is_at_start && whole.properties().look_set_suffix().contains(Look::End);
    let [forward, backward] = [(false, !is_at_end), (true, !is_at_start)].map(|(is_backward, is_needed)| {
        match is_needed.then(|| table(&searched, is_backward)).flatten() {
            // Finding where a match starts is seldom needed, and then it is short.
            Some(table) if (!is_backward || is_at_end) && table.memory_usage() <= MAX_DENSE_BYTES => {
                let (bytes, padding) = table.to_bytes_little_endian();
                let bytes = LitByteStr::new(&bytes[padding..], source.span());
                quote!(Made::Dense(const { &Aligned { _align: [], bytes: *#bytes } }))
            }
            Some(table) if let Ok(table) = table.to_sparse() => {
                let bytes = LitByteStr::new(&table.to_bytes_little_endian(), source.span());
                quote!(Made::Sparse(#bytes))
            }
            _ => quote!(Made::None),
        }
    });

    let tables = quote!(Tables {
        source: #source,
        ascii: #ascii,
        is_narrowed: #is_narrowed,
        is_at_start: #is_at_start,
        is_at_end: #is_at_end,
        forward: #forward,
        backward: #backward,
    });
    tables.into()
}

/// The forward one finds where the first match ends, and the backward one leads from there to its start.
fn table(pattern: &Hir, is_backward: bool) -> Option<dense::DFA<Vec<u32>>> {
    let steps = thompson::Config::new().reverse(is_backward).which_captures(thompson::WhichCaptures::None);
    let steps = thompson::Compiler::new().configure(steps).build_from_hir(pattern).ok()?;

    let settings = match is_backward {
        true => dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All),
        false => dense::Config::new().start_kind(StartKind::Unanchored),
    };
    let settings = settings.dfa_size_limit(Some(MAX_TABLE_BYTES));

    dense::Builder::new().configure(settings).build_from_nfa(&steps).ok()
}
