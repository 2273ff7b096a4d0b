//! `skillsight rule`.

use std::process::ExitCode;

use anyhow::bail;

use analysis::rules::{self, reference};
use syntax::text::spelling::nearest;

pub fn run(id: Option<&str>) -> anyhow::Result<ExitCode> {
    let page = match (id, rules::ALL.iter().find(|rule| Some(rule.id.name()) == id)) {
        (_, Some(rule)) => reference::explain(rule),
        (Some(id), None) => {
            bail!(
                "unknown rule `{id}`; the nearest is `{}`",
                nearest(id, rules::RuleId::NAMES.iter().copied()).unwrap_or("")
            )
        }
        (None, None) => rules::ALL
            .iter()
            .map(|rule| format!("{:<26}{:<9}{}\n", rule.id, rule.severity.name(), rule.summary))
            .collect(),
    };

    super::print(&page)?;
    Ok(ExitCode::SUCCESS)
}
