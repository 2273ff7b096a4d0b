use serde_json::{Value, json};

use super::{Editor, RESOLVER, TIDES, span};

fn kind(symbol: &Value) -> &'static str {
    match symbol["kind"].as_u64().unwrap() {
        2 => "module",
        3 => "namespace",
        7 => "property",
        12 => "function",
        15 => "string",
        other => panic!("a symbol of kind {other}"),
    }
}

/// One line for each symbol, indented below its parent.
fn outline(symbols: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for symbol in symbols.as_array().unwrap() {
        let [name, detail] = ["name", "detail"].map(|key| symbol[key].as_str().unwrap());
        let [whole, selected] = ["range", "selectionRange"].map(|key| span(&symbol[key]));

        lines.push(format!("{} {name} ({detail}) {whole}, selects {selected}", kind(symbol)));
        lines.extend(outline(&symbol["children"]).iter().map(|line| format!("  {line}")));
    }
    lines
}

fn search(query: &str) -> Vec<String> {
    let mut editor = Editor::start();
    let found = editor.client.request("workspace/symbol", json!({ "query": query }));

    let line = |symbol: &Value| {
        let [name, container] = ["name", "containerName"].map(|key| symbol[key].as_str().unwrap());
        format!("{} {name} in {container}: {}", kind(symbol), editor.location(&symbol["location"]))
    };
    found.as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_skill_has_keys_and_sections() {
    let symbols = Editor::start().about("textDocument/documentSymbol", TIDES);
    assert_eq!(
        outline(&symbols),
        [
            "module tide-table (frontmatter) 0:0-9:0, selects 0:0-0:0",
            "  property name (tide-table) 1:0-1:16, selects 1:0-1:4",
            "  property description (Predicts tides.) 2:0-2:28, selects 2:0-2:11",
            "  property triggers () 3:0-5:13, selects 3:0-3:8",
            "  property blocks () 6:0-6:19, selects 6:0-6:6",
            "  property writes_pages (true) 7:0-7:18, selects 7:0-7:12",
            "  property writes_to () 8:0-8:19, selects 8:0-8:9",
            "namespace Tide table () 11:0-23:11, selects 11:2-11:12",
            "  namespace Steps () 13:0-19:3, selects 13:3-13:8",
            "  namespace Limits () 21:0-23:11, selects 21:3-21:9"
        ]
    );
}

#[test]
fn a_resolver_has_routes_under_their_sections() {
    let symbols = Editor::start().about("textDocument/documentSymbol", RESOLVER);
    assert_eq!(
        outline(&symbols),
        [
            "namespace Routes () 0:0-13:16, selects 0:2-0:8",
            "  namespace The sea () 2:0-7:48, selects 2:3-2:10",
            "    function tide-table (🌊 潮, high water) 6:0-6:55, selects 6:26-6:52",
            "    function berths (book a berth) 7:0-7:48, selects 7:30-7:45",
            "  namespace Quays () 9:0-13:16, selects 9:3-9:8"
        ]
    );
}

#[test]
fn the_workspace_is_searched_by_name() {
    assert_eq!(
        search("TIDE"),
        ["module tide-table in skills: skills/tide-table/SKILL.md 1:6-1:16 tide-table"]
    );
    assert_eq!(search("weather"), [""; 0]);
}

#[test]
fn the_workspace_is_searched_by_trigger() {
    assert_eq!(
        search("water"),
        [
            "string high water in tide-table: skills/tide-table/SKILL.md 4:4-4:14 high water",
            "string low water in tide-table: skills/tide-table/SKILL.md 5:4-5:13 low water"
        ]
    );
}
