//! Navigation, hover and completion.

use crate::fixes::edit::{Operation, edited};
use crate::{completion, format, hover, outline, symbols};
use analysis::testing::Tree;
use analysis::workspace::{Mode, Workspace};
use syntax::parse::tree::BlockTree;
use syntax::text::{WorkspacePath, WorkspacePathBuf};

const TREE: &str = r#"
-- skillsight.toml --
agents = ["builder"]
-- skills/_brain-filing-rules.json --
{"rules": [{"directory": "people/", "description": "One person."}]}
-- skills/RESOLVER.md --
## Office
| Trigger | Skill |
|---|---|
| "my day" | `skills/agenda/SKILL.md` |
| "a room" | `skills/rooms/SKILL.md` |
-- skills/agenda/ --
description: Plans <b>the</b> [day](x).
triggers: [my day]
blocks: [today]
-- skills/rooms/ --
-- skills/rooms/scripts/book.py --
"#;
const ROOMS: &str = "skills/rooms/SKILL.md";

/// Opens `file` with `text`, in which `‸` is the cursor.
fn typing(file: &str, text: &str) -> (Tree, Workspace, String, usize) {
    let tree = Tree::new(TREE);
    let (offset, text) = (text.find('‸').unwrap(), text.replace('‸', ""));
    tree.write(file, &text);
    let workspace = tree.open(Mode::Once);
    (tree, workspace, text, offset)
}

/// The line after accepting the item with this label.
#[track_caller]
fn completes(file: &str, text: &str, label: &str, line: &str) {
    let (_tree, workspace, text, offset) = typing(file, text);
    let mut blocks = BlockTree::default();
    blocks.refresh(&text);

    let found = completion::complete(&workspace, WorkspacePath::new(file), &text, &blocks, offset, None)
        .expect("completions");
    let item = found
        .items
        .iter()
        .find(|item| item.label == label)
        .unwrap_or_else(|| panic!("only {:?}", found.items));

    let typed = format!("{}{}", &text[..found.replaces.start()], item.insert.as_ref().unwrap_or(&item.label));
    assert_eq!(typed.lines().last(), Some(line));
}

#[test]
fn completion_in_half_typed_frontmatter() {
    completes(ROOMS, "---\nname: rooms\nwrit‸", "writes_to", "writes_to: ");
    completes(ROOMS, "---\nmutating: t‸\n---\n", "true", "mutating: true");
    completes(ROOMS, "---\nwrites_to:\n  - p‸\n---\n", "people/", "  - people/");
    completes(ROOMS, "---\napplies-to: [‸\n---\n", "builder", "applies-to: [builder");
    completes(ROOMS, "---\nblocks: [t‸]\n---\n", "today", "blocks: [today");
    completes(ROOMS, "---\nrouted-by: ‸\n---\n", "agenda", "routed-by: agenda");

    completes(
        ROOMS,
        "---\n# skillsight: ignore[orph‸\n---\n",
        "orphan-skill",
        "# skillsight: ignore[orphan-skill",
    );
}

#[test]
fn completion_in_a_body() {
    let body = |text: &str| format!("---\nname: rooms\n---\n{text}");
    completes(ROOMS, &body("```sh\npython3 scripts/b‸"), "scripts/book.py", "python3 scripts/book.py");
    completes(ROOMS, &body("See [it](‸"), "../agenda/SKILL.md", "See [it](../agenda/SKILL.md");
    completes(ROOMS, &body("Then `/ag‸"), "agenda", "Then `/agenda");
    completes(ROOMS, &body("| Skill | Lane |\n|-|-|\n| ag‸"), "agenda", "| agenda");
    completes(ROOMS, &body("| Skill | Lane |\n|-|-|\n| agenda | ‸"), "today", "| agenda | today");
}

