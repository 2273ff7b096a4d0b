//! Applies the server's edits as an editor would, and shows them as diffs.

use serde_json::Value;
use similar::TextDiff;

use super::client::Client;

/// Positions count UTF-16 units, as they do for a client that asks for nothing else.
fn offset(text: &str, position: &Value) -> usize {
    let [line, column] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();

    let units: Vec<u16> = text[start..].encode_utf16().take(column).collect();
    let before = String::from_utf16(&units).unwrap();
    assert!(units.len() == column && !before.contains('\n'), "{position} is past the end of its line");
    start + before.len()
}

pub fn slice<'a>(text: &'a str, range: &Value) -> &'a str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

pub fn apply(text: &str, edits: &Value) -> String {
    let mut edits: Vec<&Value> = edits.as_array().unwrap().iter().collect();
    edits.sort_by_key(|edit| offset(text, &edit["range"]["start"]));

    let (mut edited, mut done) = (String::new(), 0);
    for edit in edits {
        edited += &text[done..offset(text, &edit["range"]["start"])];
        edited += edit["newText"].as_str().unwrap();
        done = offset(text, &edit["range"]["end"]);
    }
    edited + &text[done..]
}

/// The steps of a workspace edit, in their order. The disk is left alone.
pub fn diff(client: &Client, edit: &Value) -> String {
    let mut created = Vec::new();
    let mut page = String::new();

    for step in edit["documentChanges"].as_array().unwrap() {
        match step["kind"].as_str() {
            Some("create") => {
                page += &format!("create {}\n", client.file(&step["uri"]));
                created.push(&step["uri"]);
            }
            Some("rename") => {
                page +=
                    &format!("move {} to {}\n", client.file(&step["oldUri"]), client.file(&step["newUri"]));
            }
            Some(other) => panic!("the client did not offer to {other} files"),
            None => {
                let uri = &step["textDocument"]["uri"];
                let file = client.file(uri);
                let before = if created.contains(&uri) { String::new() } else { shown(client, &file) };
                let after = apply(&before, &step["edits"]);

                let lines = TextDiff::from_lines(&before, &after);
                page += &lines.unified_diff().context_radius(1).header(&file, &file).to_string();
            }
        }
    }
    // A snapshot would lose the difference between line endings.
    page.replace('\r', "␍")
}

/// The text that an editor shows for a file.
fn shown(client: &Client, file: &str) -> String {
    match &std::fs::read(client.root.join(file)).unwrap()[..] {
        [0xff, 0xfe, rest @ ..] => {
            let units: Vec<u16> = rest.chunks(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect();
            String::from_utf16(&units).unwrap()
        }
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).unwrap(),
    }
}
