//! What a model's reply must look like. An endpoint may ignore it, so whoever asks still checks the reply.

use serde_json::{Map, Value, json};

/// A JSON schema, in the part of that language that the strict modes of OpenAI and Anthropic take.
#[derive(Clone)]
pub struct Shape(Value);

impl Shape {
    /// Each key is required, and the model writes them in this order.
    pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, Shape)>) -> Shape {
        let fields: Map<_, _> = fields.into_iter().map(|(key, shape)| (key.into(), shape.0)).collect();
        let keys = Vec::from_iter(fields.keys());
        Shape(
            json!({ "type": "object", "properties": fields, "required": keys, "additionalProperties": false }),
        )
    }

    pub fn list(item: Shape, most: usize) -> Shape {
        Shape(json!({ "type": "array", "items": item.0, "maxItems": most }))
    }

    /// For what goes into a user's file, which must never end in the middle of a word.
    pub fn text() -> Shape {
        Shape(json!({ "type": "string" }))
    }

    /// A sentence or two. A server may end it at the limit.
    pub fn remark() -> Shape {
        Shape(json!({ "type": "string", "maxLength": 400 }))
    }

    pub fn word(words: impl IntoIterator<Item = impl Into<String>>) -> Shape {
        Shape(
            json!({ "type": "string", "enum": Vec::from_iter(words.into_iter().map(Into::<String>::into)) }),
        )
    }

    /// They are listed, since Anthropic takes no bounds, and llama.cpp keeps to them only for integers.
    pub fn number(numbers: impl IntoIterator<Item = impl Into<Value>>) -> Shape {
        Shape(json!({ "type": "number", "enum": Value::from_iter(numbers) }))
    }

    pub fn boolean() -> Shape {
        Shape(json!({ "type": "boolean" }))
    }

    pub fn any_of(shapes: impl IntoIterator<Item = Shape>) -> Shape {
        Shape(json!({ "anyOf": Value::from_iter(shapes.into_iter().map(|shape| shape.0)) }))
    }

    pub fn word_or_null(words: impl IntoIterator<Item = impl Into<String>>) -> Shape {
        let (mut words, null) = (words.into_iter().peekable(), Shape(json!({ "type": "null" })));
        if words.peek().is_none() { null } else { Shape::any_of([Shape::word(words), null]) }
    }

    pub(super) fn schema(&self) -> &Value {
        &self.0
    }

    /// Anthropic refuses a schema that limits a length.
    pub(super) fn schema_without_lengths(&self) -> Value {
        let mut schema = self.0.clone();
        drop_lengths(&mut schema);
        schema
    }

    /// Whether it holds a list or free text, which no small limit of tokens is sure to fit.
    pub(super) fn is_long(&self) -> bool {
        let is_long = |field: &Value| {
            *field == Shape::text().0 || field["type"] == "array" || field["type"] == "object"
        };
        self.0["properties"].as_object().is_some_and(|fields| fields.values().any(is_long))
    }
}

fn drop_lengths(schema: &mut Value) {
    match schema {
        Value::Object(fields) => {
            fields.retain(|key, _| key != "maxLength" && key != "maxItems");
            fields.values_mut().for_each(drop_lengths);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_lengths),
        _ => {}
    }
}