#[test]
fn completion_replaces_the_whole_word() {
    let replaced = |text: &str| {
        let (_tree, workspace, text, offset) = typing(ROOMS, text);
        let found = completion::complete(
            &workspace,
            WorkspacePath::new(ROOMS),
            &text,
            &BlockTree::default(),
            offset,
            None,
        )
        .unwrap();
        found.replaces.slice(&text).to_owned()
    };

    assert_eq!(replaced("---\nrouted-by: ag‸enda, x\n---\n"), "agenda");
    assert_eq!(replaced("---\nblocks: [a, front do‸or]\n---\n"), "front door");
    assert_eq!(replaced("---\nname: rooms\n---\n运行scripts/b‸ook.py."), "scripts/book.py");

    completes(ROOMS, "---\ndesc‸ription: x\n---\n", "description", "description");
    let sibling = "../rooms/scripts/book.py";
    completes(
        "skills/agenda/SKILL.md",
        "---\nname: a\n---\n[it](../rooms/s‸",
        sibling,
        &format!("[it]({sibling}"),
    );
}

#[test]
fn completion_follows_the_files_dialect() {
    let table =
        |cell: &str, typed: &str| format!("| Trigger | Skill |\n|-|-|\n| x | {cell} |\n| y | {typed}‸");
    completes(
        "skills/RESOLVER.md",
        &table("`agenda/SKILL.md`", "`ro"),
        "rooms/SKILL.md",
        "| y | `rooms/SKILL.md",
    );

    completes("skills/RESOLVER.md", &table("[skill:agenda]", ""), "rooms", "| y | [skill:rooms]");
    completes("AGENTS.md", "- \"x\" → `/office:ro‸", "rooms", "- \"x\" → `/office:rooms");
    completes("resolver.yaml", "- skill: ro‸", "rooms", "- skill: rooms");
    completes(
        "skills/rooms/routing-eval.jsonl",
        "{\"expected_skill\": \"‸",
        "rooms",
        "{\"expected_skill\": \"rooms",
    );
    completes("skillsight.toml", "[rules]\ndead‸", "dead-route", "dead-route");
}

/// The hover, the definitions and the references at the cursor.
fn inspect(file: &str, text: &str) -> (String, Vec<String>, Vec<String>) {
    let (_tree, workspace, text, offset) = typing(file, text);
    let (_, symbol) = symbols::at(&workspace.view(), WorkspacePath::new(file), &text.as_str().into(), offset)
        .expect("a symbol");
    let files = |places: Vec<crate::Place>| places.into_iter().map(|place| place.file.to_string()).collect();
    let hover = hover::describe(&workspace, &symbol).unwrap_or_default();
    (
        hover,
        files(symbols::definition(&workspace.view(), &symbol)),
        files(symbols::references(&workspace, &symbol, false)),
    )
}

#[test]
fn what_is_under_the_cursor() {
    let rooms = |rest: &str| inspect(ROOMS, &format!("---\nname: rooms\n{rest}"));
    let (hover, defined, used) = rooms("---\nThen /ag‸enda.");
    assert!(hover.contains("Plans \\<b>the\\</b> \\[day](x).\n\n- Triggers: `my day`\n- Lanes: `today`\n- Routes: `skills/RESOLVER.md` › Office\n- Cost: ~"), "{hover}");
    assert_eq!(
        (defined, used),
        (vec!["skills/agenda/SKILL.md".into()], vec!["skills/RESOLVER.md".into(), ROOMS.into()])
    );

    let (hover, _, used) = rooms("triggers: [My d‸ay!]\n---\n");
    assert_eq!((hover.as_str(), used.len()), ("2 skills fire on this trigger: `agenda`, `rooms`", 3));
    assert_eq!(rooms("blocks: to‸day\n---\n").2, ["skills/agenda/SKILL.md", ROOMS]);

    let (hover, defined, _) = rooms("writes_to: [peo‸ple/x]\n---\n");
    assert!(hover.ends_with("One person.") && defined == ["skills/_brain-filing-rules.json"]);
    assert!(rooms("cont‸ext: fork\n---\n").0.contains("Claude Code"));
    assert_eq!(rooms("---\n`${CLAUDE_SKILL_DIR}/scripts/bo‸ok.py`").1, ["skills/rooms/scripts/book.py"]);
    assert_eq!(inspect("skills/rooms/routing-eval.jsonl", "{\"expected_skill\": \"ro‸oms\"").1, [ROOMS]);
}

