//! Turns a regular expression into tables as the program is built. Compiling them at each start took longer than
//! checking a small tree. `syntax::text::Pattern` searches with them.

mod plain;

use proc_macro::TokenStream;
use quote::quote;
use regex_automata::MatchKind;
use regex_automata::dfa::{StartKind, dense};
use regex_automata::nfa::thompson;
use regex_syntax::hir::{Hir, Look};
use syn::{LitByteStr, LitStr};

/// A larger table would cost more to load than it saves.
const MAX_TABLE_BYTES: usize = 256 << 10;

/// Gives a `Tables` for a string literal. That type and `Aligned` must be in scope.
#[proc_macro]
pub fn tables(input: TokenStream) -> TokenStream {
    let source = syn::parse_macro_input!(input as LitStr);
    let whole = match regex_syntax::parse(&source.value()) {
        Ok(whole) => whole,
        Err(error) => return syn::Error::new(source.span(), error).into_compile_error().into(),
    };

    let narrowed = plain::narrowed(&whole);
    let written = narrowed.to_string();
    let plain = if narrowed == whole { quote!(None) } else { quote!(Some(#written)) };

    let is_at_start = whole.properties().look_set_prefix().contains(Look::Start);
    let is_at_end = !is_at_start && whole.properties().look_set_suffix().contains(Look::End);
    let [forward, backward] = [(false, !is_at_end), (true, !is_at_start)].map(|(is_backward, is_needed)| {
        let bytes = is_needed.then(|| table(&narrowed, is_backward)).flatten().unwrap_or_default();
        LitByteStr::new(&bytes, source.span())
    });

    let tables = quote!(Tables {
        source: #source,
        plain: #plain,
        is_at_start: #is_at_start,
        is_at_end: #is_at_end,
        forward: const { &Aligned { _align: [], bytes: *#forward } },
        backward: const { &Aligned { _align: [], bytes: *#backward } },
    });
    tables.into()
}

/// The forward one finds where the first match ends, and the backward one leads from there to its start.
fn table(pattern: &Hir, is_backward: bool) -> Option<Vec<u8>> {
    let steps = thompson::Config::new().reverse(is_backward).which_captures(thompson::WhichCaptures::None);
    let steps = thompson::Compiler::new().configure(steps).build_from_hir(pattern).ok()?;

    let settings = match is_backward {
        true => dense::Config::new().start_kind(StartKind::Anchored).match_kind(MatchKind::All),
        false => dense::Config::new().start_kind(StartKind::Unanchored),
    };
    let settings = settings.dfa_size_limit(Some(MAX_TABLE_BYTES));

    let (bytes, padding) =
        dense::Builder::new().configure(settings).build_from_nfa(&steps).ok()?.to_bytes_little_endian();
    Some(bytes[padding..].to_vec())
}
