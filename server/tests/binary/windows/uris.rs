//! VS Code writes `file:///c%3A/`, and Neovim and Helix write `file:///C:/`.

use serde_json::json;

use super::{BROKEN, SOUND, TIDES, harbour};
use crate::support::client::{Client, uri};

/// The root's URI with each spelling of its drive, and then in other capitals.
fn spellings(root: &std::path::Path) -> [String; 4] {
    let plain = uri(root).to_string();
    let (drive, rest) = plain.strip_prefix("file:///").unwrap().split_once(':').unwrap();
    let (upper, lower) = (drive.to_uppercase(), drive.to_lowercase());
    [
        format!("file:///{upper}:{rest}"),
        format!("file:///{lower}:{rest}"),
        format!("file:///{lower}%3A{rest}"),
        format!("file:///{upper}:{}", rest.to_uppercase()),
    ]
}

#[test]
fn a_buffer_is_the_file_however_it_and_the_root_are_spelled() {
    let scratch = harbour(SOUND);

    for root in spellings(&scratch.root) {
        let mut client = Client::with(&scratch, json!({ "rootUri": root, "capabilities": {} }));

        for file in spellings(&scratch.root).map(|folder| format!("{folder}/{TIDES}")) {
            let item = json!({ "uri": file, "languageId": "markdown", "version": 1, "text": BROKEN });
            let has_findings = |client: &Client| {
                let last = client.seen.iter().rfind(|message| message["params"]["uri"] == file);
                last.is_some_and(|message| {
                    message["params"]["diagnostics"][0]["code"] == "frontmatter-syntax"
                })
            };

            client.notify("textDocument/didOpen", json!({ "textDocument": item }));
            client.until(&format!("a finding in {file} under {root}"), has_findings);
            let overview = client.request("skillsight/overview", json!({}));
            assert_eq!(overview["summary"]["skills"], 1, "{file} under {root}");

            client.notify("textDocument/didClose", json!({ "textDocument": { "uri": file } }));
            client.until("the finding to go", |client| !has_findings(client));
        }
    }
}

#[test]
fn an_edit_names_an_open_file_as_the_editor_does() {
    let scratch = harbour(BROKEN);
    let [_, _, root, _] = spellings(&scratch.root);
    let file = format!("{root}/{TIDES}");
    let mut client = Client::with(&scratch, json!({ "rootUri": root, "capabilities": {} }));

    let item = json!({ "uri": file, "languageId": "markdown", "version": 1, "text": BROKEN });
    client.notify("textDocument/didOpen", json!({ "textDocument": item }));
    let actions = client.actions(TIDES, 2);
    assert!(actions[0]["edit"]["changes"][&file].is_array(), "{actions:?}");
}
