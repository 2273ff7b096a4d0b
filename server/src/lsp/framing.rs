//! Reads the client's messages ahead of tower-lsp, which would end the session on the first bad one.

use std::io::{BufRead, Read};

use serde_json::Value;
use tower_lsp::jsonrpc::{Id, Request};

use syntax::text::{Captures, pattern};

const MAX_HEADER_BYTES: u64 = 1 << 16;
const MAX_BODY_BYTES: u64 = 128 << 20;

/// The next body, or `None` at the end of the input. Junk between messages is passed over.
pub fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }

        let line = String::from_utf8_lossy(&line);
        if let Some(found) = pattern!(r"(?i-u)content-length:\s*(\d+)\s*$").captures(&line) {
            length = found[1].parse::<u64>().ok().filter(|&length| length <= MAX_BODY_BYTES);
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

/// A request or notification; `Ok(None)` for the client's replies, none of which we wait for.
pub fn parse(body: &[u8]) -> serde_json::Result<Option<Request>> {
    let text = String::from_utf8_lossy(body);
    let parsed = serde_json::from_str::<Value>(&text)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&text)));
    let mut message = parsed?;
    let Some(method) = message.get("method").and_then(Value::as_str) else { return Ok(None) };

    let mut request = Request::build(method.to_owned());
    if let Ok(id @ (Id::Number(_) | Id::String(_))) = serde_json::from_value(message["id"].take()) {
        request = request.id(id);
    }

    if let params @ (Value::Object(_) | Value::Array(_)) = message["params"].take() {
        request = request.params(params);
    }
    Ok(Some(request.finish()))
}

/// Half an emoji becomes U+FFFD, which is one UTF-16 unit too, so columns still agree.
fn without_lone_surrogates(json: &str) -> String {
    let escapes = pattern!(r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})");
    let repair = |found: &Captures| {
        if found.get(1).is_some() { r"\ufffd".to_owned() } else { found[0].to_owned() }
    };
    escapes.rewrite(json, repair).into_owned()
}
