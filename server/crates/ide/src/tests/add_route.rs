//! A new route is written as its neighbours are.

use super::Editor;
use analysis::testing::Tree;

const SKILLS: &str = "-- skills/agenda/ --\n-- skills/rooms/ --\ndescription: Books rooms. Ask first.\n";
const TRIGGERS: &str = "triggers: [book a room, free rooms]\n";

/// `+` marks where the route is added. It must clear the orphan, under either line ending.
#[track_caller]
fn adds(file: &str, keys: &str, resolver: &str, added: &str) {
    for ending in ["\n", "\r\n"] {
        let tree = Tree::new(&format!("{SKILLS}{keys}"));
        tree.write(file, resolver.replace('+', "").replace('\n', ending));
        tree.fix("Add rooms to the resolver");
        assert_eq!(tree.read(file), resolver.replace('+', added).replace('\n', ending));
        assert_eq!(tree.findings(), [""; 0]);
    }
}

#[test]
fn rows_follow_the_table() {
    adds(
        "RESOLVER.md",
        TRIGGERS,
        "| Trigger | Skill |\n|---|---|\n| \"my day\" | `skills/agenda/SKILL.md` (quick) |+",
        "\n| \"book a room\", \"free rooms\" | `skills/rooms/SKILL.md` |",
    );

    adds(
        "docs/AGENTS.md",
        TRIGGERS,
        "> |Skill|Purpose|When|\n> |-|-|-|\n> |[agenda](../skills/agenda/SKILL.md)|Plans|“alpha” / “bravo”|+\n\nText\n",
        "\n> |[rooms](../skills/rooms/SKILL.md)|Books rooms|“book a room” / “free rooms”|",
    );

    adds(
        "RESOLVER.md",
        "",
        "| Intent         | Skill                |\n|----------------|----------------------|\n| planning       | `/office:agenda <d>` |+\n",
        "\n| Books rooms    | `/office:rooms`      |",
    );

    adds(
        "RESOLVER.md",
        "triggers: [a.b]\n",
        "| Skill | Regex |\n|---|---|\n| agenda | `/x/` |+\n",
        "\n| rooms | `/^\\/rooms\\b\\|a\\.b/i` |",
    );
}

#[test]
fn a_users_text_stays_text() {
    let keys = "triggers: ['a | b', 'say \"hi\"', '<!-- yes sir']\n";
    adds(
        "RESOLVER.md",
        keys,
        "| Trigger | Skill |\n|---|---|\n| \"xray\" | `agenda` |+\n<!-- end -->\n",
        "\n| \"a \\| b\", \"say \\\"hi\\\"\", \"\\<!-- yes sir\" | `rooms` |",
    );

    adds(
        "resolver.yaml",
        "triggers: ['yes', 'a: b']\n",
        "- intents: [xray]\n  skill: agenda+\n",
        "\n- intents: [\"yes\", \"a: b\"]\n  skill: rooms",
    );
}

#[test]
fn items_sections_and_elements() {
    adds(
        "RESOLVER.md",
        TRIGGERS,
        "- **agenda**: my day | today+\n",
        "\n- **rooms**: book a room | free rooms",
    );

    adds(
        "RESOLVER.md",
        TRIGGERS,
        "1. \"my day\" -> `/agenda`\n   first thing+\n",
        "\n2. \"book a room\" / \"free rooms\" -> `/rooms`",
    );

    adds(
        "skills/RESOLVER.md",
        TRIGGERS,
        "- **`agenda/SKILL.md`** — Plans+\n",
        "\n- **`rooms/SKILL.md`** — Books rooms",
    );

    adds(
        "RESOLVER.md",
        TRIGGERS,
        "## agenda\n**File:** `skills/agenda/SKILL.md`\n**Triggers:** my day+\n\n## Notes\n",
        "\n\n## rooms\n**File:** `skills/rooms/SKILL.md`\n**Triggers:** book a room, free rooms",
    );

    adds(
        "AGENTS.md",
        "",
        "<available_skills>\n<skill>\n<name>agenda</name>\n<description>x</description>\n</skill>\n+</available_skills>\n",
        "<skill>\n<name>rooms</name>\n<description>Books rooms</description>\n</skill>\n",
    );
}

