use serde_json::{Value, json};

use super::{BERTHS, Editor, RESOLVER, TIDES};

const METHOD: &str = "textDocument/codeLens";

#[test]
fn a_skill_has_one_at_its_name() {
    let mut editor = Editor::start();

    let expected = json!([{
        "range": { "start": { "line": 1, "character": 6 }, "end": { "line": 1, "character": 16 } },
        "command": {
            "title": "1 route · ~7 tokens listed, ~66 loaded",
            "command": "skillsight.showRoutes",
            "arguments": [editor.client.document(TIDES)["uri"]],
        },
    }]);
    assert_eq!(editor.about(METHOD, TIDES), expected);
}

#[test]
fn it_follows_an_unsaved_edit_to_the_resolver() {
    let mut editor = Editor::start();
    let title = |editor: &mut Editor| editor.about(METHOD, BERTHS)[0]["command"]["title"].take();
    assert_eq!(title(&mut editor), "1 route · ~5 tokens listed, ~55 loaded");

    let second_route = "| \"moor up\" | `skills/berths/SKILL.md` |\n";
    editor.client.open(RESOLVER, &editor.tree.read(RESOLVER));
    editor.client.replace(RESOLVER, 8, [0, 0], second_route);
    assert_eq!(title(&mut editor), "2 routes · ~5 tokens listed, ~55 loaded");
}

#[test]
fn the_audit_shows_only_where_the_settings_choose_a_checklist() {
    let mut editor = Editor::start();
    let shown = |editor: &mut Editor| {
        let hover = editor.client.request("textDocument/hover", editor.cursor(TIDES, "tide-table"));
        let parts = editor.client.request("skillsight/skill", editor.client.document(TIDES));
        let answers = [editor.about(METHOD, TIDES), hover];

        assert!(answers.iter().all(|answer| !answer.is_null()), "{answers:?}");
        let [lens, hover] = answers.map(|answer| answer.to_string().contains("needs skillify"));

        assert_eq!(parts["audit"]["verdict"], "needs skillify");
        [lens, hover, parts["audit"]["chosen"] == true]
    };
    assert_eq!(shown(&mut editor), [false; 3]);

    editor.tree.write("skillsight.toml", "checklist = 'skillify'");
    editor.client = crate::support::client::Client::start(&editor.tree);
    assert_eq!(shown(&mut editor), [true; 3]);
}

#[test]
fn a_resolver_has_none() {
    assert_eq!(Editor::start().about(METHOD, RESOLVER), Value::Null);
}
