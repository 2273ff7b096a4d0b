use serde_json::{Value, json};

use super::{Editor, RESOLVER, TIDES};

fn folds(editor: &mut Editor, file: &str) -> Value {
    let found = editor.about("textDocument/foldingRange", file);
    found.as_array().unwrap().iter().map(|fold| json!([fold["startLine"], fold["endLine"]])).collect()
}

#[test]
fn a_skill_folds_at_frontmatter_sections_and_code() {
    let expected = json!([[0, 9], [11, 23], [13, 19], [17, 19], [21, 23]]);
    assert_eq!(folds(&mut Editor::start(), TIDES), expected);
}

#[test]
fn a_resolver_folds_at_sections_and_tables() {
    let expected = json!([[0, 13], [2, 7], [4, 7], [9, 13], [11, 13]]);
    assert_eq!(folds(&mut Editor::start(), RESOLVER), expected);
}

#[test]
fn folds_follow_typing() {
    let mut editor = Editor::start();
    editor.client.open(TIDES, "---\nname: tide-table\n---\n# Steps\n");
    assert_eq!(folds(&mut editor, TIDES), json!([[0, 2]]));

    editor.client.replace(TIDES, 4, [0, 0], "\nRead it.\n");
    assert_eq!(folds(&mut editor, TIDES), json!([[0, 2], [3, 5]]));
}
