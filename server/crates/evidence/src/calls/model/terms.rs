//! How a model is asked. No API says what a model takes, so this follows from what its endpoint refuses.

use serde_json::{Value, json};

use super::{Ask, Model};
use syntax::text::pattern;

const SHORT_REPLY: usize = 512;
const LONG_REPLY: usize = 4096;
/// Thinking counts towards the limit.
const THOUGHTFUL_REPLY: usize = 64_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Api {
    Chat,
    /// OpenAI's newer one, which is the only one for some of its models.
    Responses,
    Anthropic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Terms {
    pub api: Api,
    takes_schema: bool,
    thinks: bool,
    /// The highest limit of tokens that has not been refused. `None` leaves the limit to the endpoint.
    ceiling: Option<usize>,
}

impl Terms {
    pub fn new(api: Api) -> Terms {
        Terms { api, takes_schema: true, thinks: false, ceiling: Some(THOUGHTFUL_REPLY) }
    }

    pub fn body(&self, model: &Model, ask: &Ask) -> Value {
        let user = json!({ "role": "user", "content": ask.user });
        let messages = json!([{ "role": "system", "content": ask.system }, user]);
        let schema = ask.shape.schema();

        let (mut body, limit_key, (format_key, format)) = match self.api {
            Api::Chat => {
                let named = json!({ "name": "reply", "strict": true, "schema": schema });
                (
                    json!({ "model": model.name, "messages": messages }),
                    // OpenAI's models that think refuse the older key, and most other servers ignore the newer.
                    if model.provider == "openai" { "max_completion_tokens" } else { "max_tokens" },
                    ("response_format", json!({ "type": "json_schema", "json_schema": named })),
                )
            }
            Api::Responses => {
                let format =
                    json!({ "type": "json_schema", "name": "reply", "strict": true, "schema": schema });
                (
                    json!({ "model": model.name, "input": messages, "store": false }),
                    "max_output_tokens",
                    ("text", json!({ "format": format })),
                )
            }
            Api::Anthropic => {
                let format = json!({ "type": "json_schema", "schema": ask.shape.schema_without_lengths() });
                (
                    json!({ "model": model.name, "system": ask.system, "messages": [user] }),
                    "max_tokens",
                    ("output_config", json!({ "format": format })),
                )
            }
        };

        if let Some(limit) = self.limit(ask) {
            body[limit_key] = limit.into();
        }
        if self.takes_schema {
            body[format_key] = format;
        }
        body
    }

    /// The terms to try next. Servers word a refusal in many ways, so one that names nothing is blamed on the schema.
    pub fn after_refusal(self, ask: &Ask, status: u64, words: &str) -> Option<Terms> {
        let is_bad_request = matches!(status, 400 | 422);
        let wants_responses = pattern!(r"(?i)v1/responses|responses api|not a chat model").is_match(words);
        let names_limit = pattern!(r"(?i)max\w*[_ ](?:\w+ )?tokens|context length").is_match(words);
        let names_schema = pattern!(r"(?i)response_format|schema|grammar").is_match(words);

        if self.api == Api::Chat && matches!(status, 400 | 404) && wants_responses {
            Some(Terms { api: Api::Responses, ..self })
        } else if is_bad_request && names_limit {
            self.with_lower_limit(ask)
        } else if self.takes_schema && (is_bad_request || (status >= 500 && names_schema)) {
            Some(Terms { takes_schema: false, ..self })
        } else {
            None
        }
    }

    /// The terms to try next, if thinking used up the tokens. More room would only let a rambling model go on.
    pub fn after_cut(self, ask: &Ask, answer: &str) -> Option<Terms> {
        // A token is about four bytes. This also finds the thinking that an endpoint does not report.
        let has_thought = answer.len() < self.limit(ask)? * 2;
        let roomy = Terms { thinks: true, ..self };
        (has_thought && roomy.limit(ask) > self.limit(ask)).then_some(roomy)
    }

    fn limit(&self, ask: &Ask) -> Option<usize> {
        let wanted = match ask.shape.is_long() {
            _ if self.thinks => THOUGHTFUL_REPLY,
            // Claude thinks unless it is told not to, and a long reply is too dear to ask for twice.
            true if self.api == Api::Anthropic => THOUGHTFUL_REPLY,
            true => LONG_REPLY,
            false => SHORT_REPLY,
        };
        Some(wanted.min(self.ceiling?))
    }

    fn with_lower_limit(self, ask: &Ask) -> Option<Terms> {
        let limit = self.limit(ask)?;
        match self.api {
            // This API must be given one.
            Api::Anthropic => (limit > LONG_REPLY).then_some(Terms { ceiling: Some(limit / 2), ..self }),
            Api::Chat | Api::Responses => Some(Terms { ceiling: None, ..self }),
        }
    }
}
