//! The one fix that is a command, since no text edit can change a file's encoding.

use super::{assert_page, built};
use crate::support::client::Client;

const FILE: &str = "skills/tides/SKILL.md";

#[test]
fn conversion_to_utf_8() {
    let mut pages = Vec::new();
    for (title, tree) in built::trees("file-encoding") {
        let bytes = || std::fs::read(tree.root.join(FILE)).unwrap().escape_ascii().to_string();
        let before = bytes();

        let mut client = Client::start(&tree);
        let command = client.actions(FILE, 0)[0]["command"].take();
        client.request("workspace/executeCommand", command);

        pages.push(format!("== {title} ==\n-{before}\n+{}\n", bytes()));
    }

    assert_page("edits", "convert-to-utf-8", &pages.join("\n"));
}
