use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use super::{capped, skill};
use crate::support::Scratch;
use crate::support::client::{Client, read_message, uri};

const SKILL: &str = "skills/a/SKILL.md";

/// A server whose output is read only when the test says so.
fn spawn(scratch: &Scratch) -> (Child, ChildStdin, BufReader<ChildStdout>) {
    scratch.write(SKILL, &skill("a", ""));
    let mut command = capped(scratch, &["lsp"], None);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
    (server, input, BufReader::new(output))
}

fn send(input: &mut ChildStdin, id: Option<usize>, method: &str, params: Value) {
    let body = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string();
    _ = input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
}

fn initialize(input: &mut ChildStdin, scratch: &Scratch) {
    send(input, Some(0), "initialize", json!({ "rootUri": uri(&scratch.root), "capabilities": {} }));
}

fn next_reply(output: &mut BufReader<ChildStdout>) -> Value {
    std::iter::from_fn(|| read_message(output)).find(|message| message["method"].is_null()).unwrap()
}

#[test]
fn a_client_that_floods_without_reading_is_made_to_wait_and_loses_nothing() {
    const FLOOD: usize = 20_000;
    let scratch = Scratch::empty();
    let (mut server, mut input, mut output) = spawn(&scratch);
    initialize(&mut input, &scratch);

    let (progress, written) = mpsc::channel();
    let writer = std::thread::spawn(move || {
        // Each is malformed, and so earns a line in the log.
        for _ in 0..FLOOD {
            send(&mut input, None, "textDocument/didOpen", json!({}));
            progress.send(()).unwrap();
        }
        send(&mut input, Some(1), "shutdown", Value::Null);
        input
    });

    // A slow machine can only make this count smaller.
    let taken = std::iter::from_fn(|| written.recv_timeout(Duration::from_secs(1)).ok()).count();
    assert!(taken < FLOOD, "the server queued the whole flood");

    let messages = std::iter::from_fn(|| read_message(&mut output));
    assert_eq!(
        messages.filter(|message| message["method"] == "window/logMessage").take(FLOOD).count(),
        FLOOD
    );

    send(&mut writer.join().unwrap(), None, "exit", Value::Null);
    assert_eq!(server.wait().unwrap().code(), Some(0));
}

#[test]
fn each_request_of_a_flood_gets_one_reply_cancelled_or_not() {
    let scratch = Scratch::empty();
    let (mut server, mut input, mut output) = spawn(&scratch);
    initialize(&mut input, &scratch);

    let writer = std::thread::spawn(move || {
        for id in 1..3000 {
            send(&mut input, Some(id), "workspace/symbol", json!({ "query": "a" }));
            send(&mut input, None, "$/cancelRequest", json!({ "id": id * 2 }));
        }
        input
    });

    let mut replies: Vec<Value> = (0..3000).map(|_| next_reply(&mut output)).collect();
    replies.sort_by_key(|reply| reply["id"].as_u64());
    for (id, reply) in replies.iter().enumerate().skip(1) {
        let is_cancelled = id % 2 == 0 && reply["error"]["code"] == -32800;
        assert!(reply["id"] == id && (is_cancelled || reply["result"][0]["name"] == "a"), "{reply}");
    }

    drop(writer.join().unwrap());
    server.wait().unwrap();
}

#[test]
fn messages_out_of_order_are_refused_or_passed_over() {
    let scratch = Scratch::empty();
    let (mut server, mut input, mut output) = spawn(&scratch);
    let document = json!({ "uri": uri(&scratch.root.join(SKILL)), "version": 1 });
    let change = json!({ "textDocument": document, "contentChanges": [{ "text": "" }] });

    for (method, error) in [
        ("workspace/symbol", json!(-32002)),
        ("initialize", Value::Null),
        ("initialize", json!(-32600)),
        ("workspace/symbol", Value::Null),
        ("shutdown", Value::Null),
        ("workspace/symbol", json!(-32600)),
    ] {
        for stray in ["textDocument/didClose", "textDocument/didChange", "initialized"] {
            send(&mut input, None, stray, change.clone());
        }
        send(&mut input, Some(1), method, json!({ "rootUri": uri(&scratch.root), "query": "" }));
        assert_eq!(next_reply(&mut output)["error"]["code"], error, "{method}");
    }

    send(&mut input, None, "exit", Value::Null);
    assert_eq!(server.wait().unwrap().code(), Some(0));
}

#[test]
fn the_server_ends_when_either_pipe_closes() {
    let scratch = Scratch::empty();
    let (mut server, mut input, _unread) = spawn(&scratch);
    initialize(&mut input, &scratch);
    input.write_all(b"Content-Length: 900\r\n\r\n{").unwrap();
    drop(input);
    assert_eq!(server.wait().unwrap().code(), Some(1));

    let (mut server, mut input, _) = spawn(&scratch);
    while server.try_wait().unwrap().is_none() {
        initialize(&mut input, &scratch);
    }
    assert_eq!(server.wait().unwrap().code(), Some(1));
}

#[test]
fn spellings_of_one_uri_are_one_file() {
    const FILE: &str = "c:/skills/a/SKILL.md";
    let scratch = Scratch::empty();
    scratch.write(FILE, &skill("a", ""));

    let mut client = Client::start(&scratch);
    let plain = uri(&scratch.root.join(FILE)).to_string();
    let escaped = plain.replace("/c:/", "/c%3A/").replace("%C3%A9", "%c3%a9").replace("SKILL", "%53KILL");
    let item = json!({ "uri": escaped, "languageId": "markdown", "version": 1, "text": "bare" });
    client.notify("textDocument/didOpen", json!({ "textDocument": item }));
    client.shows(FILE, "frontmatter-missing");

    assert_eq!(client.seen.last().unwrap()["params"]["uri"], escaped);

    client.replace(FILE, 0, [0, 4], &skill("a", "mutating: maybe"));
    client.shows(FILE, "invalid-field");
    client.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": plain.replace("file://", "file://localhost") } }),
    );
    client.clears(FILE, "invalid-field");
}
