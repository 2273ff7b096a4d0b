//! The server's readers, compiled from its own sources because it has no library, and the checks that
//! the targets share.

// The server's callers are absent, and its items were not written as a public API.
#![allow(dead_code, unfulfilled_lint_expectations, clippy::should_implement_trait)]

#[path = "../../server/src"]
mod server {
    pub mod facts;
    pub mod hosts;
    pub mod text;

    pub mod lsp {
        pub mod framing;
    }

    /// Without `tree`, which needs tree-sitter and yields no facts.
    pub mod parse {
        pub mod frontmatter;
        pub mod markdown;
        pub mod script;
        pub mod table;
        pub mod yaml;

        pub const MAX_DEPTH: usize = 128;
    }
}
pub use server::*;

// `framing` only fills in a request, which is not worth building tokio and lsp-types for.
extern crate self as tower_lsp;
pub mod jsonrpc;

use std::fmt::Debug;

use facts::{Facts, Kind};
use text::Span;

/// What the server would read from a file of these bytes.
pub fn decoded(bytes: &[u8]) -> Option<String> {
    // `assert_spans_fit` would take these words for a span.
    text::decode::decode(bytes.to_vec()).map(|(text, _)| text).filter(|text| !text.contains("start: "))
}

/// A file's facts, with every span checked. A panic is not caught, as it is in the server.
pub fn read(file: &str, text: &str) -> Facts {
    let facts = Facts::read(file, Kind::of(file).expect("a file that is read"), text, Vec::new());
    assert_spans_fit(&facts, text);
    facts
}

/// Spans are taken from the debug output, so that a new field is covered without a change here.
pub fn assert_spans_fit(record: &impl Debug, text: &str) {
    let printed = format!("{record:?}");
    for rest in printed.split("Span { start: ").skip(1) {
        let (start, rest) = rest.split_once(", end: ").expect("a span's end");
        let (end, _) = rest.split_once(' ').expect("a closing brace");
        let range = start.parse::<usize>().expect("a number")..end.parse().expect("a number");
        assert!(text.get(range.clone()).is_some(), "{range:?} does not fit {text:?} in {printed}");
    }
}

#[track_caller]
pub fn assert_within(inner: Span, outer: Span) {
    assert!(outer.start() <= inner.start() && inner.end() <= outer.end(), "{inner:?} is outside {outer:?}");
}
