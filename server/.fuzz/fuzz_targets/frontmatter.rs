//! Frontmatter, whole or recovered key by key.
#![no_main]

use std::collections::BTreeSet;

use skillsight_fuzz::{assert_spans_fit, assert_within, decoded, read};
use syntax::parse::frontmatter::{self, Frontmatter};
use syntax::parse::yaml;
use syntax::text::{Span, without_bom};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = decoded(bytes) else { return };
    let source = without_bom(&text);
    assert_eq!(
        format!("{:?}", yaml::parse(&text, Span::new(0, text.len()))),
        format!("{:?}", yaml::parse_any(&text, source))
    );
    let head = frontmatter::parse(&text);
    assert_spans_fit(&head, &text);
    assert!(head.span.end() <= head.body_start && text.is_char_boundary(head.body_start));
    let mut keys = BTreeSet::new();
    for field in &head.fields {
        assert!(keys.insert(&field.key), "{} is kept twice", field.key);
        assert_within(field.key_span, head.span);
        assert!(!field.recovered || !head.faults.is_empty(), "a guess without a fault");
        assert_spans_fit(&head.listed(&field.key).collect::<Vec<_>>(), &text);
    }
    if !text.contains('\r') {
        assert_eq!(outline(&head), outline(&frontmatter::parse(&text.replace('\n', "\r\n"))), "with CRLF");
    }
    read("skills/a/SKILL.md", &text);
});

fn outline(head: &Frontmatter) -> (Vec<&str>, bool, bool) {
    (head.fields.iter().map(|field| &*field.key).collect(), head.faults.is_empty(), head.absence.is_none())
}
