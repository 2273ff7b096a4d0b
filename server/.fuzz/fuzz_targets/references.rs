//! What a skill's body points at: files, scripts and passages. Also its routing fixtures.
#![no_main]

use analysis::facts::references::Form;
use skillsight_fuzz::{assert_within, decoded, read};
use syntax::parse::markdown;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(body) = decoded(bytes) else { return };
    let text = format!("---\nname: a\nwrites_pages: true\n---\n{body}");
    let facts = read("skills/a/SKILL.md", &text);
    let skill = facts.skill().expect("a skill");
    assert!(facts.references.paths().is_sorted_by_key(|reference| reference.span));
    for reference in facts.references.paths() {
        assert!(reference.span.start() >= skill.frontmatter.body_start);
        // Only a link's destination is decoded.
        assert!(
            body.contains("](")
                || reference.form == Form::Link
                || reference.span.slice(&text) == &*reference.text
        );
    }
    for reference in facts.references.names() {
        assert_eq!(reference.span.slice(&text), &*reference.text);
    }
    assert!(facts.passages.is_sorted_by(|above, below| above.span.end() <= below.span.start()));

    assert_eq!(
        format!("{:?}", markdown::scan(&body, 0)),
        format!("{:?}", markdown::scan_by_parser(&body, 0))
    );

    read("skills/conventions/a.md", &body);
    read("skills/a/scripts/a.py", &body);
    for case in &read("skills/a/routing-eval.jsonl", &body).fixtures().expect("fixtures").cases {
        assert_within(case.intent_span, case.span);
        assert_within(case.expected_span, case.span);
    }
});
