//! One text as each kind of resolver.
#![no_main]

use skillsight_fuzz::{assert_within, decoded, read};

const FILES: [&str; 5] =
    ["skills/RESOLVER.md", "AGENTS.md", "resolver.yaml", "skill-rules.json", "skills-lock.json"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = decoded(bytes) else { return };
    for resolver in FILES.into_iter().filter_map(|file| read(file, &text).resolver) {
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
