use serde_json::json;

use super::{BERTHS, Editor, TIDES};

fn references(file: &str, text: &str, with_declaration: bool) -> Vec<String> {
    let mut editor = Editor::start();
    let mut params = editor.cursor(file, text);
    params["context"] = json!({ "includeDeclaration": with_declaration });

    let found = editor.client.request("textDocument/references", params);
    editor.locations(&found)
}

#[test]
fn of_a_skill() {
    assert_eq!(
        references(TIDES, "tide-table", false),
        [
            "skills/RESOLVER.md 6:26-6:52 skills/tide-table/SKILL.md",
            "skills/berths/SKILL.md 5:8-5:18 tide-table",
            "skills/berths/SKILL.md 10:3-10:13 tide-table",
            "skills/tide-table/routing-eval.jsonl 0:52-0:62 tide-table",
            "skillsight.toml 0:14-0:24 tide-table"
        ]
    );
}

#[test]
fn the_declaration_comes_only_when_asked_for() {
    let label = "skills/RESOLVER.md 7:22-7:28 berths";
    let route = "skills/RESOLVER.md 7:30-7:45 berths/SKILL.md";

    assert_eq!(references(BERTHS, "berths", true), [label, route, "skills/berths/SKILL.md 1:6-1:12 berths"]);
    assert_eq!(references(BERTHS, "berths", false), [label, route]);
}

#[test]
fn of_a_trigger() {
    assert_eq!(
        references(TIDES, "high water", true),
        ["skills/RESOLVER.md 6:11-6:21 high water", "skills/tide-table/SKILL.md 4:4-4:14 high water"]
    );
}

#[test]
fn of_a_lane() {
    assert_eq!(
        references(TIDES, "sea-level", true),
        ["skills/berths/SKILL.md 10:17-10:26 sea-level", "skills/tide-table/SKILL.md 6:9-6:18 sea-level"]
    );
}

#[test]
fn of_a_bundled_file() {
    assert_eq!(
        references(TIDES, "ports.md", false),
        [
            "skills/berths/SKILL.md 5:46-5:79 ../tide-table/references/ports.md",
            "skills/tide-table/SKILL.md 15:20-15:39 references/ports.md",
        ]
    );
}

#[test]
fn of_a_filing_folder() {
    assert_eq!(references(TIDES, "ports/]", false), ["skills/tide-table/SKILL.md 8:12-8:18 ports/"]);
}
