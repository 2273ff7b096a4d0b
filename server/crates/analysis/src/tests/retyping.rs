//! An edit inside a route is read from an excerpt. The facts must be those of the whole text.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::facts::resolver::retyped::Earlier;
use crate::facts::{Facts, Kind};
use syntax::text::WorkspacePath;

/// The file, then its opening, one entry with `N` for its number, and its end.
const DIALECTS: &[[&str; 4]] = &[
    ["RESOLVER.md", "| Trigger | Skill |\n|---|---|\n", "| \"pot N\" | `skills/tea-N/SKILL.md` |\n", ""],
    [
        "RESOLVER.md",
        "| A | B | C |\n|---|---|---|\n",
        "| \"pot N\" | `tea-N` | pot N, [see](a.md#N) |\r\n",
        "",
    ],
    ["RESOLVER.md", "Routes:\n", "- \"pot N\" → `tea-N`\n  when it is cold\n", ""],
    ["AGENTS.md", "", "## tea-N\n\n**File:** `skills/tea-N/SKILL.md`\n**Triggers:** pot N\nMore.\n\n", ""],
    ["AGENTS.md", "<available_skills>\n", "<skill>\n<name>tea-N</name>\n</skill>\n", "</available_skills>\n"],
    [
        "resolver.yaml",
        "routes:\n",
        "  - skill: tea-N\n    triggers: [\"pot N\"]\n",
        "# skillsight: ignore[dead-route]\n",
    ],
    ["resolver.yaml", "", "pot N: tea-N\n", ""],
    [
        "skill-rules.json",
        "{\"skills\": {\n",
        "\"tea-N\": {\n\"promptTriggers\": {\"keywords\": [\"pot N\"]}},\n",
        "\"last\": {}}}",
    ],
];

const BELOW: &str = "\n## Planned\n\n- \"cup\" → `cup`\n- \"mug\" → `mug`\n\n```\n| x | `y` |\n```\n\n\
    <!-- skillsight: ignore[dead-route] -->\nSee [this](docs/a.md), Skill(tea-1) and /home/me/tea. SKILLIFY_STUB\n";

const TYPED: &[&str] = &[
    "",
    "a",
    "é",
    "è",
    " ",
    "-",
    "|",
    "`",
    "\"",
    ":",
    ",",
    "#",
    "*",
    "\n",
    "\t",
    "    ",
    "```",
    "<!--",
    "<pre>",
    "{",
    "[",
    "> ",
    "(planned)",
    " (otherpack)",
    "skills/x/SKILL.md",
    "[a](b.md)",
    "</skill>",
    "---",
    "triggers",
];

fn text_of([file, opening, entry, end]: [&str; 4], count: usize) -> String {
    let entries: String = (0..count).map(|number| entry.replace('N', &number.to_string())).collect();
    let (above, below) = if file.ends_with(".md") { ("# Tea\n\n", BELOW) } else { ("", "") };
    [above, opening, &entries, end, below].concat()
}

fn read(file: &str, text: &str) -> Facts {
    let file = WorkspacePath::new(file);
    Facts::read(file, Kind::of(file).unwrap(), text, Vec::new())
}

/// `None` if the whole text has to be read.
fn patched(file: &str, old: &str, new: &str) -> Option<Facts> {
    let mut earlier = Earlier { text: old.into(), facts: read(file, old) };
    let file = WorkspacePath::new(file);
    earlier.patch(file, Kind::of(file).unwrap(), new).map(|()| earlier.facts)
}

#[test]
fn a_letter_in_a_route_is_read_from_an_excerpt_in_every_dialect() {
    for &dialect in DIALECTS {
        let (file, old) = (dialect[0], text_of(dialect, 100));
        for number in [1, 39, 40, 41, 42, 70, 98, 99] {
            let at =
                old.rfind(&format!("tea-{number}")).filter(|_| number > 9).or(old.find("tea-1")).unwrap();
            let line = syntax::text::lines::line_at(&old, at).slice(&old);
            let at = if line.starts_with('#') { at + 1 + old[at + 1..].find("tea-").unwrap() } else { at };
            let new = format!("{}x{}", &old[..at + 2], &old[at + 2..]);

            let facts = patched(file, &old, &new).unwrap_or_else(|| panic!("{number} of {dialect:?}"));
            assert_eq!(format!("{facts:?}"), format!("{:?}", read(file, &new)));
        }
    }
}

#[test]
fn an_edit_that_reaches_other_routes_is_not_read_from_an_excerpt() {
    let table = text_of(DIALECTS[0], 100).replace("| \"pot 50\"", "\n| \"pot 50\"");
    let yaml = text_of(DIALECTS[5], 10).replace("[\"pot 1\"]", "&pots [a]").replace("[\"pot 5\"]", "*pots");
    let list = text_of(DIALECTS[2], 10).replace("`tea-2`\n  when it is cold", "`tea-2`\n  for example");
    let sections = text_of(DIALECTS[3], 10).replace("pot 2\nMore.", "pot 2\n\nMore.\n\nStill more.");

    for (file, old, from, to) in [
        ("RESOLVER.md", &table, "| \"pot 70\"", " \"pot 70\""),
        ("RESOLVER.md", &table, "tea-60/SKILL.md`", "tea-60/SKILL.md"),
        ("resolver.yaml", &yaml, "&pots", "&potsx"),
        ("RESOLVER.md", &list, "for example", "for example:"),
        ("AGENTS.md", &sections, "More.\n\nStill", "More.\n-\nStill"),
    ] {
        assert!(old.contains(from) && patched(file, old, &old.replace(from, to)).is_none(), "{to}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_edit_that_is_read_from_an_excerpt_gives_the_facts_of_the_whole(
        dialect in select(DIALECTS),
        count in select(&[3, 50][..]),
        edits in prop::collection::vec((any::<Index>(), 0..4usize, select(TYPED)), 1..6),
    ) {
        let (file, mut text) = (dialect[0], text_of(dialect, count));
        for (place, length, typed) in edits {
            let (old, start) = (text.clone(), text.floor_char_boundary(place.index(text.len())));
            text.replace_range(start..text.floor_char_boundary(start + length), typed);

            if let Some(facts) = patched(file, &old, &text) {
                prop_assert_eq!(format!("{facts:#?}"), format!("{:#?}", read(file, &text)), "{}", text);
            }
        }
    }
}
