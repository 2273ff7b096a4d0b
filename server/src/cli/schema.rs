//! `skillsight schema`: a JSON Schema for `skillsight.toml`, in draft 7, which TOML editors read.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;

use analysis::rules;
use analysis::settings::Settings;

pub fn render() -> String {
    // A key that is left out means "work it out", which no value can say.
    let without_defaults = RecursiveTransform(|schema: &mut Schema| _ = schema.remove("default"));
    let generator = SchemaSettings::draft07().with_transform(without_defaults).into_generator();
    let mut schema = generator.into_root_schema_for::<Settings>().to_value();

    for rule in rules::ALL {
        let description = format!("{} Default: {}.", rule.summary, rule.severity.name());
        schema["definitions"]["levels"]["properties"][rule.id.name()]["description"] = description.into();
    }
    format!("{schema:#}\n")
}

#[cfg(test)]
mod tests {
    use analysis::settings::KEYS;
    use analysis::testing::assert_generated;

    #[test]
    fn every_setting_is_described_and_the_saved_schema_is_current() {
        let schema: serde_json::Value = serde_json::from_str(&super::render()).unwrap();
        let described = schema["properties"].as_object().unwrap();

        assert_eq!(described.len(), KEYS.len());
        for key in KEYS {
            assert!(described[key]["description"].is_string(), "`{key}` has no description");
        }
        assert_generated("docs/skillsight.schema.json", &super::render());
    }
}
