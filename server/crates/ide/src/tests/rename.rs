//! Renaming skills and lanes, and following moves.

use super::Editor;
use crate::fixes::rename;
use analysis::rules::reference::sections;
use analysis::testing::Tree;
use analysis::workspace::Mode;
use syntax::text::WorkspacePath;

/// `NAME` is what a rename must change; `room-list` spelled out must stay.
const TREE: &str = r#"
-- skillsight.toml --
always-on = ["NAME"]
[[override]]
paths = ["skills/NAME/**"]
-- README.md --
Run `/NAME`, or read [`NAME`](skills/NAME/SKILL.md#top) and [skills/NAME/](./skills/NAME/).
Not ours: https://example.com/skills/room-list/SKILL.md, `office room-list --all`, room-list-two.
Also skills/NAME/SKILL.md:12, [root](/skills/NAME/SKILL.md), [it](<skills/NAME/a b.md>) and `skills/NAME/out/new.md`.
先运行/room-list再看skills/NAME/SKILL.md文件。
But not `POST /room-list`, `ls /room-list` or room-list/out.md.
```sh
/room-list now
curl /room-list $room-list
```
-- .claude/agents/clerk.md --
---
skills: [agenda, NAME]
---
-- .claude/settings.json --
{"permissions": {"allow": ["Skill(NAME)", "Bash(room-list)"]}}
-- .gitignore --
/skills/NAME/out/
skills/NAME/*.log
-- .github/CODEOWNERS --
/skills/NAME/ @office
-- skills/agenda/scripts/day.sh --
python3 "$(dirname "$0")/../../NAME/scripts/x.py"
-- skills/agenda/references/more.md --
- room-list: which rooms are free. See [[NAME]] or [NAME](../../NAME), and install it with `add --skill NAME`.

The `/room-list` endpoint comes from the npm package `room-list`, at /api/skills/room-list/all.
-- tests/test_rooms.sh --
python3 skills/NAME/scripts/x.py
-- tests/fixtures/other/README.md --
skills/room-list/SKILL.md
-- bin/unlock --
cat "$ROOT/skills/NAME/SKILL.md" skills/NAME/SKILL.md
-- evals/runs/first.jsonl --
{"expected": "room-list", "read": "skills/room-list/SKILL.md"}
-- CHANGELOG.md --
Added `room-list`.
-- skills/manifest.json --
{"name": "room-list", "skills": [{"name": "NAME", "path": "NAME/SKILL.md", "description": "room-list"}]}
-- skills/RESOLVER.md --
| Trigger | Skill |
|---|---|
| "room-list please" | `skills/NAME/SKILL.md` |
| "rooms" | `/office:NAME` + [skill:agenda] |

When unsure, prefer room-list.
-- skills/NAME/SKILL.md --
---
name: NAME
description: Lists rooms.
triggers: [room-list]
---
Run `python3 skills/NAME/scripts/x.py` or `scripts/x.py`. See [agenda](../agenda/SKILL.md).
-- skills/NAME/scripts/x.py --
-- skills/agenda/SKILL.md --
---
name: agenda
description: Plans. For rooms, see room-list.
routed-by: NAME
---
| Skill | Lane |
|---|---|
| NAME | rooms |
-- skills/agenda/routing-eval.jsonl --
{"intent": "room-list", "expected_skill": "NAME", "ambiguous_with": ["agenda", "NAME"]}
"#;

#[test]
fn each_firm_reference_is_renamed_and_nothing_else_is() {
    let tree = Tree::new(&TREE.replace("NAME", "room-list"));
    let before = tree.findings().len();
    let workspace = tree.open(Mode::Once);
    tree.carry_out(
        &rename::plan(
            &workspace,
            workspace.view().skill_in(WorkspacePath::new("skills/room-list")).unwrap(),
            "spaces",
        )
        .unwrap(),
    );

    for (file, text) in sections(&TREE.replace("NAME", "spaces")) {
        assert_eq!(tree.read(file), text, "{file}");
    }

    assert_eq!(tree.findings().len(), before);
}

#[test]
fn copies_are_renamed_together() {
    let other = "---\nSee [it](../a/SKILL.md).\n";
    let tree = Tree::new(&format!(
        "-- skills/a/ --\n-- p/skills/a/ --\n-- skills/b/ --\n{other}-- q/skills/b/ --\n{other}"
    ));
    let workspace = tree.open(Mode::Once);
    tree.carry_out(
        &rename::plan(&workspace, workspace.view().skill_in(WorkspacePath::new("p/skills/a")).unwrap(), "c")
            .unwrap(),
    );

    assert_eq!(tree.read("skills/c/SKILL.md"), tree.read("p/skills/c/SKILL.md"));
    assert!(tree.read("q/skills/b/SKILL.md").contains("../c/SKILL.md"));
}

#[test]
fn a_copy_with_other_line_endings_is_renamed_too() {
    let text = "---\ndescription: Lists rooms.\nname: a\n---\n";
    let tree = Tree::new(&format!("-- skills/a/SKILL.md --\n{text}"));
    tree.write("plugin/skills/a/SKILL.md", text.replace('\n', "\r\n"));

    let workspace = tree.open(Mode::Once);
    let skill = workspace.view().skill_in(WorkspacePath::new("skills/a")).unwrap();
    tree.carry_out(&rename::plan(&workspace, skill, "c").unwrap());

    assert_eq!(
        tree.read("plugin/skills/c/SKILL.md"),
        "---\r\ndescription: Lists rooms.\r\nname: c\r\n---\r\n"
    );
}

#[test]
fn a_refusal_gives_its_reason() {
    let tree = Tree::new("-- skills/a/ --\n-- skills/work/b/ --\n-- skills/notes/x.md --");
    let workspace = tree.open(Mode::Once);
    let refusal = |folder, new| {
        rename::plan(&workspace, workspace.view().skill_in(folder).unwrap(), new).unwrap_err().to_string()
    };

    assert!(refusal(WorkspacePath::new("skills/a"), "../Up").contains("capital"));
    assert!(refusal(WorkspacePath::new("skills/a"), "b").contains("taken by `skills/work/b/SKILL.md`"));
    assert!(refusal(WorkspacePath::new("skills/a"), "notes").contains("already exists"));
}

#[test]
fn moving_a_folder_keeps_paths_into_it_and_out_of_it() {
    let tree = Tree::new(
        "-- RESOLVER.md --\n- `skills/a/SKILL.md` — x\n- `b` — y\n-- skills/a/ --\n---\n[b](../b/SKILL.md) [own](./x.md)\n-- skills/a/x.md --\n-- skills/b/ --",
    );
    tree.carry_out(&rename::follow(
        &tree.open(Mode::Once),
        &[(WorkspacePath::new("skills/a").into(), WorkspacePath::new("skills/work/c").into())],
    ));

    assert!(tree.read("RESOLVER.md").contains("`skills/work/c/SKILL.md`"));
    assert_eq!(
        tree.read("skills/a/SKILL.md"),
        "---\nname: c\ndescription: About a.\n---\n[b](../../b/SKILL.md) [own](./x.md)\n"
    );
}

#[test]
fn a_moved_path_stays_one_word() {
    let tree =
        Tree::new("-- skills/a/ --\n---\n`sh docs/x.sh`, `docs/x.sh`, [x](../../docs/x.sh)\n-- docs/x.sh --");
    tree.carry_out(&rename::follow(
        &tree.open(Mode::Once),
        &[(WorkspacePath::new("docs").into(), WorkspacePath::new("my #docs").into())],
    ));

    assert!(
        tree.read("skills/a/SKILL.md")
            .ends_with("`sh 'my #docs/x.sh'`, `my #docs/x.sh`, [x](../../my%20%23docs/x.sh)\n")
    );
}

#[test]
fn a_lane_is_renamed_in_each_spelling() {
    let tree = Tree::new(
        "-- skills/a/ --\nblocks: [front-door, gate]\n-- skills/b/ --\n---\n| Skill | Lane |\n|-|-|\n| a | `Front door` |",
    );
    let workspace = tree.open(Mode::Once);

    assert!(
        rename::lane(&workspace, WorkspacePath::new("skills"), "front door", "Gate")
            .unwrap_err()
            .to_string()
            .contains("`a` already has")
    );

    tree.carry_out(&rename::lane(&workspace, WorkspacePath::new("skills"), "front door", "in: out").unwrap());
    assert!(
        tree.read("skills/a/SKILL.md").contains("[\"in: out\", gate]")
            && tree.read("skills/b/SKILL.md").contains("| `in: out` |")
    );
}

#[test]
fn links_follow_and_take_the_new_name_if_they_had_the_old() {
    let tree = Tree::new(
        "
-- skills/tides/ --
-- .claude/skills/tides -> ../../skills/tides --
-- .agents/skills/tides/SKILL.md -> ../../../skills/tides/SKILL.md --
-- current -> skills/tides --
-- skills/tides/scripts/tides --
high water
-- skills/tides/again -> ../tides/scripts/tides --
-- bin/tides -> ../skills/tides/scripts/tides --
",
    );
    let workspace = tree.open(Mode::Once);
    let skill = workspace.view().skill_in(WorkspacePath::new("skills/tides")).unwrap();

    tree.carry_out(&rename::plan(&workspace, skill, "almanac").unwrap());

    for folder in [".claude/skills/almanac", ".agents/skills/almanac", "current"] {
        assert!(tree.read(&format!("{folder}/SKILL.md")).contains("name: almanac"), "{folder}");
    }
    assert_eq!([tree.read("bin/tides"), tree.read("skills/almanac/again")], ["high water\n"; 2]);
    assert!(!tree.has(".claude/skills/tides") && !tree.has(".agents/skills/tides"));
}
