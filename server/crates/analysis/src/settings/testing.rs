//! The `[tests]` table.

use globset::{Glob, GlobBuilder};
use schemars::JsonSchema;

use super::{Item, SettingsError, array, fail, one_of, string, strings, table};
use syntax::text::{WorkspacePath, WorkspacePathBuf};

#[derive(Clone, Debug, Default, PartialEq, JsonSchema)]
#[schemars(inline, default, deny_unknown_fields)]
pub struct Tests {
    /// Patterns for further unit tests.
    #[schemars(with = "Vec<String>")]
    pub unit: Vec<Pattern>,
    /// Patterns for further integration tests.
    #[schemars(with = "Vec<String>")]
    pub integration: Vec<Pattern>,
    /// Patterns for further end-to-end tests.
    #[schemars(rename = "e2e", with = "Vec<String>")]
    pub end_to_end: Vec<Pattern>,
    /// The program that runs tests, then its arguments. {files} stands for the test files.
    pub command: Vec<String>,
}

/// A pattern in which `{skill}` and `{folder}` stand for a skill's name and folder.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern(String);

impl Pattern {
    /// The name also matches with underscores, as Python and Go spell it.
    pub fn glob(&self, skill: &str, folder: &WorkspacePath) -> Result<Glob, globset::Error> {
        let literal = |text: &str| globset::escape(text).replace(',', "[,]");
        let names = format!("{{{},{}}}", literal(skill), literal(&skill.replace('-', "_")));
        let pattern = self.0.replace("{skill}", &names).replace("{folder}", &literal(folder));
        GlobBuilder::new(pattern.trim_start_matches('/')).literal_separator(true).build()
    }

    /// The folders in which all matches lie.
    pub fn bases(&self, skill: &str, folder: &WorkspacePath) -> [WorkspacePathBuf; 2] {
        [skill, &skill.replace('-', "_")].map(|name| {
            let pattern = self.0.replace("{skill}", name).replace("{folder}", folder);
            let fixed = pattern.split(['*', '?', '[', '{']).next().unwrap_or("");
            WorkspacePath::new(fixed.trim_start_matches('/')).parent().to_owned()
        })
    }
}

pub(super) fn read(item: &Item) -> Result<Tests, SettingsError> {
    let mut tests = Tests::default();
    for (key, value) in table(item)? {
        match one_of(key.get_ref(), key.span().into(), "key", &["unit", "integration", "e2e", "command"])? {
            "unit" => tests.unit = patterns(value)?,
            "integration" => tests.integration = patterns(value)?,
            "e2e" => tests.end_to_end = patterns(value)?,
            _ => {
                tests.command = strings(value)?;
                if tests.command.first().is_none_or(|program| program.trim().is_empty()) {
                    return fail(value, "a command starts with the program to run".into());
                }
            }
        }
    }

    Ok(tests)
}

fn patterns(item: &Item) -> Result<Vec<Pattern>, SettingsError> {
    let read = |item| {
        let pattern = Pattern(string(item)?.trim_start_matches("./").trim_matches('/').to_owned());
        if pattern.0.split('/').any(|part| part == "..") {
            return fail(item, "a pattern starts at the root, and cannot hold `..`".into());
        }

        match pattern.glob("skill", WorkspacePath::new("folder")) {
            Ok(_) => Ok(pattern),
            Err(error) => fail(item, format!("not a valid pattern: {}", error.kind())),
        }
    };
    array(item)?.iter().map(read).collect()
}
