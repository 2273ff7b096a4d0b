//! The checks that the fuzz targets share.

/// Compiled from its source, since the binary has no library.
#[path = "../../src/lsp/framing.rs"]
pub mod framing;

// `framing` only fills in a request, which is not worth building tokio and lsp-types for.
extern crate self as tower_lsp;
pub mod jsonrpc;

use std::fmt::Debug;

use analysis::facts::{Facts, Kind};
use syntax::text::decode::decode;
use syntax::text::{Span, WorkspacePath};

/// What the server would read from a file of these bytes.
pub fn decoded(bytes: &[u8]) -> Option<String> {
    // `assert_spans_fit` would take these words for a span.
    decode(bytes).map(|(text, _)| text).filter(|text| !text.contains("start: "))
}

/// A file's facts, with every span checked. A panic is not caught, as it is in the server.
pub fn read(file: &str, text: &str) -> Facts {
    let file = WorkspacePath::new(file);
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
