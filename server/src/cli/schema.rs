//! `skillsight schema`: a JSON Schema for `skillsight.toml`, in draft 7, which TOML editors read.

use serde_json::{Map, Value, json};

use crate::rules;
use crate::settings::{FILE, FORMAT_VERSION, HOSTS, KEYS, LEVELS};

pub fn render() -> String {
    let keys: Map<_, _> = KEYS.iter().map(|key| (key.to_string(), setting(key))).collect();
    let rules = rules::ALL.iter().map(|rule| {
        let description = format!("{} Default: {}.", rule.summary, rule.severity.name());
        (rule.id.to_owned(), json!({ "description": description, "enum": LEVELS }))
    });
    let whole = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": FILE,
        "type": "object",
        "additionalProperties": false,
        "properties": keys,
        "definitions": {
            "levels": { "type": "object", "additionalProperties": false, "properties": rules.collect::<Map<_, _>>() },
        },
    });
    format!("{whole:#}\n")
}

fn setting(key: &str) -> Value {
    let list = |about: &str, items: Value| json!({ "description": about, "type": "array", "items": items });
    let strings = |about: &str| list(about, json!({ "type": "string" }));
    // Draft 7 ignores whatever stands beside a `$ref`.
    let levels = |about: &str| json!({ "description": about, "allOf": [{ "$ref": "#/definitions/levels" }] });
    match key {
        "version" => json!({ "description": "Of this format.", "const": FORMAT_VERSION.parse::<u32>().ok() }),
        "hosts" => {
            list("The hosts that must be able to read the skills.", json!({ "enum": HOSTS.as_slice() }))
        }
        "include" => strings("Patterns for paths to search despite the defaults."),
        "exclude" => strings("Patterns for paths to leave out."),
        "resolvers" => strings("Patterns for further resolver files. These always govern."),
        "external" => strings("Skills that live elsewhere, so that routes to them are not dead."),
        "always-on" => strings("Skills that fire beside others, and never overlap."),
        "agents" => strings("The values that `applies-to` may have."),
        "allow-overlap" => {
            list("Groups of skills that may share triggers.", strings("The skills of a group."))
        }
        "evals" => json!({
            "description": "What eval, review and optimize call, once you have approved it.",
            "type": "object",
            "additionalProperties": false,
            "properties": {
                "agent": { "description": "A preset's name, or a command template.", "type": "string" },
                "models": strings("Each as PROVIDER:NAME or PROVIDER:NAME@URL."),
            },
        }),
        "tests" => json!({
            "description": "Where a skill's tests are, and what runs them. {skill} and {folder} stand for the skill.",
            "type": "object",
            "additionalProperties": false,
            "properties": {
                "unit": strings("Patterns for further unit tests."),
                "integration": strings("Patterns for further integration tests."),
                "e2e": strings("Patterns for further end-to-end tests."),
                "command": strings("The program that runs tests, then its arguments. {files} stands for the test files."),
            },
        }),
        "rules" => levels("The level of each rule."),
        "override" => list(
            "Levels for some paths. A later override wins.",
            json!({
                "type": "object",
                "additionalProperties": false,
                "required": ["paths"],
                "properties": {
                    "paths": strings("Patterns for the paths that it covers."),
                    "rules": levels("The level of each rule there."),
                },
            }),
        ),
        _ => json!({}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_generated;

    #[test]
    fn every_setting_is_described_and_the_saved_schema_is_current() {
        for key in KEYS {
            assert!(setting(key)["description"].is_string(), "`{key}` has no schema");
        }
        assert_generated("docs/skillsight.schema.json", &render());
    }
}
