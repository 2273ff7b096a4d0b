//! Which test runner the repository uses around a skill.

use serde_json::Value;

use super::existing::ExistingTests;
use crate::disk::Disk;
use syntax::parse::script::Language;
use syntax::text::WorkspacePath;

/// How many existing test files to read for their imports.
const SAMPLE: usize = 5;
const PYTHON_PROJECT: [&str; 6] =
    ["pytest.ini", "conftest.py", "pyproject.toml", "tox.ini", "setup.cfg", "uv.lock"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runner {
    Pytest,
    Vitest,
    Jest,
    Bun,
    Node,
    Bats,
}

pub struct Runners {
    javascript: Runner,
    /// What to write a test in when no script decides.
    pub usual_language: Language,
}

impl Runners {
    pub fn detect(disk: &Disk, folder: &WorkspacePath, existing: &ExistingTests) -> Self {
        let has_above = |name: &str| folder.ancestors().any(|parent| disk.has_file(&parent.child(name)));
        let javascript = folder
            .ancestors()
            .find_map(|parent| declared(disk, parent))
            .or_else(|| existing.javascript_sources().take(SAMPLE).find_map(imported))
            // Last, because many projects install with bun and test with something else.
            .or_else(|| {
                ["bun.lock", "bun.lockb", "bunfig.toml"].into_iter().any(has_above).then_some(Runner::Bun)
            });

        let javascript_flavour =
            if has_above("tsconfig.json") && javascript.is_some_and(|it| it != Runner::Node) {
                Language::TypeScript
            } else {
                Language::JavaScript
            };
        let configured = folder.ancestors().find_map(|parent| {
            let is_python = || PYTHON_PROJECT.iter().any(|name| disk.has_file(&parent.child(name)));
            declared(disk, parent)
                .map(|_| javascript_flavour)
                .or_else(|| is_python().then_some(Language::Python))
        });
        let usual_language = configured
            .or_else(|| existing.languages().next())
            .or_else(|| (javascript.is_some() || has_above("package.json")).then_some(javascript_flavour))
            .unwrap_or(Language::Python);
        Self { javascript: javascript.unwrap_or(Runner::Node), usual_language }
    }

    pub fn for_language(&self, language: Language) -> Runner {
        match language {
            Language::Python => Runner::Pytest,
            Language::JavaScript | Language::TypeScript => self.javascript,
            Language::Shell => Runner::Bats,
        }
    }
}

/// The JavaScript runner that this folder's test command, configuration or dependencies name.
fn declared(disk: &Disk, folder: &WorkspacePath) -> Option<Runner> {
    let text = disk.text_inside(&folder.child("package.json")).unwrap_or_default();
    let package: Value = serde_json::from_str(&text).unwrap_or_default();
    let installed = [("vitest", Runner::Vitest), ("jest", Runner::Jest)].into_iter().find(|(name, _)| {
        let has_config =
            |extension: &&str| disk.has_file(&folder.child(&format!("{name}.config.{extension}")));
        ["devDependencies", "dependencies"].iter().any(|key| package[key].get(name).is_some())
            || ["ts", "js", "mts", "mjs", "cjs", "json"].iter().any(has_config)
    });

    let other_commands = package["scripts"].as_object().into_iter().flatten();
    let mut test_commands =
        other_commands.filter(|(name, _)| name.starts_with("test")).map(|(_, command)| command);
    started_by(&package["scripts"]["test"])
        .or(installed.map(|(_, runner)| runner))
        .or_else(|| test_commands.find_map(started_by))
}

fn started_by(command: &Value) -> Option<Runner> {
    let words: Vec<_> = command.as_str()?.split([' ', '/', ';', '&']).collect();
    (0..words.len()).find_map(|at| match words[at..] {
        ["vitest", ..] => Some(Runner::Vitest),
        ["jest" | "jest.js", ..] => Some(Runner::Jest),
        ["bun", "test", ..] => Some(Runner::Bun),
        ["--test", ..] => Some(Runner::Node),
        _ => None,
    })
}

pub fn imported(source: &str) -> Option<Runner> {
    source.split(['"', '\'']).find_map(|quoted| match quoted {
        "vitest" => Some(Runner::Vitest),
        "@jest/globals" => Some(Runner::Jest),
        "bun:test" => Some(Runner::Bun),
        "node:test" => Some(Runner::Node),
        _ => None,
    })
}
