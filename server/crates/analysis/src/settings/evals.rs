//! The `[evals]` table. Nothing in it is used until the user has approved it.

use schemars::JsonSchema;

use super::{Item, SettingsError, one_of, string, strings, table};

#[derive(Clone, Debug, Default, PartialEq, JsonSchema)]
#[schemars(inline, default, deny_unknown_fields)]
pub struct Evals {
    /// A preset's name, or a command template.
    #[schemars(with = "String")]
    pub agent: Option<String>,
    /// Each as PROVIDER:NAME or PROVIDER:NAME@URL.
    pub models: Vec<String>,
}

pub(super) fn read(item: &Item) -> Result<Evals, SettingsError> {
    let mut evals = Evals::default();
    for (key, value) in table(item)? {
        match one_of(key.get_ref(), key.span().into(), "key", &["agent", "models"])? {
            "agent" => evals.agent = Some(string(value)?.into()),
            _ => evals.models = strings(value)?,
        }
    }

    Ok(evals)
}
