//! The client's bytes, as a stream of messages and as the body of one.
#![no_main]

use std::io::BufReader;

use serde_json::{Value, json};
use skillsight_fuzz::framing::{next_body, parse};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let found = bodies(bytes, bytes.len() + 1);
    assert_eq!(found, bodies(bytes, 3), "the size of a read matters");
    assert!(found.iter().map(Vec::len).sum::<usize>() <= bytes.len());

    let framed = [format!("Content-Length: {}\r\n\r\n", bytes.len()).as_bytes(), bytes].concat();
    assert_eq!(bodies(&framed.repeat(2), 64), [bytes, bytes]);

    for body in found.iter().map(Vec::as_slice).chain([bytes]) {
        let parsed = parse(body);
        if let Ok(message) = serde_json::from_slice::<Value>(body) {
            let request = parsed.expect("valid JSON is accepted");
            assert_eq!(request.as_ref().map(|request| &*request.method), message["method"].as_str());
        }
    }

    // Mending half a surrogate pair leaves every other string alone.
    let text = json!(String::from_utf8_lossy(bytes));
    let request = parse(format!(r#"{{"method": "m", "params": [{text}, "\ud83c"]}}"#).as_bytes());
    assert_eq!(request.expect("JSON").expect("a request").params, Some(json!([text, "\u{fffd}"])));
});

fn bodies(stream: &[u8], read_size: usize) -> Vec<Vec<u8>> {
    let mut input = BufReader::with_capacity(read_size, stream);
    std::iter::from_fn(|| next_body(&mut input)).collect()
}
