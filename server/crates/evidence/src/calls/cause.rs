//! Finds out why an agent's run went wrong.

use serde_json::Value;

/// What the agent's closing record reports. Some agents exit with status 0 all the same.
pub(super) fn reported(stdout: &str) -> Option<String> {
    let last = || serde_json::from_str(stdout.trim_end().lines().last()?).ok();
    let record: Value = serde_json::from_str(stdout).ok().or_else(last)?;
    let has = |key: &str| record.get(key).is_some();

    let (has_failed, stop) = match record["type"].as_str().unwrap_or_default() {
        "result" if has("session_id") => (record["is_error"] == true, &record["stop_reason"]),
        "result" if has("stats") => (record["status"] == "error", &Value::Null),
        "step_finish" => (false, &record["part"]["reason"]),
        "turn.failed" => (true, &Value::Null),
        "error" => (has("sessionID"), &Value::Null),
        "" if has("final") => (record["ok"] == false, &Value::Null),
        _ => return None,
    };

    if has_failed {
        let words = ["/error", "/errors/0", "/result", "/subtype", "/status"];
        let words = words.iter().find_map(|place| super::reply::message_of(record.pointer(place)?));
        return Some(words.unwrap_or_else(|| "it gave no cause".into()));
    }
    super::reply::early_stop(stop.as_str()?)
}

/// For an agent that reports in prose.
pub(super) fn last_words<'a>(stdout: &'a str, stderr: &'a str) -> &'a str {
    // Hermes signs off with its session, and a stack trace ends with frames and brackets.
    let says_something = |line: &&str| {
        line.contains(char::is_alphanumeric)
            && !line.starts_with("session_id: ")
            && !line.starts_with("    at ")
    };
    [stderr, stdout].iter().find_map(|text| text.lines().rfind(says_something)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_agents_closing_record_gives_the_cause() {
        for record in [
            r#"{"type":"result","session_id":"s","subtype":"success","is_error":true,"result":"No credit"}"#,
            r#"{"type":"result","session_id":"s","is_error":true,"errors":["No credit"]}"#,
            r#"{"type":"turn.failed","error":{"message":"{\"error\":{\"message\":\"No credit\"}}"}}"#,
            r#"{"type":"result","status":"error","error":{"message":"No credit"},"stats":{}}"#,
            r#"{"type":"error","sessionID":"s","error":{"name":"APIError","data":{"message":"No credit"}}}"#,
        ] {
            assert_eq!(reported(&format!("{{}}\r\n{record}\r\n")).as_deref(), Some("No credit"), "{record}");
        }

        let indented = "{\n\"ok\": false,\n\"final\": \"\",\n\"error\": {\"message\": \"No credit\"}\n}\n";
        assert_eq!(reported(indented).as_deref(), Some("No credit"));
    }

    #[test]
    fn a_reply_that_stopped_early_is_a_failure() {
        let claude = r#"{"type":"result","session_id":"s","is_error":false,"stop_reason":"refusal"}"#;
        assert!(reported(claude).unwrap().contains("refused"));
        assert!(
            reported(r#"{"type":"step_finish","part":{"reason":"length"}}"#).unwrap().contains("cut off")
        );
    }

    #[test]
    fn an_answer_is_no_failure() {
        for stdout in [
            r#"{"type":"result","session_id":"s","is_error":false,"stop_reason":"end_turn"}"#,
            "{\"type\":\"error\",\"message\":\"Reconnecting\"}\n{\"type\":\"turn.completed\"}",
            r#"{"type":"error","message":"An answer that happens to be JSON"}"#,
            r#"{"ok":false}"#,
            "At six.",
            "",
        ] {
            assert_eq!(reported(stdout), None, "{stdout}");
        }
    }

    #[test]
    fn a_sign_off_or_a_stack_trace_is_not_the_cause() {
        assert_eq!(last_words("HTTP 400: No credit\n", "\nsession_id: 1\n"), "HTTP 400: No credit");
        assert_eq!(last_words("Hello", "Error: no key\n    at main (a.js:1)\n}\n"), "Error: no key");
    }
}
