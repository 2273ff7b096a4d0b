//! The answers that an editor gets, on the tree in `trees/harbour.txt`.

mod capabilities;
mod definition;
mod folding;
mod formatting;
mod lenses;
mod project;
mod references;
mod symbols;

use serde_json::{Value, json};

use crate::support::client::Client;
use crate::support::{Scratch, edits, tree};

const RESOLVER: &str = "skills/RESOLVER.md";
const TIDES: &str = "skills/tide-table/SKILL.md";
const BERTHS: &str = "skills/berths/SKILL.md";
const FIXTURES: &str = "skills/tide-table/routing-eval.jsonl";

struct Editor {
    client: Client,
    tree: Scratch,
}

impl Editor {
    fn start() -> Editor {
        let tree = tree::one("harbour");
        Editor { client: Client::start(&tree), tree }
    }

    fn about(&mut self, method: &str, file: &str) -> Value {
        self.client.request(method, json!({ "textDocument": self.client.document(file) }))
    }

    /// The position at which `text` first starts in the file.
    fn cursor(&self, file: &str, text: &str) -> Value {
        let content = self.tree.read(file);
        let before = content.split_once(text).unwrap().0;
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();

        self.client.position(file, [before.matches('\n').count() as u32, column as u32])
    }

    /// As "file range text", so that a reader can check each range against what it covers.
    fn location(&self, location: &Value) -> String {
        let (file, range) = (self.client.file(&location["uri"]), &location["range"]);
        let covered = edits::slice(&self.tree.read(&file), range).to_owned();

        format!("{file} {} {covered}", span(range)).trim_end().to_owned()
    }

    fn locations(&self, locations: &Value) -> Vec<String> {
        locations.as_array().unwrap().iter().map(|location| self.location(location)).collect()
    }
}

/// Lines and columns count from 0, as they do on the wire.
fn span(range: &Value) -> String {
    ["start", "end"].map(|end| format!("{}:{}", range[end]["line"], range[end]["character"])).join("-")
}
