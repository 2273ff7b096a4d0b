//! An editor is sent only what it has said that it can take.

use serde_json::{Value, json};

use super::{Editor, RESOLVER, TIDES};
use crate::support::client::{Client, uri};
use crate::support::{Scratch, tree};

const MISNAMED: &str = "---\nname: other\ndescription: Reads tide tables.\n---\n";

fn simple_editor(tree: Scratch) -> Editor {
    let capabilities = json!({ "workspace": { "applyEdit": true } });
    Editor {
        client: Client::with(&tree, json!({ "rootUri": uri(&tree.root), "capabilities": capabilities })),
        tree,
    }
}

fn sent<'a>(client: &'a Client, method: &str) -> Option<&'a Value> {
    client.seen.iter().find(|message| message["method"] == method).map(|message| &message["params"])
}

#[test]
fn hovers_are_plain_symbols_are_flat_and_renames_are_not_prepared() {
    let mut editor = simple_editor(tree::one("harbour"));
    assert_eq!(editor.client.capabilities["renameProvider"], true);
    assert_eq!(Editor::start().client.capabilities["renameProvider"]["prepareProvider"], true);

    let hover = editor.client.request("textDocument/hover", editor.cursor(RESOLVER, "tide-table"));
    let text = hover["contents"]["value"].as_str().unwrap();
    assert_eq!(hover["contents"]["kind"], "plaintext");
    assert!(text.contains("Predicts tides.") && !text.contains("**"), "{text}");

    let symbols = editor.about("textDocument/documentSymbol", TIDES);
    let steps = symbols.as_array().unwrap().iter().find(|symbol| symbol["name"] == "Steps").unwrap();
    assert_eq!(steps["containerName"], "Tide table");
    assert!(editor.location(&steps["location"]).starts_with(&format!("{TIDES} 13:0-19:3")));
}

#[test]
fn a_place_is_named_where_it_cannot_be_shown() {
    let Editor { mut client, tree: _tree } = simple_editor(tree::one("harbour"));
    let command = json!({ "command": "skillsight.showRoutes", "arguments": [client.document(TIDES)["uri"]] });
    client.request("workspace/executeCommand", command);

    client.until("a message", |client| sent(client, "window/showMessage").is_some());
    assert!(
        sent(&client, "window/showMessage").unwrap()["message"].as_str().unwrap().contains("RESOLVER.md:")
    );
    assert_eq!(sent(&client, "window/showDocument"), None);
}

#[test]
fn a_fix_comes_as_a_command_that_asks_for_its_edit() {
    let tree = Scratch::empty();
    tree.write(TIDES, MISNAMED);
    let Editor { mut client, tree: _tree } = simple_editor(tree);

    let actions = client.actions(TIDES, 1);
    assert!(actions.iter().all(|action| action["command"].is_string()), "{actions:?}");

    client.request("workspace/executeCommand", actions[0].clone());
    client.until("the edit", |client| sent(client, "workspace/applyEdit").is_some());
    let changes = &sent(&client, "workspace/applyEdit").unwrap()["edit"]["changes"];
    assert_eq!(changes[client.document(TIDES)["uri"].as_str().unwrap()][0]["newText"], "tide-table");
}

#[test]
fn a_lone_file_that_is_given_as_the_folder_is_checked_without_a_warning() {
    let tree = Scratch::empty();
    tree.write(TIDES, MISNAMED);
    let folders = json!([{ "uri": uri(&tree.root.join(TIDES)), "name": "SKILL.md" }]);
    let mut client = Client::with(&tree, json!({ "workspaceFolders": folders, "capabilities": {} }));

    client.open(TIDES, MISNAMED);
    client.shows(TIDES, "name-mismatch");
    assert_eq!(sent(&client, "window/showMessage"), None);
}
