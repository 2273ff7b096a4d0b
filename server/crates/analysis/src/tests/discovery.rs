//! Which files are read, and what settings and comments change.

use crate::rules::RuleId;
use crate::settings::Settings;
use crate::testing::{Tree, check};
use crate::workspace::Mode;

fn skills(tree: &Tree) -> Vec<String> {
    let workspace = tree.open(Mode::Once);
    workspace.view().skills().map(|id| workspace.index().path(id).replace("/SKILL.md", "")).collect()
}

#[test]
fn what_is_searched() {
    let found = [
        ".claude/skills/a",
        "e2e/test",
        "plugins/build/skills/b",
        "skills/.system/c",
        "skills/test/d",
        "tests/kept/e",
    ];

    let skipped = [
        ".claude/notes/f",
        "node_modules/g",
        "out/h",
        "skills/drafts/i",
        "skills-backup-2026/j",
        "tests/k/l",
        "sub/gen/m",
    ];

    let tree = Tree::new(
        &found.iter().chain(&skipped).map(|folder| format!("-- {folder}/ --\n")).collect::<String>(),
    );
    tree.add("-- .gitignore --\n.claude/\n/out\n-- sub/.gitignore --\ngen/\n-- skillsight.toml --\ninclude = [\"tests/kept/**\"]\nexclude = [\"skills/drafts\"]");

    assert_eq!(skills(&tree), found);
}

#[test]
fn copies_are_one_skill() {
    check(
        "
-- .agents/skills/RESOLVER.md --
- `agenda` — first
-- .agents/skills/agenda/ --
---
[rooms](rooms.md)
-- .agents/skills/lunch/ --
mutating: maybe
-- .agents/skills/loop -> .. --
-- .claude/skills -> ../.agents/skills --
-- p/skills/lunch/ --
mutating: maybe
-- p/skills/agenda/ --
---
[rooms](rooms.md)
-- p/skills/agenda/rooms.md --
",
        &[
            "error orphan-skill .agents/skills/lunch/SKILL.md: lunch",
            "warning invalid-field .agents/skills/lunch/SKILL.md: maybe",
        ],
    );
}

#[test]
fn a_file_outside_the_root_is_checked_but_not_quoted() {
    let tree = Tree::new(
        "-- ../away/SKILL.md --\n---\nname: Secret Name\ndescription: Plans.\n---\n-- skills/a -> ../../away --",
    );
    let workspace = tree.open(Mode::Once);
    let [finding] = workspace.findings()[..] else { panic!("expected one finding") };
    assert_eq!(finding.rule.id, RuleId::InvalidName);
    assert!(!finding.message.contains("Secret"));
}

#[test]
fn comments_and_settings_silence() {
    check(
        r#"
-- skillsight.toml --
resolvers = ["docs/routing.md"]
rules = { invalid-field = "error" }
[[override]]
paths = ["skills/c"]
rules = { orphan-skill = "info" }
-- docs/routing.md --
- `a` — first
- `skills/gone/SKILL.md` — second <!-- skillsight: ignore[dead-route] -->
-- skills/a/ --
# skillsight: ignore[invalid-field, missing-file]
mutating: maybe
user-invocable: perhaps
---
Write `<!-- skillsight: ignore-file[invalid-field] -->` to silence it.
-- skills/b/ --
# skillsight: ignore-file[orphan-skill]
-- skills/c/ --
"#,
        &["error invalid-field skills/a/SKILL.md: perhaps", "info orphan-skill skills/c/SKILL.md: c"],
    );
}

#[test]
fn bad_settings_name_the_text_and_the_nearest_word() {
    for (text, blamed, advice) in [
        ("exlude = []", "exlude", "`exclude`"),
        ("\u{feff}[rules]\r\norphan-skil = \"off\"", "orphan-skil", "`orphan-skill`"),
        ("rules = { dead-route = \"warn\" }", "\"warn\"", "`warning`"),
        ("hosts = [\"claude\"]", "\"claude\"", "`claude-code`"),
        ("include = \"a\"", "\"a\"", "a list"),
        ("version = 2", "2", "version 1"),
    ] {
        let error = Settings::parse(text).unwrap_err();
        assert_eq!(error.span.slice(text), blamed);
        assert!(error.message.contains(advice), "{}", error.message);
    }
}