#[test]
fn data_entries() {
    adds(
        "resolver.yaml",
        TRIGGERS,
        "routes:\n  - intent: my day\n    skill: agenda+\nother: 1\n",
        "\n  - intent: book a room\n    skill: rooms\n  - intent: free rooms\n    skill: rooms",
    );

    adds("resolver.yaml", "", "routes:\n  my day: agenda+\n", "\n  Books rooms: rooms");
    adds(
        "skills/skill-rules.json",
        "triggers: [book]\n",
        "{\"skills\": {\n  \"agenda\": {\"priority\": \"high\"}+\n}}\n",
        ",\n  \"rooms\": {\"priority\":\"medium\",\"promptTriggers\":{\"keywords\":[\"book\"]}}",
    );
}

#[test]
fn an_empty_table_gets_its_first_row() {
    let tree = Tree::new(
        "-- skills/RESOLVER.md --\n| Trigger | Skill |\n|---|---|\n-- skills/rooms/ --\ntriggers: [book]",
    );
    tree.fix("resolver");
    assert!(tree.read("skills/RESOLVER.md").ends_with("|---|---|\n| \"book\" | `skills/rooms/SKILL.md` |\n"));
}

#[test]
fn the_section_is_the_most_alike_and_never_always_on() {
    let section = |title: &str, name: &str| {
        format!("## {title}\n\n| Trigger | Skill |\n|---|---|\n| \"{name} now\" | `{name}` |\n\n")
    };
    let tree = Tree::new(&format!(
        "-- RESOLVER.md --\n{}{}{}-- skills/watch/ --\ndescription: Books meeting rooms and desks.\n\
         -- skills/desks/ --\ndescription: Books desks.\n-- skills/deploy/ --\n-- skills/rooms/ --\ndescription: Books meeting rooms.",
        section("Always-on", "watch"),
        section("Office", "desks"),
        section("Release", "deploy"),
    ));

    tree.fix("under \"Office\"");
    assert!(tree.read("RESOLVER.md").contains("`desks` |\n| Books meeting rooms | `rooms` |\n\n## Release"));
}

#[test]
fn never_after_a_catch_all_nor_among_special_rows() {
    adds(
        "RESOLVER.md",
        "",
        "| Trigger | Skill |\n|---|---|\n+| Anything else | `agenda` |\n",
        "| Books rooms | `rooms` |\n",
    );

    for title in ["Always-on", "Deprecated"] {
        let section =
            "\n\n## Skills\n\n| Trigger | Skill |\n|---|---|\n| Books rooms | `skills/rooms/SKILL.md` |";
        adds(
            "RESOLVER.md",
            "",
            &format!("## {title}\n| Trigger | Skill |\n|---|---|\n| xray | `skills/agenda/SKILL.md` |+\n"),
            section,
        );
    }
}

#[test]
fn a_route_gets_a_real_phrase_or_a_placeholder_that_waits_for_its_author() {
    use crate::fixes::{Safety, route};

    let lists = "| Trigger | Skill |\n|---|---|\n| knots, bowline | `skills/knots/SKILL.md` |";
    let sentences =
        "| When | Skill |\n|---|---|\n| The user needs to tie a line to a cleat | `skills/knots/SKILL.md` |";

    for (resolver, description, safety, cell) in [
        (lists, "Looks up tides. Use when planning a passage.", Safety::Unsafe, "| planning a passage |"),
        (lists, "Use when editing Node.js files.", Safety::Unsafe, "| editing Node.js files |"),
        (
            lists,
            "Use when the user wants proof, before you report \"it works\".",
            Safety::Manual,
            "| a request for tides |",
        ),
        (lists, "Use when the user says \"high water\".", Safety::Unsafe, "| high water |"),
        (lists, "Checks a claim before it reports \"it works\".", Safety::Manual, "| a request for tides |"),
        (
            lists,
            "Looks up high water, low water and the streams for any port.",
            Safety::Manual,
            "| a request for tides |",
        ),
        (
            sentences,
            "Looks up high water for any port.",
            Safety::Unsafe,
            "| Looks up high water for any port |",
        ),
    ] {
        let tree = Tree::new(&format!(
            "-- skills/RESOLVER.md --\n{resolver}\n-- skills/knots/ --\n-- skills/tides/ --\ndescription: {description}"
        ));
        let workspace = tree.open(analysis::workspace::Mode::Once);
        let fix = route::for_orphan(&workspace, workspace.view().named("tides").next().unwrap()).unwrap();
        tree.apply(&fix);

        assert!(tree.read("skills/RESOLVER.md").contains(cell), "{}", tree.read("skills/RESOLVER.md"));
        assert_eq!(
            (fix.safety, fix.placeholder.is_some()),
            (safety, safety == Safety::Manual),
            "{description}"
        );
        assert!(tree.findings().is_empty(), "{:?}", tree.findings());
    }
}
