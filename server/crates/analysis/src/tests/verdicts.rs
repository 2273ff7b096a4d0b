//! Evidence against wording: which references are missing, and why the others are not.

use crate::testing::{Tree, check};
use crate::workspace::Mode;
use syntax::text::{Span, WorkspacePath};

const OTHERS: &str = "
-- skills/tides/references/ports.md --
-- skills/tides/reference/datum.md --
-- skills/knot-guide/ --
-- skills/fog-horn/ --
-- archive/skills/old-charts/ --
";

/// Each line of a skill's body, after the verdict that its last reference must get and a part of the reason.
#[track_caller]
fn assert_verdicts(cases: &[(&str, &str, &str)]) {
    for (&(verdict, reason, body), ending) in cases.iter().flat_map(|case| [(case, "\n"), (case, "\r\n")]) {
        let (tree, file) = (Tree::new(OTHERS), WorkspacePath::new("skills/tides/SKILL.md"));
        let text = format!("---\nname: tides\ndescription: Tides.\n---\n{body}\n").replace('\n', ending);
        tree.write(file, &text);

        let workspace = tree.open(Mode::Once);
        let view = workspace.view();
        let last = view
            .referrer_at(file, text.as_str().into())
            .explained(&[Span::new(0, text.len())])
            .pop()
            .unwrap();

        let said = format!("{}: {}", last.verdict.name(), last.verdict.reason(&view, &text));
        assert!(said.starts_with(verdict) && said.contains(reason), "{body}\n{said}");
        assert_eq!(workspace.findings().len(), usize::from(verdict == "missing"), "{body}");
    }
}

#[test]
fn an_excuse_must_govern_the_reference() {
    assert_verdicts(&[
        ("excused", "if it exists", "Read `references/local.md` if it exists."),
        ("excused", "is present", "When [yours](references/local.md) is present, prefer it."),
        ("excused", "Save", "Save what you learn\nto `references/local.md`."),
        ("excused", "shipped", "Version 1 shipped `references/local.md`."),
        ("excused", "the past", "```\nskills/tide-book/ → skills/\n```\n`skills/tide-book/` → `a/b`"),
        ("excused", "example", "- Bad: \"Now edit the file skills/tide-book/SKILL.md\""),
        ("excused", "vorhanden", "Lies `references/local.md`, falls vorhanden."),
        ("excused", "Planned", "Planned: `Skill(tide-watch)`, `Skill(wave-watch)`"),
        ("excused", "Optional", "| File | Need |\n|---|---|\n| `references/local.md` | Optional |"),
        ("missing", "nothing beside it", "If it fails, read `references/local.md`."),
        ("missing", "nothing beside it", "For tidal ports (e.g. Dover), read `references/local.md`."),
        ("missing", "nothing beside it", "To review the project's code, read `references/local.md`."),
        ("missing", "nothing beside it", "Read `references/local.md` to see which ports were removed."),
        ("missing", "nothing beside it", "The log format is described in `references/local.md`."),
        ("missing", "nothing beside it", "Write the report using `references/local.md`."),
        ("missing", "nothing beside it", "The details moved to `references/local.md`."),
        ("missing", "nothing beside it", "Save it if it exists; then open `references/local.md`."),
        ("missing", "nothing beside it", "## Examples\n\nSee `references/local.md`."),
    ]);
}

#[test]
fn an_excuse_holds_for_its_own_mention_unless_it_shows_that_the_skill_makes_the_file() {
    assert_verdicts(&[
        (
            "missing",
            "nothing beside it",
            "For example, `references/local.md`.\n\nRead `references/local.md`.",
        ),
        ("unknown", "writes it", "Create `references/local.md`.\n\nRead `references/local.md`."),
    ]);
}

#[test]
fn evidence_overrides_a_vague_excuse_and_not_a_plain_one() {
    assert_verdicts(&[
        ("excused", "Examples", "## Examples\n\n- `references/local.md`"),
        ("missing", "others in its list", "## Examples\n\n- `references/ports.md`\n- `references/local.md`"),
        ("missing", "reference/datum.md", "Use a table such as `references/datum.md`."),
        ("excused", "if it exists", "Read `references/datum.md` if it exists."),
        ("missing", "skills/knot-guide/SKILL.md", "Ver [nudos](../../knot-guide/SKILL.md)."),
    ]);
}

#[test]
fn a_loose_name_is_missing_only_on_evidence() {
    assert_verdicts(&[
        ("found", "skills/fog-horn", "Ensuite /fog-horn."),
        ("unknown", "Nothing in the tree", "Ensuite /sail."),
        ("unknown", "no history", "Run `/sail-trim`."),
        ("unknown", "host's own", "Run `/fog-horn`, `/knot-guide`, and then run `/reload-plugins`."),
        ("missing", "others in its list", "After `/fog-horn` and `/knot-guide`, run `/sail-trim`."),
        ("missing", "`knot-guide` is nearly", "Ensuite /knot-gide."),
        ("missing", "archive", "Invoke the old-charts skill."),
        ("excused", "Formerly", "Formerly /old-charts."),
    ]);
}

#[test]
fn a_catalogs_own_list_is_stale_however_little_of_it_resolves() {
    let tree = |first: &str, second: &str| {
        format!(
            "-- deck/skills/plan-passage/ --\n-- deck/skills/log-voyage/ --\n-- deck/README.md --\n\
             ## Skills\n\n- `{first}`\n- `{second}`\n"
        )
    };

    check(
        &tree("passage-planning", "voyage-logging"),
        &[
            "warning unknown-skill deck/README.md: passage-planning",
            "warning unknown-skill deck/README.md: voyage-logging",
        ],
    );
    check(&tree("office-hours", "weekly-retro"), &[]);
}

#[test]
fn a_prefix_must_be_that_of_the_skills_own_plugin() {
    check(
        r#"
-- bow/.claude-plugin/plugin.json --
{"name": "bow"}
-- stern/.claude-plugin/plugin.json --
{"name": "stern"}
-- bow/skills/fog-horn/ --
-- stern/skills/crew-log/ --
---
Invoke `/bow:fog-horn`, `/stern:crew-log` and `/bow:crew-log`.
"#,
        &["warning unknown-skill stern/skills/crew-log/SKILL.md: crew-log"],
    );
}

#[test]
fn a_plugin_that_is_built_may_lack_what_the_repository_keeps_for_it() {
    let files = r#"
-- plugins/deck/.claude-plugin/plugin.json --
{"name": "deck", "hooks": "./hooks/claude.json"}
-- plugins/deck/skills/fog-horn/ --
-- hooks/claude.json --
{"hooks": {}}
"#;
    check(files, &[]);

    let marketplace = r#"-- .claude-plugin/marketplace.json --
{"name": "fleet", "owner": {"name": "Fleet"}, "plugins": [{"name": "deck", "source": "./plugins/deck"}]}"#;
    check(
        &[files, marketplace].concat(),
        &["error dead-route plugins/deck/.claude-plugin/plugin.json: ./hooks/claude.json"],
    );
}
