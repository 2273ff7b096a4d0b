//! What users read, word for word: each rule's messages and each fix's edit.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test snapshots` writes the files again.

mod built;
mod encoding;
mod prompts;
mod refactors;
mod rename;
mod rules;

use serde_json::Value;

use crate::support::client::Client;
use crate::support::edits;

#[track_caller]
fn assert_page(folder: &str, name: &str, page: &str) {
    insta::with_settings!({ snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, page);
    });
}

/// A code action's title and kind, and what choosing it does.
fn describe(client: &Client, action: &Value) -> String {
    let [title, kind] = ["title", "kind"].map(|key| action[key].as_str().unwrap());
    let preferred = if action["isPreferred"] == true { ", preferred" } else { "" };

    let mut effect =
        if action["edit"].is_null() { String::new() } else { edits::diff(client, &action["edit"]) };
    if let Some(command) = action["command"]["command"].as_str() {
        effect += &format!("run {command} {}\n", action["command"]["arguments"]);
    }
    format!("\n* {title} ({kind}{preferred})\n{effect}")
}