#[test]
fn outline_folds_and_selections_survive_a_half_typed_row() {
    let file = "skills/RESOLVER.md";
    let (_tree, workspace, text, offset) = typing(
        file,
        "# All\n\n## A\n\n| Trigger | Skill |\n|-|-|\n| x | `ro‸oms` |\n| | |\n\n## B\n\n- 1\u{50000}\n- two",
    );

    let document =
        workspace.index().document(workspace.index().id(WorkspacePath::new(file)).unwrap()).unwrap();
    let all = &outline::outline(document, &text)[0];

    assert_eq!([&all.name, &all.children[0].children[0].name, &all.children[1].name], ["All", "rooms", "B"]);

    let mut blocks = BlockTree::default();
    blocks.refresh(&text);
    assert!(
        outline::folds(document, &text, &blocks).iter().any(|fold| fold.slice(&text).starts_with("## B"))
    );

    let grown = outline::selections(document, &text, &blocks, offset, None);
    assert_eq!([grown[0].slice(&text), grown[1].slice(&text)], ["`rooms`", "| x | `rooms` |"]);
}

#[test]
fn formatting_pads_routing_tables_alone() {
    let other = "\r\n| a | b |\r\n|-|-|\r\n| long text | c |\r\n";
    let text =
        format!("> Trigger|Skill\r\n> --:|--\r\n> |会議室|`a|b`|\r\n> | x | y | <!-- k --> z |\r\n{other}");
    let aligned = |text: &str| {
        let edits: Vec<_> = format::align_tables(text)
            .into_iter()
            .map(|(span, text)| Operation::Edit { file: WorkspacePathBuf::default(), span, text })
            .collect();
        edited(WorkspacePath::ROOT, text, &edits)
    };

    let expected = format!(
        "> | Trigger | Skill |\r\n> | ------: | ----- |\r\n> | 会議室  | `a|b` |\r\n> | x | y | <!-- k --> z |\r\n{other}"
    );

    assert_eq!(aligned(&text), expected);
    assert!(format::align_tables(&expected).is_empty());
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 256,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn damaged_text_gives_only_valid_ranges(
        file in proptest::sample::select(&[ROOMS, "skills/RESOLVER.md", "resolver.yaml"][..]),
        pieces in proptest::collection::vec(proptest::sample::select(&[
            "---\n", "---\nname: Rooms\ndescription: a: b\n", "\r\n", "\n", "|", "| ", "🌊", "é", "`", "\"", "/", "](", "[", "- ", ": ", " ", "# ",
            "| Trigger | Skill |\n|-|-|\n", "| Skill | Lane |\n|-|-|\n", "agenda", "gone", "skills/gone/SKILL.md", "references/x.md",
            "triggers:", "my day", "skill: ", "→", "```\n", "**", "\u{feff}",
        ][..]), 0..16),
    ) {
        let (_tree, workspace, text, _) = typing(file, &format!("{}‸", pieces.concat()));
        let text = workspace.source(WorkspacePath::new(file)).map_or(text, |source| source.text.to_string());
        let mut blocks = BlockTree::default();
        blocks.refresh(&text);

        let mut spans: Vec<_> = symbols::in_file(&workspace.view(), WorkspacePath::new(file), &text.as_str().into()).into_iter().map(|(span, _)| span).collect();
        spans.extend(format::align_tables(&text).into_iter().map(|(span, _)| span));
        for (offset, _) in text.char_indices().chain([(text.len(), ' ')]) {
            spans.extend(completion::complete(&workspace, WorkspacePath::new(file), &text, &blocks, offset, None).map(|found| found.replaces));
        }

        for finding in workspace.findings_in(WorkspacePath::new(file)) {
            assert!(!finding.message.contains("hit a bug"));
            let offered = super::built_fixes(&workspace, finding).into_iter().chain(crate::fixes::suppress(&workspace, finding));
            spans.extend(offered.flat_map(|fix| fix.operations).filter_map(|operation| match operation {
                Operation::Edit { file: edited, span, .. } if edited == file => Some(span),
                _ => None,
            }).chain([finding.span]));
        }

        assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "{spans:?}");
    }
}
