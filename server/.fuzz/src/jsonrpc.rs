//! The part of `tower_lsp::jsonrpc` that `framing` builds, with its fields open to the target.

use serde_core::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

#[derive(Debug, PartialEq)]
pub enum Id {
    Number(i64),
    String(String),
    Null,
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Id, D::Error> {
        match Value::deserialize(input)? {
            Value::Null => Ok(Id::Null),
            Value::String(id) => Ok(Id::String(id)),
            other => other.as_i64().map(Id::Number).ok_or_else(|| Error::custom("not an id")),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Request {
    pub method: String,
    pub id: Option<Id>,
    pub params: Option<Value>,
}

impl Request {
    pub fn build(method: String) -> Request {
        Request { method, id: None, params: None }
    }

    pub fn id(self, id: Id) -> Request {
        Request { id: Some(id), ..self }
    }

    pub fn params(self, params: Value) -> Request {
        Request { params: Some(params), ..self }
    }

    pub fn finish(self) -> Request {
        self
    }
}
