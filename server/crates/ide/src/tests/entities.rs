//! References to subagents and commands, and what an editor does with them.

use super::Editor;
use crate::fixes::rename;
use crate::symbols::{self, Symbol};
use crate::{annotations, completion, hover, outline, plugins};
use analysis::index::FileId;
use analysis::rules::RuleId;
use analysis::testing::Tree;
use analysis::workspace::{Mode, Workspace};
use syntax::parse::tree::BlockTree;
use syntax::text::WorkspacePath;

const SKILL: &str = "skills/tide-table/SKILL.md";
const DECK: &str = r#"
-- .claude-plugin/plugin.json --
{"name": "deck"}
-- agents/sea-pilot.md --
---
name: sea-pilot
description: Brings the ship in.
tools: Read
---
-- agents/watch.md --
---
name: lookout
description: Watches for ships.
---
-- commands/moor-up.md --
Call `Task(subagent_type="deck:sea-pilot")`.
-- skills/tide-table/SKILL.md --
---
name: tide-table
description: Predicts high water.
context: fork
agent: sea-pilot
---
Run `/deck:moor-up`, then dispatch the `sea-pilot` agent. A sea-pilot boards.
"#;

fn id(workspace: &Workspace, file: &str) -> FileId {
    workspace.view().document_at(WorkspacePath::new(file)).unwrap()
}

/// The messages that one more line in the skill earns.
fn unknown(line: &str) -> String {
    let tree = Tree::new(DECK);
    tree.write(SKILL, format!("{}\n{line}\n", tree.read(SKILL)));

    let workspace = tree.open(Mode::Once);
    let findings = workspace.findings().into_iter().filter(|it| it.rule.id == RuleId::UnknownSkill);
    findings.map(|it| it.message.to_string()).collect()
}

#[test]
fn an_absent_subagent_is_reported_on_evidence() {
    for (line, words) in [
        ("`subagent_type: sea-pilat`", "Did you mean `sea-pilot`?"),
        ("Task(subagent_type=\"watch\")", "Did you mean `lookout`?"),
        ("Task(subagent_type=\"tide-table\")", "a skill and not a subagent"),
        ("Task(subagent_type=\"bosun\")", "is no subagent here"),
        ("Spawn the `weather-router` agent.", "is no subagent here"),
        ("Set `subagent_type` to `sea-pilat`.", "Did you mean `sea-pilot`?"),
        ("Then `/moor-upp` ends it.", "Did you mean `moor-up`?"),
    ] {
        assert!(unknown(line).contains(words), "{line}: {}", unknown(line));
    }
}

#[test]
fn built_in_foreign_and_described_subagents_are_not() {
    for line in [
        "Task(subagent_type=\"Explore\") or `subagent_type: general-purpose`",
        "Task(subagent_type=\"galley:cook\")",
        "Task(subagent_type=chosen_type, prompt=p) or `subagent_type: \"<name>\"`",
        "Start the `log-shipper` agent, then launch the `ssh-agent` agent.",
        "Use a read-only agent, or use the long-running agent.",
    ] {
        assert_eq!(unknown(line), "", "{line}");
    }
}

#[test]
fn a_rename_edits_firm_references_and_offers_the_loose() {
    let tree = Tree::new(DECK);
    let workspace = tree.open(Mode::Once);
    let pilot = id(&workspace, "agents/sea-pilot.md");
    assert!(rename::plan(&workspace, pilot, "lookout").unwrap_err().to_string().contains("is taken"));
    assert_eq!(rename::loose_edits(&workspace, pilot, "guide").len(), 1);
    tree.carry_out(&rename::plan(&workspace, pilot, "guide").unwrap());

    let workspace = tree.open(Mode::Once);
    tree.carry_out(&rename::plan(&workspace, id(&workspace, "commands/moor-up.md"), "berth").unwrap());

    assert!(tree.read("agents/guide.md").contains("name: guide"));
    assert!(tree.read("commands/berth.md").contains("\"deck:guide\""));
    let expected =
        "agent: guide\n---\nRun `/deck:berth`, then dispatch the `guide` agent. A sea-pilot boards.";
    assert!(tree.read(SKILL).contains(expected), "{}", tree.read(SKILL));
}

#[test]
fn a_rename_reaches_the_settings() {
    let settings =
        r#"{"agent": "sea-pilot", "hooks": {"SubagentStop": [{"matcher": "sea-pilot", "hooks": []}]}}"#;
    let tree = Tree::new(DECK);
    tree.write(".claude/settings.json", settings);

    let workspace = tree.open(Mode::Once);
    tree.carry_out(&rename::plan(&workspace, id(&workspace, "agents/sea-pilot.md"), "guide").unwrap());
    assert_eq!(tree.read(".claude/settings.json"), settings.replace("sea-pilot", "guide"));
}

#[test]
fn moving_a_commands_file_renames_its_calls() {
    let tree = Tree::new(DECK);
    let moved = ["commands/moor-up.md", "commands/berth.md"].map(|file| WorkspacePath::new(file).to_owned());
    tree.carry_out(&rename::follow(&tree.open(Mode::Once), &[moved.into()]));
    assert!(tree.read(SKILL).contains("`/deck:berth`"));
}

#[test]
fn the_editor_knows_a_subagent() {
    let tree = Tree::new(DECK);
    let (workspace, text) = (tree.open(Mode::Once), tree.read(SKILL));
    let (view, pilot) = (workspace.view(), id(&workspace, "agents/sea-pilot.md"));

    let offset = text.find("sea-pilot").unwrap();
    let (_, symbol) = symbols::at(&view, WorkspacePath::new(SKILL), &text.as_str().into(), offset).unwrap();
    assert!(matches!(symbol, Symbol::Entity(found) if found == pilot));
    assert!(hover::describe(&workspace, &symbol).unwrap().contains("Brings the ship in."));
    assert_eq!(symbols::references(&workspace, &symbol, false).len(), 4);
    assert!(annotations::of_entity(&view, pilot).unwrap().1.contains("3 references"));
    assert_eq!(outline::search(&view, "moor")[0].name, "/deck:moor-up");

    let deck = plugins::all(&workspace).into_values().next().unwrap();
    assert_eq!((deck.skills.len(), deck.subagents.len(), deck.commands.len()), (1, 2, 1));
}

#[test]
fn completion_offers_keys_tools_and_names() {
    let tree = Tree::new(DECK);
    let workspace = tree.open(Mode::Once);

    for (file, before, label) in [
        (SKILL, "agent: ", "deck:lookout"),
        (SKILL, "Run `/", "deck:moor-up"),
        ("commands/moor-up.md", "subagent_type=\"", "Explore"),
        ("agents/sea-pilot.md", "tools: ", "Grep"),
        ("agents/sea-pilot.md", "ship in.\n", "disallowedTools"),
    ] {
        let (text, blocks) = (tree.read(file), BlockTree::default());
        let offset = text.find(before).unwrap() + before.len();
        let found =
            completion::complete(&workspace, WorkspacePath::new(file), &text, &blocks, offset, None).unwrap();
        assert!(found.items.iter().any(|item| item.label == label), "{before}");
    }
}
