use serde_json::{Value, json};

use super::{BERTHS, Editor, RESOLVER};
use crate::support::edits;

const ALIGNED: &str = r#"# Routes

## The sea

| Trigger               | Skill                        |
| :-------------------- | ---------------------------- |
| "🌊 潮", "high water" | `skills/tide-table/SKILL.md` |
| "book a berth"        | [berths](berths/SKILL.md)    |

## Quays

| Quay | Depth |
|---|---|
| North | 12 m |
"#;

fn format(editor: &mut Editor, file: &str) -> Value {
    let options = json!({ "tabSize": 2, "insertSpaces": true });
    let params = json!({ "textDocument": editor.client.document(file), "options": options });
    editor.client.request("textDocument/formatting", params)
}

#[test]
fn routing_tables_are_aligned_and_other_tables_left() {
    let mut editor = Editor::start();
    let changes = format(&mut editor, RESOLVER);

    assert_eq!(edits::apply(&editor.tree.read(RESOLVER), &changes), ALIGNED);
}

#[test]
fn windows_line_endings_stay() {
    let mut editor = Editor::start();
    let text = editor.tree.read(RESOLVER).replace('\n', "\r\n");
    editor.client.open(RESOLVER, &text);

    assert_eq!(edits::apply(&text, &format(&mut editor, RESOLVER)), ALIGNED.replace('\n', "\r\n"));
}

#[test]
fn an_aligned_table_and_a_half_typed_row_need_no_edit() {
    let mut editor = Editor::start();
    editor.client.open(RESOLVER, &ALIGNED.replace("\n\n## Quays", "\n|  \"harbour du\n\n## Quays"));

    assert_eq!(format(&mut editor, RESOLVER), json!([]));
}

#[test]
fn a_skill_is_left_to_other_formatters() {
    assert_eq!(format(&mut Editor::start(), BERTHS), Value::Null);
}
