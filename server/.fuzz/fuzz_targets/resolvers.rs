//! One text as each kind of resolver.
#![no_main]

use analysis::facts::resolver::Resolver;
use analysis::facts::{Facts, Kind, Particulars};
use skillsight_fuzz::{assert_within, decoded, read};
use syntax::text::WorkspacePath;

const FILES: [&str; 5] =
    ["skills/RESOLVER.md", "AGENTS.md", "resolver.yaml", "skill-rules.json", "skills-lock.json"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = decoded(bytes) else { return };
    assert_reuse_changes_nothing(&text);
    for resolver in FILES.into_iter().filter_map(|file| resolver_in(read(file, &text))) {
        for route in &resolver.routes {
            assert!(route.group < resolver.groups.len());
            assert!(route.triggers.iter().all(|trigger| !trigger.normal.is_empty()));
            for target in &route.targets {
                assert_within(target.span, target.outer);
                assert!(target.text.contains(target.name()));
            }
        }
    }
});

/// Reads the text as an edit of its own second half.
fn assert_reuse_changes_nothing(text: &str) {
    let (file, half) = (WorkspacePath::new(FILES[0]), &text[text.floor_char_boundary(text.len() / 2)..]);
    let read = |text, earlier| {
        resolver_in(Facts::read(file, Kind::of(file).expect("a kind"), text, earlier)).expect("a resolver")
    };
    let edited = read(text, read(half, Vec::new()).routes);
    assert_eq!(format!("{edited:?}"), format!("{:?}", read(text, Vec::new())));
}

fn resolver_in(facts: Facts) -> Option<Resolver> {
    if let Particulars::Resolver(resolver, _) = facts.particulars { Some(*resolver) } else { None }
}
