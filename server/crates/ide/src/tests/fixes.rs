//! Each fix makes the edit that it names, and clears its finding.

use super::Editor;
use crate::fixes::bulk::{self, Policy};
use crate::fixes::{self, Safety};
use analysis::rules::ALL;
use analysis::testing::Tree;
use analysis::workspace::Mode;
use syntax::text::WorkspacePath;

const SKILL: &str = "skills/a/SKILL.md";
const HEAD: &str = "---\nname: a\ndescription: Plans.\n";

/// In `text`, `«old¦new»` marks what the fix changes. The tree must be clean afterwards, under either line ending.
#[track_caller]
fn fixes_it(title: &str, safety: Safety, file: &str, text: &str, others: &str) {
    let marks = regex::Regex::new("(?s)«(.*?)¦(.*?)»").unwrap();
    for ending in ["\n", "\r\n"] {
        let [before, after] = ["$1", "$2"].map(|side| marks.replace_all(text, side).replace('\n', ending));
        let tree = Tree::new(others);
        tree.write(file, before);

        let workspace = tree.open(Mode::Once);
        let offered: Vec<_> = workspace
            .findings()
            .into_iter()
            .flat_map(|finding| super::built_fixes(&workspace, finding))
            .collect();

        let fix = offered
            .iter()
            .find(|fix| fix.title.contains(title))
            .unwrap_or_else(|| panic!("only {offered:?}"));

        tree.apply(fix);
        assert_eq!((tree.read(file), fix.safety), (after, safety));
        assert_eq!(tree.findings(), [""; 0]);
    }
}

