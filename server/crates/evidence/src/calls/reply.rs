//! Reads a model's response. Status 200 does not mean that it holds an answer.

use serde_json::Value;

pub(super) enum Fault {
    /// Asking again would end the same way.
    Final(String),
    Passing(String),
}

pub(super) fn answer_in(body: &str) -> Result<String, Fault> {
    let response: Value = serde_json::from_str(body)
        .map_err(|_| Fault::Passing(format!("its response is broken off, or is not JSON: {body}")))?;
    let choice = &response["choices"][0];

    if let Some(error) = [&response["error"], &choice["error"]].into_iter().find(|error| !error.is_null()) {
        let cause =
            format!("it reported an error: {}", message_of(error).unwrap_or_else(|| error.to_string()));
        let is_final = error["code"].as_u64().is_some_and(|status| status >= 400 && !may_pass(status, body));
        return Err(if is_final { Fault::Final(cause) } else { Fault::Passing(cause) });
    }

    if let Some(words) = choice["message"]["refusal"].as_str().filter(|words| !words.is_empty()) {
        return Err(Fault::Final(format!("the model refused: {words}")));
    }

    let stop = response["stop_reason"].as_str().or(choice["finish_reason"].as_str()).unwrap_or_default();
    if let Some(cause) = early_stop(stop) {
        return Err(Fault::Final(cause));
    }
    if matches!(stop, "error" | "insufficient_system_resource") {
        return Err(Fault::Passing(format!("it failed while it wrote the reply ({stop})")));
    }

    let text: String = match choice.pointer("/message/content").unwrap_or(&response["content"]) {
        Value::String(text) => text.clone(),
        blocks => {
            blocks.as_array().into_iter().flatten().filter_map(|block| block["text"].as_str()).collect()
        }
    };
    if is_empty(&text) {
        Err(Fault::Passing("its reply is empty, or only thinking".into()))
    } else {
        Ok(text)
    }
}

pub(super) fn is_empty(reply: &str) -> bool {
    let answer = reply.rsplit("</think>").next().unwrap_or(reply).trim();
    answer.is_empty() || answer.starts_with("<think>")
}

/// Whether a later try may succeed. A spent quota has the status of a rate limit.
pub(super) fn may_pass(status: u64, body: &str) -> bool {
    matches!(status, 408 | 429 | 500..) && !body.contains("insufficient_quota")
}

/// What a stop reason means, unless the reply is whole.
pub(super) fn early_stop(reason: &str) -> Option<String> {
    let meaning = match reason {
        "max_tokens" | "length" => "the reply was cut off at the limit of tokens",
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
        _ => ["message", "error", "data", "name"].iter().find_map(|key| message_of(error.get(key)?)),
    }
}
