//! Renaming a skill or a lane, and following a file that the user moves.

use serde_json::json;

use super::assert_page;
use crate::support::client::Client;
use crate::support::{edits, tree};

const SKILL: &str = "skills/tide-table/SKILL.md";
const NAME: [u32; 2] = [1, 8];
const LANE: [u32; 2] = [6, 10];

/// The edit, or the reason for refusing it.
fn rename(client: &mut Client, position: [u32; 2], new_name: &str) -> String {
    let mut params = client.position(SKILL, position);
    params["newName"] = json!(new_name);

    let reply = client.ask("textDocument/rename", params);
    match reply["error"]["message"].as_str() {
        Some(reason) => format!("{new_name:?}: {reason} ({})\n", reply["error"]["code"]),
        None => edits::diff(client, &reply["result"]),
    }
}

#[test]
fn a_skill() {
    let tree = tree::one("harbour");
    assert_page("edits", "rename-skill", &rename(&mut Client::start(&tree), NAME, "almanac"));
}

#[test]
fn a_lane() {
    let tree = tree::one("harbour");
    assert_page("edits", "rename-lane", &rename(&mut Client::start(&tree), LANE, "depth: charted"));
}

#[test]
fn refusals() {
    let tree = tree::one("harbour");
    tree.write("skills/charts/north.md", "");
    tree.write("skills/fees/SKILL.md", "---\nname: fees\ndescription: Prices.\nblocks: [dues]\n---\n");

    let mut client = Client::start(&tree);

    let attempts = [
        (NAME, "Almanac"),
        (NAME, "berths"),
        (NAME, "charts"),
        (LANE, "a, b"),
        (LANE, "dues"),
        ([2, 0], "summary"),
    ];
    let reasons = attempts.map(|(position, new_name)| rename(&mut client, position, new_name));
    assert_page("edits", "rename-refused", &reasons.concat());
}

#[test]
fn a_move_by_the_user() {
    let tree = tree::one("harbour");
    let mut client = Client::start(&tree);

    let moves = [
        ("skills/tide-table/references/ports.md", "skills/conventions/all ports.md"),
        ("skills/berths", "skills/quay/moorings"),
    ];
    let pages = moves.map(|(from, to)| {
        let file = json!({ "oldUri": client.document(from)["uri"], "newUri": client.document(to)["uri"] });
        let edit = client.request("workspace/willRenameFiles", json!({ "files": [file] }));
        format!("== {from} to {to} ==\n{}", edits::diff(&client, &edit))
    });
    assert_page("edits", "moves", &pages.join("\n"));
}
