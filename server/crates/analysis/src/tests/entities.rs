//! Subagents and commands: where they are found, what they are called, and what a host makes of them.

use crate::hosts;
use crate::listing;
use crate::testing::{Tree, check};
use crate::workspace::Mode;

const EVERY_HOST: &str = r#"
-- .claude/agents/deck/pilot-file.md --
---
name: pilot
description: Brings the ship in. Example: <example>user: "land"</example>
---
-- .claude/commands/crew/muster.md --
Call all hands.
-- .codex/agents/cook.toml --
name = "ships-cook"
-- .gemini/commands/log/write.toml --
prompt = "Write the log."
-- .opencode/agent/lookout.md --
Watch for lights.
-- sea/.claude-plugin/plugin.json --
{"name": "sea", "commands": ["./extra/commands/moor.md"]}
-- sea/agents/aft/bosun.md --
---
description: Checks the rigging.
---
-- sea/commands/unlisted.md --
-- sea/extra/commands/moor.md --
Make fast.
-- src/agents/planner.md --
You plan passages.
"#;

#[test]
fn each_has_the_name_that_its_host_gives_it() {
    let workspace = Tree::new(EVERY_HOST).open(Mode::Once);
    let view = workspace.view();
    let called = view.entities().all().filter_map(|id| view.entities().of(id)).map(|it| it.called());

    assert_eq!(
        Vec::from_iter(called),
        ["pilot", "crew:muster", "ships-cook", "log:write", "lookout", "sea:aft:bosun", "sea:moor"]
    );
    check(EVERY_HOST, &[]);
}

#[test]
fn a_listing_has_them_under_keys_of_their_own() {
    let machine = Tree::new(EVERY_HOST).machine();

    for (host, key, name) in [
        ("claude-code", "subagents", "pilot"),
        ("claude-code", "commands", "crew:muster"),
        ("codex", "subagents", "ships-cook"),
        ("gemini", "commands", "log:write"),
        ("opencode", "subagents", "lookout"),
    ] {
        let listing = listing::of(hosts::with_id(host).unwrap(), &machine).to_json();
        assert_eq!(listing[key][0]["name"], name, "{host}");
    }
}

#[test]
fn only_what_the_host_drops_or_misreads_is_reported() {
    let tree = "
-- .claude/agents/README.md --
Our crew.
-- .claude/agents/bosun.md --
---
name: bosun
description: Checks the rigging.
tools: Raed, Grep
---
Call `Skill(tide-table)`.
-- .claude/agents/mate.md --
---
name: bosun
description: Stands watch.
allowed-tools: Read
---
-- .claude/agents/navigator.md --
# Navigator
-- .claude/commands/fog-horn.md --
Use the fog-horn skill.
-- .claude/commands/tide-table.md --
Print the week.
-- .claude/skills/fog-horn/ --
-- .claude/skills/tide-table/ --
";
    let findings = Tree::new(tree).findings();
    let mut places = Vec::from_iter(findings.iter().filter_map(|finding| finding.split(':').next()));
    places.sort_unstable();

    assert_eq!(
        places,
        [
            "warning blocked-invocation .claude/agents/bosun.md",
            "warning duplicate-name .claude/agents/mate.md",
            "warning duplicate-name .claude/commands/tide-table.md",
            "warning frontmatter-missing .claude/agents/navigator.md",
            "warning invalid-field .claude/agents/bosun.md",
            "warning misspelled-field .claude/agents/mate.md",
        ]
    );
}

#[test]
fn a_command_needs_no_frontmatter() {
    let listing = listing::of(hosts::CLAUDE_CODE, &Tree::new(EVERY_HOST).machine()).to_json();
    assert_eq!(listing["commands"][0]["cut"], false);
}

#[test]
fn each_fault_of_a_subagent_is_one_finding() {
    let pilot =
        |keys: &str, body: &str| format!("---\nname: pilot\ndescription: Steers.\n{keys}---\n{body}\n");
    let hook = "hooks:\n  Stop:\n    - hooks:\n        - command: $CLAUDE_PROJECT_DIR/hooks/bell.sh\n";

    for (text, rule) in [
        ("# Pilot\n".to_owned(), "frontmatter-missing"),
        (pilot("tools: [Read, Grep\n", ""), "invalid-field"),
        (pilot("disallowedTools: Wirte\n", ""), "invalid-field"),
        (pilot("tools: Read\n", "First invoke the `tide-table` skill."), "blocked-invocation"),
        (pilot(hook, ""), "missing-file"),
        (pilot("", "Steer.") + "-- .claude/agents/old/pilot.md --\n" + &pilot("", "Row."), "duplicate-name"),
    ] {
        let files = format!("-- .claude/skills/tide-table/ --\n-- .claude/agents/pilot.md --\n{text}");
        let findings = Tree::new(&files).findings();
        assert!(findings.len() == 1 && findings[0].contains(rule), "{text}: {findings:?}");
    }
    check("-- .claude/agents/rules.md --\nBe brief.\n-- CLAUDE.md --\n@.claude/agents/rules.md\n", &[]);
}

#[test]
fn a_report_with_a_subagents_name_does_not_make_a_note_of_it() {
    let tree = |line: &str| {
        let files =
            format!("-- .claude/agents/taster.md --\nTaste it.\n-- .claude/skills/steep/ --\n---\n{line}\n");
        crate::testing::Tree::new(&files).findings().len()
    };
    assert_eq!([tree("It writes `reports/taster.md`."), tree("Follow `.claude/agents/taster.md`.")], [1, 0]);
}
