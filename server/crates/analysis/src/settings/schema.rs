//! The parts of the settings' JSON Schema that no derive can work out.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::checklist::{PRESETS, Requirement};
use super::{FORMAT_VERSION, HOSTS, LEVELS};
use crate::rule_id::RuleId;

pub fn version(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "const": FORMAT_VERSION.parse::<u32>().ok() })
}

pub fn hosts(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "array", "items": { "enum": HOSTS.as_slice() } })
}

pub fn checklist(_: &mut SchemaGenerator) -> Schema {
    let word = json!({ "enum": ([&PRESETS[..], &Requirement::ids()].concat()) });
    json_schema!({ "anyOf": [word, { "type": "array", "items": word, "minItems": 1 }] })
}

pub struct Levels;

impl JsonSchema for Levels {
    fn schema_name() -> Cow<'static, str> {
        "levels".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let rules: Map<String, Value> =
            RuleId::ALL.iter().map(|id| (id.to_string(), json!({ "enum": LEVELS }))).collect();
        json_schema!({ "type": "object", "additionalProperties": false, "properties": rules })
    }
}

pub fn file(_: &mut SchemaGenerator) -> Schema {
    json_schema!({ "type": "string" })
}
