//! Reads a model's response. Status 200 does not mean that it holds an answer.

use std::time::Duration;

use serde_json::Value;

use syntax::text::pattern;

const AT_THE_LIMIT: [&str; 3] = ["max_tokens", "length", "max_output_tokens"];

pub(super) enum Fault {
    /// Asking again would end the same way.
    Final(String),
    Passing(String),
    /// The endpoint gave an error's status, for the response or in it.
    Status {
        cause: String,
        status: u64,
    },
    /// It reached the limit of tokens, with this much of an answer.
    Cut {
        cause: String,
        answer: String,
    },
}

pub(super) fn answer_in(status: u64, body: &str) -> Result<String, Fault> {
    let parsed = serde_json::from_str::<Value>(body).ok();
    if !(200..300).contains(&status) {
        let words = parsed.as_ref().and_then(message_of).unwrap_or_else(|| body.into());
        return Err(Fault::Status { cause: format!("status {status}: {words}"), status });
    }

    let response = parsed
        .ok_or_else(|| Fault::Passing(format!("its response is broken off, or is not JSON: {body}")))?;
    let choice = &response["choices"][0];

    if let Some(error) = [&response["error"], &choice["error"]].into_iter().find(|error| !error.is_null()) {
        let cause =
            format!("it reported an error: {}", message_of(error).unwrap_or_else(|| error.to_string()));
        return Err(match error["code"].as_u64().filter(|&status| status >= 400) {
            Some(status) => Fault::Status { cause, status },
            None => Fault::Passing(cause),
        });
    }

    // Each API has its own place for the message. The Responses API puts thinking in an item before it.
    let item = items(&response["output"]).rfind(|item| item["type"] == "message");
    let message = item.or(choice.get("message")).unwrap_or(&response);

    let mut refusals = items(&message["content"]).chain([message]).filter_map(|it| it["refusal"].as_str());
    if let Some(words) = refusals.find(|words| !words.is_empty()) {
        return Err(Fault::Final(format!("the model refused: {words}")));
    }

    let text: String = match &message["content"] {
        Value::String(text) => text.clone(),
        blocks => items(blocks).filter_map(|block| block["text"].as_str()).collect(),
    };

    let stops =
        [&response["stop_reason"], &choice["finish_reason"], &response["incomplete_details"]["reason"]];
    let stop = stops.into_iter().find_map(Value::as_str).unwrap_or_default();

    match early_stop(stop) {
        Some(cause) if AT_THE_LIMIT.contains(&stop) => {
            Err(Fault::Cut { cause, answer: after_thinking(&text).into() })
        }
        Some(cause) => Err(Fault::Final(cause)),
        None if matches!(stop, "error" | "insufficient_system_resource") => {
            Err(Fault::Passing(format!("it failed while it wrote the reply ({stop})")))
        }
        None if is_empty(&text) => Err(Fault::Passing("its reply is empty, or only thinking".into())),
        None => Ok(text),
    }
}

fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn after_thinking(reply: &str) -> &str {
    let answer = reply.rsplit("</think>").next().unwrap_or(reply).trim();
    if answer.starts_with("<think>") { "" } else { answer }
}

pub(super) fn is_empty(reply: &str) -> bool {
    after_thinking(reply).is_empty()
}

/// Whether a later try may succeed. A spent quota, and Gemini's for the day, have the status of a rate limit.
pub(super) fn may_pass(status: u64, body: &str) -> bool {
    matches!(status, 408 | 429 | 500..)
        && !pattern!(r#"insufficient_quota|"quotaId":\s*"[\w-]*PerDay"#).is_match(body)
}

/// How long the host asks to be left alone. Gemini says that in the body, and rounds it down.
pub(super) fn wait_in(retry_after: Option<&str>, body: &str) -> Option<Duration> {
    let seconds = |number: &str| number.trim().parse::<f64>().ok();
    let in_body = || Some(seconds(&pattern!(r#""retryDelay":\s*"([\d.]+)s""#).captures(body)?[1])? + 1.0);
    Duration::try_from_secs_f64(in_body().or_else(|| seconds(retry_after?))?).ok()
}

/// What a stop reason means, unless the reply is whole.
pub(super) fn early_stop(reason: &str) -> Option<String> {
    // Gemini adds a detail, as in `content_filter: PROHIBITED_CONTENT`.
    let meaning = match reason.split(':').next()? {
        kind if AT_THE_LIMIT.contains(&kind) => "the reply was cut off at the limit of tokens",
        "model_context_window_exceeded" => "the reply was cut off, because the model's context is full",
        "refusal" | "content_filter" | "content-filter" => "the model refused",
        _ => return None,
    };
    Some(format!("{meaning} ({reason})"))
}

/// The words in an error, which may wrap another error or the text of one.
pub(super) fn message_of(error: &Value) -> Option<String> {
    match error {
        Value::String(text) => {
            let wrapped = serde_json::from_str(text).ok().filter(Value::is_object);
            wrapped.and_then(|inner| message_of(&inner)).or_else(|| (!text.is_empty()).then(|| text.clone()))
        }
        Value::Array(errors) => message_of(errors.first()?),
        _ => ["message", "error", "data", "name"].iter().find_map(|key| message_of(error.get(key)?)),
    }
}
