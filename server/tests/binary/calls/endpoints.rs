//! What each kind of endpoint is sent, and what follows when it objects.

use serde_json::{Value, json};

use super::{harbour, pick, route};
use crate::support::model::{Model, Reply};
use crate::support::{Run, tools};

/// Asks for one pick twice.
fn ask(model: &Model, provider: &str) -> (i32, String) {
    route(&harbour(), &["--model", &model.spec(provider, "m"), "--repeats", "2"])
}

fn sent(model: &Model, key: &str) -> Vec<Value> {
    model.requests().iter().map(|request| request[key].clone()).collect()
}

fn error(status: u16, message: &str) -> Reply {
    Reply::Error(status, json!({ "error": { "message": message } }))
}

#[test]
fn a_pick_is_held_to_the_names_and_to_a_length() {
    for (provider, schema, limit) in [
        ("acme", "/response_format/json_schema/schema", "max_tokens"),
        ("openai", "/response_format/json_schema/schema", "max_completion_tokens"),
        ("anthropic", "/output_config/format/schema", "max_tokens"),
    ] {
        let model = Model::start(|_, _| pick());
        assert_eq!(ask(&model, provider).0, 0);

        let request = &model.requests()[0];
        let names = json!([{ "type": "string", "enum": ["tides"] }, { "type": "null" }]);
        assert_eq!(request.pointer(schema).unwrap()["properties"]["skill"]["anyOf"], names);
        assert_eq!(request[limit], 512);
    }
}

#[test]
fn what_an_endpoint_refuses_is_not_sent_again() {
    for (provider, key, status, message) in [
        ("acme", "response_format", 400, "This response_format type is unavailable now"),
        ("acme", "response_format", 422, "Extra inputs are not permitted"),
        ("acme", "response_format", 500, "Failed to parse grammar"),
        ("acme", "max_tokens", 400, "Unsupported parameter: 'max_tokens'"),
        ("anthropic", "output_config", 400, "This model does not support output format"),
    ] {
        let model = Model::start(
            move |request, _| if request[key].is_null() { pick() } else { error(status, message) },
        );
        assert_eq!(ask(&model, provider).0, 0, "{message}");
        assert_eq!(Vec::from_iter(sent(&model, key).iter().map(Value::is_null)), [false, true, true]);
    }
}

#[test]
fn a_request_that_is_bad_on_any_terms_is_told_in_the_hosts_words() {
    let model = Model::start(|_, _| error(400, "There is no model m"));
    let (code, said) = ask(&model, "acme");
    assert!(code == 2 && said.contains("acme:m: status 400: There is no model m\n"), "{said}");
    assert_eq!(model.requests().len(), 4);
}

#[test]
fn a_model_that_thinks_gets_as_much_room_as_it_takes() {
    let model = Model::start(|request, _| match request["max_tokens"].as_u64().unwrap() {
        ..10_000 => {
            Reply::Raw(json!({ "content": [{ "thinking": "Hm" }], "stop_reason": "max_tokens" }).to_string())
        }
        10_000..=32_000 => pick(),
        _ => error(400, "max_tokens: 64000 > 32000, which is the maximum"),
    });

    assert_eq!(ask(&model, "anthropic").0, 0);
    assert_eq!(sent(&model, "max_tokens"), [512, 64_000, 32_000, 32_000]);
}

#[test]
fn a_model_that_rambles_gets_no_more_room() {
    let choice = json!({ "message": { "content": "and so ".repeat(256) }, "finish_reason": "length" });
    let model = Model::start(move |_, _| Reply::Raw(json!({ "choices": [choice] }).to_string()));

    let (code, said) = ask(&model, "acme");
    assert!(code == 2 && said.contains("cut off at the limit"), "{said}");
    assert_eq!(sent(&model, "max_tokens"), [512, 512]);
}

#[test]
fn a_model_that_takes_only_the_responses_api_is_asked_there() {
    let model = Model::start(|request, _| {
        if !request["headers"][0].as_str().unwrap().starts_with("POST /v1/responses ") {
            return error(
                404,
                "This model is only supported in v1/responses and not in v1/chat/completions.",
            );
        }

        let thought = json!({ "type": "reasoning", "content": [{ "text": "Not knots" }] });
        let message = json!({ "type": "message", "content": [{ "type": "output_text", "text": "tides" }] });
        Reply::Raw(json!({ "error": null, "output": [thought, message] }).to_string())
    });

    assert_eq!(ask(&model, "openai").0, 0);
    assert_eq!(sent(&model, "store"), [Value::Null, false.into(), false.into()]);
    assert_eq!(model.requests()[1]["text"]["format"]["schema"]["required"], json!(["skill"]));
}

#[test]
fn geminis_rate_limit_is_read_from_the_body() {
    for (delay, quota, outcome, requests) in [
        ("0s", "RequestsPerMinute", "1 passed", 3),
        ("600s", "RequestsPerMinute", "a wait of 601 s: status 429: Over quota", 2),
        ("0s", "RequestsPerDay", "status 429: Over quota", 2),
    ] {
        let details = json!([{ "violations": [{ "quotaId": quota }] }, { "retryDelay": delay }]);
        let body = json!([{ "error": { "code": 429, "message": "Over quota", "details": details } }]);
        let model =
            Model::start(move |_, count| if count == 0 { Reply::Error(429, body.clone()) } else { pick() });

        let said = ask(&model, "gemini").1;
        assert!(said.contains(outcome), "{said}");
        assert_eq!(model.requests().len(), requests);
    }
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no OpenSSL")]
fn a_private_authority_is_trusted_once_it_is_named() {
    tools::require("openssl");

    let scratch = harbour();
    let [certificate, key] = ["certificate.pem", "key.pem"].map(|name| scratch.home.path().join(name));
    let words = "req -x509 -newkey rsa:2048 -nodes -subj /CN=gateway -out certificate.pem -keyout key.pem \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made =
        Run::of(std::process::Command::new("openssl").args(words.split(' ')).current_dir(&scratch.home));
    assert_eq!(made.code, 0, "{}", made.stderr);

    let model = Model::with_certificate([&certificate, &key], |_, _| pick());
    let spec = model.spec("acme", "m").replace("http:", "https:");
    let mut command = scratch.command(&["eval", "--routing", "--repeats", "1", "--model", &spec]);

    let refused = Run::of(&mut command);
    assert!(refused.code == 2 && refused.stdout.contains("SSL_CERT_FILE"), "{}", refused.stdout);
    assert!(model.requests().is_empty());

    let trusted = Run::of(command.env("SSL_CERT_FILE", &certificate));
    assert_eq!(trusted.code, 0, "{}", trusted.stdout);
}
