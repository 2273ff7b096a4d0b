//! Turns a regular expression into tables as the program is built. Compiling them at each start took longer than
//! checking a small tree. `syntax::text::Pattern` searches with them.

mod alphabet;
mod table;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use regex_syntax::hir::Look;
use syn::LitStr;

use alphabet::Alphabet;

/// Gives a `Tables` for a string literal. That type, `Alphabet` and `Table` must be in scope.
#[proc_macro]
pub fn tables(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let source = syn::parse_macro_input!(input as LitStr);
    let error = |cause| syn::Error::new(source.span(), cause).into_compile_error();
    tables_for(&source.value()).unwrap_or_else(error).into()
}

fn tables_for(source: &str) -> Result<TokenStream, Box<dyn std::error::Error>> {
    let pattern = regex_syntax::parse(source)?;
    let alphabet = Alphabet::of(&pattern)?;
    let in_symbols = alphabet.spell(&pattern);
    if in_symbols.properties().look_set().contains_word_unicode() {
        return Err(r"of Unicode's word boundaries, only `\b` and `\B` can be used".into());
    }

    let is_at_start = pattern.properties().look_set_prefix().contains(Look::Start);
    let is_at_end = !is_at_start && pattern.properties().look_set_suffix().contains(Look::End);
    let [forward, backward] = [(false, !is_at_end), (true, !is_at_start)].map(|(is_backward, is_needed)| {
        if is_needed { table::of(&in_symbols, &alphabet.bytes, is_backward) } else { quote!(None) }
    });

    let (in_symbols, alphabet) = (in_symbols.to_string(), written(&alphabet));
    Ok(quote!(Tables {
        source: #source,
        in_symbols: #in_symbols,
        alphabet: #alphabet,
        is_at_start: #is_at_start,
        is_at_end: #is_at_end,
        forward: #forward,
        backward: #backward,
    }))
}

fn written(alphabet: &Alphabet) -> TokenStream {
    let runs = alphabet.runs();
    let run_of = |character: char| runs.partition_point(|&(first, _)| first <= character) - 1;

    let ascii = Vec::from_iter(('\0'..='\x7f').map(|character| runs[run_of(character)].1));
    let others =
        runs[run_of('\u{80}')..].iter().map(|&(first, symbol)| u32::from(first) << 8 | u32::from(symbol));
    let others = Vec::from_iter(others.flat_map(u32::to_le_bytes));

    let [ascii, others, bytes] = [&ascii, &others, &alphabet.bytes].map(|bytes| Literal::byte_string(bytes));
    quote!(Alphabet::new(#ascii, #others, #bytes))
}
