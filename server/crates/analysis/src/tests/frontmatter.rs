//! Frontmatter as people really write and save it.

use crate::testing::{Tree, check};

/// The findings of `skills/a/SKILL.md`, without the path.
#[track_caller]
fn file(text: &str, expected: &[&str]) {
    let expected: Vec<String> =
        expected.iter().map(|line| line.replacen(':', " skills/a/SKILL.md:", 1)).collect();
    check(
        &format!("-- skills/a/SKILL.md --\n{text}"),
        &expected.iter().map(String::as_str).collect::<Vec<_>>(),
    );
}

#[track_caller]
fn keys(keys: &str, expected: &[&str]) {
    file(&format!("---\nname: a\ndescription: Plans.\n{keys}\n---\n"), expected);
}

#[test]
fn absent_unclosed_and_late() {
    file("# A\n\n---\n\ntext", &["error frontmatter-missing: # A"]);
    file(
        "---\nname: a\ndescription: Plans.\n\n# A\n\nSome text\n\n---\n",
        &["error frontmatter-missing: ---"],
    );
    file("<!-- made -->\n---\nname: a\n---\n", &["error frontmatter-missing: <!-- made -->"]);
    file("--- \nname: a\ndescription: Plans.\n---\t\n", &[]);
}

#[test]
fn each_broken_key_is_one_finding() {
    keys(
        "license: see: file\nargument-hint: [a] [b]\nmutating: maybe",
        &[
            "error frontmatter-syntax: see:",
            "warning frontmatter-syntax: [a] [b]",
            "warning invalid-field: maybe",
        ],
    );

    keys("name: a", &["error frontmatter-syntax: name"]);
    file("---\n- a\n---\n", &["error frontmatter-syntax: - a"]);
    keys("x: &shared [1]\ny: *shared\nz: a: b", &["error frontmatter-syntax: a:"]);
}

#[test]
fn a_comment_after_a_description_can_be_meant() {
    file("---\nname: a\ndescription: Closes issue #4 now\n---\n", &["warning truncated-value: #4 now"]);
    file("---\nname: a\ndescription: Plans.  # shown in lists\n---\n", &[]);
}

#[test]
fn typos_but_not_words() {
    file(
        "---\nnmae: a\nDescription: Plans.\n---\n",
        &["warning misspelled-field: nmae", "warning misspelled-field: Description"],
    );
    keys("authors: me\nmode: x\ncontent: y\ntrigger: zulu\ndescription_zh: w\ndate: 1\nlines: 4", &[]);
}

#[test]
fn types_and_limits() {
    keys("user-invocable: Yes\nallowed-tools: Read, Grep\nargument-hint: [day]\nversion: 2", &[]);
    keys("triggers:\n  - plan for:\n  - fine", &["warning invalid-field: plan for:"]);
    keys(&format!("compatibility: {}", "é".repeat(500)), &[]);
    keys(&format!("compatibility: {}", "e".repeat(501)), &["warning invalid-field: compatibility"]);
    check(
        "-- skillsight.toml --\nagents = [\"builder\"]\n-- skills/a/ --\napplies-to: [builder, bilder]",
        &["warning invalid-field skills/a/SKILL.md: bilder"],
    );
}

#[test]
fn one_finding_for_a_name() {
    file("---\nname: B b\ndescription: Plans.\n---\n", &["warning invalid-name: B b"]);
    file("---\nname: office-a\ndescription: Plans.\n---\n", &["info name-mismatch: office-a"]);
}

#[test]
fn a_catalog_without_names_is_told_once() {
    let skills: String =
        (0..5).map(|n| format!("-- skills/s{n}/SKILL.md --\n---\ndescription: Number {n}.\n---\n")).collect();
    check(&skills, &["warning missing-field skills/s0/SKILL.md: ---"]);
}

#[test]
fn other_spellings_of_the_file_are_still_checked() {
    check(
        "-- skills/a/skill.md --\n---\nname: a\n---\n-- docs/skill.md --\n# Writing one",
        &["error missing-field skills/a/skill.md: a", "error skill-file-name skills/a/skill.md: a"],
    );
}

#[test]
fn other_encodings_are_decoded() {
    let text = "---\nname: a\ndescription: Plans.\nmutating: peut-être\n---\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();

    for (bytes, level) in
        [(format!("\u{feff}{text}").into_bytes(), "info"), (utf16, "warning"), (latin1, "warning")]
    {
        let tree = Tree::new("");
        tree.write("skills/a/SKILL.md", &bytes);
        let value =
            if bytes.contains(&0xea) && !bytes.contains(&0) { "peut-\u{fffd}tre" } else { "peut-être" };
        let encoding = format!("{level} file-encoding skills/a/SKILL.md:");
        assert_eq!(tree.findings(), [encoding, format!("warning invalid-field skills/a/SKILL.md: {value}")]);
    }
}

#[test]
fn files_past_a_limit_cost_only_themselves() {
    let tree = Tree::new(
        "-- RESOLVER.md --\n- `big` — a\n- `binary` — b\n- `deep` — c\n- `quotes` — d\n-- skills/fine/ --",
    );
    tree.write("skills/big/SKILL.md", "x".repeat((8 << 20) + 1));
    tree.write("skills/binary/SKILL.md", [0, 0, 159, 1]);
    tree.add(&format!(
        "-- skills/deep/ --\nx: {}{}\n-- skills/quotes/ --\n---\n{}",
        "[".repeat(200),
        "]".repeat(200),
        "> ".repeat(200)
    ));

    let found: Vec<String> = tree.findings().iter().map(|line| line.split('/').take(2).collect()).collect();
    let limit = |name| format!("error input-limit skills{name}");
    assert_eq!(
        found,
        [
            limit("big"),
            limit("binary"),
            limit("deep"),
            "error orphan-skill skillsfine".into(),
            limit("quotes")
        ]
    );
}

#[test]
fn an_odd_space_after_a_colon_is_blamed_and_not_the_key_above() {
    for space in ['\u{a0}', '\u{3000}'] {
        for value in ["Looks up tides.", "Use when: it floods"] {
            let tree = crate::testing::Tree::new(&format!(
                "-- skills/a/SKILL.md --\n---\nname: a\ndescription:{space}{value}\n---"
            ));
            let workspace = tree.open(crate::workspace::Mode::Once);
            let [finding] = workspace.findings()[..] else { panic!("{:?}", tree.findings()) };

            assert!(finding.message.starts_with("`description` has a"), "{}", finding.message);
            assert!(finding.message.contains(&format!("U+{:04X}", u32::from(space))));
        }
    }
}