#[test]
fn quoting_keeps_the_words() {
    let quotes =
        |safety, keys: &str| fixes_it("Quote", safety, SKILL, &format!("---\nname: a\n{keys}\n---\n"), "");
    quotes(
        Safety::Safe,
        "description: «Use when: it's \"late\"\n  or early¦\"Use when: it's \\\"late\\\" or early\"»  # shown",
    );

    quotes(Safety::Safe, "description: «Closes #4 in C:\\x¦'Closes #4 in C:\\x'»");
    quotes(Safety::Unsafe, "description: «Posts # of seats¦\"Posts # of seats\"»");
    quotes(Safety::Unsafe, "description: «\"Plans the day¦\"Plans the day\"»");
    quotes(Safety::Unsafe, r#"description: «"Tides" or "currents"¦'"Tides" or "currents"'»"#);
    quotes(Safety::Safe, "description: «Plans. Needs context: a day¦\"Plans. Needs context: a day\"»");
    quotes(Safety::Safe, "description: Plans.\nargument-hint: «[a] [b]¦\"[a] [b]\"»");
    quotes(Safety::Safe, "description: Plans.\ntriggers:\n  - «plan for:¦\"plan for:\"»");
}

#[test]
fn joined_keys_get_their_lines_back() {
    let splits =
        |safety, keys: &str| fixes_it("each key", safety, SKILL, &format!("---\n\n{keys}\n\n---\n"), "");

    splits(Safety::Unsafe, "name: a« ¦\n»description: Plans the day.");
    splits(Safety::Unsafe, "description: Plans.« ¦\n»name: a« ¦\n»tags: [x]");
    splits(Safety::Unsafe, "name: a\ndescription: Plans.« ¦\n»allowed-tools: Read");
    splits(Safety::Unsafe, "name: a« ¦\n»description: \"Picks a model: any\"« ¦\n»license: MIT");
    splits(Safety::Unsafe, "name: a« ¦\n»description: «>- Use when: #4\nis late¦\"Use when: #4 is late\"»");
    splits(
        Safety::Manual,
        "name: a« ¦\n»description: Plans.« ¦\n»triggers: «- my day - a plan¦[my day, a plan]»",
    );
}

#[test]
fn the_block_and_its_keys() {
    fixes_it(
        "Add frontmatter",
        Safety::Manual,
        SKILL,
        "«¦---\nname: a\ndescription: Plans the day.\n---\n\n»# A\n\nPlans the\nday.\n",
        "",
    );

    fixes_it("Close", Safety::Unsafe, SKILL, &format!("{HEAD}«¦---\n»\n# A\n"), "");
    fixes_it("blank lines", Safety::Safe, SKILL, &format!("«\n¦»{HEAD}---\n"), "");
    fixes_it(
        "Move",
        Safety::Unsafe,
        SKILL,
        &format!("«<!-- made -->\n¦»{HEAD}---\n«¦<!-- made -->\n»# A\n"),
        "",
    );

    fixes_it("repeated", Safety::Safe, SKILL, &format!("{HEAD}«name: a\n¦»---\n"), "");
    fixes_it("Add `name", Safety::Safe, SKILL, "---\nname:«¦ a» # fill in\ndescription: Plans.\n---\n", "");
    fixes_it(
        "first paragraph",
        Safety::Manual,
        SKILL,
        "---\nname: a\n«¦description: \"Plans.\"\n»---\nPlans.\n",
        "",
    );

    fixes_it("Change", Safety::Unsafe, SKILL, &format!("{HEAD}«trigers¦triggers»: [x y]\n---\n"), "");
    fixes_it("Change", Safety::Unsafe, SKILL, &format!("{HEAD}mutating: «ture¦true»\n---\n"), "");
}

#[test]
fn a_corrected_name_takes_its_routes_along() {
    let skill = "-- skills/a/SKILL.md --\n---\nname: planner\ndescription: Plans.\n---\n";
    fixes_it("Set `name`", Safety::Manual, "RESOLVER.md", "- `«planner¦a»` — first\n", skill);
}

#[test]
fn a_misnamed_file_is_renamed_with_its_links() {
    let skill = format!("-- skills/a/skill.md --\n{HEAD}---\n");
    fixes_it(
        "Rename the file",
        Safety::Safe,
        "RESOLVER.md",
        "- [a](skills/a/«skill¦SKILL».md) — first\n",
        &skill,
    );
}

#[test]
fn dead_routes() {
    let table = |rows: &str| format!("| Trigger | Skill |\n|---|---|\n| \"one\" | `a` |\n{rows}");
    let (a, both) = ("-- skills/a/ --\n", "-- skills/a/ --\n-- skills/work/rooms/ --\n");
    fixes_it(
        "Point",
        Safety::Unsafe,
        "skills/RESOLVER.md",
        &table("| xray | `«rooms¦work/rooms»/SKILL.md` |\n"),
        both,
    );

    fixes_it(
        "Point",
        Safety::Unsafe,
        "docs/RESOLVER.md",
        &table("| xray | [«roms¦rooms»](../skills/«roms¦work/rooms»/SKILL.md) |\n"),
        both,
    );

    fixes_it("Remove this", Safety::Manual, "RESOLVER.md", &table("«| xray | `gone` |\n¦»"), a);
    fixes_it("Remove `gone`", Safety::Manual, "RESOLVER.md", &table("| xray | `a`« + `gone`¦» |\n"), a);
    fixes_it(
        "Remove this",
        Safety::Manual,
        "skill-rules.json",
        "{\"skills\": {\n \"a\": {}«,\n \"gone\": {}¦»\n}}",
        a,
    );

    fixes_it(
        "Remove this",
        Safety::Manual,
        "resolver.yaml",
        "«- intent: x\n  skill: gone\n¦»- intent: yankee\n  skill: a\n",
        a,
    );

    let tree =
        Tree::new(&format!("-- RESOLVER.md --\n{}{a}", table("| \"a: b\" | `skills/new/gone/SKILL.md` |\n")));
    tree.fix("Create the skill");

    assert!(tree.read("skills/new/gone/SKILL.md").contains("description: \"Use for: a: b.\""));
    assert_eq!(tree.findings(), ["warning stub-left skills/new/gone/SKILL.md: SKILLIFY_STUB"]);
}

#[test]
fn overlaps_and_lanes() {
    let b = "-- skills/b/ --\ntriggers: [shared]\n";
    for keys in [
        "triggers: [own«, \"Shared\"¦»]\n",
        "triggers:\n«  - shared\n¦»  - own\n",
        "«triggers:\n  - shared\n¦»",
    ] {
        fixes_it("from `a`", Safety::Manual, SKILL, &format!("{HEAD}{keys}---\n"), b);
    }

    let both = format!("{b}-- skills/a/ --\n");
    fixes_it(
        "from `a`",
        Safety::Manual,
        "RESOLVER.md",
        "- «\"shared\" / ¦»\"own\" → `/a`\n- \"xray\" → `/b`\n",
        &both,
    );

    let settings = "# ours\nhosts = []\n«¦allow-overlap = [[\"a\", \"b\"]]\n»\n[rules]\n";
    fixes_it("intended", Safety::Manual, "skillsight.toml", settings, &format!("{both}triggers: [shared]"));
    fixes_it(
        "lane `door` from `a`",
        Safety::Manual,
        SKILL,
        &format!("{HEAD}blocks: [«door, ¦»gate]\n---\n"),
        "-- skills/b/ --\nblocks: door",
    );

    fixes_it(
        "Change",
        Safety::Unsafe,
        SKILL,
        &format!("{HEAD}---\n| Skill | Lane |\n|-|-|\n| `«roms¦rooms»` | xray |\n"),
        "-- skills/rooms/ --",
    );
}

#[test]
fn paths_and_folders() {
    let files = "-- skills/a/references/big list.md --\n-- skills/work/b/ --";
    fixes_it(
        "Change",
        Safety::Unsafe,
        SKILL,
        &format!("{HEAD}---\n[x](«¦references/»big%20list.md#top)\n"),
        files,
    );

    fixes_it("Change", Safety::Unsafe, SKILL, &format!("{HEAD}---\n[x](../«¦work/»b/SKILL.md)\n"), files);
    let moved = "«../old/b¦../work/b»/SKILL.md";
    fixes_it("Change", Safety::Unsafe, SKILL, &format!("{HEAD}---\n[{moved}]({moved})\n"), files);

    let rules = "-- skills/_brain-filing-rules.json --\n{\"rules\": [{\"directory\": \"people/\"}]}";
    fixes_it(
        "Change",
        Safety::Unsafe,
        SKILL,
        &format!("{HEAD}writes_pages: true\nwrites_to: [«peple¦people»/x/]\n---\n"),
        rules,
    );

    let undeclared =
        format!("{HEAD}writes_pages: true\n«¦writes_to: [people/]\n»---\nSave it to `people/x.md`.\n");
    fixes_it("writes_to", Safety::Unsafe, SKILL, &undeclared, rules);

    let skill = "-- skills/a/ --\nwrites_pages: true\nwrites_to: [teams/]";
    let json = "{\"rules\": [\n  {\"directory\": \"people/\"}«¦,\n  {\"kind\": \"teams\", \"directory\": \"teams/\"}»\n]}";
    fixes_it("filing rule", Safety::Manual, "skills/_brain-filing-rules.json", json, skill);
    fixes_it(
        "filing rule",
        Safety::Manual,
        "brain/RESOLVER.md",
        "| Page | In |\n|-|-|\n| one | `people/` |«¦\n| teams | `teams/` |»\n",
        skill,
    );
}

#[test]
fn a_first_resolver_routes_every_skill() {
    let tree = Tree::new("-- skills/a/ --\ntriggers: [plan it]\n-- skills/b/ --");
    let workspace = tree.open(Mode::Once);
    tree.apply(
        &fixes::route::create_resolver(&workspace, WorkspacePath::new("skills"))
            .unwrap()
            .build(&workspace)
            .unwrap(),
    );
    assert!(
        tree.read("skills/RESOLVER.md")
            .ends_with("| \"plan it\" | `skills/a/SKILL.md` |\n| About b | `skills/b/SKILL.md` |\n")
    );

    assert!(
        tree.findings().is_empty()
            && fixes::route::create_resolver(&tree.open(Mode::Once), WorkspacePath::new("skills")).is_none()
    );
}

#[test]
fn every_finding_can_be_suppressed() {
    let harder = [
        "-- skills/a/ --\ndescription: |\n  One.\n  Say \"my day\".\n-- skills/b/ --\ndescription: Say \"my day\".",
        "-- skills/a/ --\n---\n```sh\npython3 $SKILL_DIR/scripts/x.py\n```",
        "-- skill-rules.json --\n{\"skills\": {\"gone\": {}}}",
        "-- resolver.yaml --\n- intent: x\n  skill: gone",
    ];

    for files in ALL.iter().filter_map(|rule| Some(rule.example.as_ref()?.bad)).chain(harder) {
        let tree = Tree::new(files);
        for left in (0..tree.findings().len()).rev() {
            let workspace = tree.open(Mode::Once);
            tree.apply(&fixes::suppress(&workspace, workspace.findings()[0]).unwrap());
            assert_eq!(tree.findings().len(), left, "{files}");
        }
    }
}

#[test]
fn bulk_fixing_reaches_every_copy_and_leaves_choices_alone() {
    let broken = "description: Use when: late\ntrigers: [shared]\n";
    let tree = Tree::new(&format!(
        "-- skills/RESOLVER.md --\n1. `b` — first\n-- skills/a/ --\n{broken}-- p/skills/a/ --\n{broken}-- skills/b/ --\ntriggers: [shared]\n-- skills/c/ --"
    ));
    let plan = |up_to| {
        bulk::plan(
            &mut tree.open(Mode::Live),
            &Policy { up_to, is_wanted: &|_, _| true, is_restorable: &|_| true },
        )
    };

    let safe = plan(Safety::Safe).files;
    assert_eq!(Vec::from_iter(safe.keys()), ["p/skills/a/SKILL.md", SKILL]);
    assert!(safe[WorkspacePath::new(SKILL)].after.contains("\"Use when: late\"\ntrigers:"));

    let all = plan(Safety::Unsafe).files;
    assert_eq!(all[WorkspacePath::new(SKILL)].after, all[WorkspacePath::new("p/skills/a/SKILL.md")].after);
    assert!(all[WorkspacePath::new(SKILL)].after.contains("triggers: [shared]"));
    assert_eq!(
        all[WorkspacePath::new("skills/RESOLVER.md")].after,
        "1. `b` — first\n2. `a` — Use when: late\n3. `c` — About c\n"
    );
}

#[test]
fn files_move_last_and_together_so_that_the_links_to_them_stay_right() {
    let head = |name: &str| format!("---\nname: {name}\ndescription: About {name}.\n---\n");
    let tree = Tree::new("-- skills/kept/ --");
    tree.write("README.md", "- [a](skills/a/skill.md)\n- [b](skills/b/skill.md)\n");
    tree.write("skills/a/skill.md", head("a") + "See [b](../b/skill.md).\n");
    tree.write("skills/b/skill.md", head("b"));

    for up_to in [Safety::Safe, Safety::Unsafe] {
        let policy = Policy { up_to, is_wanted: &|_, _| true, is_restorable: &|_| true };
        let files = bulk::plan(&mut tree.open(Mode::Live), &policy).files;
        let change = |file: &str| &files[WorkspacePath::new(file)];

        assert_eq!(change("README.md").after, tree.read("README.md").replace("skill.md", "SKILL.md"));
        assert!(change("skills/a/skill.md").after.ends_with("See [b](../b/SKILL.md).\n"));
        assert_eq!(
            change("skills/b/skill.md").moved_to.as_deref(),
            Some(WorkspacePath::new("skills/b/SKILL.md"))
        );
    }
}

#[test]
fn of_two_files_that_would_take_one_place_only_the_first_moves() {
    let tree = Tree::new("");
    for file in [".claude/skills/a.md", ".claude/skills/a/skill.md"] {
        tree.write(file, format!("---\nname: a\ndescription: About {file}.\n---\n"));
    }

    let policy = Policy { up_to: Safety::Unsafe, is_wanted: &|_, _| true, is_restorable: &|_| true };
    let plan = bulk::plan(&mut tree.open(Mode::Live), &policy);
    assert_eq!(plan.files.values().filter(|change| change.moved_to.is_some()).count(), 1);
    assert!(matches!(&plan.unmoved[..], [(_, cause)] if cause.contains("another file")));
}

#[test]
fn new_rows_of_a_numbered_table_count_on() {
    let table = "| # | Trigger | Skill |\n|---|---|---|\n| 7 | \"first one\" | `b` |\n";
    let tree = Tree::new(&format!(
        "-- skills/RESOLVER.md --\n{table}-- skills/a/ --\ntriggers: [do a]\n-- skills/b/ --\n-- skills/c/ --\ntriggers: [do c]"
    ));

    let policy = Policy { up_to: Safety::Unsafe, is_wanted: &|_, _| true, is_restorable: &|_| true };
    assert_eq!(
        bulk::plan(&mut tree.open(Mode::Live), &policy).files[WorkspacePath::new("skills/RESOLVER.md")].after,
        format!("{table}| 8 | \"do a\" | `a` |\n| 9 | \"do c\" | `c` |\n")
    );
}

#[test]
fn dead_anchors_are_fixed_together_up_to_the_first_that_is_no_slip() {
    let page = |end: &str| {
        let sections = (0..150).map(|n| format!("## Berth {n} fees\n\n[Fees](#berth-{n}-fees{end})\n\n"));
        format!(
            "{}[A](#elsewhere) [B](#berth-149-fees{end}) [C](#berth-7-feesx)\n",
            String::from_iter(sections)
        )
    };

    let tree = Tree::new(&format!("-- skills/a/ --\n---\n{}", page("s")));
    let policy = Policy { up_to: Safety::Unsafe, is_wanted: &|_, _| true, is_restorable: &|_| true };
    let plan = bulk::plan(&mut tree.open(Mode::Live), &policy);
    assert_eq!(plan.files[WorkspacePath::new(SKILL)].after, tree.read(SKILL).replace(&page("s"), &page("")));
}

#[test]
fn a_fix_that_would_do_more_than_it_says_is_not_applied() {
    for keys in [
        &b"name: a\ndescription: \"Plans\"\nsome stray line"[..],
        b"name: a\ndescription: Use: a\n  b\n\n  c",
        b"name: a\ndescription: |\n  a\n\n  b\nlicense: MIT\ndescription: |\n  a\n\n  c",
        b"{description: Plans}",
        b"name: a\ndescription: Plans\nlicense: MIT\n  author: me",
        b"name: a\ndescription: caf\xc3\xa9 \x92",
    ] {
        let tree = Tree::new("");
        tree.write(SKILL, [b"---\n", keys, b"\n---\n"].concat());
        let policy = Policy { up_to: Safety::Unsafe, is_wanted: &|_, _| true, is_restorable: &|_| true };
        assert!(!tree.findings().is_empty());
        assert!(bulk::plan(&mut tree.open(Mode::Live), &policy).files.is_empty(), "{}", keys.escape_ascii());
    }
}

#[test]
fn a_script_without_its_execute_bit_is_run_by_its_interpreter() {
    for call in [
        "```sh\ncd x && ./scripts/go.sh\n```",
        "Run `scripts/go.sh --all`.",
        "```\n\"${CLAUDE_SKILL_DIR}/scripts/go.sh\"\n```",
    ] {
        let tree =
            Tree::new(&format!("-- skills/a/scripts/go.sh --\n#!/bin/sh\n-- skills/a/ --\n---\n{call}"));
        tree.fix("Run it with `sh`");
        assert_eq!(tree.findings(), [""; 0]);
    }
}

#[test]
fn a_file_that_is_not_valid_text_is_checked_but_never_fixed() {
    let tree = Tree::new("");
    tree.write("skills/a/SKILL.md", b"---\nname: a\ndescription: Use when: the mar\xe9e turns.\n---\n");
    assert_eq!(
        tree.findings(),
        ["warning file-encoding skills/a/SKILL.md:", "error frontmatter-syntax skills/a/SKILL.md: when:"]
    );

    let workspace = tree.open(Mode::Once);
    assert!(
        workspace.findings().into_iter().all(|finding| super::built_fixes(&workspace, finding).is_empty())
    );
}
