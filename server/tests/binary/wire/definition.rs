use serde_json::Value;

use super::{BERTHS, Editor, FIXTURES, RESOLVER, TIDES};

const METHOD: &str = "textDocument/definition";
const TIDES_NAME: &str = "skills/tide-table/SKILL.md 1:6-1:16 tide-table";

fn definition(editor: &mut Editor, file: &str, text: &str) -> Vec<String> {
    let found = editor.client.request(METHOD, editor.cursor(file, text));
    editor.locations(&found)
}

#[test]
fn each_way_to_name_a_skill_leads_to_its_name() {
    let mut editor = Editor::start();

    for (file, text) in [
        (RESOLVER, "skills/tide-table"),
        (BERTHS, "tide-table first"),
        (BERTHS, "tide-table` |"),
        (FIXTURES, "tide-table"),
    ] {
        assert_eq!(definition(&mut editor, file, text), [TIDES_NAME], "{text} in {file}");
    }
    assert_eq!(definition(&mut editor, RESOLVER, "berths/SKILL"), ["skills/berths/SKILL.md 1:6-1:12 berths"]);
}

#[test]
fn a_path_leads_to_the_top_of_its_file() {
    let mut editor = Editor::start();

    for file in [TIDES, BERTHS] {
        assert_eq!(
            definition(&mut editor, file, "ports.md"),
            ["skills/tide-table/references/ports.md 0:0-0:0"]
        );
    }
}

#[test]
fn a_filing_folder_leads_to_its_rule() {
    let found = definition(&mut Editor::start(), TIDES, "ports/]");
    assert_eq!(found, ["skills/_brain-filing-rules.json 2:35-2:41 ports/"]);
}

#[test]
fn unsaved_text_decides() {
    let mut editor = Editor::start();
    editor.client.open(BERTHS, "---\nname: berths\n---\n🌊 /tide-table\n");

    let found = editor.client.request(METHOD, editor.client.position(BERTHS, [3, 5]));
    assert_eq!(editor.locations(&found), [TIDES_NAME]);
}

#[test]
fn prose_leads_nowhere() {
    let mut editor = Editor::start();
    assert_eq!(editor.client.request(METHOD, editor.cursor(TIDES, "Dover")), Value::Null);
}
