//! The tests that are written for a skill, in each language.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::*;
use syntax::text::WorkspacePath;

const TIDE: &str = "skills/tide";
/// The triggers of other skills.
const OTHERS: [(&str, &str); 3] = [("forecast", "sea state"), ("hurry", "quick"), ("zoo", "centipede")];

struct Tree(analysis::testing::Tree);

impl Tree {
    fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(analysis::testing::Tree::new(""));
        files.iter().for_each(|(path, text)| tree.write(path, text.as_bytes()));
        tree
    }

    fn write(&self, path: &str, bytes: &[u8]) {
        self.0.write(path, bytes);
    }

    /// Creates what is missing, checks that nothing then is, and gives the texts by file name.
    fn scaffold(&self, folder: &str, triggers: &[&str]) -> BTreeMap<String, String> {
        let others = |intent: &str| -> Vec<String> {
            let fired = OTHERS.iter().filter(|(_, trigger)| intent.to_lowercase().contains(trigger));
            fired.map(|(name, _)| name.to_string()).collect()
        };

        let subject = Subject {
            disk: &self.0.disk(),
            folder: WorkspacePath::new(folder),
            name: "tide",
            description: "Use when the user asks to look up the tides. Not for weather.",
            triggers: &triggers.iter().map(|it| it.to_string()).collect::<Vec<_>>(),
            requests: &[],
            is_taken: &|path| self.0.has(path),
            is_used_elsewhere: &|name| {
                let others = ["", "skills/tide/", "a/skills/tide/"]
                    .into_iter()
                    .filter(|it| it.trim_end_matches('/') != folder);
                others.map(|other| format!("{other}tests/{name}")).any(|file| self.0.has(&file))
            },
            fires_any_skill: &|intent| !others(intent).is_empty() || intent.contains("who is"),
            fires_another_skill: &others,
        };

        let files = missing_tests(&subject);
        for file in &files {
            assert!(!(subject.is_taken)(&file.path), "{} is taken", file.path);
            assert_eq!(file.text.contains("SKILLIFY_STUB:"), !file.path.ends_with(ROUTING_FILE));
            self.write(&file.path, file.text.as_bytes());
        }

        assert!(missing_tests(&subject).is_empty());

        files.into_iter().map(|file| (file.path.file_name().to_owned(), file.text)).collect()
    }

    fn created(&self, folder: &str) -> String {
        self.scaffold(folder, &[])
            .into_keys()
            .filter(|name| name != ROUTING_FILE)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn routing(triggers: &[&str]) -> Vec<Value> {
    let files = Tree::new(&[]).scaffold(TIDE, triggers);
    files[ROUTING_FILE].lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn routing_cases_wrap_triggers_and_keep_clear_of_other_skills() {
    let expected = [
        json!({"intent": "When you have a moment: a \"b\" \\", "expected_skill": "tide"}),
        json!({"intent": "When you have a moment: who is Alex", "expected_skill": "tide"}),
        json!({"intent": "还有一件事：潮汐", "expected_skill": "tide"}),
        json!({"intent": "Before I forget: sea state", "expected_skill": "tide", "ambiguous_with": ["forecast"]}),
        json!({"intent": "My neighbour's parrot whistles at dawn", "expected_skill": null}),
    ];
    assert_eq!(routing(&["a \"b\"\n\\", "who is [name]?", "潮汐", "sea state", "..."]), expected);
}

#[test]
fn without_triggers_the_description_gives_the_requests() {
    let cases = routing(&[]);
    assert_eq!(cases[0]["intent"], "When you have a moment: look up the tides");
    assert!(cases.iter().all(|case| !case.to_string().contains("weather")));
}

#[test]
fn each_script_gets_tests_in_its_own_language() {
    let tree = Tree::new(&[
        ("skills/tide/scripts/a/run.py", "def high(): pass\ndef low(): pass"),
        ("skills/tide/scripts/b/run.py", "print(1)"),
        ("skills/tide/scripts/it's $(x)", "#!/bin/sh\nslack() { :; }"),
        ("skills/tide/examples/sample.py", ""),
        ("skills/tide/inner/SKILL.md", ""),
        ("skills/tide/inner/other.py", ""),
    ]);

    tree.write("skills/tide/ports.mjs", b"// caf\xe9\r\nexport function find() {}");
    let files = tree.scaffold(TIDE, &[]);
    assert_eq!(files.len(), 7);
    assert!(files["test_tide_run.py"].contains("def test_high():"));
    assert_eq!(files["test_tide_run.py"].matches("pytest.fail(").count(), 2);
    assert!(files["test_tide_run_2.py"].contains("def test_script_runs():"));
    assert!(files["ports.test.mjs"].contains("test.todo(\"find\");"));
    assert!(files["it-s-x.bats"].contains("/'../scripts/it'\\''s $(x)'\n\n@test \"slack\" {"));
    assert!(files.contains_key("test_tide_integration.py") && files.contains_key("test_tide_e2e.py"));
}

#[test]
fn the_repository_chooses_the_runner() {
    let bun_lock = ("bun.lock", "");
    for (files, opening) in [
        (&[][..], "from pathlib"),
        (&[("package.json", "{")], "import { test } from \"node:test\""),
        (&[bun_lock], "import { test } from \"bun:test\""),
        (
            &[bun_lock, ("package.json", r#"{"devDependencies": {"vitest": "3"}}"#)],
            "import { test } from \"vitest\"",
        ),
        (&[("test/x.test.js", "import 'vitest'")], "import { test } from \"vitest\""),
        (&[("vitest.config.ts", ""), ("skills/package.json", r#"{"scripts": {"test": "jest"}}"#)], "test("),
        (&[("package.json", "{}"), ("pyproject.toml", "")], "from pathlib"),
        (&[("tests/x.bats", "")], "#!/usr/bin/env bats"),
    ] {
        let mut created = Tree::new(files).scaffold(TIDE, &[]);
        created.remove(ROUTING_FILE);
        assert!(
            matches!(Vec::from_iter(created.values())[..], [text] if text.starts_with(opening)),
            "{created:?}"
        );
    }
}

#[test]
fn tests_under_other_usual_names_count() {
    let created = |path: &str, text: &str| {
        Tree::new(&[("skills/tide/scripts/main.py", ""), (path, text)]).created(TIDE)
    };
    let (unit, e2e, integration) = ("test_tide_main.py", "test_tide_e2e.py", "test_tide_integration.py");

    for (path, text, missing) in [
        ("skills/tide/scripts/main_test.py", "", &[e2e, integration][..]),
        ("skills/tide/test/test_all.py", "from scripts import main", &[e2e, integration]),
        ("tests/skills/tide/test_main.py", "", &[e2e, integration]),
        ("tests/test_main.py", "'skills/tide'", &[e2e, integration]),
        ("tests/test_main.py", "", &[e2e, integration, unit]),
        ("test/e2e/tide.test.ts", "", &[integration, unit]),
        ("test/e2e/tide-pool.test.ts", "", &[e2e, integration, unit]),
        ("skills/tide/tests/integration/test_live.py", "", &[e2e, unit]),
    ] {
        assert_eq!(created(path, text), missing.join(" "), "{path}");
    }
}

#[test]
fn namesakes_get_different_python_modules() {
    let tree = Tree::new(&[]);
    let names = [TIDE, "a/skills/tide", "b/skills/tide"].map(|it| tree.created(it));
    assert_eq!(names, ["test_tide_e2e.py", "test_a_tide_e2e.py", "test_b_tide_e2e.py"]);
}

#[test]
fn nothing_outside_the_root_is_quoted_or_written() {
    let tree = Tree::new(&[("skills/tide/SKILL.md", ""), ("skills/fog/SKILL.md", "")]);
    tree.write("../outside/secret.py", b"def secret(): pass");
    for (link, target) in [("tide/secret.py", "secret.py"), ("fog/tests", ""), ("away", "")] {
        tree.0
            .files
            .link(&tree.0.root.join("skills").join(link), &tree.0.root.join("../outside").join(target));
    }

    assert_eq!(tree.created(TIDE), "test_tide_e2e.py");
    assert_eq!(tree.created("skills/fog"), "");
    assert!(tree.scaffold("skills/away", &[]).is_empty());
}
