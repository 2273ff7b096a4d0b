//! One line of a JSON Lines file.

use serde_json::Value;

#[derive(Debug, thiserror::Error)]
#[error("it is not JSON ({0})")]
pub struct NotJson(String);

pub fn line(line: &str) -> Result<Value, NotJson> {
    // serde would call every line "line 1".
    let cause =
        |error: serde_json::Error| error.to_string().split(" at line ").next().unwrap_or_default().into();
    serde_json::from_str(line).map_err(|error| NotJson(cause(error)))
}
