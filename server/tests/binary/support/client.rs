//! Just enough of an editor to talk to `skillsight lsp`.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use super::Scratch;

pub struct Client {
    pub process: Child,
    pub root: PathBuf,
    pub capabilities: Value,
    /// Every message received so far.
    pub seen: Vec<Value>,
    diagnostics: HashMap<PathBuf, Vec<Value>>,
    inbox: Receiver<Value>,
    last_id: i64,
}

pub fn uri(path: &Path) -> Url {
    Url::from_file_path(path).unwrap()
}

impl Client {
    pub fn start(scratch: &Scratch) -> Client {
        let capabilities = json!({
            "workspace": { "workspaceEdit": { "resourceOperations": ["create", "rename"] } },
            "window": { "showDocument": { "support": true } },
            "textDocument": {
                "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } },
                "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
                "hover": { "contentFormat": ["markdown"] },
                "rename": { "prepareSupport": true },
            },
        });
        Client::with(scratch, json!({ "rootUri": uri(&scratch.root), "capabilities": capabilities }))
    }

    pub fn with(scratch: &Scratch, initialize: Value) -> Client {
        Client::through(scratch.command(&["lsp", "--stdio"]), scratch, initialize).unwrap()
    }

    pub fn through(mut server: Command, scratch: &Scratch, initialize: Value) -> std::io::Result<Client> {
        let mut process = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut output = BufReader::new(process.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            while read_message(&mut output).is_some_and(|message| sender.send(message).is_ok()) {}
        });

        let root = scratch.root.clone();
        let mut client = Client {
            process,
            root,
            capabilities: Value::Null,
            seen: Vec::new(),
            diagnostics: HashMap::new(),
            inbox,
            last_id: 0,
        };

        client.capabilities = client.request("initialize", initialize)["capabilities"].take();
        client.notify("initialized", json!({}));
        Ok(client)
    }

    pub fn send_raw(&mut self, body: &str) {
        write!(self.process.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_raw(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The whole reply, which may be an error.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send_raw(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string());
        self.until(method, |client| {
            client.seen.last().is_some_and(|last| last["id"] == id && last["method"].is_null())
        });
        self.seen.last().unwrap().clone()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.ask(method, params);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    pub fn document(&self, file: &str) -> Value {
        json!({ "uri": uri(&self.root.join(file)) })
    }

    pub fn position(&self, file: &str, [line, character]: [u32; 2]) -> Value {
        json!({ "textDocument": self.document(file), "position": { "line": line, "character": character } })
    }

    /// The path from the root.
    pub fn file(&self, uri: &Value) -> String {
        let path = Url::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(&self.root).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn open(&mut self, file: &str, text: &str) {
        let item = json!({ "uri": uri(&self.root.join(file)), "languageId": "markdown", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    pub fn replace(&mut self, file: &str, line: u32, columns: [u32; 2], text: &str) {
        let range = json!({ "start": { "line": line, "character": columns[0] }, "end": { "line": line, "character": columns[1] } });
        let document = json!({ "uri": uri(&self.root.join(file)), "version": 2 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "range": range, "text": text }] }),
        );
    }

    pub fn actions(&mut self, file: &str, line: u32) -> Vec<Value> {
        let at = json!({ "line": line, "character": 0 });
        let params = json!({ "textDocument": self.document(file), "range": { "start": at, "end": at }, "context": { "diagnostics": [] } });
        serde_json::from_value(self.request("textDocument/codeAction", params)).unwrap()
    }

    #[track_caller]
    pub fn shows(&mut self, file: &str, rule: &str) -> Value {
        self.until(&format!("{rule} in {file}"), |client| client.found(file, rule).is_some());
        self.found(file, rule).unwrap().clone()
    }

    #[track_caller]
    pub fn clears(&mut self, file: &str, rule: &str) {
        self.until(&format!("no {rule} in {file}"), |client| client.found(file, rule).is_none());
    }

    pub fn found(&self, file: &str, rule: &str) -> Option<&Value> {
        self.diagnostics.get(&self.root.join(file))?.iter().find(|diagnostic| diagnostic["code"] == rule)
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, is_done: impl Fn(&Client) -> bool) {
        while !is_done(self) {
            let Ok(message) = self.inbox.recv_timeout(Duration::from_secs(30)) else {
                panic!("still waiting for {what}")
            };

            if message["method"] == "textDocument/publishDiagnostics" {
                let path =
                    Url::parse(message["params"]["uri"].as_str().unwrap()).unwrap().to_file_path().unwrap();
                self.diagnostics.insert(path, message["params"]["diagnostics"].as_array().unwrap().clone());
            }
            self.seen.push(message);
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

pub fn read_message(output: &mut BufReader<impl Read>) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&length| length > 0)?;
    }
    let mut body = vec![0; header.strip_prefix("Content-Length:")?.trim().parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}
